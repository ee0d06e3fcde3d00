//! Starts a copy of the running program as a keeper.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::{env, io};

use crate::isolate::keeper;

/// The program's file when isolation was turned on, if the system told.
static PROGRAM: OnceLock<Option<PathBuf>> = OnceLock::new();

pub(in crate::isolate) fn remember() {
    PROGRAM.get_or_init(|| {
        #[cfg(target_os = "linux")]
        return linux::locate();
        #[cfg(not(target_os = "linux"))]
        env::current_exe().ok()
    });
}

pub(in crate::isolate) fn is_known() -> bool {
    PROGRAM.get().is_some()
}

/// Starts a keeper, with pipes for its input and its output.
pub(super) fn spawn() -> io::Result<Child> {
    if keeper::is_privileged() {
        return Err(io::Error::other("the program runs with raised privileges"));
    }
    let program = PROGRAM.get().and_then(Option::as_deref);
    let program = program.ok_or_else(|| io::Error::other("the program's file is unknown"))?;
    #[cfg(target_os = "linux")]
    let program = linux::unless_replaced(program);

    let mut command = Command::new(program);
    command
        .arg(keeper::ARGUMENT)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    // Away from the terminal's Ctrl-C, so that the keeper lives to clear up.
    #[cfg(unix)]
    {
        use std::os::unix::process::CommandExt as _;
        // Drivers choose workarounds by the program's name.
        command.process_group(0).arg0(env::args_os().next().unwrap_or_default());
    }
    #[cfg(windows)]
    {
        use std::os::windows::process::CommandExt as _;
        command.creation_flags(windows_sys::Win32::System::Threading::DETACHED_PROCESS);
    }
    command.spawn()
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod linux {
    use std::ffi::{CStr, OsStr};
    use std::fs::File;
    use std::os::unix::ffi::OsStrExt as _;
    use std::os::unix::fs::MetadataExt as _;
    use std::path::{Path, PathBuf};
    use std::{env, path, ptr};

    /// The running file itself, even once it has been replaced or deleted.
    const RUNNING: &str = "/proc/self/exe";

    pub(super) fn locate() -> Option<PathBuf> {
        env::current_exe().ok().filter(|_| has_interpreter()).or_else(started_as)
    }

    /// `program`, while it is the running file. The path is better where it serves: tools such as
    /// valgrind stand behind [`RUNNING`], and process lists would show "exe".
    pub(super) fn unless_replaced(program: &Path) -> &Path {
        let identity = |path: &Path| {
            let metadata = File::open(path).and_then(|file| file.metadata()).ok()?;
            Some((metadata.dev(), metadata.ino()))
        };
        let running = identity(RUNNING.as_ref()).filter(|_| has_interpreter());
        if running.is_some() && running != identity(program) { RUNNING.as_ref() } else { program }
    }

    /// False where the dynamic linker was started by hand, and so is the running file.
    fn has_interpreter() -> bool {
        // SAFETY: the call only reads the auxiliary vector.
        unsafe { libc::getauxval(libc::AT_BASE) != 0 }
    }

    /// The path that the program was started by, which needs no `/proc`.
    fn started_as() -> Option<PathBuf> {
        // SAFETY: the entry is absent, or the address of a C string that lasts for good.
        let name = unsafe {
            let address = libc::getauxval(libc::AT_EXECFN) as usize;
            (address != 0).then(|| CStr::from_ptr(ptr::with_exposed_provenance(address)))
        };
        path::absolute(OsStr::from_bytes(name?.to_bytes())).ok()
    }
}
