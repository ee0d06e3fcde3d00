//! The running program's own file.
//!
//! The auxiliary vector tells how it was started:
//! <https://man7.org/linux/man-pages/man3/getauxval.3.html>

use std::ffi::{CStr, OsStr, c_ulong, c_void};
use std::fs::File;
use std::os::unix::ffi::OsStrExt as _;
use std::os::unix::fs::MetadataExt as _;
use std::os::unix::process::CommandExt as _;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, ptr};

use crate::sys::Mapped;

/// The running file itself, even once it has been replaced or deleted.
const RUNNING: &str = "/proc/self/exe";

/// The running program, to start copies of.
#[derive(Clone, Debug)]
pub(crate) struct OwnProgram(PathBuf);

impl OwnProgram {
    pub(crate) fn locate() -> Option<Self> {
        env::current_exe().ok().filter(|_| has_interpreter()).or_else(started_as).map(Self)
    }

    /// Its path, while that leads to the running file. The path is better where it serves: tools
    /// such as valgrind stand behind [`RUNNING`], and process lists would show "exe".
    pub(crate) fn path(&self) -> &Path {
        let running = inode(RUNNING.as_ref()).filter(|_| has_interpreter());
        let is_replaced = running.is_some() && running != inode(&self.0);
        if is_replaced { RUNNING.as_ref() } else { &self.0 }
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(self.path());
        // A driver that looks at the program's name must act in a copy as it would in the program.
        command.arg0(env::args_os().next().unwrap_or_default());
        command
    }
}

/// Whether this code is part of the program's own file, and not of a shared library.
pub(crate) fn is_in_program(code: *const c_void) -> bool {
    let entry_point = ptr::without_provenance(auxiliary(libc::AT_ENTRY));
    match (Mapped::holding(code), Mapped::holding(entry_point)) {
        (Some(holder), Some(program)) => holder.base == program.base,
        // A static program has nothing but its own file.
        _ => true,
    }
}

fn inode(path: &Path) -> Option<(u64, u64)> {
    let metadata = File::open(path).and_then(|file| file.metadata()).ok()?;
    Some((metadata.dev(), metadata.ino()))
}

/// False where the dynamic linker was started by hand, and so is the running file.
fn has_interpreter() -> bool {
    auxiliary(libc::AT_BASE) != 0
}

/// The path that the program was started by, which needs no `/proc`.
fn started_as() -> Option<PathBuf> {
    let address = Some(auxiliary(libc::AT_EXECFN)).filter(|address| *address != 0)?;
    // SAFETY: the entry is the address of a C string that lasts for good.
    let name = unsafe { CStr::from_ptr(ptr::with_exposed_provenance(address)) };
    path::absolute(OsStr::from_bytes(name.to_bytes())).ok()
}

fn auxiliary(entry: c_ulong) -> usize {
    // SAFETY: the call only reads the auxiliary vector.
    unsafe { libc::getauxval(entry) as usize }
}
