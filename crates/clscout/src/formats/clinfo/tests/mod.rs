//! Seeded properties of the writer and the reader together, over machines that answer every query
//! of the catalogue at random.

mod damage;
mod machine;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::write::{Collected, Coverage, Format, Report};
use super::{agrees, read};
use crate::catalog::{Object, Property, property};
use crate::problem::ProblemKind;
use crate::record::{Answer, Answers, Record};
use crate::value::Layout;

fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config =
        Config { cases, max_shrink_iters: 0, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&strategy.prop_map(Opaque), |Opaque(value)| {
        test(value);
        Ok(())
    });
    outcome.unwrap();
}

/// Keeps a whole machine out of a failure's message.
struct Opaque<T>(T);

impl<T> std::fmt::Debug for Opaque<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a seeded case")
    }
}

fn random() -> impl Strategy<Value = TestRng> {
    Just(()).prop_perturb(|(), rng| rng)
}

fn write(record: &Record, report: &Report) -> String {
    report.write(record, &Collected::default())
}

fn whole_forms() -> [Report; 3] {
    [Format::Human, Format::Raw, Format::Json]
        .map(|it| Report::new().format(it).coverage(Coverage::All))
}

fn forms() -> impl Iterator<Item = Report> {
    whole_forms().into_iter().flat_map(|report| [report.clone().names_only(true), report])
}

/// The answers of each platform and device, in order.
fn answers(record: &Record) -> Vec<(Object, &Answers)> {
    let each = record.platforms.iter().flat_map(|platform| {
        let devices = platform.devices.iter().map(|device| (Object::Device, &device.answers));
        [(Object::Platform, &platform.answers)].into_iter().chain(devices)
    });
    each.collect()
}

fn is_incomplete(record: &Record) -> bool {
    record.problems.iter().any(|problem| *problem.kind() == ProblemKind::IncompleteReport)
}

fn is_same(property: &Property, ours: &Answer, theirs: &Answer) -> bool {
    let decode = |answer: &Answer| answer.decode(property.into(), machine::LAYOUT).ok();
    decode(ours)
        .zip(decode(theirs))
        .map_or(ours == theirs, |(ours, theirs)| agrees(property, &ours, &theirs))
}

#[test]
fn what_is_written_is_read_back() {
    check(12, random(), |mut rng| {
        let original = machine::random(&mut rng);
        for report in whole_forms() {
            let copy = read(&write(&original, &report), "copy").unwrap();
            assert!(!is_incomplete(&copy), "{report:?}: {:?}", copy.problems);
            assert_eq!(answers(&copy).len(), answers(&original).len(), "{report:?}");
            for ((object, copy), (_, original)) in
                answers(&copy).into_iter().zip(answers(&original))
            {
                for (id, answer) in original {
                    let property = Property::by_id(object, *id).unwrap();
                    let read = copy.get(id);
                    let is_kept = read.is_some_and(|read| is_same(property, read, answer));
                    assert!(is_kept, "{report:?}: {property} was {answer:?} and is {read:?}");
                }
            }
            let multiples = |record: &Record| -> Vec<_> {
                record
                    .platforms
                    .iter()
                    .flat_map(|it| &it.devices)
                    .map(|it| it.deep.kernel_multiple)
                    .collect()
            };
            assert_eq!(multiples(&copy), multiples(&original));
        }
    });
}

#[test]
fn a_list_is_read_back_as_its_names() {
    check(12, random(), |mut rng| {
        let original = machine::random(&mut rng);
        let names = |record: &Record| -> Vec<_> {
            let ids = [property::NAME.property().id(), property::platform::NAME.property().id()];
            answers(record).iter().map(|(_, all)| ids.map(|id| all.get(&id).cloned())).collect()
        };
        for report in whole_forms() {
            let copy = read(&write(&original, &report.names_only(true)), "list").unwrap();
            assert_eq!((names(&copy), copy.problems), (names(&original), Vec::new()));
        }
    });
}

#[test]
fn damage_gives_the_clean_result() {
    check(3, random(), |mut rng| {
        let original = machine::random(&mut rng);
        let lists = whole_forms().map(|report| (report.names_only(true), &[][..]));
        let whole = whole_forms().map(|report| (report, &damage::MARGINS[..]));
        for (report, margins) in lists.into_iter().chain(whole) {
            let text = write(&original, &report);
            let clean = read(&text, "paste").unwrap();
            for (name, damage) in damage::KINDS.iter().chain(margins) {
                let damaged = read(&damage(&text, &mut rng), "paste");
                let damaged =
                    damaged.unwrap_or_else(|error| panic!("{name}, {report:?}: {error:?}"));
                assert_eq!(damaged.problems, clean.problems, "{name}, {report:?}");
                assert_eq!(difference(&damaged, &clean), None, "{name}, {report:?}");
                assert!(damaged == clean, "{name}, {report:?}");
            }
        }
    });
}

/// An answer of `part` that `whole` does not have in the same place.
fn difference(part: &Record, whole: &Record) -> Option<String> {
    part.platforms.iter().zip(&whole.platforms).find_map(|(ours, theirs)| {
        let devices =
            ours.devices.iter().zip(&theirs.devices).map(|(a, b)| (&a.answers, &b.answers));
        devices.chain([(&ours.answers, &theirs.answers)]).find_map(|(ours, theirs)| {
            let (id, answer) = ours.iter().find(|(id, answer)| theirs.get(id) != Some(answer))?;
            Some(format!("{id:#x} is {answer:?} and not {:?}", theirs.get(id)))
        })
    })
}

#[test]
fn a_report_that_is_cut_says_so_and_has_no_wrong_value() {
    check(6, random(), |mut rng| {
        let original = machine::random(&mut rng);
        for report in whole_forms() {
            let text = write(&original, &report);
            let clean = read(&text, "cut").unwrap();
            for _ in 0..25 {
                let (head, tail) = text.split_at(rng.random_range(200..text.len()));
                let (cut, end) = (read(head, "cut").unwrap(), &head[head.len() - 200..]);
                assert!(is_incomplete(&cut) || cut == clean, "after {end}");
                assert_eq!(difference(&cut, &clean), None, "after {end}");
                assert!(answers(&cut).len() <= answers(&clean).len(), "after {end}");
                if let Ok(rest) = read(tail, "cut") {
                    assert!(is_incomplete(&rest), "without {end}");
                    assert!(answers(&rest).len() <= answers(&clean).len(), "without {end}");
                }
            }
        }
    });
}

#[test]
fn of_two_runs_the_last_is_read() {
    check(1, random(), |mut rng| {
        let (first, last) = (machine::random(&mut rng), machine::random(&mut rng));
        for (before, after) in forms().flat_map(|a| forms().map(move |b| (a.clone(), b))) {
            let text = write(&last, &after);
            let both = read(&format!("{}$ clinfo\n{text}", write(&first, &before)), "two").unwrap();
            assert!(
                both.platforms == read(&text, "two").unwrap().platforms,
                "{before:?} {after:?}"
            );
            assert!(both.problems[0].message().contains("2 runs"), "{before:?} {after:?}");
        }
    });
}

#[test]
fn no_text_makes_the_reader_panic() {
    check(5, random(), |mut rng| {
        let original = machine::random(&mut rng);
        for report in forms() {
            let text = write(&original, &report);
            for _ in 0..8 {
                match read(&damage::mangle(&text, &mut rng), "mangled") {
                    Ok(record) => assert!(!write(&record, &report).contains('\x1b')),
                    Err(error) => assert!(error.0.contains("line")),
                }
            }
        }
    });
}

#[test]
fn no_answer_makes_the_writer_panic_or_print_a_control_character() {
    check(12, random(), |mut rng| {
        let mut record = machine::random(&mut rng);
        record.layout =
            Layout { pointer_bytes: if rng.random() { 4 } else { 8 }, big_endian: rng.random() };
        machine::scramble(&mut record, &mut rng);
        for report in forms() {
            let text = write(&record, &report);
            assert!(text.lines().all(|line| crate::text::escape(line) == line), "{report:?}");
        }
        let json = write(&record, &Report::new().format(Format::Json).coverage(Coverage::All));
        serde_json::from_str::<serde_json::Value>(&json).unwrap();
    });
}
