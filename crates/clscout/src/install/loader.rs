//! Tells loaders apart by the text in their files.
//!
//! A loader can only read a variable or a folder whose name it holds, so this stays right for
//! versions and builds that we have never seen.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::c_text::os_string;
use super::linker::Linker;
use super::{RegistryParts, as_text, run_path};
use crate::hardware::loaders::{NAMES, VARIABLE};
use crate::sys;
use crate::system::read_regular;

/// Loaders are a few hundred KiB. A longer file is a driver that stands in for one.
const MAX_LOADER: u64 = 8 << 20;

/// The variables that loaders read.
pub(crate) mod variable {
    /// One of [`ALL`].
    pub(crate) type Name = &'static str;

    /// The vendors folder. ocl-icd also takes one `.icd` file or one library.
    pub(crate) const VENDORS: &str = "OCL_ICD_VENDORS";
    /// ocl-icd: the vendors folder, where [`VENDORS`] names none.
    pub(crate) const VENDOR_PATH: &str = "OPENCL_VENDOR_PATH";
    /// Khronos: libraries to load before those of the vendors folder.
    pub(crate) const FILENAMES: &str = "OCL_ICD_FILENAMES";
    /// ocl-icd: `none` keeps the platforms in the order of the folder.
    pub(crate) const PLATFORM_SORT: &str = "OCL_ICD_PLATFORM_SORT";
    /// ocl-icd: takes a driver without asking whether it lists `cl_khr_icd`.
    pub(crate) const ASSUME_ICD: &str = "OCL_ICD_ASSUME_ICD_EXTENSION";
    /// The libraries of layers.
    pub(crate) const LAYERS: &str = "OPENCL_LAYERS";
    /// The folder of `.lay` files.
    pub(crate) const LAYER_PATH: &str = "OPENCL_LAYER_PATH";
    /// Khronos: starts layers through `clInitLayer`, as its older versions do.
    pub(crate) const LEGACY_LAYERS: &str = "OCL_ICD_FORCE_LEGACY_TERMINATION";

    /// Those that the loader ignores in an elevated process on Windows. See `khrIcd_secure_getenv` in
    /// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/icd.c>.
    #[cfg(feature = "doctor")]
    pub(crate) const SECURE: [Name; 2] = [FILENAMES, LAYERS];

    /// A folder as the value of [`VENDORS`]. Older Khronos loaders, such as CUDA 13's, put no `/`
    /// before a file's name: <https://github.com/KhronosGroup/OpenCL-ICD-Loader/commit/6d0b214>
    #[cfg(feature = "doctor")]
    pub(crate) fn vendors_value(folder: &std::path::Path) -> std::ffi::OsString {
        let mut value = folder.as_os_str().to_owned();
        if value.as_encoded_bytes().last().is_some_and(|last| *last != b'/') {
            value.push("/");
        }
        value
    }

    pub(crate) const ALL: [Name; 11] = [
        VENDORS,
        VENDOR_PATH,
        FILENAMES,
        PLATFORM_SORT,
        LAYERS,
        LAYER_PATH,
        ASSUME_ICD,
        LEGACY_LAYERS,
        "OCL_ICD_DEFAULT_PLATFORM",
        "OCL_ICD_DEBUG",
        "OCL_ICD_ENABLE_TRACE",
    ];
}

/// Whose code a loader is. The differences are in `_sort_platforms` and `_load_icd` of
/// <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>, and in `khrIcdVendorAdd` of
/// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/icd.c>.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LoaderKind {
    /// Sorts platforms by their devices, and lists a library once for each file that names it.
    OclIcd,
    /// Keeps the order of registration, and lists a library once. CUDA and Windows ship it.
    Khronos,
    /// Another loader, or a driver in a loader's place.
    Other,
}

/// What a loader's file says of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LoaderFile {
    #[serde(with = "as_text")]
    pub path: PathBuf,
    pub kind: LoaderKind,
    pub version: Option<String>,
    /// The vendors folder that is built in. A driver in a loader's place has none.
    #[serde(with = "as_text")]
    pub vendors: Option<PathBuf>,
    /// The folder of `.lay` files that is built in.
    #[serde(with = "as_text")]
    pub layers: Option<PathBuf>,
    /// Those of [`variable::ALL`] that it reads.
    #[serde(with = "as_text")]
    pub variables: Vec<variable::Name>,
    /// Where it finds libraries that other code would not.
    #[serde(with = "as_text")]
    pub run_path: Vec<PathBuf>,
    /// Whether it starts layers through `clInitLayerWithProperties`
    /// (<https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/v2026.05.29/loader/icd.c#L400>).
    pub gives_layers_properties: bool,
    /// Built by conda, whose ocl-icd is patched to read the folders within the vendors folder too
    /// (<https://github.com/conda-forge/ocl-icd-feedstock/blob/3eb13f4f/recipe/check_icds_recursively.diff>).
    pub conda: bool,
    /// What it reads of the Windows registry.
    #[serde(default, skip_serializing_if = "RegistryParts::is_none")]
    pub registry: RegistryParts,
}

impl LoaderFile {
    /// The loader `chosen`, else the one that `CLSCOUT_LOADER` names, else the system's.
    pub(crate) fn find(chosen: Option<&Path>) -> Option<Self> {
        let chosen = chosen.map(Into::into).or(sys::trusted_variable(VARIABLE));
        let path = match chosen {
            Some(path) if Linker::is_path(&path) => path.into(),
            Some(name) => Linker::new().find(&name)?,
            None => {
                let linker = Linker::new();
                NAMES.iter().find_map(|name| linker.find(name.as_ref()))?
            }
        };
        Self::read(&path)
    }

    pub(crate) fn read(path: &Path) -> Option<Self> {
        Some(Self::parse(path, &read_regular(path, MAX_LOADER).ok()?))
    }

    pub(crate) fn parse(path: &Path, file: &[u8]) -> Self {
        let (mut variables, mut version, mut vendors, mut layers) = (Vec::new(), None, None, None);
        let mut gives_layers_properties = false;
        for text in file.split(|&byte| byte == 0).filter(|text| text.len() >= 5) {
            // Linkers store a string inside any longer one that ends with it.
            match text[text.len() - 1] {
                b'A'..=b'Z' => {
                    variables.extend(variable::ALL.iter().find(|v| text.ends_with(v.as_bytes())));
                }
                b'0'..=b'9' if version.is_none() => version = dotted_version(text),
                b's' | b'/' => {
                    gives_layers_properties |= text.ends_with(b"clInitLayerWithProperties");
                    vendors = vendors.or_else(|| folder(text, b"/vendors"));
                    layers = layers.or_else(|| folder(text, b"/OpenCL/layers"));
                }
                _ => {}
            }
        }
        variables.sort_unstable();
        variables.dedup();
        let registry = RegistryParts::named_in(file);
        let kind = if variables.contains(&variable::PLATFORM_SORT) {
            LoaderKind::OclIcd
        } else if variables.contains(&variable::FILENAMES) || registry.adapters {
            LoaderKind::Khronos
        } else {
            LoaderKind::Other
        };
        let conda = vendors.as_deref().is_some_and(|folder| is_relocated(file, folder));
        if kind == LoaderKind::Other {
            version = None;
        } else if cfg!(unix) {
            vendors.get_or_insert_with(|| "/etc/OpenCL/vendors".into());
        }
        Self {
            run_path: run_path::of(path, file),
            path: path.to_owned(),
            kind,
            version,
            vendors,
            layers,
            variables,
            gives_layers_properties,
            conda,
            registry,
        }
    }

    pub(crate) fn reads(&self, variable: &str) -> bool {
        self.variables.contains(&variable)
    }
}

/// The absolute path that `text` ends with, if its last part is `ending`.
fn folder(text: &[u8], ending: &[u8]) -> Option<PathBuf> {
    if !text.strip_suffix(b"/").unwrap_or(text).ends_with(ending) {
        return None;
    }
    // Numbers may lie right before the first string of a section.
    let text = text.rsplit(u8::is_ascii_control).next()?;
    let start = text.iter().position(|&byte| byte == b'/')?;
    Some(os_string(&text[start..]).into())
}

/// conda builds under a path of 255 bytes, then writes the real one over it and pads with NULs
/// (<https://docs.conda.io/projects/conda-build/en/latest/resources/make-relocatable.html>).
fn is_relocated(file: &[u8], folder: &Path) -> bool {
    let padded = [folder.as_os_str().as_encoded_bytes(), &[0; 40]].concat();
    let mut starts = file.iter().enumerate().filter(|(_, byte)| **byte == b'/');
    folder != Path::new("/etc/OpenCL/vendors")
        && starts.any(|(at, _)| file[at..].starts_with(&padded))
}

fn dotted_version(text: &[u8]) -> Option<String> {
    let text = str::from_utf8(text).ok()?;
    let numbers = text.split('.').all(|part| part.parse::<u8>().is_ok());
    (numbers && text.split('.').count() == 3).then(|| text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(file: &str) -> LoaderFile {
        LoaderFile::parse(Path::new("libOpenCL.so.1"), file.as_bytes())
    }

    #[test]
    fn a_relocated_ocl_icd_has_its_own_folder() {
        let loader = parse(
            "OCL_ICD_PLATFORM_SORT\0OPENCL_LAYERS\0x\x01/my env/etc/OpenCL/vendors\0\0\x002.3.4\0",
        );
        assert_eq!((loader.kind, loader.version.as_deref()), (LoaderKind::OclIcd, Some("2.3.4")));
        assert_eq!(loader.vendors, Some("/my env/etc/OpenCL/vendors".into()));
        assert!(loader.reads(variable::LAYERS) && !loader.reads(variable::FILENAMES));
    }

    #[test]
    fn a_khronos_loader_may_lack_layers() {
        let loader = parse("OCL_ICD_FILENAMES\0OCL_ICD_VENDORS\0/etc/OpenCL/vendors\0");
        assert_eq!(loader.kind, LoaderKind::Khronos);
        assert!(!loader.reads(variable::LAYERS));
    }

    #[test]
    fn a_driver_is_no_loader() {
        let loader = parse("clGetPlatformIDs\x001.2.3\0");
        assert_eq!((loader.kind, loader.vendors, loader.version), (LoaderKind::Other, None, None));
    }
}
