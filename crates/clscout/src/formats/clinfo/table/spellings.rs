//! How reports spell flags and constants. The misspellings are those of clinfo
//! (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c>)
//! and of AMD's program, and are kept because scripts match them.

use crate::catalog::{Property, property as p};

/// The named values of one type, in the order in which they are printed.
#[derive(Debug)]
pub(in crate::formats::clinfo) struct ValueNames {
    /// A query of this type. Its constants are the raw names.
    of: &'static Property,
    /// The key under which the JSON form lists the names of the flags that are set.
    pub json_key: &'static str,
    pub all: &'static [NamedValue],
    /// How many of `all`, from the first, the writer prints. The rest are only read.
    pub printed: usize,
    /// How many of `all`, from the first, have a line in the checklist of every program and
    /// version.
    pub always_listed: usize,
    /// What precedes a value that has no name, or `None` if such bits are left out.
    pub unnamed: Option<&'static str>,
}

#[derive(Debug)]
pub(in crate::formats::clinfo) struct NamedValue {
    pub value: u64,
    /// The human spelling, then those of older versions and of AMD's program.
    spellings: &'static [&'static str],
    /// The raw name, where it is not the catalogue's.
    raw: Option<&'static str>,
}

impl NamedValue {
    pub fn human(&self) -> &'static str {
        self.spellings.first().copied().unwrap_or_default()
    }
}

impl ValueNames {
    const fn new(
        of: &'static Property,
        json_key: &'static str,
        all: &'static [NamedValue],
    ) -> Self {
        Self { of, json_key, all, printed: all.len(), always_listed: all.len(), unnamed: Some("") }
    }

    pub fn printed(&self) -> impl Iterator<Item = &'static NamedValue> + use<> {
        self.all.iter().take(self.printed)
    }

    /// The bits without which a checklist is incomplete.
    pub fn always_listed_bits(&self) -> u64 {
        self.all.iter().take(self.always_listed).fold(0, |bits, named| bits | named.value)
    }

    /// The name of a value in the raw and JSON forms.
    pub fn raw(&self, named: &NamedValue) -> Option<&'static str> {
        if named.raw.is_some() {
            return named.raw;
        }
        for (value, name) in self.of.kind().constants()?.entries {
            if value.cast_unsigned() == named.value {
                return Some(name);
            }
        }
        None
    }

    /// The value that `text` names in any spelling, however the spaces in it were changed.
    pub fn find(&self, text: &str) -> Option<u64> {
        for named in self.all {
            let mut spellings = named.spellings.iter().copied().chain(self.raw(named));
            if spellings.any(|spelling| without_spaces(spelling).eq(without_spaces(text))) {
                return Some(named.value);
            }
        }
        None
    }
}

fn without_spaces(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace())
}

/// The two words for the values of a boolean.
#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) struct BoolNames {
    pub no: &'static str,
    pub yes: &'static str,
}

impl BoolNames {
    pub fn name(self, value: bool) -> &'static str {
        if value { self.yes } else { self.no }
    }

    pub fn parse(self, text: &str) -> Option<bool> {
        if text == self.yes {
            Some(true)
        } else if text == self.no {
            Some(false)
        } else {
            None
        }
    }
}

/// Builds [`ValueNames`] from a query of the type, the JSON key, and a line for each value:
///
/// ```text
/// VALUE, "Human spelling" | "Other spelling" as "RAW_NAME";
/// ```
macro_rules! value_names {
    ($of:ident $json_key:literal: $($value:expr, $($spelling:literal)|+ $(as $raw:literal)?;)*) => {
        ValueNames::new(p::$of.property(), $json_key, &[$(NamedValue {
            value: $value,
            spellings: &[$($spelling),+],
            raw: value_names!(@raw $($raw)?),
        }),*])
    };
    (@raw) => { None };
    (@raw $raw:literal) => { Some($raw) };
}

pub(in crate::formats::clinfo) const DEVICE_TYPES: ValueNames = value_names! { TYPE "type":
    1 << 5, "All" as "CL_DEVICE_TYPE_ALL"; 1 << 4, "Custom";
    1 << 3, "Accelerator" | "CL_DEVICE_TYPE_ACCRLERATOR"; 1 << 2, "GPU"; 1 << 1, "CPU"; 1, "Default";
};

pub(super) const CACHE_TYPES: ValueNames = value_names! { GLOBAL_MEM_CACHE_TYPE "":
    0, "None"; 1, "Read-Only" | "Read only"; 2, "Read/Write";
};

pub(super) const LOCAL_MEMORY_TYPES: ValueNames = value_names! { LOCAL_MEM_TYPE "":
    0, "None" as "CL_NONE"; 1, "Local" | "Scratchpad"; 2, "Global";
};

const PRECISION: ValueNames = value_names! { SINGLE_FP_CONFIG "config":
    1, "Denormals" | "Denorms"; 1 << 1, "Infinity and NANs" | "Quiet NaNs";
    1 << 2, "Round to nearest" | "Round to nearest even"; 1 << 3, "Round to zero";
    1 << 4, "Round to infinity" | "Round to +ve and infinity";
    1 << 5, "IEEE754-2008 fused multiply-add"; 1 << 6, "Support is emulated in software";
    1 << 7, "Correctly-rounded divide and sqrt operations";
};
pub(super) const SINGLE_PRECISION: ValueNames =
    ValueNames { always_listed: 6, unnamed: None, ..PRECISION };
pub(super) const OTHER_PRECISION: ValueNames =
    ValueNames { printed: 7, always_listed: 7, unnamed: None, ..PRECISION };

pub(super) const SVM: ValueNames = value_names! { SVM_CAPABILITIES "capabilities":
    1, "Coarse-grained buffer sharing" | "Coarse grain buffer";
    1 << 1, "Fine-grained buffer sharing" | "Fine grain buffer";
    1 << 2, "Fine-grained system sharing" | "Fine grain system"; 1 << 3, "Atomics";
};

pub(in crate::formats::clinfo) const QUEUE: ValueNames = value_names! { QUEUE_ON_HOST_PROPERTIES "queue_prop":
    1, "Out-of-order execution" | "Out-of-Order"; 1 << 1, "Profiling";
};

/// The checklist of the host queue has this extra line where the device has the extension below.
pub(in crate::formats::clinfo) const LOCAL_THREAD_LABEL: &str = "Local thread execution (Intel)";
pub(in crate::formats::clinfo) const LOCAL_THREAD_EXTENSION: &str = "cl_intel_exec_by_local_thread";

pub(super) const EXECUTION: ValueNames = value_names! { EXECUTION_CAPABILITIES "type":
    1, "Run OpenCL kernels" | "Execute OpenCL kernels";
    1 << 1, "Run native kernels" | "Execute native function";
};

/// clinfo 3.0.25 prints the global flags twice and never the local ones, except in JSON's number
/// (<https://github.com/Oblomov/clinfo/blob/c57b7e73/src/clinfo.c#L2887-L2890>).
pub(super) const FLOAT_ATOMICS: ValueNames = ValueNames {
    always_listed: 3,
    ..value_names! { SINGLE_FP_ATOMIC_CAPABILITIES_EXT "config":
        1, "Global Load/Store" | "CL_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT";
        1 << 1, "Global Add" | "CL_GLOBAL_FP_ATOMIC_ADD_EXT";
        1 << 2, "Global Min/Max" | "CL_GLOBAL_FP_ATOMIC_MIN_MAX_EXT";
        1 << 16, "Local Load/Store"; 1 << 17, "Local Add"; 1 << 18, "Local Min/Max";
    }
};

pub(super) const PARTITIONS: ValueNames = ValueNames {
    unnamed: Some("by <unknown> "),
    ..value_names! { PARTITION_PROPERTIES "":
        0, "None" | "none" | "none specified" | "NONE" | "NONE SPECIFIED" as "CL_NONE";
        0x1086, "equally"; 0x1087, "by counts"; 0x1088, "by affinity domain";
        0x4052, "by names (Intel)";
    }
};

pub(super) const PARTITIONS_EXT: ValueNames = ValueNames {
    unnamed: PARTITIONS.unnamed,
    ..value_names! { PARTITION_TYPES_EXT "":
        0, "None" | "none" | "none specified" | "NONE" | "NONE SPECIFIED" as "CL_NONE";
        0x4050, "equally"; 0x4051, "by counts"; 0x4053, "by affinity domain";
        0x4052, "by names (Intel)" as "CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT";
    }
};

pub(super) const DOMAINS: ValueNames = value_names! { PARTITION_AFFINITY_DOMAIN "domain":
    1, "NUMA"; 1 << 1, "L4 cache"; 1 << 2, "L3 cache"; 1 << 3, "L2 cache"; 1 << 4, "L1 cache";
    1 << 5, "next partitionable" | "next partitionalbe";
};

pub(super) const DOMAINS_EXT: ValueNames = ValueNames {
    unnamed: Some("<unknown> "),
    ..value_names! { AFFINITY_DOMAINS_EXT "":
        1, "L1 cache"; 2, "L2 cache"; 3, "L3 cache"; 4, "L4 cache"; 0x10, "NUMA";
        0x100, "next fissionable";
    }
};

pub(super) const ATOMICS: ValueNames = value_names! { ATOMIC_MEMORY_CAPABILITIES "capabilities":
    1, "relaxed"; 1 << 1, "acquire/release"; 1 << 2, "sequentially-consistent";
    1 << 3, "work-item scope"; 1 << 4, "work-group scope"; 1 << 5, "device scope";
    1 << 6, "all-devices scope";
};

pub(super) const DEVICE_ENQUEUE: ValueNames = value_names! { DEVICE_ENQUEUE_CAPABILITIES "capabilities":
    1, "supported"; 1 << 1, "replaceable default queue";
};

pub(super) const COMMAND_BUFFER: ValueNames = value_names! { COMMAND_BUFFER_CAPABILITIES_KHR "capabilities":
    1, "kernel printf"; 1 << 1, "device side enqueue"; 1 << 2, "simultaneous use";
    1 << 3, "out of order" as "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR";
};

pub(super) const MUTABLE_DISPATCH: ValueNames = value_names! { MUTABLE_DISPATCH_CAPABILITIES_KHR "capabilities":
    1, "Global Offset"; 1 << 1, "Local Offset"; 1 << 2, "Local Size"; 1 << 3, "Arguments";
    1 << 4, "Exec Info";
};

pub(super) const TERMINATE: ValueNames =
    value_names! { TERMINATE_CAPABILITY_KHR "terminate": 1, "Context"; };

pub(super) const TERMINATE_ARM: ValueNames = value_names! { CONTROLLED_TERMINATION_CAPABILITIES_ARM "terminate":
    1, "Controlled Success"; 1 << 1, "Controlled Failurure"; 1 << 2, "Query";
};

pub(super) const SCHEDULING_ARM: ValueNames = ValueNames {
    printed: 7,
    ..value_names! { SCHEDULING_CONTROLS_CAPABILITIES_ARM "scheduling controls":
        1, "Kernel batching"; 1 << 1, "Work-group batch size";
        1 << 2, "Work-group batch size modifier"; 1 << 3, "Deferred flush";
        1 << 4, "Register allocation"; 1 << 5, "Warp throttling";
        1 << 6, "Compute unit batch queue size"; 1 << 7, "Compute unit limit";
    }
};

pub(super) const USM: ValueNames = value_names! { HOST_MEM_CAPABILITIES_INTEL "capabilities":
    1, "USM access"; 1 << 1, "USM atomic access"; 1 << 2, "USM concurrent access";
    1 << 3, "USM concurrent atomic access";
};

pub(super) const INTEL_FEATURES: ValueNames = value_names! { FEATURE_CAPABILITIES_INTEL "features_intel":
    1, "DP4A"; 1 << 1, "DPAS";
};

// Each queue family has two sets of flags. These are their labels in the human form and their keys
// in JSON.
pub(in crate::formats::clinfo) const FAMILY_PROPERTIES_LABEL: &str = "Queue properties";
pub(in crate::formats::clinfo) const FAMILY_CAPABILITIES_LABEL: &str = "Capabilities";
pub(in crate::formats::clinfo) const FAMILY_PROPERTIES_KEY: &str = "proprerties";
pub(in crate::formats::clinfo) const FAMILY_CAPABILITIES_KEY: &str = "capabilities";

pub(in crate::formats::clinfo) const FAMILY_CAPABILITIES: ValueNames = value_names! { QUEUE_FAMILY_PROPERTIES_INTEL "capabilities":
    1, "create single-queue events"; 1 << 1, "create cross-queue events";
    1 << 2, "single-queue wait list"; 1 << 3, "cross-queue wait list"; 1 << 8, "transfer buffer";
    1 << 9, "transfer buffer rect"; 1 << 10, "map buffer"; 1 << 11, "fill buffer";
    1 << 12, "transfer image"; 1 << 13, "map image"; 1 << 14, "fill image";
    1 << 15, "transfer buffer to image"; 1 << 16, "transfer image to buffer";
    1 << 24, "marker enqueue"; 1 << 25, "barrier enqueue"; 1 << 26, "kernel enqueue";
    1 << 29, "no sync operations" | "CL_QUEUE_NO_SYNC_OPERATIONS_INTEL";
};

pub(super) const SEMAPHORES: ValueNames = value_names! { SEMAPHORE_TYPES_KHR "": 1, "Binary"; };

pub(super) const SEMAPHORE_HANDLES: ValueNames = value_names! { SEMAPHORE_IMPORT_HANDLE_TYPES_KHR "":
    0x2055, "Opaque FD"; 0x2056, "Opaque Win32"; 0x2057, "Opaque Win32 KMT"; 0x2058, "Sync FD";
    0x2059, "D3D12 Fence";
};

pub(super) const MEMORY_HANDLES: ValueNames = value_names! { EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR "":
    0x2060, "Opaque FD"; 0x2061, "Opaqe Win32" | "Opaque Win32"; 0x2062, "Opaque Win32 KMT";
    0x2063, "D3D11 Texture" as "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR";
    0x2064, "D3D11 Texture KMT" as "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR";
    0x2065, "D3D12 Heap" as "CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR";
    0x2066, "D3D12 Resource" as "CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR"; 0x2067, "DMA buffer";
};

pub(in crate::formats::clinfo) const INTEROPS: ValueNames = value_names! { SIMULTANEOUS_INTEROPS_INTEL "":
    0x2008, "GL" as "CL_GL_CONTEXT_KHR"; 0x2009, "EGL" as "CL_EGL_DISPALY_KHR";
    0x200A, "GLX" as "CL_GLX_DISPLAY_KHR"; 0x200B, "WGL" as "CL_WGL_HDC_KHR";
    0x200C, "CGL" as "CL_CGL_SHAREGROUP_KHR"; 0x2025, "D3D9 (KHR)" as "CL_CONTEXT_ADAPTER_D3D9_KHR";
    0x2026, "D3D9Ex (KHR)" as "CL_CONTEXT_ADAPTER_D3D9EX_KHR";
    0x2027, "DXVA (KHR)" as "CL_CONTEXT_ADAPTER_DXVA_KHR";
    0x4014, "D3D10" as "CL_CONTEXT_D3D10_DEVICE_KHR"; 0x401D, "D3D11" as "CL_CONTEXT_D3D11_DEVICE_KHR";
    0x4026, "D3D9 (INTEL)" as "CL_CONTEXT_D3D9_DEVICE_INTEL";
    0x4072, "D3D9Ex (INTEL)" as "CL_CONTEXT_D3D9EX_DEVICE_INTEL";
    0x4073, "DXVA (INTEL)" as "CL_CONTEXT_DXVA_DEVICE_INTEL";
    0x4097, "VA-API" as "CL_CONTEXT_VA_API_DISPLAY_INTEL";
};

pub(in crate::formats::clinfo) const HUMAN_BOOL: BoolNames = BoolNames { no: "No", yes: "Yes" };
pub(in crate::formats::clinfo) const RAW_BOOL: BoolNames =
    BoolNames { no: "CL_FALSE", yes: "CL_TRUE" };
pub(in crate::formats::clinfo) const LITTLE_ENDIAN: BoolNames =
    BoolNames { no: "Big-Endian", yes: "Little-Endian" };
/// What the human form prints for an empty value.
pub(in crate::formats::clinfo) const EMPTY: &str = "(n/a)";
/// What precedes a PCI address.
pub(in crate::formats::clinfo) const PCI: &str = "PCI-E,";
