//! The runs in which a judge draws a case, or has its case file checked. Each is a session like any
//! other, with the judge's program in the solution's place, so the same limits keep it from hanging.

use super::report::KitEnding;
use super::runs::{KitMode, KitRunner, judge_fault};
use crate::diagnosis;
use crate::draws::drawer::{ValueDrawer, ValueOrigin};
use crate::draws::record::DrawRecord;
use crate::draws::trace::TraceReader;
use crate::error::{Error, Result};
use crate::judge_api::verdict::Verdict;
use crate::model::cause::{JudgeFault, JudgeOverrun, Ruling, RulingReason, SolutionFailure};
use crate::model::limits::{CaseSettings, JudgeLimits, Limits, SilenceLimit};
use crate::model::transcript::Transcript;
use crate::session::{InProcessJudge, LinkAccess, Party, Session};

/// What came of drawing one case.
pub enum DrawResult {
    /// The judge made all its draws.
    Whole(ValueDrawer),
    /// The `assume` in this line of the judge's source has ruled the case out after these draws, or the
    /// judge's total of sizes has. A run with many cases does not report the line.
    RuledOut { line: Option<usize>, drawer: ValueDrawer },
    /// The judge failed after these draws.
    Broken(ValueDrawer, Ruling),
}

impl DrawResult {
    pub fn drawer(&self) -> &ValueDrawer {
        let (Self::Whole(drawer) | Self::Broken(drawer, _) | Self::RuledOut { drawer, .. }) = self;
        drawer
    }
}

/// Takes a case that has ended, and gives the origin of the next one, if there is any.
pub type NextCase<'a> = &'a mut dyn FnMut(ValueDrawer, Option<KitEnding>) -> Option<ValueOrigin>;

/// Runs the judge, and answers its requests for values, starting with those of `first`. In a mode with
/// many cases, each case that ends goes to `next_case`. Returns the drawer of the case that was under
/// way at the end. Fails with the judge's fault if it passes a limit or dies.
pub fn serve_draws(
    kit: &mut KitRunner<'_>,
    mode: KitMode,
    first: ValueOrigin,
    next_case: NextCase<'_>,
) -> Result<ValueDrawer> {
    let subtask = kit.subtask;
    let mut drawer = ValueDrawer::new(first).in_subtask(subtask);
    // The request `end RESULT` ends a case, and its reply says whether to draw another.
    serve_requests(kit, mode, &mut |request| {
        let Some(result) = request.strip_prefix("end ") else { return drawer.serve(request) };
        let unused = ValueDrawer::new(ValueOrigin::Edited(DrawRecord::empty()));
        let ended = std::mem::replace(&mut drawer, unused);
        let Some(origin) = next_case(ended, KitEnding::parse(result)) else {
            return Ok(Some("stop".to_owned()));
        };
        drawer = ValueDrawer::new(origin).in_subtask(subtask);
        Ok(Some("again".to_owned()))
    })?;
    Ok(drawer)
}

/// Has the judge read its case file, and checks each draw before the judge gets it. Returns the draws
/// up to the first that does not fit, which the kit's report then names. Fails as [`serve_draws`] does.
pub fn serve_trace(kit: &mut KitRunner<'_>) -> Result<DrawRecord> {
    let mut reader = TraceReader::new();
    serve_requests(kit, KitMode::Trace, &mut |line| Ok(reader.serve(line)))?;
    Ok(reader.record)
}

/// Gives the reply to a request, if it has one. An error says what the judge did wrong, as a sentence
/// that lacks its subject.
type Serve<'a> = &'a mut dyn FnMut(&str) -> Result<Option<String>, String>;

fn serve_requests(kit: &mut KitRunner<'_>, mode: KitMode, serve: Serve<'_>) -> Result<()> {
    let launch = kit.launch(mode)?;
    let mut server = RequestServer { serve, request: Vec::new(), ruling: None };
    let program = &kit.judge.program;
    let session = Session {
        parties: vec![
            Party::InProcess(&mut server),
            Party::Solution { runner: kit.runner, launch, wiring: LinkAccess::Stdio, program },
        ],
        first_number: None,
        starter: None,
        settings: settings_with(kit.limits),
        transcript: &mut Transcript::default(),
        listener: None,
        scheduler: kit.scheduler,
    };
    let outcome = session.play()?;
    if outcome.cause.is_accepted() {
        return Ok(());
    }
    let fault = match outcome.cause.failure() {
        Some(SolutionFailure::MemoryMib(mib)) => JudgeFault::Overran(JudgeOverrun::MemoryMib(mib)),
        Some(SolutionFailure::Ended { status, .. }) => JudgeFault::Died(status),
        Some(SolutionFailure::Time(_) | SolutionFailure::Wall(..)) => {
            JudgeFault::Overran(JudgeOverrun::Time(kit.limits.time))
        }
        _ => JudgeFault::Failed(match server.ruling {
            Some(ruling) => ruling.to_string(),
            None => "it draws too much".to_owned(),
        }),
    };
    let stderr = diagnosis::stderr_excerpt(&outcome.printed.solution_stderr);
    let message = format!("while it drew a case, {}\n{stderr}", judge_fault(fault));
    Err(Error::judge(message.trim_end()))
}

/// Puts the judge's limits in the place of the solution's.
fn settings_with(judge_limits: JudgeLimits) -> CaseSettings {
    let limits = Limits {
        time: judge_limits.time,
        wall: Some(judge_limits.time),
        memory_mib: judge_limits.memory_mib,
        ..Limits::default()
    };
    CaseSettings { limits, patience: SilenceLimit::ForJudge, ..CaseSettings::default() }
}

/// Answers the kit's requests, which are one line each.
struct RequestServer<'a> {
    serve: Serve<'a>,
    /// The start of a request whose newline has not come yet.
    request: Vec<u8>,
    ruling: Option<Ruling>,
}

impl InProcessJudge for RequestServer<'_> {
    fn open(&mut self, _replies: &mut Vec<u8>) {}

    fn feed(&mut self, bytes: &[u8], replies: &mut Vec<u8>) {
        self.request.extend_from_slice(bytes);
        let Some(request) = self.request.strip_suffix(b"\n") else { return };
        match (self.serve)(&String::from_utf8_lossy(request)) {
            Ok(Some(line)) => replies.extend(line.bytes().chain(*b"\n")),
            Ok(None) => {}
            Err(misuse) => {
                let reason = RulingReason::Said(format!("it {misuse}"));
                self.ruling = Some(Ruling::new(Verdict::JudgeError, reason));
            }
        }
        self.request.clear();
    }

    fn finish(&mut self, _replies: &mut Vec<u8>) {
        self.ruling.get_or_insert(Ruling::new(Verdict::Accepted, RulingReason::Unjudged));
    }

    fn is_silent(&self) -> bool {
        self.ruling.is_some()
    }

    fn ruling(&self) -> Option<&Ruling> {
        self.ruling.as_ref()
    }
}
