//! Each way in which a dialogue can go wrong gets one verdict, every time, on a loaded machine.
//! `COLLOQ_REPEATS=200` makes this the long test.

use super::load::BusyCores;
use crate::support::{Place, Ran, needs, skip};

const SEGV: &str = if cfg!(windows) { "an access violation" } else { "SIGSEGV" };
const JUDGE: &str = "say 5; need ?; say 1; need ! 7";
const REFUSING: &str = "say 5; read; say -1; sleep 60; log bad query; exit 1";

pub fn always(verdict: &str, words: &str, run: impl Fn(&Place, &str) -> Ran) {
    let repeats: usize =
        std::env::var("COLLOQ_REPEATS").map_or(4, |repeats| repeats.parse().unwrap());
    let place = Place::new();
    (0..repeats).for_each(|index| place.write(&format!("cases/{index}.in"), "2\n2 3\n"));
    let busy_cores = BusyCores::share();
    let ran = run(&place, "--input cases --keep-going --jobs 4");
    drop(busy_cores);
    let records = ran.records("case");
    assert_eq!(records.len(), repeats, "{ran:#?}");
    for record in records {
        assert!(
            record["verdict"] == verdict
                && record["message"].as_str().unwrap().contains(&words.replace("SIGSEGV", SEGV))
                && record["score"].is_null(),
            "{record:#}"
        );
    }
    ran.exits(match verdict {
        "AC" => 0,
        "JE" => 3,
        _ => 1,
    });
}

macro_rules! rows {
    ($($name:ident: $judge:expr, $solution:expr, $flags:literal => $verdict:literal $words:literal;)*) => {$(
        #[test]
        fn $name() {
            needs!("gcc");
            match crate::expectation(stringify!($name), ($verdict, $words)) {
                Ok((verdict, words)) => always(verdict, words, |place, flags| {
                    place.duel($judge, $solution, &format!("{flags} {}", $flags))
                }),
                Err(reason) => skip(reason),
            }
        }
    )*};
}

// With a time limit of 1000 s, a solution that is not stopped at once fails the test's timeout.
rows! {
    bad_query_then_crash: JUDGE, "say x; segv", "" => "WA" "expected ?";
    bad_query_then_spin: JUDGE, "say x; spin", "-t 1000" => "WA" "expected ?";
    bad_query_then_endless_output: JUDGE, "loop; say x; end", "-t 1000" => "WA" "expected ?";
    death_on_the_refusal_before_the_interactor_exits: REFUSING, "read; say x; read; segv", "" => "WA" "bad query";
    crash_before_a_slow_interactor_reads_the_bad_query: "sleep 1500; need ?", "say x; segv", "" => "WA" "then the solution died of SIGSEGV";
    silent_crash: JUDGE, "read; segv", "" => "RE" "SIGSEGV";
    crash_in_mid_token: JUDGE, "read; say ? 1; read; put ! 1; exit 3", "" => "RE" "status 3";
    crash_long_after_closing_stdout: JUDGE, "close; sleep 200; segv", "" => "RE" "SIGSEGV";
    right_answer_then_bad_exit: JUDGE, "say ?; say ! 7; drain; exit 4", "" => "RE" "accepted, but the solution exited with status 4";
    right_answer_then_spin: JUDGE, "say ?; say ! 7; spin", "-t 0.1" => "TLE" "CPU time";
    points_then_bad_exit: "read; log points 5; exit 7", "say 1; drain; exit 1", "--dialect testlib" => "RE" "status 1";
    exit_before_the_interactor_speaks: "sleep 100; say 5; say 6; need ?", "exit 0", "" => "WA" "expected ?";
    overrun_before_the_rejection: "need ?", "eat 22; sleep 9000; say x", "-m 20" => "MLE" "20 MiB";
    overrun_after_the_bad_query: "need ?", "say x; eat 200; hang", "-m 20" => "WA" "expected ?";
    overrun_before_a_slow_interactor_reads_the_bad_query: "sleep 9000; need ?", "say x; eat 200; hang", "-m 20" => "MLE" "20 MiB";
    timeout_before_a_slow_interactor_rejects: "read; sleep 40000; exit 1", "say x; spin", "-t 0.1" => "TLE" "of CPU time";
    interactor_only_prints_its_usage: "log Usage: tester", "say 1", "" => "JE" "has not judged: Usage: tester";
    interactor_rejects_without_reading: "sleep 50; exit 1", "exit 0", "" => "JE" "has not judged";
    interactor_reads_only_eof: "sleep 50; need ?", "exit 0", "" => "WA" "expected ?";
    interactor_gives_up_waiting: "poll 1000; log too slow; exit 1", "hang", "" => "WA" "too slow";
    interactor_delays_each_reply_with_a_timeout: "loop 8; need ?; poll 100; say 1; end; need !", "loop 8; say ?; read; end; say !", "--wall-limit 0.5" => "AC" "";
    interactor_polls_a_crashed_solution: "say 5; loop 100000; peek 10; end; need !", "read; segv", "-t 1000" => "RE" "SIGSEGV";
    interactor_naps_beside_a_crashed_solution: "say 5; loop 100000; peek 0; sleep 10; end; need !", "read; segv", "--judge-time-limit 1.5" => "RE" "SIGSEGV";
    interactor_naps_beside_a_silent_solution: "loop 100000; peek 0; sleep 10; end; need !", "exit 0", "--judge-time-limit 1.5" => "WA" "expected !";
    interactor_hangs_beside_a_crashed_solution: "say 5; hang", "read; segv", "--judge-time-limit 0.8" => "JE" "hangs";
    interactor_sleeps_beside_a_crashed_solution: "say 5; sleep 99000", "read; segv", "--judge-time-limit 0.8" => "JE" "hangs";
    interactor_hangs_on_a_crashed_solutions_eof: "say 5; read; hang", "read; segv", "--judge-time-limit 0.8" => "RE" "SIGSEGV";
    interactor_spins_on_a_crashed_solutions_eof: "say 5; read; spin", "read; segv", "--judge-time-limit 0.8" => "RE" "SIGSEGV";
    interactor_prints_slowly_and_never_reads: "loop; say y; sleep 1; end", "loop; read; say 1; end", "--judge-time-limit 0.5" => "JE" "kept printing";
    interactor_floods_and_never_reads: "loop; say 0123456789012345678901234567890123456789012345678901234567890123456789; end", "loop; read; say 1; end", "" => "JE" "never read";
    direct_interactor_only_sleeps: "sleep 2300", "say 1", "--direct" => "JE" "has not judged";
    direct_interactor_is_slow_to_begin: "sleep 2300; need !", "say !", "--direct" => "AC" "";
    interactor_prints_for_ever: "loop; say y; end", "drain", "--judge-time-limit 0.5" => "JE" "kept printing";
    interactor_prints_until_the_solution_times_out: "say 5; read; loop; say y; sleep 1; end", "read; say ? 1; spin", "-t 0.1 --judge-time-limit 1" => "JE" "kept printing";
    long_answer_to_a_busy_interactor: "loop 20; read; spin 10; end; drain", "loop 30000; hold 0123456789; end", "--wall-limit 0.45" => "AC" "";
    interactor_crashes: "say 5; read; segv", "read; say ? 1; need 1", "" => "JE" "SIGSEGV";
    interactor_hangs: "say 5; read; hang", "read; say ? 1; read", "--judge-time-limit 0.4" => "JE" "hangs";
    interactor_spins: "say 5; read; spin", "read; say ? 1; read", "--judge-time-limit 0.4" => "JE" "hangs";
    interactor_passes_its_memory_limit: "eat 40; hang", "read", "--judge-memory-limit 20" => "JE" "20 MiB";
    interactor_thinks_longer_than_the_solution_may: "read; spin 150; sleep 400; say 1; need !", "say ?; read; say !", "-t 0.1 --wall-limit 0.25" => "AC" "";
    interactor_holds_more_than_the_solution_may: "eat 40; need !", "say !", "-m 16" => "AC" "";
    solution_reads_to_the_interactors_eof: "say 1; close; need !", "drain; say !", "" => "AC" "";
    interactor_waits_for_the_solutions_eof: "need !; drain", "say !", "" => "AC" "";
    both_wait_for_eof: "need !; drain", "say !; close; drain", "" => "AC" "";
    megabytes_of_replies_unread: "loop 30000; need ?; say 0123456789012345678901234567890123456789012345678901234567890123456789; end; need !", "loop 30000; hold ?; end; say !", "" => "AC" "";
    megabytes_of_stderr: "need !", "loop 50000; log 0123456789012345678901234567890123456789012345678901234567890123456789; end; say !", "" => "AC" "";
    solution_fills_a_pipe_of_its_own: "need !", "clog", "--wall-limit 0.5" => "ILE" "wall limit";
    interactor_reads_a_pipe_of_its_own: "starve", "say ?; read", "--judge-time-limit 0.8" => "JE" "hangs";
    child_left_holding_the_pipes: "need !; drain", "daemon; say !", "" => "AC" "";
    endless_awaited_queries: "loop; need ?; sleep 10; say 1; end", "loop; say ?; read; end", "--judge-time-limit 0.8" => "TLE" "--judge-time-limit";
    queries_that_outlast_their_solution: "loop; need ?; sleep 10; say 1; end", "loop 1000; say ?; end", "--judge-time-limit 0.8" => "TLE" "too long";
    interactor_loops_on_eof: "loop; read; sleep 10; say 1; end", "say ?", "--judge-time-limit 0.8" => "JE" "hangs";
    endless_unawaited_queries: "loop; need ?; sleep 10; say 1; end", "loop; say ? 123456789; end", "--wall-limit 0.3" => "ILE" "wall limit";
    stderr_imitates_acceptance: JUDGE, "log ok Score = 100; log points 100; say x", "--dialect testlib" => "WA" "expected ?";
    stderr_imitates_rejection: "need !", "log wrong answer; log Traceback (most recent call last):; say !", "" => "AC" "";
    direct_bad_query_then_crash: REFUSING, "read; say x; read; segv", "--direct" => "WA" "bad query";
    direct_interactor_only_prints_its_usage: "log Usage: tester", "say 1", "--direct" => "JE" "has not judged";
    direct_interactor_reads_only_eof: "need ?", "exit 0", "--direct" => "WA" "expected ?";
    direct_interactor_prints_for_ever: "loop; say y; end", "drain", "--direct --judge-time-limit 0.5" => "JE" "kept printing";
    direct_silent_crash: JUDGE, "read; segv", "--direct" => "RE" "SIGSEGV";
    direct_both_wait_for_eof: "need !; drain", "say !; close; drain", "--direct" => "AC" "";
    direct_reads_to_eof: "say 1; close; need !", "drain; say !", "--direct" => "AC" "";
    direct_endless_awaited_queries: "loop; need ?; sleep 10; say 1; end", "loop; say ?; read; end", "--direct --judge-time-limit 0.8" => "TLE" "too long";
    direct_writes_after_the_other_has_gone: "need !; loop 200000; hold 0123456789; end", "say !", "--direct" => "AC" "";
}
