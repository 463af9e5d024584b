//! `audit` against judges that each have one planted fault, and against sound ones.

use serde_json::Value;

use crate::support::{Place, ROOT, Ran, needs};

/// A sound interactor in the plain dialect. The tests replace parts of it.
const JUDGE: &str = r#"import sys
sys.stdin.reconfigure(errors="replace")
n, x = map(int, open(sys.argv[1]).read().split())
tokens = (token for line in sys.stdin for token in line.split())
def number():
    token = next(tokens, "")
    if not (token.isascii() and token.isdigit() and 1 <= int(token[:9]) <= n):
        sys.exit(1)
    return int(token)
print(n, flush=True)
asked = []
while (mark := next(tokens, "")) != "!":
    if mark != "?":
        sys.exit(1)
    asked.append(y := number())
    if len(asked) > 12:
        sys.exit(1)
    print(int(x <= y), flush=True)
if number() != x:
    sys.exit(1)
if next(tokens, ""):
    sys.exit(1)
print("Correct", file=sys.stderr)
"#;

/// The time is unlimited, so that a slow machine plays every edit too.
const FLAGS: &str = "--json --for 1h";

/// A folder with `judge.py` as [`JUDGE`] with these replacements, two cases and a right solution.
fn planted(replacements: &[(&str, &str)]) -> Place {
    let mut judge = JUDGE.to_owned();
    for (old, new) in replacements {
        assert_eq!(judge.matches(old).count(), 1, "{old}");
        judge = judge.replace(old, new);
    }
    let place = Place::with(&[("judge.py", &judge), ("in/1.in", "9 6\n"), ("in/2.in", "30 17\n")]);
    place.shell(&format!("cp '{ROOT}/examples/guess/right.py' .")).exits(0);
    place
}

fn audit(place: &Place, arguments: &str) -> Ran {
    place.run(&format!("audit {FLAGS} {arguments}"))
}

fn kinds(ran: &Ran) -> Vec<String> {
    ran.records("finding").iter().map(|record| record["kind"].as_str().unwrap().into()).collect()
}

fn repeat(place: &Place, finding: &Value) -> Ran {
    place.shell(&format!("{} --json", finding["repeat"].as_str().unwrap()))
}

/// The audit has exactly these findings, and the command of each gives it again. Returns the first.
#[track_caller]
fn finds(place: &Place, arguments: &str, expected: &[&str]) -> Value {
    let is_sure = |kind: &str| ["crash", "hang", "no-answer"].contains(&kind);
    let ran = audit(place, arguments);
    assert_eq!(kinds(&ran), expected, "{ran:#?}");
    let ran = ran.exits(if expected.iter().any(|kind| is_sure(kind)) { 3 } else { 0 });
    for finding in ran.records("finding") {
        let is_sure = is_sure(finding["kind"].as_str().unwrap());
        assert_eq!(finding["sure"], is_sure);
        let again = repeat(place, &finding).exits(if is_sure { 3 } else { 0 }).last("finding");
        for field in ["kind", "message", "location"] {
            assert_eq!(again[field], finding[field]);
        }
    }
    ran.records("finding").swap_remove(0)
}

/// The audit is complete, and has neither a finding nor a warning. Returns its summary.
#[track_caller]
fn is_clean(place: &Place, arguments: &str) -> Value {
    let ran = audit(place, arguments).exits(0);
    let summary = ran.last("summary");
    assert!(kinds(&ran).is_empty() && summary["complete"] == true, "{arguments}: {ran:#?}");
    assert_eq!(summary["warnings"], serde_json::json!([]), "{arguments}");
    summary
}

fn dialogue(finding: &Value) -> String {
    let lines = finding["dialogue"].as_array().unwrap().iter();
    Vec::from_iter(lines.map(|line| line.as_str().unwrap())).join("|")
}

const PLAIN: &str = "judge.py right.py -i in";

#[test]
fn a_judge_that_accepts_without_an_answer_is_at_fault_until_it_is_mended() {
    needs!("python3");
    let place =
        planted(&[("if mark != \"?\":", "if not mark: sys.exit(0)\n    if mark != \"?\":")]);
    let finding = finds(&place, PLAIN, &["no-answer"]);
    assert_eq!(finding["message"], "when the solution ends without a word, the judge accepts");
    assert_eq!(dialogue(&finding), "< 9");

    place.write("judge.py", JUDGE);
    let mended = repeat(&place, &finding).exits(0).says("no longer does that");
    assert!(kinds(&mended).is_empty());
    assert_eq!(is_clean(&place, PLAIN)["most_queries"], 12);
}

#[test]
fn doubts_are_shrunk_and_leave_the_status_at_zero() {
    needs!("python3");
    let place = planted(&[
        ("number() != x", "number() < x"),
        ("if mark != \"?\":", "if not mark:"),
        ("if next(tokens, \"\"):", "if False:"),
        ("int(x <= y)", "int(x <= y) ^ (y in asked[:-2])"),
    ]);
    place.write("in/1.in", "9 2\n");
    let expected = ["changed-answer", "junk", "trailing-output", "changed-reply"];
    let finding = finds(&place, PLAIN, &expected);
    assert_eq!(dialogue(&finding), "< 9|> ! 3");
    let shown = place.run(&format!("audit {PLAIN} --for 1h")).exits(0);
    shown.says("> ~ 5").says("OK: no sure fault, and 4 doubts on 2 cases");
}

#[test]
fn a_limit_is_measured_wherever_it_is_checked_and_never_guessed() {
    needs!("python3");
    let in_loop = "if len(asked) > 12:";
    let table: [(&[_], Option<u64>); 5] = [
        (&[(in_loop, "if asked.count(y) > 3:")], None),
        (&[(in_loop, "if len(asked) >= 12:")], Some(11)),
        (
            &[(in_loop, "if False:"), ("number() != x", "number() != x or len(asked) > 40")],
            Some(40),
        ),
        (&[(in_loop, "if len(asked) > len(set(asked)):")], None),
        // Each repeat moves the secret, so the old answer is wrong long before the limit.
        (
            &[(
                in_loop,
                "x += len(asked) > 3 and len(asked) > len(set(asked))\n    if len(asked) > 99:",
            )],
            None,
        ),
    ];
    for (replacements, limit) in table {
        let ran = audit(&planted(replacements), "judge.py right.py -i in/2.in").exits(0);
        assert_eq!(ran.last("summary")["most_queries"].as_u64(), limit, "{ran:#?}");
    }
}

#[test]
fn what_a_judge_does_past_its_limit_is_audited_too() {
    needs!("python3");
    let at_limit = "if len(asked) > 12:\n        sys.exit(1)";
    let one_case = "judge.py right.py -i in/1.in --judge-time-limit 3";
    let overflow = planted(&[
        (at_limit, "([0] * 100)[len(asked)]"),
        ("number() != x", "number() != x or len(asked) > 12"),
    ]);
    assert_eq!(finds(&overflow, one_case, &["crash"])["location"], "judge.py:16");
    let accepting = planted(&[(
        at_limit,
        "if len(asked) > 12:\n        sys.exit(print('Correct', file=sys.stderr))",
    )]);
    let message = finds(&accepting, one_case, &["no-answer"])["message"].to_string();
    assert!(message.contains("13 times and ends"), "{message}");
    finds(
        &planted(&[(at_limit, "while len(asked) > 12:\n        __import__('time').sleep(1)")]),
        one_case,
        &["hang"],
    );
}

#[test]
fn a_malformed_line_must_not_get_past_the_check_of_the_answer() {
    needs!("python3");
    let refusal = "<= n):\n        sys.exit(1)";
    let accepting = "<= n):\n        sys.exit(print('Correct', file=sys.stderr) if token in ('0', 'junk') else 1)";
    finds(
        &planted(&[(refusal, accepting)]),
        "judge.py right.py -i in/1.in",
        &["no-answer", "changed-answer"],
    );
}

#[test]
fn an_adaptive_judge_that_forgets_its_replies_is_doubted() {
    needs!("python3");
    let place = Place::new();
    place.run("new --template adaptive").exits(0);
    let forgetful =
        place.read("judge.py").replace("min(high, y)", "y").replace("max(low, y + 1)", "y + 1");
    place.write("judge.py", forgetful.replace("(n - 1).bit_length()", "30"));
    finds(&place, "judge.py right.py", &["changed-reply"]);
}

#[test]
fn an_exception_names_its_line_and_odd_bytes_stay_text() {
    needs!("python3");
    let place = planted(&[("errors=\"replace\"", "errors=\"strict\"")]);
    let finding = finds(&place, PLAIN, &["crash"]);
    assert_eq!(finding["location"], "judge.py:4");
    assert_eq!(dialogue(&finding), "< 9|> \\xff 5");
}

#[test]
fn a_missing_flush_and_an_endless_loop_are_hangs() {
    needs!("python3");
    // The right solution never repeats a query, so only the audit meets the reply that is not flushed.
    let place = planted(&[("int(x <= y), flush=True", "int(x <= y), flush=asked.count(y) < 2")]);
    let message = finds(&place, PLAIN, &["hang"])["message"].to_string();
    assert!(message.contains("did not flush"), "{message}");

    let place = planted(&[("print(n, flush=True)", "print(n)")]);
    let message = finds(&place, PLAIN, &["hang"])["message"].to_string();
    assert!(message.contains("plays by the rules") && message.contains("`9`"), "{message}");

    let sleep =
        "while len(asked) == 0 and not mark: __import__('time').sleep(9)\n    if mark != \"?\":";
    let place = planted(&[("if mark != \"?\":", sleep)]);
    let finding = finds(&place, "judge.py right.py -i in/1.in --judge-time-limit 3", &["hang"]);
    assert!(finding["message"].as_str().unwrap().ends_with("has not ended after 3 s"));
}

#[test]
fn a_sanitizer_names_the_line_in_a_package_with_its_own_solution() {
    needs!("python3", "gcc");
    let validator = r#"#include <stdio.h>
int seen[31];
int main(int argc, char **argv) {
    int n, x, y, asked = 0;
    char mark;
    fscanf(fopen(argv[1], "r"), "%d %d", &n, &x);
    printf("%d\n", n);
    while (!fflush(stdout) && scanf(" %c %d", &mark, &y) == 2 && y >= 0 && y <= n + 1) {
        if (mark == '!') return y == x && scanf(" %c", &mark) == EOF ? 42 : 43;
        if (mark != '?' || ++asked > n) break;
        seen[y] = 1;
        printf("%d\n", x <= y);
    }
    return 43;
}
"#;
    let place = planted(&[]);
    place.write("p/problem.yaml", "validation: custom interactive\n");
    place.write("p/output_validators/v/v.c", validator);
    place.write("p/submissions/accepted/broken.py", "print('! 1')");
    place.write("p/submissions/accepted/right.py", place.read("right.py"));
    for name in ["1", "2"] {
        place.write(&format!("p/data/secret/{name}.in"), place.read(&format!("in/{name}.in")));
        place.write(&format!("p/data/secret/{name}.ans"), "");
    }
    let finding = finds(&place, "p", &["crash"]);
    assert_eq!(finding["location"], "p/output_validators/v/v.c:11");
    assert_eq!(
        (&finding["case"], dialogue(&finding)),
        (&"secret/2".into(), "< 30|> ? 31|< 1".into())
    );
    let summary = audit(&place, "p").last("summary");
    assert_eq!(
        (&summary["solution"], &summary["most_queries"]),
        (&"accepted/right.py".into(), &30.into())
    );
    // Now the right dialogue itself fails the check.
    place.write("p/output_validators/v/v.c", validator.replace("seen[31]", "seen[15]"));
    let ran = audit(&place, "p --case secret/2").exits(3);
    assert!(ran.last("finding")["message"].to_string().contains("plays by the rules"), "{ran:#?}");
}

#[test]
fn a_manager_is_audited_over_fifos_with_two_processes() {
    needs!("python3");
    let manager = r#"import sys
x = int(input())
pipes = [(open(sys.argv[i + 1], "w"), open(sys.argv[i], errors="replace")) for i in (1, 3)]
print(x, file=pipes[0][0], flush=True)
print(pipes[0][1].readline().strip(), file=pipes[1][0], flush=True)
answer, rest = pipes[1][1].readline().strip(), pipes[1][1].read()
print(int(answer in ("", str(x)) and not rest))
"#;
    let solution = r#"import sys
value = int(open(sys.argv[1]).readline())
print(value + 1 if sys.argv[3] == "0" else value - 1, file=open(sys.argv[2], "w"), flush=True)
"#;
    let place = Place::with(&[("manager.py", manager), ("right.py", solution), ("1.in", "7\n")]);
    let arguments = "manager.py right.py --dialect cms --processes 2 --fifo -i 1.in";
    assert_eq!(finds(&place, arguments, &["no-answer"])["case"], "1");
    place.write("manager.py", manager.replace("(\"\", str(x))", "[str(x)]"));
    is_clean(&place, arguments);
}

#[test]
fn an_earlier_test_and_a_checker_are_audited_too() {
    needs!("python3");
    let judge = "from colloq.judge import *
def test(t):
    global is_right
    n = size(4, 50)
    x = integer(2, n - 1)
    say(n)
    while query('?', limit=9):
        say(x <= read_int(1, n))
    is_right = read_int(1, n) == x
tests(3, test, least=2)
expect(is_right, 'wrong')
";
    let place = planted(&[]);
    place.write("tests.py", judge);
    let right = place.read("right.py").replace('\n', "\n    ");
    place.write("many.py", format!("for _ in range(int(input())):\n    {right}"));
    let message = finds(&place, "tests.py many.py", &["changed-answer"])["message"].to_string();
    assert!(message.contains("in its first answer"), "{message}");

    // This interactor accepts every answer, and leaves it to a checker.
    let place = planted(&[
        ("if number() != x:\n    sys.exit(1)", "print(number(), file=open(sys.argv[2], 'w'))"),
        ("print(\"Correct\", file=sys.stderr)", ""),
    ]);
    let checker = "import sys\nsys.exit(open(sys.argv[1]).read().split()[1] != open(sys.argv[2]).read().strip())";
    place.write("check.py", checker);
    is_clean(&place, "judge.py right.py -i in/1.in --dialect testlib --checker check.py");
}

#[test]
fn sound_judges_that_look_odd_get_no_finding() {
    needs!("python3");
    // The last reply is not flushed, but the solution does not wait for it.
    let place =
        planted(&[("if next(tokens, \"\"):", "print('well done')\nif next(tokens, \"\"):")]);
    is_clean(&place, "judge.py right.py -i in/1.in");

    // Any number within 1 of the secret is right.
    let near = "from colloq.judge import *
n = size(20, 50)
x = integer(5, n - 5)
say(n)
while query('?', limit=9):
    say(x <= read_int(1, n))
expect(abs(read_int(1, n) - x) <= 1, 'too far')
";
    place.write("near.py", near);
    assert_eq!(is_clean(&place, "near.py right.py")["most_queries"], 9);

    // There is no answer. The solution ends when the array is sorted, and its last swap is needless.
    let until_end = r#"import sys
sys.stdin.reconfigure(errors="replace")
p = open(sys.argv[1]).read().split()
print(*p, flush=True)
for line in sys.stdin:
    words = line.split()
    if len(words) != 3 or words[0] != "swap" or not set(words[1:]) <= set(p):
        sys.exit(1)
    i, j = int(words[1]) - 1, int(words[2]) - 1
    p[i], p[j] = p[j], p[i]
sys.exit(p != sorted(p))
"#;
    let sorter = "p = input().split()
for i in range(len(p)):
    j = p.index(str(i + 1))
    p[i], p[j] = p[j], p[i]
    print('swap', i + 1, j + 1)
";
    place.write("swaps.py", until_end);
    place.write("sorter.py", sorter);
    place.write("orders/1.in", "3 1 2\n");
    place.write("orders/2.in", "2 4 1 3\n");
    is_clean(&place, "swaps.py sorter.py -i orders");
    // With a cap on the swaps, none can be added. One case is solved from the start.
    let capped = "for count, line in enumerate(sys.stdin):\n    if count == len(p): sys.exit(1)";
    place.write("swaps.py", until_end.replace("for line in sys.stdin:", capped));
    place.write("orders/3.in", "1 2 3\n");
    is_clean(&place, "swaps.py sorter.py -i orders");
}

#[test]
fn a_judge_with_its_own_randomness_is_not_blamed_for_luck() {
    needs!("python3");
    let secret = "n, x = 10**6, __import__('random').randint(1, 10**6)";
    let place =
        planted(&[("n, x = map(int, open(sys.argv[1]).read().split())", secret), ("> 12", "> 20")]);
    let ran = audit(&place, "judge.py right.py").exits(0).says("does not repeat its replies");
    assert!(kinds(&ran).is_empty() && ran.last("summary")["most_queries"].is_null());
}

#[test]
fn the_gallery_and_the_built_in_problems_are_clean() {
    needs!("python3");
    let place = Place::new();
    let limits = [
        ("guess", Some(60)),
        ("hint", Some(30)),
        ("tree", Some(2)),
        ("dungeon", None),
        ("game", None),
    ];
    for folder in std::fs::read_dir(format!("{ROOT}/examples")).unwrap() {
        let folder = folder.unwrap().path();
        if !folder.join("judge.py").exists() {
            continue;
        }
        let name = folder.file_name().unwrap().to_str().unwrap();
        place.run(&format!("new {name} --template {name}")).exits(0);
        let solution = match place.path(&format!("{name}/right.py")).exists() {
            true => format!("{name}/right.py"),
            false => format!("-- colloq solve {name}"),
        };
        let summary = is_clean(&place, &format!("{name}/judge.py {solution}"));
        if let Some((_, limit)) = limits.iter().find(|(known, _)| *known == name) {
            assert_eq!(summary["most_queries"].as_u64(), *limit, "{name}");
        }
    }
    for problem in ["primes", "progression", "progression --adversary"] {
        assert!(is_clean(&place, problem)["most_queries"].is_u64(), "{problem}");
    }
}

#[test]
fn what_cannot_be_audited_is_refused() {
    needs!("python3");
    let place = planted(&[]);
    place.run("audit judge.py -i in").refuses("name one after the judge");
    place.write("wrong.py", "print('! 1')");
    place.run("audit judge.py wrong.py -i in").refuses("on case 1, the solution gets WA");
    place
        .run("audit judge.py -i in --finding right.py")
        .refuses("no finding that an audit has saved");
    place.write("grader.cpp", "int main() {}");
    place.run("audit grader.cpp right.py --dialect grader").refuses("no dialogue");
    // A judge that gets no case has failed, but not on anything that a solution has sent.
    let ran = audit(&place, "judge.py right.py").exits(3);
    assert!(kinds(&ran).is_empty() && ran.last("summary")["verdict"] == "JE");
}

#[test]
fn an_audit_that_runs_out_of_time_says_so() {
    let ran = Place::new().run("audit primes --json --for 1ms").exits(0).says("the time ran out");
    assert_eq!(ran.says("not every edit was played").last("summary")["complete"], false);
}
