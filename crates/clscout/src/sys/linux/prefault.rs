//! Makes large libraries load sooner, by taking their page faults on another core.
//!
//! Most drivers bring LLVM. The dynamic linker writes an address into nearly every page of its
//! tables, and each first write stops it while the kernel copies that page: some 3,500 faults for
//! PoCL. But the linker maps a driver and all that it needs before it relocates any of them. So a
//! thread watches for new libraries, and has the kernel copy those pages ahead of it. No byte
//! changes, and where any of this fails, the linker takes the faults itself.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};
use std::{ptr, slice, thread};

use rustix::mm::{Advice, madvise};

use crate::sys::Resource;
use crate::sys::unix::signals;

const TICK: Duration = Duration::from_millis(1);
/// Where drivers are still loading after this, a few milliseconds no longer matter.
const LIFETIME: Duration = Duration::from_millis(500);

/// Whether the thread is inside `dl_iterate_phdr`, or may never enter it again.
static STATE: AtomicU8 = AtomicU8::new(IDLE);
const IDLE: u8 = 0;
const LOOKING: u8 = 1;
const STOPPED: u8 = 2;

/// Starts the thread. Only for a process that ends without waiting for it.
pub(crate) fn start() {
    // A thread takes address space, which a driver may need.
    if [Resource::AddressSpace, Resource::Data].iter().any(|it| it.limit().is_some()) {
        return;
    }
    // SAFETY: the handler is a function of this program, which is never unloaded.
    if unsafe { libc::pthread_atfork(Some(stop), None, None) } == 0 {
        let _ = thread::Builder::new().spawn(watch);
    }
}

/// Runs before a driver forks. `dl_iterate_phdr` holds a lock of the linker's, which a copy of the
/// process would never see released.
extern "C" fn stop() {
    while STATE.compare_exchange(IDLE, STOPPED, SeqCst, SeqCst) == Err(LOOKING) {
        thread::yield_now();
    }
}

fn watch() {
    // Signals are for the drivers' own threads.
    signals::mask(libc::SIG_SETMASK, &Vec::from_iter(1..=libc::SIGRTMAX()));
    let (start, mut known) = (Instant::now(), 0);
    while start.elapsed() < LIFETIME
        && STATE.compare_exchange(IDLE, LOOKING, SeqCst, SeqCst).is_ok()
    {
        let tables = relocated_tables();
        STATE.store(IDLE, SeqCst);
        // The linker relocates a library after those that it needs, which come later in the list.
        tables.iter().skip(known).rev().for_each(copy_pages);
        known = tables.len();
        thread::sleep(TICK);
    }
}

/// The addresses of each loaded library's `PT_GNU_RELRO` segment, which only the linker writes:
/// <https://man7.org/linux/man-pages/man3/dl_iterate_phdr.3.html>
fn relocated_tables() -> Vec<Range<usize>> {
    unsafe extern "C" fn add(library: *mut libc::dl_phdr_info, _: usize, to: *mut c_void) -> c_int {
        // SAFETY: the linker describes a library, and `to` is the vector below.
        let (library, tables) = unsafe { (&*library, &mut *to.cast::<Vec<Range<usize>>>()) };
        if library.dlpi_phdr.is_null() {
            return 0;
        }
        // SAFETY: it has this many headers, and cannot be unloaded during the call.
        let headers =
            unsafe { slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into()) };
        for header in headers.iter().filter(|header| header.p_type == libc::PT_GNU_RELRO) {
            let start = library.dlpi_addr.wrapping_add(header.p_vaddr) as usize;
            tables.push(start..start.saturating_add(header.p_memsz as usize));
        }
        0
    }

    let mut tables = Vec::new();
    // SAFETY: `add` takes the pointer as what it is.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut tables).cast()) };
    tables
}

/// It fails where the linker has been quicker and made the pages read-only, and before Linux 5.14.
/// See `MADV_POPULATE_WRITE` in <https://man7.org/linux/man-pages/man2/madvise.2.html>.
fn copy_pages(table: &Range<usize>) {
    let start = table.start - table.start % rustix::param::page_size();
    let address = ptr::without_provenance_mut(start);
    // SAFETY: this advice changes no byte, whatever is mapped there by now.
    let _ = unsafe { madvise(address, table.end - start, Advice::LinuxPopulateWrite) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_that_holds_an_address_lies_in_a_relocated_table() {
        static RELOCATED: fn() = start;
        let address = (&raw const RELOCATED).addr();
        assert!(relocated_tables().iter().any(|table| table.contains(&address)));
    }
}
