//! A built program and the kernels in it.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::ptr;

use super::info::{Subject, queries};
use super::owned::{Class, Owned};
use super::{Compute, Kernel};
use crate::catalog::{Object, property::program};
use crate::error::{Code, Error, Result};
use crate::opencl::RawHandle;
use crate::record::MAX_ANSWER;

/// A program that has been built for one device; see [`Compute::program`].
///
/// ```
/// let compute = clscout::discover().select("any")?.open()?;
/// let program = compute.program("kernel void a() {} kernel void b() {}").build()?;
/// let [a, b] = program.kernels(["a", "b"])?;
/// assert!(program.kernel("c").unwrap_err().to_string().contains("`a`, `b`"));
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias("cl_program", "clGetProgramInfo", "clGetProgramBuildInfo"))]
pub struct Program {
    handle: Owned,
    compute: Compute,
    pub(super) log: String,
    pub(super) cached: bool,
}

impl Program {
    queries!("cl_program", "program", "num_kernels");

    /// A program that is still to be built.
    pub(super) fn with_source(compute: &Compute, text: &CStr) -> Result<Self> {
        let (api, context) = (compute.api(), compute.context().raw());
        let create = api.clCreateProgramWithSource()?;
        // SAFETY: the list is one C string.
        let handle = unsafe {
            Owned::create(api, Class::Program, "clCreateProgramWithSource", |status| {
                create(context, 1, &text.as_ptr(), ptr::null(), status)
            })
        }?;
        Ok(Self::new(compute, handle))
    }

    /// `handle` is a program in the context of `compute`.
    pub(super) fn new(compute: &Compute, handle: Owned) -> Self {
        Self { handle, compute: compute.clone(), log: String::new(), cached: false }
    }

    /// Builds it, and keeps the log whether or not that works.
    pub(super) fn build(&mut self, options: &CStr) -> Result<Code> {
        let build = self.compute.api().clBuildProgram()?;
        let device = self.compute.target().live.handle.0;
        // SAFETY: the device is the context's, and with no callback the call waits for the build.
        let compile = || unsafe {
            build(self.raw(), 1, &device, options.as_ptr(), ptr::null(), ptr::null_mut())
        };
        #[cfg(feature = "isolate")]
        let compile = || crate::isolate::compiling(compile);
        let status = compile();
        self.log = self.read_log();
        Ok(Code::new(status))
    }

    fn read_log(&self) -> String {
        match self.get(program::BUILD_LOG) {
            Ok(log) if log.trim().is_empty() => String::new(),
            Ok(log) => log,
            Err(error @ Error::TooLarge { .. }) => error.to_string(),
            Err(error) => {
                tracing::debug!(%error, "there is no build log");
                String::new()
            }
        }
    }

    /// Works with a program that other code has built.
    ///
    /// # Errors
    ///
    /// If it is null or of another context.
    ///
    /// # Safety
    ///
    /// `program` is null or a valid program of the library that `compute` calls. It is not built
    /// again while the result is in use.
    pub unsafe fn from_raw(compute: &Compute, program: RawHandle) -> Result<Self> {
        // SAFETY: passed on from the caller.
        let handle = unsafe { Owned::retain(compute.api(), Class::Program, program) }?;
        let mut adopted = Self::new(compute, handle);
        adopted.subject().check_context(program::CONTEXT, compute.context().raw())?;
        adopted.log = adopted.read_log();
        Ok(adopted)
    }

    /// What the compiler said, such as warnings, under the sources' own names and line numbers.
    /// Pass it through [`escape_lines`](crate::text::escape_lines) before it reaches a terminal.
    pub fn log(&self) -> &str {
        &self.log
    }

    /// Whether it was loaded from a cache of binaries, and not compiled.
    pub fn is_cached(&self) -> bool {
        self.cached
    }

    /// Loads a kernel. Each call gives a new one, which another thread may use.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownKernel`] lists the right names.
    #[doc(alias = "clCreateKernel")]
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let unknown = |kernels| Error::UnknownKernel { name: name.to_owned(), kernels };
        let Ok(c_name) = CString::new(name) else { return Err(unknown(self.kernel_names()?)) };
        let api = self.compute.api();
        let create = api.clCreateKernel()?;
        // SAFETY: the program is valid, and the name is a C string.
        let created = unsafe {
            Owned::create(api, Class::Kernel, "clCreateKernel", |status| {
                create(self.raw(), c_name.as_ptr(), status)
            })
        };
        // Drivers differ in their code for a wrong name, above all in a program with no kernel.
        let handle = created.map_err(|error| match self.kernel_names() {
            Ok(kernels) if !kernels.iter().any(|known| known == name) => unknown(kernels),
            _ => error,
        })?;
        Kernel::new(&self.compute, handle)
    }

    /// Loads several kernels, in the order of their names.
    ///
    /// # Errors
    ///
    /// As for [`kernel`](Self::kernel).
    pub fn kernels<const N: usize>(&self, names: [&str; N]) -> Result<[Kernel; N]> {
        let kernels: Vec<_> = names.iter().map(|name| self.kernel(name)).collect::<Result<_>>()?;
        Ok(kernels.try_into().unwrap_or_else(|_| unreachable!("there is a kernel for each name")))
    }

    /// The names of all the kernels, sorted, since drivers differ in their order.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_PROGRAM_KERNEL_NAMES")]
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let mut names = match self.get(program::KERNEL_NAMES) {
            // Intel's driver sees no executable in a built program that has no kernel.
            Err(Error::Call { code: Code::INVALID_PROGRAM_EXECUTABLE, .. }) => Vec::new(),
            listed => listed.or_else(|_| self.names_of_all_kernels())?,
        };
        names.sort_unstable();
        Ok(names)
    }

    /// OpenCL 1.1 has no query for the names.
    fn names_of_all_kernels(&self) -> Result<Vec<String>> {
        const CALL: &str = "clCreateKernelsInProgram";
        let api = self.compute.api();
        let create = api.clCreateKernelsInProgram()?;
        let mut count = 0;
        // SAFETY: with no list, the call only counts.
        Error::check(CALL, unsafe { create(self.raw(), 0, ptr::null_mut(), &mut count) })?;
        let room = count.min((MAX_ANSWER / size_of::<RawHandle>()) as u32);
        let mut handles = vec![ptr::null_mut(); room as usize];
        if room > 0 {
            let list = handles.as_mut_ptr();
            // SAFETY: the list has room for that many handles.
            Error::check(CALL, unsafe { create(self.raw(), room, list, ptr::null_mut()) })?;
        }
        // SAFETY: each handle is still null, or a new kernel.
        let own = |handle| unsafe { Owned::create(api, Class::Kernel, CALL, |_| handle) }.ok();
        let owned: Vec<Owned> = handles.into_iter().filter_map(own).collect();
        let name = |handle| Ok(Kernel::new(&self.compute, handle)?.name().to_owned());
        owned.into_iter().map(name).collect()
    }

    fn subject(&self) -> Subject<'_> {
        let objects = &[Object::Program, Object::ProgramBuild];
        Subject { target: self.compute.target(), handle: &self.handle, objects }
    }
}
