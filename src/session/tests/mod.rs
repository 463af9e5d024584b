//! The same causes give the same verdict, in whatever order their effects are observed.

mod clock;
mod orders;
mod policies;
mod world;

use world::{Mode, World};

use super::monitor::Monitor;
use super::observation::{FIRST_SOLUTION, Observation};
use super::policy::{PartyKind, Policies};
use crate::judge_api::verdict::Verdict::{self, *};
use crate::model::limits::CaseSettings;
use crate::os::{Exit, ExitStatus, SandboxQuota};

/// The scripts of the judge and the solutions, and the verdict.
const DIALOGUES: &[(&[&str], Verdict)] = &[
    (&["need", "say"], Accepted),
    (&["say; need", "read; say"], Accepted),
    (&["need; read", "say; close; read"], Accepted),
    (&["say; close; need", "read; read; say"], Accepted),
    (&["sleep 3; need", "say; read"], Accepted),
    (&["read", "exit 0"], Accepted),
    (&["need", "exit 0"], WrongAnswer),
    (&["need", "say bad"], WrongAnswer),
    (&["need", "say bad; exit 9"], WrongAnswer),
    (&["need", "say bad; spin"], WrongAnswer),
    (&["need", "say bad; eat; read"], WrongAnswer),
    (&["sleep 0.2; need", "say bad; eat; read"], WrongAnswer),
    (&["sleep 3; need", "say bad; exit 9"], WrongAnswer),
    (&["read; say; exit 1", "say; read; exit 9"], WrongAnswer),
    (&["need", "exit 9"], RuntimeError),
    (&["need; need", "say; exit 9"], RuntimeError),
    (&["need", "say; exit 9"], RuntimeError),
    (&["need", "close; sleep 0.5; exit 9"], RuntimeError),
    (&["read; exit 9", "exit 9"], RuntimeError),
    (&["read; babble", "exit 9"], RuntimeError),
    (&["need", "spin"], TimeLimit),
    (&["need", "say; spin"], TimeLimit),
    (&["need", "eat; sleep 1; say bad"], MemoryLimit),
    (&["need", "say; eat"], MemoryLimit),
    (&["need", "sleep 99"], IdleLimit),
    (&["need", "hold; read"], IdleLimit),
    (&["say; need; need", "read; say; read"], IdleLimit),
    (&["need; hold; need", "say; read"], JudgeError),
    (&["say; exit 9", "read; read; exit 9"], JudgeError),
    (&["need; sleep 99", "say; read"], JudgeError),
    (&["need; spin", "say; read"], JudgeError),
    (&["sleep 3; need; spin", "say; read"], JudgeError),
    (&["babble", "spin"], JudgeError),
    (&["babble", "exit 0"], JudgeError),
    (&["need; eat; read", "say; read"], JudgeError),
    (&["exit 0", "say"], JudgeError),
    (&["exit 1", "exit 0"], JudgeError),
    (&["sleep 0.1; exit 0", "exit 9"], JudgeError),
];

/// These have too many orders to try them all.
const LONG_DIALOGUES: &[(&[&str], Verdict)] = &[
    (&["say; need; say; need; say; need; read", "read; say; read; say; read; say"], Accepted),
    (&["say; need; say; need; need", "read; say; say bad; say; close; eat; exit 9"], WrongAnswer),
    (&["say 1; say 2; need 1; need 2", "read; say", "read; say"], Accepted),
    (&["need 1; need 2", "say", "say bad; exit 9"], WrongAnswer),
    (&["need 1; need 2", "say bad", "exit 9"], WrongAnswer),
    (&["need 1; need 2", "say", "exit 9"], RuntimeError),
    (&["need 1; need 2; need 3", "say; read", "say; read", "say; spin"], TimeLimit),
    (&["need 1; say 2; need 2", "say; read", "read; hold; read"], IdleLimit),
    (&["need 1; hold; need 2", "say", "read; say"], JudgeError),
];

#[test]
fn every_order_of_a_few_events_gives_one_verdict() {
    for &(scripts, verdict) in DIALOGUES {
        let count = orders::every_order(|choose| {
            let cause = World::play(Mode::Plain, scripts, 1, choose).cause;
            assert_eq!(cause.verdict(), verdict, "{scripts:?}: {cause}");
        });
        assert!(count > 1, "{scripts:?}");
    }
}

#[test]
fn random_orders_on_a_loaded_machine_give_one_verdict() {
    for &(scripts, verdict) in DIALOGUES.iter().chain(LONG_DIALOGUES) {
        orders::random_orders(|seed, choose| {
            let cause = World::play(Mode::Plain, scripts, 1000, choose).cause;
            assert_eq!(cause.verdict(), verdict, "{scripts:?} with seed {seed}: {cause}");
        });
    }
}

/// Killing hundreds of processes takes CPU time, most of all on a loaded machine.
#[test]
fn the_cap_on_processes_outranks_the_time_that_they_use_while_they_are_killed() {
    let settings = CaseSettings::default();
    let policies = Policies::decide(&[PartyKind::Program; 2], &settings);
    let mut monitor = Monitor::new(&policies, settings);
    let status = ExitStatus::Exceeded(SandboxQuota::Tasks);
    let exit = Exit { status, cpu: 9 * settings.limits.time, ..Exit::default() };
    monitor.observe(Observation::SolutionEnded {
        party: FIRST_SOLUTION,
        exit,
        is_out_of_heap: false,
    });
    assert_eq!(monitor.conclude().cause.verdict(), RuntimeError);
}
