//! Finds the commands in a page of the manual, and types them into a shell.

use std::env;
use std::path::Path;

use clscout_testkit::Machine;

use crate::binary::{CLSCOUT, Ran};

/// A fenced block of code.
pub struct Block<'a> {
    pub language: &'a str,
    pub text: &'a str,
}

pub fn blocks(page: &str) -> impl Iterator<Item = Block<'_>> {
    page.split("```").skip(1).step_by(2).map(|block| {
        let (language, text) = block.split_once('\n').unwrap();
        Block { language, text }
    })
}

/// The code between single backticks.
pub fn inline_code(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2))
}

/// A command of a `console` block, and the output that is shown for it.
pub struct Exchange<'a> {
    pub command: &'a str,
    pub shown: &'a str,
}

pub fn exchanges(session: &str) -> impl Iterator<Item = Exchange<'_>> {
    session.strip_prefix("$ ").expect(session).split("\n$ ").map(|exchange| {
        let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        Exchange { command, shown: shown.trim_end() }
    })
}

impl Exchange<'_> {
    /// Checks the output against the page, where `…` stands for any text. `sudo` is ignored, since
    /// the doctor leaves it out for root.
    #[track_caller]
    pub fn assert_shows(&self, ran: &Ran, page: &Path) {
        let [shown, printed] = [self.shown, &ran.stdout].map(|text| text.replace("sudo ", ""));
        let parts: Vec<_> = shown.split('…').map(glob::Pattern::escape).collect();
        let is_real = glob::Pattern::new(&parts.join("*")).unwrap().matches(printed.trim_end());
        assert!(is_real, "in {}, `{}` prints:\n{printed}", page.display(), self.command);
    }
}

/// Runs a script in `folder` with clscout on the path, until its first failure. Both streams go to
/// `stdout`, as on a terminal.
pub fn typed(machine: &Machine, folder: &Path, script: &str) -> Ran {
    let installed = Path::new(CLSCOUT).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap();
    let path = env::join_paths([installed].into_iter().chain(env::split_paths(&others))).unwrap();
    let mut shell = machine.command("sh");
    shell.args(["-ec", &format!("exec 2>&1\n{script}")]).current_dir(folder).env("PATH", path);
    shell.env("XDG_STATE_HOME", machine.root());
    Ran::of(shell.env_remove("COLUMNS").env_remove("CLICOLOR_FORCE"))
}
