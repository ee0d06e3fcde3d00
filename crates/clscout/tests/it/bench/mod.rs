//! Tests of `bench`, in process. None asserts a speed.

use clscout::bench::{Bench, Figure, Report};
use clscout::{ProblemKind, Selector};
use clscout_testkit::{Device, Driver, Machine, Real, in_child};

fn measured(report: &Report) -> Vec<Figure> {
    assert!(report.figures().all(|(_, value)| value.is_finite() && value > 0.0), "{report}");
    report.figures().map(|(figure, _)| figure).collect()
}

/// The machine's one device gives every figure whose type it has.
fn measures_all_it_supports(driver: fn() -> Real) {
    in_child(
        || Machine::with(driver()),
        || {
            let found = clscout::discover();
            let report = Bench::new().measure(&found.select("any").unwrap());
            assert_eq!(report.problems(), []);
            let supported = |figure: &Figure| match figure {
                Figure::Fp64 | Figure::Fp16 => found.select(figure.name()).is_ok(),
                _ => true,
            };
            let expected: Vec<_> = Figure::ALL.iter().copied().filter(supported).collect();
            assert_eq!(measured(&report), expected);
        },
    );
}

#[test]
fn the_cpu_driver_gives_every_figure() {
    measures_all_it_supports(Real::cpu);
}

#[test]
#[cfg_attr(windows, ignore = "needs rusticl")]
fn rusticl_gives_every_figure() {
    measures_all_it_supports(Real::rusticl);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn conda_drivers_give_every_figure_with_half_precision() {
    measures_all_it_supports(Real::conda_intel);
    measures_all_it_supports(Real::conda_pocl);
}

#[test]
fn only_what_is_asked_for_is_measured_and_announced() {
    in_child(
        || Machine::with(Real::quick()),
        || {
            let devices: Vec<_> = clscout::discover().devices().collect();
            let asked = [Figure::UploadPinned, Figure::Int32];
            let mut steps = Vec::new();
            let reports =
                Bench::new().only(&asked).measure_all(&devices, |_, step| steps.push(step));
            assert_eq!(measured(&reports[0]), [Figure::Int32, Figure::UploadPinned]);
            assert_eq!(steps, [None, Some(Figure::Int32), Some(Figure::UploadPinned)]);
            assert!(reports[0].to_string().contains("INT32"));
        },
    );
}

#[test]
fn a_device_that_computes_nothing_has_no_figure_and_ranks_last() {
    let idle = || Driver::with_devices("idle", [Device::gpu("Idle")]);
    in_child(
        || Machine::builder().driver(idle()).driver(Real::quick()).build(),
        || {
            let selection = Selector::any().rank(&clscout::discover());
            let reports = Bench::new().measure_all(selection.devices(), |_, _| {});
            assert_eq!(reports[0].device().name().unwrap(), "Idle");
            assert_eq!(measured(&reports[0]), []);
            assert_eq!(reports[0].problems()[0].kind(), &ProblemKind::WrongResult);

            let fastest = selection.by_speed(&reports, Figure::OVERALL).into_best().unwrap();
            assert_eq!(fastest.index(), reports[1].device().index());
        },
    );
}
