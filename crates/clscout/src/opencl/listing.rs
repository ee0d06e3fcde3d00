//! The platforms and devices of a loader or of one driver, listed in two steps.
//!
//! Platforms come first, with no devices. In between, the caller may find out whose they are.

use super::{Api, Handle, LivePlatform, list};
use crate::problem::Problem;
use crate::record::enforce_platform_limit;

#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    pub platforms: Vec<LivePlatform>,
    /// Why there is no platform, if that is an error.
    pub error: Option<String>,
    /// One for each driver that is left out for having too many platforms.
    pub left_out: Vec<Problem>,
    /// The library to ask for its `NULL` platform, if it has listed none.
    unlisted: Option<&'static Api>,
}

impl Listing {
    /// The platforms of a loader, in its order.
    pub(super) fn of_loader(api: &'static Api) -> Self {
        let (handles, error) = match list::platforms(api) {
            Ok(handles) => (handles, None),
            Err(cause) => (Vec::new(), Some(cause.to_string())),
        };
        let unlisted = handles.is_empty().then_some(api);
        let platforms = handles.into_iter().map(|handle| LivePlatform::new(api, handle)).collect();
        Self { platforms, error, left_out: Vec::new(), unlisted }
    }

    #[cfg(feature = "isolate")]
    pub(super) fn of_driver(platforms: Vec<LivePlatform>) -> Self {
        Self { platforms, ..Self::default() }
    }

    /// Says that all the platforms are of this driver.
    #[cfg(feature = "isolate")]
    pub(crate) fn all_of(mut self, driver: &crate::record::Driver) -> Self {
        self.platforms.iter_mut().for_each(|platform| platform.driver = Some(driver.clone()));
        self
    }

    /// Finds the driver of each platform, among those that the loader has registered.
    #[cfg(feature = "isolate")]
    pub(crate) fn with_drivers(mut self, registered: &[crate::install::Registration]) -> Self {
        super::owner::assign_drivers(&mut self.platforms, registered);
        self
    }

    /// Numbers the platforms and lists their devices. `before_each` is called for each platform.
    pub(crate) fn with_devices(mut self, mut before_each: impl FnMut()) -> Self {
        self.left_out = enforce_platform_limit(&mut self.platforms, |it| it.driver.clone());
        for (index, platform) in self.platforms.iter_mut().enumerate() {
            before_each();
            platform.index = index;
            platform.list_devices();
        }
        if let Some(api) = self.unlisted {
            tracing::debug!("no platform is listed; trying the NULL platform");
            before_each();
            let mut null = LivePlatform::new(api, Handle::NULL);
            null.list_devices();
            if null.device_count() > 0 {
                self.platforms.push(null);
            }
        }
        self
    }
}
