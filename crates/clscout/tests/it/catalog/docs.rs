//! `docs/properties.md` is written from the catalogue. `CLSCOUT_BLESS=1` writes it anew.

use std::{fmt::Write, fs, path::Path};

use clscout::{Property, Unit};

const INTRODUCTION: &str = "\
# Properties

Every query that clscout knows. `clscout get`, selectors and `Device::query` take any name below in
any letter case, and device names also without `CL_DEVICE_`. In Rust each has a typed key in
`clscout::property`.

- **Type** is from the specification or, for vendor queries that have none, from the driver's source
  or the clients that read it. Numbers keep the driver's own unit.
- **Needs** is the OpenCL version or any one of the extensions. Without one of them the answer is
  not read, since drivers have used the same id for other things.
- A *volatile* value changes by itself, so it is not a difference between two machines.

## How answers are read

| The answer | Becomes |
|---|---|
| Text | Cut at the first NUL and trimmed; bytes that are not UTF-8 become U+FFFD |
| A build log or a program's source | Kept whole, also after a NUL |
| An integer of 4 bytes where 8 are specified, or the reverse | The number, if the type can hold it |
| A bit field | The C names of its bits, then any other bits in hexadecimal |
| A constant | Its C name, or the number if it has none |
| A platform or device | Its index (`0`, `0:1`), `?` if the loader does not list it, an empty list if null |
| Any other size than the type allows | An error for that property alone |

This page is generated: add a row under `crates/clscout/src/catalog/rows/`, then run
`CLSCOUT_BLESS=1 cargo test -p clscout catalog::docs`.
";

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    let rows: Vec<_> = Property::all().collect();
    for group in rows.chunk_by(|a, b| a.group() == b.group()) {
        writeln!(page, "\n## {}\n", group[0].group()).unwrap();
        page.push_str("| Name | Id | Meaning | Type | Needs |\n|---|---|---|---|---|\n");
        for row in group {
            let names: Vec<_> = row.names().map(|name| format!("`{name}`")).collect();
            let version = row.since().map(|version| format!("OpenCL {version}"));
            let extensions = row.extensions().iter().map(|name| format!("`{name}`"));
            let needs: Vec<_> = version.into_iter().chain(extensions).collect();
            let (id, c_type) = (row.id(), row.c_type());
            let (names, meaning, needs) = (names.join("<br>"), meaning(row), needs.join(" or "));
            writeln!(page, "| {names} | {id:#06X} | {meaning} | `{c_type}` | {needs} |").unwrap();
        }
    }
    page
}

fn meaning(row: &Property) -> String {
    let unit = match row.unit() {
        Unit::None | Unit::Hex => String::new(),
        Unit::Celsius => ", in °C".to_owned(),
        unit @ (Unit::KiB | Unit::MHz) => format!(", in {unit:?}"),
        unit => format!(", in {unit:?}").to_lowercase(),
    };
    format!("{}{unit}{}", row.label(), if row.is_volatile() { "; *volatile*" } else { "" })
}

#[test]
fn the_reference_page_matches_the_catalogue() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/properties.md");
    if std::env::var_os("CLSCOUT_BLESS").is_some_and(|value| value == "1") {
        fs::write(&path, page()).unwrap();
    }
    let saved = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(saved == page(), "docs/properties.md is stale: run this test with CLSCOUT_BLESS=1");
}
