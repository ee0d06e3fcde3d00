//! One question to a driver.

use std::fmt;

use super::{Object, Property};

/// One question to a driver: a kind of object and a query id, which the catalogue may not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    object: Object,
    id: u32,
}

impl Query {
    pub(crate) fn new(object: Object, id: u32) -> Self {
        Self { object, id }
    }

    /// The kind of object that was asked.
    pub fn object(self) -> Object {
        self.object
    }

    /// The `param_name` that was passed to OpenCL.
    pub fn id(self) -> u32 {
        self.id
    }

    /// The catalogue's row for this query, if it has one.
    pub fn property(self) -> Option<&'static Property> {
        Property::by_id(self.object, self.id)
    }

    /// The OpenCL function that asks it.
    pub(crate) fn call(self) -> &'static str {
        self.object.function()
    }
}

impl From<&Property> for Query {
    fn from(property: &Property) -> Self {
        Self::new(property.object(), property.id())
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.property() {
            Some(property) => f.write_str(property.name()),
            None => write!(f, "0x{:04X}", self.id),
        }
    }
}
