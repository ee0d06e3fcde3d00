//! Compiles this crate a second time, as a shared library for the first to embed: stable Cargo
//! cannot depend on a `cdylib`.

use std::env;
use std::error::Error;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(shared_library)");
    println!("cargo::rerun-if-changed=src");
    let system = env::var("CARGO_CFG_TARGET_OS")?;
    let mut options = Vec::new();
    if system == "linux" {
        // The loader exports the same names, and must not stand in for ours.
        options.push("-Clink-arg=-Wl,-Bsymbolic");
        compile("shipped.so", &options)?;
    }
    if env::var_os("CARGO_FEATURE_FAULTS").is_some() && matches!(&*system, "linux" | "windows") {
        options.extend(["--cfg", r#"feature="faults""#]);
        compile("faulty.so", &options)?;
    }
    Ok(())
}

/// `RUSTFLAGS` are left out on purpose: a sanitizer, coverage or `panic=abort` must not follow the
/// library into other people's programs.
fn compile(file: &str, extra: &[&str]) -> Result<(), Box<dyn Error>> {
    let variable = |name| env::var_os(name).ok_or(format!("Cargo did not set {name}"));
    let mut rustc = Command::new(variable("RUSTC")?);
    rustc
        .args(["src/lib.rs", "--crate-name=clscout_shim", "--crate-type=cdylib"])
        .args(["--edition=2024", "--cap-lints=allow", "--cfg=shared_library"])
        .args(["-Cpanic=unwind", "-Cstrip=symbols", "-Ctarget-feature=-crt-static"])
        .args(extra)
        .arg("--target")
        .arg(variable("TARGET")?)
        .arg("-o")
        .arg(Path::new(&variable("OUT_DIR")?).join(file));
    if variable("OPT_LEVEL")? != "0" {
        rustc.args(["-Copt-level=s", "-Clto", "-Ccodegen-units=1"]);
    }
    if let Some(linker) = env::var_os("RUSTC_LINKER") {
        let mut option = std::ffi::OsString::from("-Clinker=");
        option.push(linker);
        rustc.arg(option);
    }
    let status = rustc.status()?;
    if !status.success() {
        return Err(format!("{rustc:?} failed with {status}").into());
    }
    Ok(())
}
