//! Sizes in a column, all with one unit and one number of decimals, so that they compare at a glance.

const UNITS: [(&str, u64); 3] = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];

/// The sizes in the largest unit that leaves none of them below 0.1, with a decimal unless all are
/// whole. An unknown size gives an empty text.
pub fn in_one_form(sizes: &[Option<u64>]) -> Vec<String> {
    let known = || sizes.iter().flatten().copied().filter(|size| *size > 0);
    let (least, most) = (known().min().unwrap_or(0), known().max().unwrap_or(0));
    let suitable = UNITS.into_iter().find(|(_, scale)| most >= *scale && least >= scale / 10);
    let (unit, scale) = suitable.unwrap_or(("bytes", 1));
    let decimals = usize::from(known().any(|size| size % scale != 0));
    let text = |size: u64| {
        let tenths = (u128::from(size) * 10 + u128::from(scale / 2)) / u128::from(scale);
        match decimals {
            0 => format!("{} {unit}", tenths / 10),
            _ => format!("{}.{} {unit}", tenths / 10, tenths % 10),
        }
    };
    sizes.iter().map(|size| size.map(text).unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unit_suits_the_smallest_and_the_largest() {
        assert_eq!(in_one_form(&[Some(8 << 30), None]), ["8 GiB", ""]);
        assert_eq!(in_one_form(&[Some(8 << 30), Some(512 << 20)]), ["8.0 GiB", "0.5 GiB"]);
        assert_eq!(in_one_form(&[Some(8 << 30), Some(16 << 20)]), ["8192 MiB", "16 MiB"]);
        assert_eq!(in_one_form(&[Some(0), Some(48 << 10)]), ["0 KiB", "48 KiB"]);
        assert_eq!(in_one_form(&[Some(64), Some(4096)]), ["64 bytes", "4096 bytes"]);
        assert_eq!(in_one_form(&[Some(u64::MAX)]), ["17179869184.0 GiB"]);
    }
}
