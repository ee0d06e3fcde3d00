//! Layers, which stand between a program and the drivers.

use super::phrases::{self, change, naming};
use crate::collect::facts::Layer;
use crate::diagnosis::case::{Case, likely};
use crate::install::{LoaderKind, NamedBy, variable};
use crate::problem::{Fix, Problem, ProblemKind, Severity};

/// The loader skips a layer, and says nothing.
pub(super) fn unloadable(case: &Case) -> Vec<Problem> {
    case.layers.iter().filter_map(|layer| skipped(case, layer)).collect()
}

fn skipped(case: &Case, layer: &Layer) -> Option<Problem> {
    let cause = match &layer.library {
        None => format!("{} names no library", layer.name()),
        Some(library) => {
            let fault = match &library.fault {
                Some(fault) => phrases::file_fault(fault),
                None if layer.lacks(Layer::INFO) => {
                    format!("is no layer: it needs {} and {}", Layer::INFO, entry_point(case))
                }
                None if layer.lacks(entry_point(case)) => return Some(unstartable(case, layer)),
                None => return None,
            };
            format!("{}, which {fault}", naming(case, &layer.entry.named_by, &library.name))
        }
    };
    let fix = change(case, &layer.entry, layer.target.as_ref(), None);
    let message = format!("{cause}, so the loader skips that layer");
    let problem = Problem::new(ProblemKind::BadLayer, Severity::Warning, message);
    Some(problem.with_driver(layer.name()).fixed_by(fix))
}

/// The function through which the loader starts a layer:
/// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/v2026.05.29/loader/icd.c#L400>,
/// <https://github.com/OCL-dev/ocl-icd/blob/v2.3.3/ocl_icd_loader.c#L660>
fn entry_point(case: &Case) -> &'static str {
    let is_new = case
        .loader
        .as_ref()
        .is_some_and(|loader| loader.kind == LoaderKind::Khronos && loader.gives_layers_properties);
    let value = case.variable(variable::LEGACY_LAYERS).unwrap_or_default();
    let is_legacy = ["True", "true", "T", "1"].iter().any(|yes| value == *yes);
    if is_new && !is_legacy { Layer::INIT_WITH_PROPERTIES } else { Layer::INIT }
}

/// A layer is written for other loaders than this one.
fn unstartable(case: &Case, layer: &Layer) -> Problem {
    let (name, function) = (layer.name(), entry_point(case));
    let message = format!(
        "the layer {name} lacks {function}, through which this loader starts layers, so it is skipped"
    );
    let problem = Problem::new(ProblemKind::BadLayer, Severity::Warning, message).with_driver(name);
    let has_switch = case.loader.as_ref().is_some_and(|it| it.reads(variable::LEGACY_LAYERS));
    if has_switch && function != Layer::INIT && !layer.lacks(Layer::INIT) {
        return likely(problem, Fix::set(variable::LEGACY_LAYERS, "1"));
    }
    problem.fixed_by(Fix::Advice(format!("Use a build of the layer that has {function}")))
}

/// ocl-icd splits the list of layers in the program's own environment
/// (<https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c#L828-L834>).
pub(super) fn cut_list(case: &Case) -> Vec<Problem> {
    let listed =
        case.layers.iter().filter(|it| it.entry.named_by == NamedBy::Variable(variable::LAYERS));
    if listed.count() < 2 || case.loader.as_ref().is_none_or(|it| it.kind != LoaderKind::OclIcd) {
        return Vec::new();
    }
    let message = format!(
        "ocl-icd cuts {} at its first colon as it reads it, so the programs that an OpenCL program starts get only the first layer",
        variable::LAYERS
    );
    vec![Problem::new(ProblemKind::BadLayer, Severity::Note, message)]
}
