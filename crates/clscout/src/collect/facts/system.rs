//! The operating system, and the user's standing in it.

use std::env::consts;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Sandbox;
use crate::hardware::distribution::Distribution;
use crate::install::split_at;
use crate::problem::{Fix, Shell};
use crate::sys::identity;
use crate::system::Root;

/// The keys of `os-release` that say which system it is. Others may name an image or its owner.
const RELEASE_KEYS: [&str; 8] = [
    "DEBIAN_CODENAME",
    "ID",
    "ID_LIKE",
    "NAME",
    "PRETTY_NAME",
    "UBUNTU_CODENAME",
    "VERSION_CODENAME",
    "VERSION_ID",
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct System {
    /// Such as `linux` and `x86_64`.
    pub os: String,
    pub architecture: String,
    pub os_release: String,
    pub kernel: Option<String>,
    /// Whether the user is root, and so needs no `sudo`.
    pub superuser: bool,
    pub sandbox: Option<Sandbox>,
    pub wsl: bool,
    /// Whether this is WSL with NVIDIA's CUDA library passed in from Windows.
    pub wsl_cuda: bool,
    /// Whether WSL's one node for all GPUs is there.
    pub has_dxg: bool,
    /// The version of NVIDIA's kernel module, if it is loaded.
    pub nvidia_module: Option<String>,
}

impl System {
    pub(super) fn read(root: &Root) -> Self {
        let (os, architecture) = (consts::OS.to_owned(), consts::ARCH.to_owned());
        if cfg!(windows) {
            return Self {
                os,
                architecture,
                kernel: identity::kernel_release(),
                ..Self::default()
            };
        }
        let release = root.text("/etc/os-release").or_else(|| root.text("/usr/lib/os-release"));
        let kernel = root.text("/proc/sys/kernel/osrelease");
        let mut kernels = [kernel.clone(), root.text("/proc/version")].into_iter().flatten();
        let has_dxg = root.has("/dev/dxg");
        let wsl = has_dxg || kernels.any(|text| text.to_lowercase().contains("microsoft"));
        Self {
            os,
            architecture,
            os_release: identifying_lines(&release.unwrap_or_default()),
            kernel: kernel.or_else(identity::kernel_release),
            superuser: identity::user() == 0,
            sandbox: Sandbox::detect(root),
            wsl,
            wsl_cuda: wsl && root.has("/usr/lib/wsl/lib/libcuda.so.1"),
            has_dxg,
            nvidia_module: nvidia_module(root),
        }
    }

    pub(crate) fn is_windows(&self) -> bool {
        self.os == "windows"
    }

    /// A file that does not name its system gets the reader's.
    pub(crate) fn shell(&self) -> Shell {
        match &*self.os {
            "" => Shell::HOST,
            _ if self.is_windows() => Shell::PowerShell,
            _ => Shell::Posix,
        }
    }

    /// Whether it takes the name of a library as it stands, with no search.
    pub(crate) fn is_path(&self, name: &OsStr) -> bool {
        let name = name.as_encoded_bytes();
        name.contains(&b'/') || (self.is_windows() && name.contains(&b'\\'))
    }

    /// What stands between the names in a list such as `OPENCL_LAYERS`.
    pub(crate) fn list_separator(&self) -> &'static str {
        if self.is_windows() { ";" } else { ":" }
    }

    pub(crate) fn split_list(&self, list: &OsStr) -> Vec<OsString> {
        split_at(list, self.list_separator().as_bytes()[0]).collect()
    }

    /// Puts a folder first among those in which programs find libraries.
    pub(crate) fn load_first_from(&self, folder: &Path) -> Fix {
        let variable = if self.is_windows() { "PATH" } else { "LD_LIBRARY_PATH" };
        Fix::SearchFirst(variable, folder.to_owned())
    }

    pub(crate) fn distribution(&self) -> Distribution {
        Distribution::parse(&self.os_release, &self.architecture)
    }

    /// Such as `Debian GNU/Linux 12 (bookworm)`.
    pub(crate) fn title(&self) -> Option<String> {
        if self.is_windows() {
            return Some("Windows".to_owned());
        }
        let value = |key: &str| {
            let mut lines = self.os_release.lines().filter_map(|line| line.split_once('='));
            Some(lines.find(|(name, _)| *name == key)?.1.trim_matches(['"', '\'']))
        };
        let parts = value("PRETTY_NAME").map_or_else(
            || [value("NAME").or(value("ID")).or(Some(&self.os)), value("VERSION_ID")],
            |whole| [Some(whole), None],
        );
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty())
    }
}

fn identifying_lines(os_release: &str) -> String {
    let is_kept = |line: &&str| line.split_once('=').is_some_and(|it| RELEASE_KEYS.contains(&it.0));
    os_release.lines().map(str::trim).filter(is_kept).collect::<Vec<_>>().join("\n")
}

/// In the file of `/proc`, it is the first word that is a version:
/// <https://github.com/NVIDIA/open-gpu-kernel-modules/blob/df1c9a3d/kernel-open/nvidia/nv-procfs.c>
fn nvidia_module(root: &Root) -> Option<String> {
    let files = ["/sys/module/nvidia/version", "/proc/driver/nvidia/version"];
    let text = files.iter().find_map(|file| root.text(file))?;
    let mut words = text.lines().next()?.split_whitespace();
    words.find(|word| word.split('.').all(|part| part.parse::<u32>().is_ok())).map(str::to_owned)
}
