//! What each family of distributions calls the OpenCL packages.

use super::Vendor;
use crate::problem::{Fix, quote};

/// Systems that share a package manager and its names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Distribution {
    Debian,
    Ubuntu,
    Fedora,
    Arch,
    Suse,
    Alpine,
    Other,
}

/// Something to install.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Package {
    Loader,
    /// A driver for the CPU, which every machine can use.
    Cpu,
    Gpu(Vendor),
    /// rusticl, for the GPUs that Mesa drives.
    Mesa,
    /// AMD's own driver, where [`Package::Gpu`] is Mesa's.
    Rocm,
    /// NVIDIA's OpenCL driver with the kernel module that it needs.
    NvidiaWithKernel,
}

impl Distribution {
    /// From the text of `os-release`: by `ID`, else by the first of `ID_LIKE` that we know.
    pub(crate) fn parse(os_release: &str) -> Self {
        let values = ["ID=", "ID_LIKE="].into_iter().filter_map(|key| value_of(key, os_release));
        let mut words = values.flat_map(|value| value.split(|c: char| !c.is_ascii_alphanumeric()));
        let distribution = words.find_map(|word| match word {
            "debian" => Some(Self::Debian),
            "ubuntu" => Some(Self::Ubuntu),
            "fedora" | "rhel" | "centos" => Some(Self::Fedora),
            "arch" => Some(Self::Arch),
            "suse" | "opensuse" | "sles" => Some(Self::Suse),
            "alpine" => Some(Self::Alpine),
            _ => None,
        });
        distribution.unwrap_or(Self::Other)
    }

    /// How to install `package`. `nvidia` is the version of NVIDIA's kernel module.
    pub(crate) fn install(self, package: Package, nvidia: Option<u32>, root: bool) -> Fix {
        let sudo = !root;
        let manager = match (self, package, nvidia) {
            // Ubuntu has a package for each release of NVIDIA's driver, which must match the module.
            (Self::Ubuntu, Package::Gpu(Vendor::Nvidia), Some(version)) => {
                return Fix::run(sudo, "apt install", [format!("libnvidia-compute-{version}")]);
            }
            (Self::Ubuntu, Package::Gpu(Vendor::Nvidia) | Package::NvidiaWithKernel, _) => {
                return Fix::run(sudo, "ubuntu-drivers", ["install"]);
            }
            (Self::Debian | Self::Ubuntu, ..) => "apt install",
            (Self::Fedora, ..) => "dnf install",
            (Self::Arch, ..) => "pacman -S",
            (Self::Suse, ..) => "zypper install",
            (Self::Alpine, ..) => "apk add",
            (Self::Other, ..) if cfg!(target_os = "linux") => {
                let (debian, arch) = (Self::Debian.names(package), Self::Arch.names(package));
                return Fix::Advice(format!("install what Debian calls {debian}, and Arch {arch}"));
            }
            (Self::Other, ..) => {
                return Fix::Advice("install the graphics driver from the GPU's maker".into());
            }
        };
        Fix::run(sudo, manager, self.names(package).split(' '))
    }

    /// How to install, or find, the package with this library.
    pub(crate) fn provide(self, library: &str, root: bool) -> Fix {
        let sudo = !root;
        let suffix = if cfg!(target_pointer_width = "64") { "()(64bit)" } else { "" };
        let capability = format!("{library}{suffix}");
        match self {
            Self::Debian | Self::Ubuntu => Fix::Steps(vec![
                Fix::run(sudo, "apt install", ["apt-file"]),
                Fix::run(sudo, "apt-file", ["update"]),
                Fix::run(false, "apt-file search", [library]),
            ]),
            Self::Fedora => Fix::run(sudo, "dnf install", [capability]),
            Self::Suse => Fix::run(sudo, "zypper install", [capability]),
            Self::Arch => Fix::run(sudo, "pacman -Fy", [library]),
            Self::Alpine => Fix::run(sudo, "apk add", [format!("so:{library}")]),
            Self::Other => {
                Fix::Advice(format!("install the package that holds {}", quote(library)))
            }
        }
    }

    pub(crate) fn names(self, package: Package) -> &'static str {
        // Debian and Ubuntu, Fedora, Arch, SUSE, Alpine.
        let row = match package {
            Package::Loader => {
                ["ocl-icd-libopencl1", "ocl-icd", "ocl-icd", "libOpenCL1", "opencl-icd-loader"]
            }
            Package::Cpu => ["pocl-opencl-icd", "pocl", "pocl", "pocl", "pocl"],
            Package::Rocm => [
                "rocm-opencl-icd",
                "rocm-opencl",
                "rocm-opencl-runtime",
                "rocm-opencl",
                "mesa-rusticl",
            ],
            Package::Gpu(Vendor::Amd) => [
                "mesa-opencl-icd",
                "rocm-opencl",
                "rocm-opencl-runtime",
                "Mesa-libRusticlOpenCL",
                "mesa-rusticl",
            ],
            Package::Gpu(Vendor::Intel) => [
                "intel-opencl-icd",
                "intel-compute-runtime",
                "intel-compute-runtime",
                "intel-opencl",
                "mesa-rusticl",
            ],
            Package::Gpu(Vendor::Nvidia) => [
                "nvidia-opencl-icd",
                "xorg-x11-drv-nvidia-cuda",
                "opencl-nvidia",
                "nvidia-compute-G06",
                "mesa-rusticl",
            ],
            Package::Mesa | Package::Gpu(_) => [
                "mesa-opencl-icd",
                "mesa-libOpenCL",
                "opencl-mesa",
                "Mesa-libRusticlOpenCL",
                "mesa-rusticl",
            ],
            Package::NvidiaWithKernel => [
                "nvidia-driver nvidia-opencl-icd",
                "akmod-nvidia xorg-x11-drv-nvidia-cuda",
                "nvidia-open opencl-nvidia",
                "nvidia-open-driver-G06-signed-kmp-default nvidia-compute-G06",
                "mesa-rusticl",
            ],
        };
        row[match self {
            Self::Debian | Self::Ubuntu | Self::Other => 0,
            Self::Fedora => 1,
            Self::Arch => 2,
            Self::Suse => 3,
            Self::Alpine => 4,
        }]
    }
}

/// What follows `key` on the first line of `os_release` that starts with it.
fn value_of<'a>(key: &str, os_release: &'a str) -> Option<&'a str> {
    os_release.lines().find_map(|line| line.trim().strip_prefix(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derivative_belongs_to_its_nearest_parent() {
        for (text, distribution) in [
            ("ID=ubuntu\nID_LIKE=debian\n", Distribution::Ubuntu),
            ("ID_LIKE=\"ubuntu debian\"\nID=linuxmint\n", Distribution::Ubuntu),
            (
                "VERSION_ID=9\r\nID=\"rocky\"\r\nID_LIKE=\"rhel centos fedora\"\r\n",
                Distribution::Fedora,
            ),
            ("ID='opensuse-tumbleweed'", Distribution::Suse),
            ("ID=nixos", Distribution::Other),
        ] {
            assert_eq!(Distribution::parse(text), distribution, "{text}");
        }
    }

    #[test]
    fn only_other_users_need_sudo() {
        let nvidia = Package::Gpu(Vendor::Nvidia);
        assert_eq!(
            Distribution::Arch.install(nvidia, None, false).to_string(),
            "sudo pacman -S opencl-nvidia"
        );
        assert_eq!(
            Distribution::Ubuntu.install(nvidia, Some(580), true).to_string(),
            "apt install libnvidia-compute-580"
        );
    }
}
