//! The part that `--deep` adds.

use std::collections::BTreeMap;

use clscout::snapshot::{Access, Deep, ImageFormat, ImageType};

use super::page::Page;
use crate::outcome::Outcome;

pub fn print(page: &mut Page, deep: Deep) -> Outcome<()> {
    let multiple = deep.kernel_work_group_multiple();
    if multiple.is_some() || deep.errors().next().is_some() {
        page.heading("In a context")?;
    }
    if let Some(multiple) = multiple {
        page.row("Kernel work-group multiple", &multiple.to_string())?;
    }
    deep.errors().try_for_each(|error| page.row("Failed", error))?;
    let Some(formats) = deep.image_formats() else { return Ok(()) };
    page.heading("Image formats")?;
    page.row("Supported formats", &formats.len().to_string())?;

    // Most formats share one of a few patterns of support, so each pattern is told once.
    let mut patterns: BTreeMap<_, Vec<_>> = BTreeMap::new();
    formats.iter().for_each(|format| patterns.entry(support(format)).or_default().push(format));
    let mut patterns = Vec::from_iter(patterns);
    patterns.sort_by_key(|(_, formats)| std::cmp::Reverse(formats.len()));
    for (support, formats) in patterns {
        page.row("Supported for", &support)?;
        for same_order in formats.chunk_by(|a, b| a.channel_order() == b.channel_order()) {
            let types = joined(same_order.iter().map(|format| format.channel_type()));
            page.row(&format!("  {}", same_order[0].channel_order()), &types)?;
        }
    }
    Ok(())
}

/// Such as `read, write: 2d, 3d; read-write: 2d`.
fn support(format: &ImageFormat) -> String {
    let images = |access| joined(ImageType::ALL.iter().filter(|it| format.supports(**it, access)));
    let mut all: Vec<_> = Access::ALL.iter().map(|access| (access, images(*access))).collect();
    all.retain(|(_, images)| !images.is_empty());
    let alike = all.chunk_by(|(_, a), (_, b)| a == b);
    let parts = alike.map(|run| format!("{}: {}", joined(run.iter().map(|it| it.0)), run[0].1));
    parts.collect::<Vec<_>>().join("; ")
}

fn joined(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
