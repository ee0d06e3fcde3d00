//! Chooses devices: the selector language, the ranking, and the reasons for both.
//!
//! Text becomes tokens (`token`), then an expression (`parse`, `word`, `comparison`), which is
//! tried on each device (`expr`, `condition`). `alternatives` finds the one that wins, `rank`
//! orders its devices, and `verdict` says why.

mod alternatives;
mod comparison;
mod condition;
mod expr;
#[cfg(feature = "run")]
mod load;
mod parse;
mod part;
mod quantity;
mod rank;
mod reason;
mod selection;
mod syntax;
mod token;
mod verdict;
mod word;

use std::str::FromStr;
use std::sync::Arc;
use std::{env, fmt};

pub use reason::{Reason, ReasonKind, Rejection};
pub use selection::Selection;
pub use syntax::SelectorError;

use crate::machine::{Device, Discovery, Error, Result};
use crate::text::escape;
use expr::Expr;

/// Says which devices will do, such as `gpu and fp64 and memory >= 4GB else cpu`.
///
/// | Form | Examples |
/// |---|---|
/// | A device | `0:1`, an [id](Device::id), a UUID, a PCI address |
/// | A word | `gpu`, `cpu`, `accelerator`, `custom`, `any`, `fp64`, `fp16`, `images`, a yes/no property |
/// | A maker | `amd`, `apple`, `arm`, `intel`, `nvidia`, `qualcomm` |
/// | An extension or OpenCL C feature | `has(cl_khr_fp64)` |
/// | A comparison on any [`Field`](crate::Field) | `memory >= 4GB`, `opencl >= 2.0`, `name ~ "rtx"` |
/// | The same on a part of it | `max_work_item_sizes[0] >= 32`, `platform_version[LLVM] >= 10` |
/// | Logic | `not`, `and`, `or`, parentheses |
/// | Preference | `gpu else cpu`: the first alternative that matches anything |
///
/// Letter case never matters. A device whose value is unknown matches neither a comparison nor
/// its negation. A software device wins an alternative only if that asks for it, or if no real
/// device matches a later one.
///
/// ```
/// let selector: clscout::Selector = "gpu and memory >= 4GB else cpu".parse()?;
/// let selection = selector.rank(&clscout::discover());
/// for rejection in selection.rejected() {
///     println!("{rejection}");
/// }
/// println!("chose {}", selection.into_best()?);
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Clone)]
pub struct Selector {
    text: Arc<str>,
    /// In order of preference. There is at least one.
    alternatives: Arc<[Expr]>,
}

impl Selector {
    /// The variable that holds the user's default selector.
    pub const VARIABLE: &str = "CLSCOUT_DEVICE";

    /// The selector that every device matches.
    pub fn any() -> Self {
        Self { text: "any".into(), alternatives: Arc::new([Expr::And(Vec::new())]) }
    }

    /// The selector in `CLSCOUT_DEVICE`, or [`any`](Self::any) where that is unset or blank.
    ///
    /// # Errors
    ///
    /// [`Error::Selector`] if the variable holds a mistake.
    pub fn from_env() -> Result<Self> {
        let text = env::var_os(Self::VARIABLE).unwrap_or_default();
        match text.to_string_lossy() {
            text if text.trim().is_empty() => Ok(Self::any()),
            text => Self::parse(&text).map_err(|error| Error::Selector(error.in_variable())),
        }
    }

    /// The devices that match, in the order of their indices, available or not.
    pub fn filter(&self, found: &Discovery) -> Vec<Device> {
        alternatives::winner(&self.alternatives, found, |_, _| None).devices
    }

    /// Like [`filter`](Self::filter) on `others`, without the alternatives that come after the one
    /// which wins in `found`.
    pub(crate) fn filter_others(&self, found: &Discovery, others: &Discovery) -> Vec<Device> {
        let tried = alternatives::winner(&self.alternatives, found, |_, _| None).tried;
        alternatives::winner(&self.alternatives[..tried], others, |_, _| None).devices
    }

    /// Orders the devices that match, best first, and keeps the reasons against the others.
    ///
    /// A device that is not available takes part only where the selector names it.
    pub fn rank(&self, found: &Discovery) -> Selection {
        self.rank_where(found, |_| true)
    }

    /// Like [`rank`](Self::rank), among the devices that `wanted` accepts. Where it refuses all
    /// that match one alternative, the next is tried.
    pub fn rank_where(
        &self,
        found: &Discovery,
        mut wanted: impl FnMut(&Device) -> bool,
    ) -> Selection {
        self.rank_unless(found, |device| (!wanted(device)).then(Reason::filtered))
    }

    /// Like [`rank_where`](Self::rank_where), with a reason of the caller's against each device
    /// that it refuses.
    pub(crate) fn rank_unless(
        &self,
        found: &Discovery,
        objection: impl FnMut(&Device) -> Option<Reason>,
    ) -> Selection {
        Selection::new(self.clone(), found.clone(), objection)
    }

    /// Whether some part of the selector singles out `device` by its index, id, address, UUID or name.
    #[cfg(feature = "run")]
    pub(crate) fn names(&self, device: &Device) -> bool {
        self.alternatives.iter().any(|alternative| alternative.names(device))
    }

    /// Whether the selector means something else once the devices are renumbered.
    #[cfg(feature = "run")]
    pub(crate) fn names_an_index(&self) -> bool {
        self.alternatives.iter().any(Expr::names_an_index)
    }

    /// Whether some alternative matches `device`, or `None` where that is unknown.
    #[cfg(feature = "check")]
    pub(crate) fn test(&self, device: &Device) -> Option<bool> {
        expr::test_parts(&self.alternatives, true, device)
    }

    /// Why the alternatives that do not match `device` do not.
    #[cfg(feature = "check")]
    pub(crate) fn reasons_against(&self, device: &Device) -> Vec<Reason> {
        let mut reasons = Vec::new();
        self.alternatives.iter().for_each(|it| it.explain(device, true, &mut reasons));
        reasons
    }

    #[cfg(feature = "check")]
    pub(crate) fn has_alternatives(&self) -> bool {
        self.alternatives.len() > 1
    }

    pub(crate) fn parse(text: &str) -> Result<Self, SelectorError> {
        let alternatives = parse::alternatives(text).map_err(|error| error.within(text))?;
        Ok(Self { text: text.trim().into(), alternatives: alternatives.into() })
    }
}

impl Default for Selector {
    fn default() -> Self {
        Self::any()
    }
}

impl FromStr for Selector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).map_err(Error::Selector)
    }
}

/// The text as it was typed, with control characters escaped.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&escape(&self.text))
    }
}

impl fmt::Debug for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Selector").field(&self.text).finish()
    }
}

impl Discovery {
    /// The best device that matches a [`Selector`].
    ///
    /// ```
    /// let device = clscout::discover().select("gpu and fp64 else cpu")?;
    /// println!("using {device}");
    /// # Ok::<(), clscout::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Selector`] for a mistake in the text. [`Error::NoMatch`], with the reasons against
    /// each device, if none matches.
    pub fn select(&self, selector: &str) -> Result<Device> {
        selector.parse::<Selector>()?.rank(self).into_best()
    }

    /// The best device that matches `CLSCOUT_DEVICE`, or the best of all where that is unset.
    ///
    /// # Errors
    ///
    /// As for [`select`](Self::select).
    pub fn select_default(&self) -> Result<Device> {
        Selector::from_env()?.rank(self).into_best()
    }

    /// Each matching card once, under its best driver, best first. There is at least one.
    ///
    /// # Errors
    ///
    /// As for [`select`](Self::select).
    pub fn select_all(&self, selector: &str) -> Result<Vec<Device>> {
        let selection = selector.parse::<Selector>()?.rank(self).distinct();
        selection.clone().into_best().map(|_| selection.devices().to_vec())
    }

    /// The best device that `wanted` accepts.
    ///
    /// ```
    /// let device = clscout::discover().select_where(|device| device.compute_units() >= Some(1))?;
    /// # Ok::<(), clscout::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoMatch`] if it accepts none.
    pub fn select_where(&self, wanted: impl FnMut(&Device) -> bool) -> Result<Device> {
        Selector::any().rank_where(self, wanted).into_best()
    }
}
