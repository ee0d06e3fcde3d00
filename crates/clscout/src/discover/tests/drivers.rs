//! Made-up drivers, and what a worker would report of them.

use std::time::Duration;

use crate::catalog::{Property, property};
use crate::discover::co_load::CoLoadTask;
use crate::discover::list::{Asks, ListMessage, ListTask, Listed, ListedPlatform, LoaderSetup};
use crate::exec::fake::{Request, Script};
use crate::exec::{Question, Route, Solo, Step, Task};
use crate::install::Restriction;
use crate::record::{Answer, Driver};
use crate::sys::Exit;
use crate::value::Code;

const CRASH: Exit = Exit::Signal(11);

/// A "driver" of this name stands for a layer: its rules apply to every call through the loader.
pub(super) const LAYER: &str = "layer";

/// The same under a loader that cannot be restricted to one driver, as on Windows.
pub(super) const REGISTRY_LAYER: &str = "registry layer";

/// A driver with one platform. Its devices answer their names, and refuse every other query.
#[derive(Clone)]
pub(super) struct FakeDriver {
    name: &'static str,
    devices: usize,
    rules: Vec<(Call, Effect)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Call {
    Load,
    Start,
    /// Made once for each device, as if each had a platform of its own.
    ListDevices,
    Query(&'static Property),
    EveryQuery,
    Unload,
}

#[derive(Clone, Copy)]
pub(super) enum Effect {
    Crash,
    Exit,
    Hang,
    Take(Duration),
    /// A thread of the driver crashes this long after the call.
    CrashLater(Duration),
    /// It crashes if the driver of this name is loaded too.
    CrashBeside(&'static str),
    HangBeside(&'static str),
    /// The user stops the command for this long.
    Suspend(Duration),
}

pub(super) fn driver(name: &'static str) -> FakeDriver {
    FakeDriver { name, devices: 1, rules: Vec::new() }
}

impl FakeDriver {
    pub(super) fn devices(self, devices: usize) -> Self {
        Self { devices, ..self }
    }

    pub(super) fn on(mut self, call: Call, effect: Effect) -> Self {
        self.rules.push((call, effect));
        self
    }

    fn solo(&self) -> Solo {
        let library = format!("/no/lib{}.so", self.name);
        let driver = Driver { icd: Some(self.name.to_owned()), library: library.clone() };
        Solo { driver, library: library.into() }
    }
}

/// What a worker does with `request`, on a machine with these drivers.
pub(super) fn script(machine: &[FakeDriver], request: &Request) -> Script {
    let (layers, machine): (Vec<_>, Vec<_>) =
        machine.iter().cloned().partition(|it| [LAYER, REGISTRY_LAYER].contains(&it.name));
    let mut process = Process {
        machine: &machine,
        layer: layers.first(),
        loaded: Vec::new(),
        dies_at: None,
        script: Script::default(),
    };
    let done = match request.name.as_str() {
        ListTask::NAME => process.list(request.task().unwrap()),
        CoLoadTask::NAME => process.co_load(request.task().unwrap()),
        other => panic!("discovery does not run the task {other}"),
    };
    if done.and_then(|()| process.unload()).is_some() {
        process.script.end(Exit::Status(0));
    }
    process.script
}

/// A worker's child. Its methods return `None` once it has died or hung.
struct Process<'a> {
    machine: &'a [FakeDriver],
    layer: Option<&'a FakeDriver>,
    loaded: Vec<&'a FakeDriver>,
    dies_at: Option<Duration>,
    script: Script,
}

impl<'a> Process<'a> {
    fn list(&mut self, task: ListTask) -> Option<()> {
        self.script.announce(Step::LoadLoader);
        let drivers: Vec<_> = match &task.route {
            Route::All => self.machine.iter().collect(),
            route => self.machine.iter().filter(|it| route.solo() == Some(&it.solo())).collect(),
        };
        self.layer.take_if(|_| matches!(task.route, Route::Direct(_)));
        if task.route == Route::All {
            self.script.send(&ListMessage::Setup(self.setup()));
        }
        // A loader loads its drivers within its first call. One alone is loaded before that.
        self.script.announce(if drivers.len() == 1 {
            Step::LoadDriver
        } else {
            Step::ListPlatforms
        });
        drivers.iter().try_for_each(|driver| self.load(driver))?;
        self.script.announce(Step::ListPlatforms);
        drivers.iter().try_for_each(|driver| self.call(driver, Call::Start))?;
        for driver in &drivers {
            for _ in 0..driver.devices {
                self.script.announce(Step::ListDevices);
                self.call(driver, Call::ListDevices)?;
            }
        }

        let platforms = drivers.iter().map(|it| ListedPlatform {
            driver: Some(it.solo().driver),
            devices: it.devices,
            ..ListedPlatform::default()
        });
        let listed = Listed { platforms: platforms.collect(), ..Listed::default() };
        self.script.send(&ListMessage::Listed(listed));
        self.ask(&drivers, task.asks)
    }

    fn co_load(&mut self, task: CoLoadTask) -> Option<()> {
        let machine = self.machine;
        self.layer = None;
        let drivers: Vec<_> = (task.members.iter())
            .map(|member| machine.iter().find(|it| it.solo().library == member.library).unwrap())
            .collect();
        for (position, driver) in drivers.iter().enumerate() {
            self.script.send(&position);
            self.script.announce(Step::LoadDriver);
            self.load(driver)?;
        }
        for (position, driver) in drivers.iter().enumerate() {
            self.script.send(&position);
            self.script.announce(Step::ListPlatforms);
            self.call(driver, Call::Start)?;
        }
        for (position, driver) in drivers.iter().enumerate() {
            if task.members[position].is_asked {
                self.script.send(&position);
                self.ask(&[driver], Asks::Everything)?;
            }
        }
        let end = self.script.length() + task.idle;
        while self.script.length() < end {
            self.script.announce(Step::Idle);
            self.wait(Duration::from_millis(20))?;
        }
        Some(())
    }

    fn setup(&self) -> LoaderSetup {
        LoaderSetup {
            path: "libOpenCL.so.1".to_owned(),
            drivers: self.machine.iter().map(FakeDriver::solo).collect(),
            layers: self.layer.iter().map(|layer| layer.name.to_owned()).collect(),
            has_sole_driver: self.machine.len() == 1 && self.layer.is_none(),
            restriction: match self.layer {
                Some(layer) if layer.name == REGISTRY_LAYER => Restriction::Impossible,
                _ => Restriction::ByVendors,
            },
            ..LoaderSetup::default()
        }
    }

    fn ask(&mut self, drivers: &[&FakeDriver], asks: Asks) -> Option<()> {
        let counts: Vec<_> = drivers.iter().map(|driver| driver.devices).collect();
        let questions = match asks {
            Asks::These(questions) => questions,
            _ => Question::all(&counts).collect(),
        };
        for question in questions {
            let driver = drivers[usize::from(question.platform)];
            let row = question.query().property().unwrap();
            self.script.announce(Step::Query(question));
            if question.device.is_some() {
                self.call(driver, Call::EveryQuery)?;
            }
            self.call(driver, Call::Query(row))?;
            self.script.answer(if row == property::NAME.property() {
                Answer::Bytes(format!("{}\0", driver.name).into())
            } else {
                Answer::Failed(Code::INVALID_VALUE)
            });
        }
        Some(())
    }

    fn load(&mut self, driver: &'a FakeDriver) -> Option<()> {
        self.loaded.push(driver);
        self.call(driver, Call::Load)
    }

    fn unload(&mut self) -> Option<()> {
        self.script.announce(Step::Unload);
        self.loaded.clone().iter().try_for_each(|driver| self.call(driver, Call::Unload))
    }

    fn call(&mut self, driver: &FakeDriver, call: Call) -> Option<()> {
        let rules = self.layer.iter().flat_map(|layer| &layer.rules).chain(&driver.rules);
        for (_, effect) in
            rules.cloned().collect::<Vec<_>>().iter().filter(|(when, _)| *when == call)
        {
            match *effect {
                Effect::Crash => return self.die(CRASH),
                Effect::Exit => return self.die(Exit::Status(3)),
                Effect::Hang => return None,
                Effect::Take(time) => self.wait(time)?,
                Effect::CrashLater(time) => self.dies_at = Some(self.script.length() + time),
                Effect::CrashBeside(name) if self.holds(name) => return self.die(CRASH),
                Effect::HangBeside(name) if self.holds(name) => return None,
                Effect::CrashBeside(_) | Effect::HangBeside(_) => {}
                Effect::Suspend(time) => self.script.suspend(time),
            }
        }
        Some(())
    }

    fn holds(&self, name: &str) -> bool {
        self.loaded.iter().any(|driver| driver.name == name)
    }

    fn wait(&mut self, time: Duration) -> Option<()> {
        let to_live = self.dies_at.map_or(Duration::MAX, |end| end - self.script.length());
        self.script.wait(time.min(to_live));
        if to_live <= time { self.die(CRASH) } else { Some(()) }
    }

    fn die(&mut self, exit: Exit) -> Option<()> {
        self.script.end(exit);
        None
    }
}
