//! `cl_event`

use super::{CallError, Class, Owned, Result, object};

object!(Event);

impl Event {
    pub(crate) fn wait(&self) -> Result<()> {
        let wait = self.api().clWaitForEvents()?;
        // SAFETY: the list is one valid event.
        CallError::check("clWaitForEvents", unsafe { wait(1, &self.raw()) })
    }
}
