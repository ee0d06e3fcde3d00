//! What identifies a user and a host, and so is taken out of a redacted record.

use std::env;
use std::path::PathBuf;

pub(crate) struct Personal {
    pub homes: Vec<PathBuf>,
    pub users: Vec<String>,
    pub hosts: Vec<String>,
}

impl Personal {
    /// What the environment tells. Under `sudo` that includes the caller's name.
    pub(crate) fn from_variables() -> Self {
        let named = env::home_dir().into_iter();
        let homes: Vec<_> =
            named.flat_map(|at| [dunce::canonicalize(&at).ok(), Some(at)]).flatten().collect();
        let users = ["USER", "LOGNAME", "USERNAME", "SUDO_USER"].into_iter().flat_map(env::var);
        let of_homes = homes.iter().filter_map(|home| Some(home.file_name()?.to_str()?.to_owned()));
        let hosts = ["HOSTNAME", "COMPUTERNAME"].into_iter().flat_map(env::var).collect();
        Self { users: users.chain(of_homes).collect(), homes, hosts }
    }
}
