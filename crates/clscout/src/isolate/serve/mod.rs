//! The half of a worker that loads drivers. It announces each step before it takes it.

mod jobs;
mod route;
pub(super) mod tell;

use std::io::Write;
use std::process;

use super::wire::{Asks, Listed, Listing, Member, Message, Question, Request, Route, Step, Task};
use crate::discover::Options;
use crate::error::Silence;
use crate::opencl::Live;
use crate::opencl::icd::{self, Icd};
use crate::record::Answer;

struct Runner {
    options: Options,
}

/// Does the task, and then exits as a C program does, so that the drivers' destructors run.
pub(super) fn serve(request: Request, keeper: impl Write + Send + 'static) -> ! {
    tell::connect(Box::new(keeper));
    let options = Options { loader: request.loader.map(Into::into), ..Options::new() };
    let runner = Runner { options };
    match request.task {
        Task::Survey { route, asks } => runner.survey(&route, asks),
        Task::Rehearsal(members) => runner.rehearse(&members),
        Task::Job { name, job, target } => runner.job(&name, job.get(), &target),
        #[cfg(feature = "clinfo")]
        Task::LoaderJob { job, route } => runner.loader_job(&job, route.as_ref()),
    }
    tell::step(Step::Unload);
    process::exit(0)
}

impl Runner {
    fn survey(&self, route: &Route, asks: Asks) {
        let Some(mut opened) = self.open(route) else { return };
        let weigh = route.driver().is_some() && opened.sorts;
        let listed = opened.live.platforms.iter().zip(opened.drivers.drain(..));
        let platforms = listed.map(|(platform, driver)| Listed {
            driver,
            devices: platform.devices.len(),
            error: platform.error.clone(),
            weight: if weigh { platform.weight() } else { [0; 3] },
        });
        tell::send(&Message::Listed(Listing {
            platforms: platforms.collect(),
            error: opened.error,
        }));
        self.ask(&opened.live, asks);
    }

    fn ask(&self, live: &Live, asks: Asks) {
        let mut shape: Vec<_> = live.platforms.iter().map(|one| one.devices.len()).collect();
        let ask = |question| {
            tell::step(Step::Query(question));
            let answer = answer(live, question).unwrap_or(Answer::Silent(Silence::NotAsked));
            tell::send(&Message::Answer(answer));
        };
        match asks {
            Asks::Everything => Question::all(&shape).for_each(ask),
            Asks::Platforms => {
                shape.fill(0);
                Question::all(&shape).for_each(ask);
            }
            Asks::These(questions) => questions.into_iter().for_each(ask),
        }
    }

    /// Loads every library before it starts any driver, as ocl-icd does.
    fn rehearse(&self, members: &[Member]) {
        let mut loaded = Vec::new();
        for (turn, member) in members.iter().enumerate() {
            tell::send(&Message::Turn(turn));
            tell::step(Step::LoadDriver);
            let name = icd::library_name(&member.driver, self.options.loader.as_deref());
            loaded.extend(Icd::load(&name).map(|icd| (turn, icd)));
        }
        let mut started = Vec::new();
        for (turn, icd) in loaded {
            tell::send(&Message::Turn(turn));
            started.extend(self.start(icd).map(|live| (turn, live)));
        }
        for (turn, live) in started.iter().filter(|(turn, _)| members[*turn].asked) {
            tell::send(&Message::Turn(*turn));
            self.ask(live, Asks::Everything);
        }
    }
}

fn answer(live: &Live, question: Question) -> Option<Answer> {
    let platform = live.platforms.get(usize::from(question.platform))?;
    Some(match question.device {
        None => platform.ask(question.id),
        Some(device) => live.ask_device(platform.device(device.into())?, question.id),
    })
}
