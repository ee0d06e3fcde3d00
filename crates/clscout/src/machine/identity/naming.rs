//! Boils the names of drivers and devices down to the words that survive an update.
//!
//! Stored ids are made of these words, so a rule here may never change its result.

/// Long enough to tell models apart, short enough to type.
const MAX_WORDS_LENGTH: usize = 48;

/// The start of a platform's name in lower case, and its family. The first that fits wins.
const FAMILIES: &[(&str, &str)] = &[
    ("amd accelerated parallel processing", "amd"),
    ("arm platform", "arm"),
    ("intel gen ocl", "beignet"),
    ("intel(r) fpga", "intel-fpga"),
    // Intel has renamed both its CPU and its GPU platform more than once.
    ("intel(r) cpu runtime", "intel"),
    ("intel(r) opencl", "intel"),
    ("nvidia cuda", "nvidia"),
    ("portable computing language", "pocl"),
    ("qualcomm", "qualcomm"),
];

/// PoCL names a CPU by its back end, then by LLVM's name for it. Both change between versions
/// (<https://github.com/pocl/pocl/blob/5066640d/CHANGES#L62>).
const POCL_BACK_ENDS: &[(&str, &str)] = &[
    ("basic", "cpu-minimal"),
    ("cpu-minimal", "cpu-minimal"),
    ("cpu-tbb", "cpu-tbb"),
    ("pthread", "cpu"),
    ("cpu", "cpu"),
];

/// Words that drivers have added to, or dropped from, the name of the same device.
const FILLERS: &[&str] = &["amd", "intel", "mesa", "nvidia"];

/// The word for the driver behind a platform of this name.
pub(super) fn family(platform: &str) -> String {
    let name = platform.to_lowercase();
    match FAMILIES.iter().find(|(start, _)| name.starts_with(start)) {
        Some((_, family)) => (*family).to_owned(),
        None => words(&name, &[]).unwrap_or_else(|| "opencl".to_owned()),
    }
}

/// The words for a device of this name.
pub(super) fn model(family: &str, device: &str) -> String {
    let name = device.to_lowercase();

    if family == "pocl"
        && let Some((_, back_end)) =
            POCL_BACK_ENDS.iter().find(|(start, _)| starts_with_word(&name, start))
    {
        return (*back_end).to_owned();
    }
    // A CPU's name ends in its clock. AMD appends the target's features, as in
    // `gfx908:sramecc+:xnack-`:
    // <https://github.com/ROCm/clr/blob/f9f995c6/rocclr/device/rocm/rocdevice.cpp#L1162>
    let end = if name.starts_with("gfx") { [':', '+'] } else { ['@', '@'] };
    let name = name.split(end).next().unwrap_or_default();
    words(name, FILLERS).unwrap_or_else(|| "device".to_owned())
}

/// Whether `name` is `word`, or goes on after it with a dash.
fn starts_with_word(name: &str, word: &str) -> bool {
    name.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

/// Joins the words of `name` with dashes, without asides in brackets and without versions.
fn words(name: &str, fillers: &[&str]) -> Option<String> {
    let outside = outside_brackets(name);
    let mut joined = String::new();
    for word in (outside.split_whitespace().filter(|token| !is_version(token)))
        .flat_map(|token| token.split(|c: char| !c.is_ascii_alphanumeric()))
        .filter(|word| !word.is_empty() && !fillers.contains(word))
    {
        joined.push_str(word);
        joined.push('-');
    }
    joined.truncate(MAX_WORDS_LENGTH);
    Some(joined.trim_end_matches('-').to_owned()).filter(|joined| !joined.is_empty())
}

/// `name` with a space for each bracket, and for each character in brackets.
fn outside_brackets(name: &str) -> String {
    let mut outside = String::with_capacity(name.len());
    let mut depth = 0_usize;
    for character in name.chars() {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => {
                outside.push(character);
                continue;
            }
            _ => {}
        }
        outside.push(' ');
    }
    outside
}

/// Whether `token` has a dot between two digits.
fn is_version(token: &str) -> bool {
    token.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b'.', b'0'..=b'9']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn families_are_frozen() {
        for (platform, expected) in [
            ("NVIDIA CUDA", "nvidia"),
            ("Intel(R) OpenCL HD Graphics", "intel"),
            ("Intel(R) OpenCL Graphics", "intel"),
            ("Intel(R) FPGA Emulation Platform for OpenCL(TM)", "intel-fpga"),
            ("rusticl", "rusticl"),
            ("Acme Compute 2.1.0", "acme-compute"),
            ("", "opencl"),
        ] {
            assert_eq!(family(platform), expected, "{platform}");
        }
    }

    #[test]
    fn models_are_frozen() {
        for (family, name, expected) in [
            ("clover", "AMD RAVEN (DRM 3.35.0, 5.4.10-arch1-1, LLVM 9.0.1)", "raven"),
            ("clover", "AMD RAVEN (DRM 3.40.0, 5.11.2, LLVM 11.1.0)", "raven"),
            ("pocl", "pthread-haswell-Intel(R) Core(TM) i7-4770", "cpu"),
            ("pocl", "cpu-haswell-Intel(R) Core(TM) i7-4770", "cpu"),
            ("pocl", "basic-haswell-Intel(R) Core(TM) i7-4770", "cpu-minimal"),
            ("pocl", "cpu-minimal-haswell-Intel(R) Core(TM) i7-4770", "cpu-minimal"),
            ("amd", "gfx908:sramecc+:xnack-", "gfx908"),
            ("amd", "gfx906+sram-ecc", "gfx906"),
            ("nvidia", "NVIDIA GeForce RTX 2080 Ti", "geforce-rtx-2080-ti"),
            ("nvidia", "GeForce RTX 2080 Ti", "geforce-rtx-2080-ti"),
            ("intel", "Intel(R) Core(TM) i5-4590 CPU @ 3.30GHz", "core-i5-4590-cpu"),
            ("intel", "Intel(R) UHD Graphics [0x9bc4]", "uhd-graphics"),
            ("acme", "显卡 \x1b", "device"),
        ] {
            assert_eq!(model(family, name), expected, "{name}");
        }
    }
}
