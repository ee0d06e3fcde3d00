//! From a dynamic value to the Rust type of a typed key.

use super::{Enum, Flags, NameVersion, Value, Version};

mod sealed {
    pub trait Sealed {}
}

/// A Rust type that a [`Key`](crate::Key) can answer with. Only this crate implements it.
pub trait FromValue: Sized + sealed::Sealed {
    #[doc(hidden)]
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($type:ty: $pattern:pat => $result:expr;)*) => {$(
        impl sealed::Sealed for $type {}

        impl FromValue for $type {
            fn from_value(value: Value) -> Option<Self> {
                if let $pattern = value { $result } else { None }
            }
        }
    )*};
}

from_value! {
    i32: Value::Integer(number) => number.try_into().ok();
    u32: Value::Integer(number) => number.try_into().ok();
    u64: Value::Integer(number) => number.try_into().ok();
    usize: Value::Integer(number) => number.try_into().ok();
    bool: Value::Bool(yes) => Some(yes);
    String: Value::Text(text) => Some(text);
    Flags: Value::Flags(flags) => Some(flags);
    Enum: Value::Enum(constant) => Some(constant);
    Version: Value::Version(version) => Some(version);
    Vec<u8>: Value::Bytes(bytes) => Some(bytes);
    NameVersion: ref fields @ Value::Fields(_) => NameVersion::from_fields(fields);
}

impl sealed::Sealed for Value {}

impl FromValue for Value {
    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}

impl<T: FromValue> sealed::Sealed for Vec<T> {}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::List(items) => items.into_iter().map(T::from_value).collect(),
            _ => None,
        }
    }
}

impl sealed::Sealed for Option<String> {}

impl FromValue for Option<String> {
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Text(index) => Some(Some(index)),
            Value::List(items) if items.is_empty() => Some(None),
            _ => None,
        }
    }
}
