//! Lists a crate's public items, one a line, from rustdoc's JSON. `make api` runs it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: list-public-api CRATE.json")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    // Only the traits that are stable to name are part of the promise.
    let unstable =
        |line: &String| line.contains("::Freeze for") || line.contains("::StructuralPartialEq");
    for line in api.items().map(ToString::to_string).filter(|line| !unstable(line)) {
        println!("{line}");
    }
    Ok(())
}
