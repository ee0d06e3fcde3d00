//! How long a worker may stay silent, and who is told meanwhile.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::discover::Options;

const DEFAULT: Duration = Duration::from_secs(30);
/// Compilers are slow, and silent while they work.
const DEFAULT_FOR_COMPILERS: Duration = Duration::from_secs(600);
const SHORTEST: Duration = Duration::from_millis(1);
/// Ten years. Three of these can be added to any clock.
const LONGEST: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

type Hook = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Waiting {
    timeout: Option<Duration>,
    hook: Option<Hook>,
}

impl Waiting {
    pub(super) fn for_compilers(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_FOR_COMPILERS)
    }

    pub(super) fn announce(&self, subject: &str) {
        tracing::debug!("waiting for {subject}");
        if let Some(hook) = &self.hook {
            hook(subject);
        }
    }
}

impl fmt::Debug for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Waiting").field("timeout", &self.timeout).finish_non_exhaustive()
    }
}

impl Options {
    /// How long a driver in a worker may stay silent before it counts as hung. The default is 30
    /// seconds, and 600 while it compiles.
    ///
    /// Isolated discovery ends within three times this, plus a second. Without
    /// [`isolate::init`](crate::isolate::init) there is no worker to give up on, and no limit.
    ///
    /// ```
    /// clscout::isolate::init();
    /// let found = clscout::Options::new()
    ///     .timeout(std::time::Duration::from_secs(5))
    ///     .on_wait(|subject| eprintln!("waiting for {subject}"))
    ///     .discover();
    /// ```
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.waiting.timeout = Some(timeout.clamp(SHORTEST, LONGEST));
        self
    }

    /// Calls `hook`, from any thread, when a worker has been silent for a second.
    ///
    /// It gets words that complete "waiting for", with control characters escaped.
    #[must_use]
    pub fn on_wait(mut self, hook: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.waiting.hook = Some(Arc::new(hook));
        self
    }

    /// The timeout that was set, else the default for a driver that is not compiling.
    pub(crate) fn silence_limit(&self) -> Duration {
        self.waiting.timeout.unwrap_or(DEFAULT)
    }
}
