//! Compiles the stand-in for NVML, with the C compiler that links the tests.

use std::path::Path;
use std::process::Command;
use std::{env, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/nvml.c");
    let library = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("nvml.so");
    let mut compiler = Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()));
    let status = compiler.args(["-shared", "-fPIC", "src/nvml.c", "-o"]).arg(library).status()?;
    assert!(status.success(), "{compiler:?} failed with {status}");
    Ok(())
}
