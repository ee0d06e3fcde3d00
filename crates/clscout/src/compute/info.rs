//! Queries of contexts, queues, programs, kernels, events and buffers, through the catalogue.

#![allow(unsafe_code)]

use super::owned::Owned;
use crate::catalog::{Key, Object, Property};
use crate::error::{Error, Query, Result};
use crate::machine::Device;
use crate::opencl::{LiveDevice, RawHandle, query};
use crate::record::{Answer, typed};
use crate::value::{Layout, Value};

/// An open device: what every object on it is called through.
#[derive(Clone, Debug)]
pub(super) struct Target {
    pub device: Device,
    pub live: LiveDevice,
}

/// An object that can be asked. Whoever builds one vouches that `handle` is an object of
/// `target`, and of the kind that the functions of `objects` take.
pub(super) struct Subject<'a> {
    pub target: &'a Target,
    pub handle: &'a Owned,
    pub objects: &'static [Object],
}

impl Subject<'_> {
    pub(super) fn value(&self, property: &Property) -> Result<Value> {
        let query = Query::from(property);
        if !self.objects.contains(&property.object()) || !self.target.device.provides(property) {
            return Err(Error::Unsupported { query });
        }
        self.target.device.portable(query, self.answer(query)?).decode(query, Layout::HOST)
    }

    /// Fails unless the object, whose context `key` asks for, belongs to `context`.
    pub(super) fn check_context(&self, key: Key<usize>, context: RawHandle) -> Result<()> {
        if typed(key, self.value(key.property())?)? == context.addr() {
            return Ok(());
        }
        Err(Error::invalid("the raw handle belongs to another context"))
    }

    fn answer(&self, query: Query) -> Result<Answer> {
        let LiveDevice { api, handle: device, .. } = self.target.live;
        let (handle, id) = (self.handle.raw(), query.id());
        let plain = |call: unsafe extern "system" fn(_, _, _, _, _) -> i32| {
            // SAFETY: the function is one of this object's, and `fetch` passes valid pointers.
            query::fetch(|room, value, size| unsafe { call(handle, id, room, value, size) })
        };
        let per_device = |call: unsafe extern "system" fn(_, _, _, _, _, _) -> i32| {
            // SAFETY: as above, and the device is one of the object's context.
            query::fetch(|room, value, size| unsafe {
                call(handle, device.0, id, room, value, size)
            })
        };
        match query.object() {
            Object::Context => api.clGetContextInfo().map(plain),
            Object::Queue => api.clGetCommandQueueInfo().map(plain),
            Object::Program => api.clGetProgramInfo().map(plain),
            Object::ProgramBuild => api.clGetProgramBuildInfo().map(per_device),
            Object::Kernel => api.clGetKernelInfo().map(plain),
            Object::KernelWorkGroup => api.clGetKernelWorkGroupInfo().map(per_device),
            Object::Event => api.clGetEventInfo().map(plain),
            Object::EventProfiling => api.clGetEventProfilingInfo().map(plain),
            Object::Buffer => api.clGetMemObjectInfo().map(plain),
            Object::Platform | Object::Device => Err(Error::Unsupported { query }),
        }
    }
}

/// The methods that all objects share, for a type with a `handle` field and a `subject` method.
macro_rules! queries {
    ($c_type:literal, $keys:literal, $example:literal) => {
        #[doc = concat!("Reads a property by one of the keys in [`property::", $keys, "`](crate::property::", $keys, ").")]
        ///
        /// # Errors
        ///
        /// If the key is another object's, the device's OpenCL lacks it, or the driver refuses.
        pub fn get<V: $crate::FromValue>(&self, key: $crate::Key<V>) -> $crate::Result<V> {
            $crate::record::typed(key, self.subject().value(key.property())?)
        }

        #[doc = concat!("Reads a property by its C name or its short one, such as `", $example, "`.")]
        ///
        /// # Errors
        ///
        /// As for [`get`](Self::get). An unknown name is an error that suggests the nearest.
        pub fn query(&self, name: &str) -> $crate::Result<$crate::Value> {
            let subject = self.subject();
            subject.value($crate::machine::property_named(subject.objects, name)?)
        }

        /// Reads a property by name, in words and readable units. Control characters are kept.
        ///
        /// # Errors
        ///
        /// As for [`query`](Self::query).
        pub fn query_text(&self, name: &str) -> $crate::Result<String> {
            let subject = self.subject();
            let property = $crate::machine::property_named(subject.objects, name)?;
            Ok(property.format(&subject.value(property)?))
        }

        #[doc = concat!("Lends the `", $c_type, "`; see [raw handles](crate::compute#raw-handles).")]
        pub fn raw(&self) -> $crate::RawHandle {
            self.handle.raw()
        }
    };
}

pub(super) use queries;
