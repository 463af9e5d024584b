//! A transcript as a test.

use crate::support::{Place, Ran, as_saved, needs};

const SAMPLE: &str = "< 5\n> ? 1\n< 10 20\n> ! 3\n";
const FOLLOWER: &str = "read n; echo \"?  $((n - 4)) \"; read a b; echo; echo ! $(((a + b) / 10))";

fn replay(place: &Place, solution: &str) -> Ran {
    Ran::of(place.colloq("replay a.interaction --json --").args(["sh", "-c", solution]))
}

#[test]
fn a_sample_works_as_people_type_it() {
    let place = Place::new();
    for bytes in
        as_saved(SAMPLE).into_iter().chain([SAMPLE.replace("< ", "<").replace("> ", "  >").into()])
    {
        place.write("a.interaction", bytes);
        replay(&place, FOLLOWER).exits(0);
        assert_eq!(place.run("replay a.interaction").stdout, SAMPLE);
    }
}

#[test]
fn the_first_departure_is_shown() {
    let place = Place::with(&[("a.interaction", SAMPLE)]);
    let table = [
        ("echo ? 2", "WA", "line 2 of the transcript is `? 1`, but the solution sent `? 2`"),
        ("echo ? 1 1; read n; read r", "WA", "sent `? 1 1`"),
        ("echo ? 1", "WA", "line 4 of the transcript is `! 3`, but the solution's output ended"),
        ("echo ? 1; echo ! 3; echo more", "WA", "the transcript ends at line 4"),
        ("echo ? 1; exit 5", "RE", "status 5"),
        ("read a; read b", "ILE", "deadlock"),
    ];
    for (solution, verdict, words) in table {
        replay(&place, solution).exits(1).rules(verdict, words);
    }
}

#[test]
fn each_pass_starts_the_solution_again() {
    replay(&Place::with(&[("a.interaction", "<1\n>1\n---\n<2\n>2\n")]), "read n; echo $n")
        .rules("AC", "");
}

#[test]
fn a_saved_transcript_replays() {
    let place = Place::new();
    let transcript =
        &place.run("run progression --case random-q2-100000 --json").last("case")["transcript"];
    place.run(&format!("replay {transcript} -- colloq solve progression")).exits(0);
}

#[test]
fn a_bad_transcript_is_refused_with_its_line() {
    let place = Place::with(&[("a.interaction", "<5\n\n? 1\n"), ("empty.interaction", "\n")]);
    replay(&place, "true").refuses("a.interaction: line 3: `? 1` starts with neither");
    place.run("replay empty.interaction").refuses("empty");
}

#[test]
fn a_failing_dialogue_runs_under_gdb() {
    needs!("gcc", "gdb");
    let source = "#include <stdio.h>\nvoid fragile(int *p) { *p = 1; }\nint main() { int n, r; scanf(\"%d\", &n); puts(\"? 1 5\"); fflush(stdout); scanf(\"%d\", &r); if (r == 14322) fragile(0); }";
    let place = Place::with(&[("a.c", source)]);
    let transcript = &place
        .shell("gcc -g a.c -o a && colloq run primes ./a --json")
        .rules("RE", "SIGSEGV")["transcript"];
    place.shell(&format!("colloq replay {transcript} --print-input > input.txt; gdb -batch -ex 'run < input.txt' -ex bt ./a")).says("in fragile");
}

#[test]
fn verbose_shows_stderr_in_place() {
    let place = Place::with(&[
        ("a.interaction", SAMPLE),
        ("a.sh", "read n; echo first >&2; echo ? 1; read r; echo second >&2; echo ! 3"),
    ]);
    place
        .run("replay a.interaction a.sh -v")
        .exits(0)
        .says("< 5\n# first\n> ? 1\n< 10 20\n# second\n> ! 3\n");
    place.run("run primes a.sh -v --json").says("< 5\n# first\n> ? 1\n").last("summary");
}
