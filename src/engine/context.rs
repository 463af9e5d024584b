//! State that every command shares: the options, the builder, the worker pool and the event sink.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Mutex;

use super::deadline::Deadline;
use super::package_bounds;
use super::pool::{Pool, lock};
use super::request::{SandboxScope, SharedOptions};
use super::store::Store;
use crate::build::Builder;
use crate::error::Result;
use crate::judge_api::verdict::Verdict;
use crate::model::cancel::CancelToken;
use crate::model::event::{Conclusion, Event, Sink, Summary};
use crate::model::flag::Flag;
use crate::model::transcript::LinePrefix;
use crate::process::sandbox::Sandbox;

/// What one command works with. It lives until the command ends.
pub struct Engine<'a> {
    pub options: &'a SharedOptions,
    pub builder: &'a Builder,
    pub pool: Pool,
    /// The sandbox for solutions.
    pub sandbox: Option<Sandbox>,
    /// What the problem's programs may read in their sandbox, beside their own builds.
    pub problem_files: Mutex<Vec<PathBuf>>,
    pub deadline: Option<&'a Deadline>,
    pub store: Store,
    pub cancel: &'a CancelToken,
    /// The warnings that will be added to the summary.
    warnings: Mutex<Vec<String>>,
    send: &'a (dyn Fn(&Event<'_>) -> Result<()> + Sync),
}

/// The settings of an engine that depend on the command, and not on the user's options.
#[derive(Default)]
pub struct EngineSetup<'a> {
    /// The paths of the judge and the cases, which the sandbox must hide from solutions. It always hides the saved files and the
    /// cache too.
    pub secrets: Vec<PathBuf>,
    /// More cases may start while the programs of others sleep until their wall limit.
    pub overlap_sleepers: bool,
    /// If this is set, the engine must be given the deadline's cancel token.
    pub deadline: Option<&'a Deadline>,
}

impl Engine<'_> {
    /// Makes an engine, and calls `work` with it.
    pub fn with<T>(
        options: &SharedOptions,
        setup: EngineSetup<'_>,
        sink: &mut dyn Sink,
        cancel: &CancelToken,
        work: impl FnOnce(&Engine<'_>) -> Result<T>,
    ) -> Result<T> {
        Self::with_builder(&Builder::new(cancel)?, options, setup, sink, cancel, work)
    }

    fn with_builder<T>(
        builder: &Builder,
        options: &SharedOptions,
        setup: EngineSetup<'_>,
        sink: &mut dyn Sink,
        cancel: &CancelToken,
        work: impl FnOnce(&Engine<'_>) -> Result<T>,
    ) -> Result<T> {
        if options.sandbox == SandboxScope::Everything {
            setup.secrets.iter().try_for_each(|path| package_bounds::check_named(path))?;
        }
        let secrets =
            setup.secrets.into_iter().chain([options.out.clone(), builder.cache.root().to_owned()]);
        let sandbox = match options.sandbox {
            SandboxScope::Nothing => None,
            SandboxScope::Solutions | SandboxScope::Everything => Some(Sandbox::new(secrets)?),
        };
        // Dialogues that are shown live run one at a time, because two at once would be unreadable.
        let jobs = if options.is_live { NonZero::new(1) } else { options.jobs };
        let pool = Pool::new(jobs, setup.overlap_sleepers, cancel.clone());
        if jobs.is_some_and(|jobs| jobs.get() > pool.jobs()) {
            let note = format!(
                "too few files may be open (`ulimit -Hn`), so only {} cases run at once",
                pool.jobs()
            );
            sink.send(&Event::Note(&note))?;
        }
        let store = Store::new(options.out.clone(), options.saves_nothing);
        let sink = Mutex::new(sink);
        work(&Engine {
            options,
            builder,
            pool,
            sandbox,
            problem_files: Mutex::default(),
            deadline: setup.deadline,
            store,
            cancel,
            warnings: Mutex::default(),
            send: &|event| lock(&sink).send(event),
        })
    }

    /// Like [`Self::with`], for commands that end by sending a summary. If a program does not
    /// compile or the judge fails, that becomes the summary's verdict and is not returned as an
    /// error.
    pub fn serve(
        options: &SharedOptions,
        setup: EngineSetup<'_>,
        sink: &mut dyn Sink,
        cancel: &CancelToken,
        work: impl FnOnce(&Engine<'_>) -> Result<Summary>,
    ) -> Result<Summary> {
        let builder = Builder::new(cancel)?;
        let mut warnings = Vec::new();
        let result = Self::with_builder(&builder, options, setup, sink, cancel, |engine| {
            let result = work(engine);
            warnings = std::mem::take(&mut lock(&engine.warnings));
            result
        });
        let summary = result.or_else(|error| match error.verdict() {
            Some(verdict) => Ok(Summary::new(Some(verdict), Conclusion::Error(error))),
            // The reports still get the cases that were judged.
            None if cancel.is_set() => Ok(Summary::new(None, Conclusion::Interrupted)),
            None => {
                // The error itself matters more than a report that cannot be written.
                let _ = sink.send(&Event::Abandoned(&error));
                Err(error)
            }
        })?;
        if options.sandbox == SandboxScope::Everything
            && summary.verdict == Some(Verdict::JudgeError)
        {
            warnings.push(format!(
                "the judge ran in the sandbox; if it needs more than that allows, and you trust it, pass {}",
                Flag::TrustJudge
            ));
        }
        let summary = Summary { warnings, ..summary };
        sink.send(&Event::Summary(&summary))?;
        if builder.is_busy() {
            sink.send(&Event::Status("precompiling bits/stdc++.h, once, for quicker builds"))?;
        }
        Ok(summary)
    }

    /// Does [`Deadline::preparing`], if there is a deadline.
    pub fn preparing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.deadline {
            Some(deadline) => deadline.preparing(work),
            None => work(),
        }
    }

    /// Does [`Deadline::concluding`], if there is a deadline.
    pub fn concluding<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.deadline {
            Some(deadline) => deadline.concluding(work),
            None => work(),
        }
    }

    pub fn send(&self, event: &Event<'_>) -> Result<()> {
        (self.send)(event)
    }

    pub fn warn(&self, warnings: impl IntoIterator<Item = String>) {
        lock(&self.warnings).extend(warnings);
    }

    /// Sends a line of a live dialogue. An error of the sink is ignored here, because it comes
    /// again when the case's record is sent.
    pub fn show_line(&self, mark: LinePrefix, text: &[u8]) {
        let _ = self.send(&Event::Line(mark, text));
    }
}
