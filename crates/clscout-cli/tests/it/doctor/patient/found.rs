//! Checks on the doctor's findings.

use serde_json::Value;

use crate::binary::Ran;

/// What `doctor --json` printed.
pub struct Found {
    pub json: Value,
}

impl Found {
    /// Checks that errors, and nothing else, give status 1.
    #[track_caller]
    pub fn of(ran: Ran) -> Self {
        let found = Self { json: ran.json() };
        let errors = found.problems().iter().any(|problem| problem["severity"] == "error");
        assert_eq!(found.json["healthy"], !errors);
        assert_eq!(ran.exits(errors.into()).stderr, "");
        found
    }

    pub fn problems(&self) -> &[Value] {
        self.json["problems"].as_array().unwrap()
    }

    /// The errors and the warnings.
    pub fn faults(&self) -> Vec<&Value> {
        self.problems().iter().filter(|problem| problem["severity"] != "note").collect()
    }

    pub fn devices(&self) -> usize {
        self.json["devices"].as_array().unwrap().len()
    }

    /// Checks that there is just one error or warning, and what it says.
    #[track_caller]
    pub fn only(self, severity: &str, kind: &str, words: &[&str]) -> Self {
        assert_eq!(self.faults().len(), 1, "{:#}", self.json["problems"]);
        self.has(severity, kind, words)
    }

    /// Checks that there is a note, and nothing worse.
    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn notes(self, kind: &str, words: &[&str]) -> Self {
        self.healthy().has("note", kind, words)
    }

    #[track_caller]
    pub fn healthy(self) -> Self {
        assert!(self.faults().is_empty(), "{:#}", self.json["problems"]);
        self
    }

    #[track_caller]
    pub fn has(self, severity: &str, kind: &str, words: &[&str]) -> Self {
        let fits = |problem: &Value| {
            let text = format!(
                "{} {}",
                problem["message"].as_str().unwrap(),
                problem["fix"].as_str().unwrap_or("")
            );
            (problem["severity"] == severity && problem["kind"] == kind)
                && words.iter().all(|word| text.contains(word))
        };
        assert!(
            self.problems().iter().any(fits),
            "no {severity} {kind} {words:?}: {:#}",
            self.json["problems"]
        );
        self
    }

    /// Checks whether the fix of the first problem was tried, and that its message agrees.
    #[track_caller]
    pub fn tried(self, expected: bool) -> Self {
        let problem = &self.problems()[0];
        let says_so = problem["message"].as_str().unwrap().contains("The fix was tried");
        assert_eq!((problem["tried"] == true, says_so), (expected, expected), "{problem:#}");
        self
    }

    /// Checks that no problem has any of these words, in its message or in any fix.
    #[track_caller]
    pub fn never(self, words: &[&str]) -> Self {
        let text = self.json["problems"].to_string();
        for word in words {
            assert!(!text.contains(word), "{word}: {:#}", self.json["problems"]);
        }
        self
    }

    /// The other fix of the first problem whose purpose has these words.
    #[track_caller]
    pub fn other_fix(&self, purpose: &str) -> &str {
        let mut others = self.problems()[0]["other_fixes"].as_array().unwrap().iter();
        let other = others.find(|other| other["purpose"].as_str().unwrap().contains(purpose));
        other.unwrap()["fix"].as_str().unwrap()
    }

    /// The fix of the first problem.
    pub fn fix(&self) -> &str {
        self.problems()[0]["fix"].as_str().expect("the problem has no fix")
    }
}
