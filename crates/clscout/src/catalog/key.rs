use std::{fmt, marker::PhantomData};

use super::Property;

/// A query whose answer has the Rust type `T`. The keys are in [`property`](crate::property).
///
/// ```
/// use clscout::{Key, property};
///
/// let key: Key<u32> = property::MAX_COMPUTE_UNITS;
/// assert_eq!(key.property().name(), "CL_DEVICE_MAX_COMPUTE_UNITS");
/// ```
pub struct Key<T> {
    property: &'static Property,
    answer: PhantomData<fn() -> T>,
}

impl<T> Key<T> {
    pub(super) const fn new(property: &'static Property) -> Self {
        Key { property, answer: PhantomData }
    }

    /// The query's row in the catalogue.
    pub const fn property(self) -> &'static Property {
        self.property
    }
}

// Derived implementations would needlessly ask the same of `T`.
impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({})", self.property)
    }
}
