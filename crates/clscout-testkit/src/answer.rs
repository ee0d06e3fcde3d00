//! Rust values as the bytes that a driver returns.

use clscout_shim::answers;

/// A value that a query can return. Text gains its NUL; bytes are served as they are; an array is
/// its items one after another, which for `&str` items is the form of the SPIR-V lists.
pub trait Answer {
    /// The bytes of the answer.
    fn bytes(&self) -> Vec<u8>;
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Answer for $type {
            fn bytes(&self) -> Vec<u8> {
                self.to_ne_bytes().to_vec()
            }
        }
    )*};
}
integers!(u8, u32, u64, usize);

impl Answer for bool {
    fn bytes(&self) -> Vec<u8> {
        u32::from(*self).bytes()
    }
}

impl Answer for str {
    fn bytes(&self) -> Vec<u8> {
        [self.as_bytes(), &[0]].concat()
    }
}

impl Answer for String {
    fn bytes(&self) -> Vec<u8> {
        Answer::bytes(self.as_str())
    }
}

impl<T: Answer> Answer for [T] {
    fn bytes(&self) -> Vec<u8> {
        self.iter().flat_map(Answer::bytes).collect()
    }
}

impl<T: Answer, const N: usize> Answer for [T; N] {
    fn bytes(&self) -> Vec<u8> {
        self.as_slice().bytes()
    }
}

impl<T: Answer> Answer for Vec<T> {
    fn bytes(&self) -> Vec<u8> {
        self.as_slice().bytes()
    }
}

impl<T: Answer + ?Sized> Answer for &T {
    fn bytes(&self) -> Vec<u8> {
        T::bytes(self)
    }
}

/// The handle of a device, by platform and device index within its own driver.
#[derive(Clone, Copy, Debug)]
pub struct DeviceHandle(pub usize, pub usize);

impl Answer for DeviceHandle {
    fn bytes(&self) -> Vec<u8> {
        answers::device_handle(self.0, self.1).bytes()
    }
}

/// A `cl_name_version`: a name and a [`version`].
#[derive(Clone, Copy, Debug)]
pub struct NameVersion<'a>(pub &'a str, pub u32);

impl Answer for NameVersion<'_> {
    fn bytes(&self) -> Vec<u8> {
        let mut name = self.0.as_bytes().to_vec();
        name.resize(64, 0);
        [self.1.bytes(), name].concat()
    }
}

/// A `cl_version`.
pub const fn version(major: u32, minor: u32, patch: u32) -> u32 {
    major << 22 | minor << 12 | patch
}

/// The extensions in a space-separated list, each at version 1.0.
pub(crate) fn with_versions(extensions: &str) -> Vec<NameVersion<'_>> {
    extensions.split_whitespace().map(|name| NameVersion(name, version(1, 0, 0))).collect()
}
