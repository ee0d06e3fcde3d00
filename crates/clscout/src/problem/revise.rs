//! How the doctor revises a problem as it learns more.

use super::{Fix, Problem, ProblemKind, Shell};

impl Problem {
    pub(crate) fn remedy(&self) -> Option<&Fix> {
        self.parts.fix.as_ref()
    }

    /// Replaces the fix, and each other one, for which `replacement` has another.
    pub(crate) fn replace_fixes(self, replacement: impl Fn(&Fix) -> Option<Fix>) -> Self {
        self.edit(|parts| {
            if let Some(new) = parts.fix.as_ref().and_then(&replacement) {
                (parts.fix, parts.tried, parts.other_fixes) = (Some(new), false, Vec::new());
            }
            for (_, fix) in &mut parts.other_fixes {
                *fix = replacement(fix).unwrap_or_else(|| fix.clone());
            }
        })
    }

    pub(crate) fn for_shell(self, shell: Shell) -> Self {
        self.edit(|parts| parts.shell = shell)
    }

    pub(crate) fn with_kind(self, kind: ProblemKind) -> Self {
        self.edit(|parts| parts.kind = kind)
    }

    /// Like [`or_else`](Self::or_else), but before the others.
    pub(crate) fn first_or_else(self, purpose: &str, fix: Fix) -> Self {
        self.edit(|parts| parts.other_fixes.insert(0, (purpose.to_owned(), fix)))
    }
}
