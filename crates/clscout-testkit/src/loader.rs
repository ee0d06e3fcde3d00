//! The loaders that a machine can have.

use std::path::Path;
use std::{env, fs, io};

use crate::Driver;

pub(crate) const NAME: &str = "libOpenCL.so.1";

#[derive(Clone, Debug, Default)]
pub(crate) enum Loader {
    #[default]
    System,
    Driver(Driver),
    Conda,
    WithoutLayers,
}

/// The system's loader, with another name for the variable that lists the layers.
pub(crate) fn without_layers() -> io::Result<Vec<u8>> {
    let multiarch = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    let paths = [&multiarch, "/usr/lib64", "/usr/lib"].map(|folder| Path::new(folder).join(NAME));
    let path = paths.iter().find(|path| path.exists());
    let mut bytes = fs::read(path.expect("no loader: install the package ocl-icd-libopencl1"))?;
    let variable = b"OPENCL_LAYERS\0";
    while let Some(start) = bytes.windows(variable.len()).position(|text| text == variable) {
        bytes[start] = b'X';
    }
    Ok(bytes)
}
