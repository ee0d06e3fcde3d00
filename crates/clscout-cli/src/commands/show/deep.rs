//! The part that `--deep` adds.

use std::collections::BTreeMap;

use clscout::Group;
use clscout::snapshot::{Access, Deep, ImageFormat, ImageType};

use super::groups::Groups;
use super::page::Page;
use crate::outcome::Outcome;

pub fn print(page: &mut Page, deep: Deep, groups: &Groups) -> Outcome<()> {
    let multiple = deep.kernel_work_group_multiple().filter(|_| groups.has(Group::WorkGroups));
    if multiple.is_some() || deep.errors().next().is_some() {
        page.heading("In a context")?;
    }
    if let Some(multiple) = multiple {
        page.row("Kernel work-group multiple", &multiple.to_string())?;
    }
    deep.errors().try_for_each(|error| page.row("Failed", error))?;
    let Some(formats) = deep.image_formats().filter(|_| groups.has(Group::Images)) else {
        return Ok(());
    };
    page.heading("Image formats")?;
    page.row("Supported formats", &formats.len().to_string())?;

    // Most formats share one of a few patterns of support, so each pattern is told once.
    let mut patterns: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for format in &formats {
        patterns.entry(support(format)).or_default().push(format);
    }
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
    let mut uses = Vec::new();
    for &access in Access::ALL {
        let images = joined(ImageType::ALL.iter().filter(|image| format.supports(**image, access)));
        if !images.is_empty() {
            uses.push(Use { access, images });
        }
    }
    let mut parts = Vec::new();
    for alike in uses.chunk_by(|a, b| a.images == b.images) {
        let accesses = joined(alike.iter().map(|one| one.access));
        parts.push(format!("{accesses}: {}", alike[0].images));
    }
    parts.join("; ")
}

/// A kind of access, and the types of image that allow it.
struct Use {
    access: Access,
    images: String,
}

fn joined(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
