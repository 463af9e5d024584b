//! A deadlock is found whatever the time limit, and a nap is not taken for one.

use crate::support::{Place, needs, skip};

/// A deadlock that is missed ends at this wall limit, which [`at_once`] does not allow.
pub const PATIENT: &str = "-t 10000 --wall-limit 60";

#[track_caller]
pub fn at_once(record: serde_json::Value) {
    assert!(
        record["wall_ms"].as_u64().unwrap() < 60_000,
        "only the wall limit ended it: {record:#}"
    );
}

#[test]
fn each_cause_is_named() {
    needs!("gcc");
    let table = [
        ("say 5; need ?", "read; hold ? 1 2; read", "ILE", "did not flush, so `? 1 2` is stuck"),
        ("need ?; say -1", "hold ? 1 2; read", "ILE", "did not flush, so `? 1 2` is stuck"),
        ("say 5; need ?", "read; read; say ? 1", "ILE", "reads more than was sent"),
        ("say 5; read; read; say -1", "read; say ! 1; read", "ILE", "reads more than was sent"),
        (
            "say 5; loop 9; read; say higher; end",
            "read; say 50; read; hold 25; read",
            "ILE",
            "`25` is stuck",
        ),
        (
            "say 5; loop 9; read; say higher; end",
            "read; say 50; read; read",
            "ILE",
            "reads more than was sent",
        ),
        ("say 5; need ?", "read; put ? 1; read", "ILE", "token lacks its newline"),
        ("put 5; need ?", "read; say ? 1", "ILE", "interactor's last line lacks its newline"),
        ("need ?", "read; say ? 1", "ILE", "the interactor never spoke"),
        ("hold 5 10; need ?", "read; say ? 1", "JE", "the interactor did not flush, so `5 10`"),
        (
            "say 5; need ?; hold 12345; need !",
            "read; say ? 1; read; say ! 1",
            "JE",
            "`12345` never reached",
        ),
        (
            "say 5; read; say YES; read; hold YES; read",
            "read; loop; say ?; read; end",
            "JE",
            "`YES` never",
        ),
        (
            "say 5; read; say NO; loop; read; say NO; end",
            "read; say ?; read; read",
            "ILE",
            "reads more",
        ),
        (
            "say 5; read; say NO; read; read; say NO",
            "read; loop; say ?; read; end",
            "ILE",
            "got no reply",
        ),
        ("say 5; need ?; hold 7; eat 100; read", "read; say ?; read", "JE", "`7` never reached"),
        ("say 5; need ?", "read; poll -1", "ILE", "reads more than was sent"),
        ("say 5; need ?", "thread; read; hold ? 1; read", "ILE", "did not flush"),
        (
            "loop; hold 0123456789012345678901234567890123456789; end",
            "loop; hold 0123456789; end",
            "ILE",
            "unread",
        ),
    ];
    for (judge, solution, verdict, words) in table {
        match crate::expectation(&format!("{judge} | {solution}"), (verdict, words)) {
            Ok((verdict, words)) => {
                at_once(Place::new().duel(judge, solution, PATIENT).rules(verdict, words))
            }
            Err(reason) => skip(reason),
        }
    }
}

#[test]
fn a_nap_is_no_deadlock_and_is_charged_to_whoever_takes_it() {
    needs!("gcc");
    let table = [
        ("need !", "sleep 700; say !", "", "AC", ""),
        ("need !", "thread; sleep 700; say !", "", "AC", ""),
        ("say 1; need !", "read; sleep 700; say !", "", "AC", ""),
        ("sleep 700; say 1; need !", "read; say !", "--wall-limit 0.5", "AC", ""),
        ("read; sleep 700; say 1; need !", "say ?; read; say !", "--wall-limit 0.5", "AC", ""),
        ("read; spin 700; say 1; need !", "say ?; read; say !", "--wall-limit 0.5", "AC", ""),
        ("say 1; need !", "read; hang", "--wall-limit 0.5", "ILE", "wall limit"),
        (
            "loop 20; need ?; say 1; end",
            "loop 20; sleep 100; say ?; read; end",
            "--wall-limit 1",
            "ILE",
            "wall limit",
        ),
        (
            "loop 400; need ?; say 1; end",
            "loop 400; sleep 8; say ?; read; end",
            "--wall-limit 1",
            "ILE",
            "wall limit",
        ),
        ("say 1; need !", "read; spin", "-t 1", "TLE", "CPU time"),
    ];
    for (judge, solution, flags, verdict, words) in table {
        Place::new()
            .duel(judge, solution, &format!("--deadlock-grace 0.3 {flags}"))
            .rules(verdict, words);
    }
}
