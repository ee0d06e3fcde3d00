//! Compiles the stand-ins that are written in C, with the C compiler that links the tests.

use std::path::Path;
use std::process::Command;
use std::{env, io};

fn main() -> io::Result<()> {
    compile("src/nvml.c", "nvml.so")?;
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        compile("src/windows/layer.c", "layer.dll")?;
        compile("src/windows/pretend.c", "pretend.dll")?;
    }
    Ok(())
}

fn compile(source: &str, library: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={source}");
    let library = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join(library);
    let mut compiler = Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()));
    let status = compiler.args(["-shared", "-fPIC", source, "-o"]).arg(library).status()?;
    assert!(status.success(), "{compiler:?} failed with {status}");
    Ok(())
}
