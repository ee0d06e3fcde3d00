//! A kernel and its launches.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr;

use super::argument::{Given, Passed};
use super::info::{Subject, queries};
use super::owned::{Class, Owned};
use super::parameter::Parameter;
use super::{Arguments, Compute, Event, WorkSize};
use crate::catalog::{Object, property::kernel};
use crate::error::{Code, Error, Result};
use crate::opencl::RawHandle;

const ENQUEUE: &str = "clEnqueueNDRangeKernel";

/// A kernel of a [`Program`](super::Program), ready to be launched.
///
/// Each launch names all its arguments, so none can be forgotten or left over from a buffer that
/// has since been dropped.
///
/// ```
/// use clscout::compute::WorkSize;
///
/// let compute = clscout::discover().select("any")?.open()?;
/// let source = "kernel void group(global uint *ids) { ids[get_global_id(0)] = get_group_id(0); }";
/// let group = compute.program(source).build()?.kernel("group")?;
/// let ids = compute.buffer::<u32>(4)?;
/// // SAFETY: the kernel takes one buffer of `uint`, with an element for each work-item.
/// unsafe { group.launch(WorkSize::new([4]).local([2]), &ids) }?.wait()?;
/// assert_eq!(ids.to_vec()?, [0, 0, 1, 1]);
/// # Ok::<(), clscout::Error>(())
/// ```
///
/// OpenCL does not let two threads set one kernel's arguments, so a kernel is `Send` but not
/// `Sync`. Share the program, and let each thread load a kernel of its own.
///
/// ```compile_fail,E0277
/// fn share(_: impl Sync) {}
/// fn refused(kernel: clscout::compute::Kernel) { share(kernel) }
/// ```
#[derive(Debug)]
#[doc(alias("cl_kernel", "clGetKernelInfo", "clGetKernelWorkGroupInfo"))]
pub struct Kernel {
    handle: Owned,
    compute: Compute,
    name: String,
    arity: usize,
    /// Empty where the driver does not tell.
    parameters: Vec<Parameter>,
    not_sync: PhantomData<Cell<()>>,
}

impl Kernel {
    queries!("cl_kernel", "kernel", "work_group_size");

    /// `handle` is a kernel in the context of `compute`.
    pub(super) fn new(compute: &Compute, handle: Owned) -> Result<Self> {
        let (compute, name, parameters) = (compute.clone(), String::new(), Vec::new());
        let mut new = Self { handle, compute, name, arity: 0, parameters, not_sync: PhantomData };
        let arity = new.get(kernel::NUM_ARGS)?;
        new.name = new.get(kernel::FUNCTION_NAME)?;
        new.arity = arity as usize;
        new.parameters = Parameter::list(&new.compute, &new.handle, arity).unwrap_or_default();
        Ok(new)
    }

    /// Works with a kernel that other code made.
    ///
    /// # Errors
    ///
    /// If it is null or of another context.
    ///
    /// # Safety
    ///
    /// `kernel` is null or a valid kernel of the library that `compute` calls. No other thread
    /// sets its arguments or launches it while the result is in use.
    pub unsafe fn from_raw(compute: &Compute, kernel: RawHandle) -> Result<Self> {
        // SAFETY: passed on from the caller.
        let handle = unsafe { Owned::retain(compute.api(), Class::Kernel, kernel) }?;
        let adopted = Self::new(compute, handle)?;
        adopted.subject().check_context(kernel::CONTEXT, compute.context().raw())?;
        Ok(adopted)
    }

    /// The name of the kernel's function.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Puts a run of the kernel in the queue, and returns its event without waiting.
    ///
    /// # Errors
    ///
    /// If the number of arguments is wrong, a buffer is of another context, or the driver refuses
    /// an argument or the size. Where the driver knows the kernel's parameters, as all do with the
    /// option `-cl-kernel-arg-info`, also if an argument is of the wrong kind or size.
    ///
    /// # Safety
    ///
    /// A kernel is C, and on a CPU it runs in this process.
    ///
    /// - Each argument is of the kind and type that the kernel declares, and raw handles are valid.
    /// - With this size and these arguments the kernel has no undefined behaviour: it stays inside
    ///   its buffers, its work-items do not race, and it stores nothing uninitialised.
    /// - No other queue uses the buffers while it runs, unless both only read.
    #[doc(alias("clEnqueueNDRangeKernel", "clSetKernelArg"))]
    pub unsafe fn launch<const N: usize>(
        &self,
        size: impl Into<WorkSize<N>>,
        arguments: impl Arguments,
    ) -> Result<Event> {
        let (size, mut event) = (size.into(), ptr::null_mut());
        // SAFETY: passed on from the caller.
        unsafe { self.submit(&size, &arguments, &mut event) }?;
        // SAFETY: the launch made this event for us.
        let handle =
            unsafe { Owned::create(self.compute.api(), Class::Event, ENQUEUE, |_| event) }?;
        Ok(Event { handle, compute: self.compute.clone() })
    }

    /// Like [`launch`](Self::launch), but spares the driver the cost of an event. Later commands,
    /// such as reads, still run after it, and [`Compute::finish`] waits for it.
    ///
    /// # Errors
    ///
    /// As for [`launch`](Self::launch).
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub unsafe fn enqueue<const N: usize>(
        &self,
        size: impl Into<WorkSize<N>>,
        arguments: impl Arguments,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self.submit(&size.into(), &arguments, ptr::null_mut()) }
    }

    /// # Safety
    ///
    /// As for [`launch`](Self::launch), and `event` is null or has room for a handle.
    #[inline]
    unsafe fn submit<const N: usize>(
        &self,
        size: &WorkSize<N>,
        arguments: &impl Arguments,
        event: *mut RawHandle,
    ) -> Result<()> {
        size.check()?;
        // A driver refuses an argument too many, but would fill a gap from the last launch.
        let count = arguments.count();
        if count < self.arity {
            return Err(self.wrong_count(count));
        }
        // SAFETY: passed on from the caller.
        let set = arguments.each(|index, given| unsafe { self.set(index, given) });
        set.map_err(|error| if count > self.arity { self.wrong_count(count) } else { error })?;
        let enqueue = self.compute.api().clEnqueueNDRangeKernel()?;
        let list = |sizes: &Option<[usize; N]>| sizes.as_ref().map_or(ptr::null(), |s| s.as_ptr());
        let (offset, global, local) = (list(&size.offset), size.global.as_ptr(), list(&size.local));
        let queue = self.compute.queue().raw();
        // SAFETY: each list is null or has `N` sizes, and the caller vouches for the rest.
        Error::check(ENQUEUE, unsafe {
            enqueue(queue, self.raw(), N as u32, offset, global, local, 0, ptr::null(), event)
        })
    }

    /// # Safety
    ///
    /// Unless the parameter is known, `given` is of its kind: drivers follow what they take for a
    /// handle.
    #[inline]
    unsafe fn set(&self, index: usize, given: Given<'_>) -> Result<()> {
        if self.parameters.get(index).is_some_and(|parameter| !parameter.accepts(given)) {
            return Err(self.refused(index, given, "does not fit", None));
        }
        let (size, value) = match &given.passed {
            Passed::Buffer(_, owner) if owner.context().raw() != self.compute.context().raw() => {
                return Err(self.refused(index, given, "belongs to another context", None));
            }
            Passed::Buffer(handle, _) | Passed::Raw(handle) => {
                (size_of_val(handle), ptr::from_ref(handle).cast())
            }
            Passed::Value(bytes) => (bytes.len(), bytes.as_ptr().cast()),
            Passed::Local(size) => (*size, ptr::null()),
        };
        let set = self.compute.api().clSetKernelArg()?;
        // SAFETY: `value` is null or has `size` bytes, and no other thread can reach this kernel.
        match Code::new(unsafe { set(self.raw(), index as u32, size, value) }) {
            Code::SUCCESS => Ok(()),
            code => Err(self.refused(index, given, "was refused", Some(code))),
        }
    }

    #[cold]
    fn wrong_count(&self, count: usize) -> Error {
        let reason = format!("it takes {}, and the launch has {count}", self.arity);
        Error::Arguments { kernel: self.name.clone(), index: None, reason, code: None }
    }

    #[cold]
    fn refused(&self, index: usize, given: Given<'_>, verdict: &str, code: Option<Code>) -> Error {
        let reason = match self.parameters.get(index) {
            Some(parameter) => format!("for `{parameter}`, {given} {verdict}"),
            None => format!("{given} {verdict}"),
        };
        Error::Arguments { kernel: self.name.clone(), index: Some(index), reason, code }
    }

    fn subject(&self) -> Subject<'_> {
        let objects = &[Object::Kernel, Object::KernelWorkGroup];
        Subject { target: self.compute.target(), handle: &self.handle, objects }
    }
}
