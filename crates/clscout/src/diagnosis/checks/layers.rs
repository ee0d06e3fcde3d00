//! Layers, which stand between a program and the drivers.

use super::phrases::{self, change, naming};
use crate::collect::facts::{Facts, Layer};
use crate::install::{LoaderKind, NamedBy, variable};
use crate::problem::{Problem, ProblemKind, Severity};

/// The loader skips a layer, and says nothing.
pub(super) fn unloadable(facts: &Facts) -> Vec<Problem> {
    facts.layers.iter().filter_map(|layer| skipped(facts, layer)).collect()
}

fn skipped(facts: &Facts, layer: &Layer) -> Option<Problem> {
    let cause = match &layer.library {
        None => format!("{} names no library", layer.name()),
        Some(library) => {
            let fault = match &library.fault {
                Some(fault) => phrases::file_fault(fault),
                None if layer.not_a_layer => "lacks clInitLayer or clGetLayerInfo".to_owned(),
                None => return None,
            };
            format!("{}, which {fault}", naming(&layer.entry.named_by, &library.name))
        }
    };
    let fix = change(facts, &layer.entry, layer.target.as_ref(), None);
    let message = format!("{cause}, so the loader skips that layer");
    let problem = Problem::new(ProblemKind::BadLayer, Severity::Warning, message);
    Some(problem.with_driver(layer.name()).fixed_by(fix))
}

/// ocl-icd splits the list of layers in the program's own environment
/// (<https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c#L828-L834>).
pub(super) fn cut_list(facts: &Facts) -> Vec<Problem> {
    let listed =
        facts.layers.iter().filter(|it| it.entry.named_by == NamedBy::Variable(variable::LAYERS));
    if listed.count() < 2 || facts.loader.as_ref().is_none_or(|it| it.kind != LoaderKind::OclIcd) {
        return Vec::new();
    }
    let message = format!(
        "ocl-icd cuts {} at its first colon as it reads it, so the programs that an OpenCL program starts get only the first layer",
        variable::LAYERS
    );
    vec![Problem::new(ProblemKind::BadLayer, Severity::Note, message)]
}
