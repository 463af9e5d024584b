//! Small ICPC packages. In each, the judge sends its input and wants it back.

use crate::support::{Place, as_saved, needs};

const MODERN: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 0.5\n";
const VALIDATOR: &str = "cat \"$1\"; read reply; [ \"$reply\" = \"$(cat \"$1\")\" ] && exit 42; echo \"got $reply\" > \"$3\"judgemessage.txt; exit 43";
pub const ECHO: &str = "read n; echo $n";
const SMALL_ONLY: &str = "read n; echo $((n < 10 ? n : 0))";

pub fn package(yaml: &str, files: &[(&str, &str)]) -> Place {
    let place = Place::new();
    let validator = if yaml.contains("problem_format_version") {
        "output_validator/judge.sh"
    } else {
        "output_validators/judge/judge.sh"
    };
    let basics = [
        ("problem.yaml", yaml),
        (validator, VALIDATOR),
        ("data/sample/1.in", "1\n"),
        ("submissions/accepted/echo.sh", ECHO),
    ];
    basics.iter().chain(files).for_each(|(name, text)| place.write(&format!("p/{name}"), text));
    place
}

#[test]
fn labels_are_checked_by_the_rules_of_each_version() {
    let files = [
        ("data/secret/a/5.in", "5\n"),
        ("data/secret/b/deep/50.in", "50\n"),
        ("data/invalid_input/x.in", "x y\n"),
        (".timelimit", "0.5"),
        ("submissions/accepted/small.sh", SMALL_ONLY),
        ("submissions/accepted/x.hs", ""),
        ("submissions/run_time_error/mixed.sh", "read n; [ $n = 50 ] && exit 1; echo 0"),
        ("submissions/time_limit_exceeded/idle.sh", "read n; read m"),
        ("submissions/unknown/a.sh", ""),
        ("submissions/unknown/tagged.sh", "# @EXPECTED_RESULTS@: WRONG-ANSWER\n"),
        ("submissions/wrong_answer/folder/main.sh", SMALL_ONLY),
    ];
    for (yaml, mixed) in [
        ("validation: custom interactive", true),
        ("problem_format_version: 2023-07-draft\ntype: interactive", false),
    ] {
        let place = package(yaml, &files);
        let listing = || place.shell("find p -printf '%p %T@ %s\\n'").stdout;
        let before = listing();
        let expected = [
            "accepted/echo.sh AC true",
            "accepted/small.sh WA false",
            "accepted/x.hs null null",
            &format!("run_time_error/mixed.sh WA {mixed}"),
            "time_limit_exceeded/idle.sh ILE true",
            "unknown/a.sh null null",
            "unknown/tagged.sh WA true",
            "wrong_answer/folder WA true",
        ];
        assert_eq!(
            place.run("verify p --json").exits(1).labels(),
            expected.map(|row| format!("{row} null"))
        );
        let shown = place
            .run("verify p")
            .says("b/deep")
            .says("secret/b/deep/50 got WA, but only AC is permitted: got 0")
            .says("2 skipped");
        let repeat =
            shown.stdout.lines().find_map(|line| line.trim().strip_prefix("repeat")).unwrap();
        place.shell(repeat).exits(1).says("WA on secret/b/deep/50");
        assert_eq!(listing(), before);
    }
}

#[test]
fn arguments_files_and_constants_reach_their_programs() {
    let yaml = format!("{MODERN}type: interactive\nconstants:\n  word: hi\n");
    let files = [
        (
            "output_validator/judge.sh",
            "shift 3; read said; echo \"{{word}} $* / $said\" >&2; exit 43",
        ),
        ("data/secret/test_group.yaml", "output_validator_args: [no, '{{word}}']\nargs: [a b]"),
        ("data/secret/1.in", ""),
        ("data/secret/2.in", ""),
        ("data/secret/2.yaml", "output_validator_args: [7]"),
        ("data/secret/2.files/extra.txt", "extra\n"),
        ("include/default/shared.txt", "shared"),
    ];
    let place = package(&yaml, &files);
    place.write("a.sh", "echo \"$1\" $(cat *.txt)");
    let records = place.run("run p a.sh --case secret -k --json").records("case");
    assert_eq!(
        records.iter().map(|record| &record["message"]).collect::<Vec<_>>(),
        ["hi no hi / a b shared", "hi 7 / a b extra shared"]
    );

    let files = [
        ("output_validators/judge/judge.sh", "shift 3; read line; echo \"$*\" >&2; exit 43"),
        ("data/testdata.yaml", "output_validator_flags: c  d"),
        (".timelimit", "1"),
    ];
    package("validation: custom interactive\nvalidator_flags: a b", &files)
        .run("run p --json -- true")
        .rules("WA", "a b c d");
}

#[test]
fn an_included_main_file_drives_the_submission() {
    needs!("python3");
    let files = [
        (
            "include/python3/driver/main.py",
            "import runpy\nprint(runpy.run_path('f.py')['f'](input()))",
        ),
        ("submissions/accepted/f.py", "def f(x): return x"),
    ];
    package(&format!("{MODERN}type: interactive"), &files)
        .run("verify p -t 5")
        .exits(0)
        .says("2 of 2");
}

#[test]
fn a_validator_is_built_by_its_script_in_a_copy() {
    let place = package(
        &format!("{MODERN}type: interactive"),
        &[
            ("output_validator/build", "#!/bin/sh\r\ncp judge.sh made\r\n"),
            ("output_validator/run", ". ./made"),
        ],
    );
    place.run("verify p").exits(0);
    assert!(!place.path("p/output_validator/made").exists());
    place.write("p/output_validator/build", "#!/bin/sh\necho broken >&2; exit 1");
    place.run("verify p").exits(3).says("broken");
}

#[test]
fn passes_share_the_feedback_folder() {
    let validator = "cat \"$1\"; read n; echo >> \"$3\"log; [ $(wc -l < \"$3\"log) -lt 3 ] && echo $((n + 1)) > \"$3\"nextpass.in; exit 42";
    let yaml =
        |passes| format!("{MODERN}  validation_passes: {passes}\ntype: [interactive, multi-pass]");
    let place = package(&yaml(3), &[("output_validator/judge.sh", validator)]);
    let record = place.run("verify p --json").exits(0).last("case");
    assert_eq!(place.saved(&record["transcript"]), "<1\n>1\n---\n<2\n>2\n---\n<3\n>3\n");
    place.write("p/problem.yaml", yaml(2));
    place.run("verify p --json").exits(3).rules("JE", "allows 2");
}

#[test]
fn legacy_groups_are_graded_and_identical_cases_run_once() {
    let files = [
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted"),
        ("data/secret/g1/testdata.yaml", "accept_score: 30\ngrader_flags: min"),
        ("data/secret/g1/1.in", "2\n"),
        ("data/secret/g2/testdata.yaml", "on_reject: break\ngrading: custom\ngrader_flags: 70"),
        ("data/secret/g2/2.in", "20\n"),
        ("data/secret/g2/3.in", "30\n"),
        ("graders/grader.sh", "grep -q WA && echo WA 0 || echo AC $1"),
        ("domjudge-problem.ini", "name = 'x'\ntimelimit = '2.5'"),
        ("submissions/partially_accepted/full.sh", ECHO),
        ("submissions/partially_accepted/small.sh", SMALL_ONLY),
    ];
    let place = package("type: scoring\nvalidation: custom interactive", &files);
    std::os::unix::fs::symlink("../g1/1.in", place.path("p/data/secret/g2/1.in")).unwrap();
    place.write(
        "p/submissions/accepted/echo.sh",
        format!("echo >> '{}'; {ECHO}", place.path("runs").display()),
    );
    let ran = place.run("verify p --json").exits(1);
    assert_eq!(
        ran.labels(),
        [
            "accepted/echo.sh AC true 100.0",
            "partially_accepted/full.sh AC false 100.0",
            "partially_accepted/small.sh AC true 30.0"
        ]
    );
    assert_eq!((ran.records("case").len(), place.read("runs").len()), (5 + 5 + 4, 4));
    place
        .run("run p p/submissions/partially_accepted/small.sh -k")
        .exits(1)
        .says("(2.5 s, 2048 MiB)")
        .says("score 30");
}

#[test]
fn modern_scores_and_submissions_yaml() {
    let validator =
        format!("grep -q 3 \"$1\" && echo 0.5 > \"$3\"score_multiplier.txt; {VALIDATOR}");
    let stated = "accepted: {score: 90}\n'custom/{small,other}.sh':\n  secret/g1: {permitted: [AC], score: [30, 30]}\n  secret/g2/*: {required: [WA], message: got 0}\n  score: 30\n\
                  custom/unsaid.sh: {message: never}\ntypo: {}\ncustom/odd.txt: {language: bash, permitted: [AC]}";
    let files = [
        ("output_validator/judge.sh", &*validator),
        ("data/secret/g1/test_group.yaml", "max_score: 40\nscore_aggregation: sum"),
        ("data/secret/g1/2.in", "2\n"),
        ("data/secret/g1/more/3.in", "3\n"),
        ("data/secret/g2/test_group.yaml", "max_score: 30"),
        ("data/secret/g2/20.in", "20\n"),
        (
            "data/secret/g3/test_group.yaml",
            "max_score: 25\nscore_aggregation: min\nrequire_pass: secret/g2",
        ),
        ("data/secret/g3/4.in", "4\n"),
        ("data/secret/g4/test_group.yaml", "max_score: 5\nrequire_pass: secret/g3"),
        ("data/secret/g4/5.in", "5\n"),
        ("submissions/submissions.yaml", stated),
        ("submissions/custom/odd.txt", ECHO),
        ("submissions/custom/small.sh", SMALL_ONLY),
        ("submissions/custom/unsaid.sh", ECHO),
    ];
    let place = package(&format!("{MODERN}type: [interactive, scoring]"), &files);
    let expected = [
        "accepted/echo.sh AC true 90.0",
        "custom/odd.txt AC true 90.0",
        "custom/small.sh WA true 30.0",
        "custom/unsaid.sh AC false 90.0",
    ];
    assert_eq!(
        place.run("verify p --json").exits(1).says("`typo` in submissions.yaml").labels(),
        expected
    );
    place.write("p/data/secret/g1/test_group.yaml", "max_score: 40");
    place.run("verify p").exits(3).says("a score in a pass-fail group");
    place.run("run p p/submissions/accepted/echo.sh --junit j.xml").exits(3);
    assert!(place.read("j.xml").contains("errors=\"1\""));
}

#[test]
fn a_time_limit_is_derived_from_the_accepted_submissions() {
    let yaml = "problem_format_version: 2025-09\ntype: interactive\nlimits: {time_resolution: 0.7}";
    let place = package(
        yaml,
        &[
            ("output_validator/judge.sh", "cat \"$1\"; read reply; exit 42"),
            ("submissions/time_limit_exceeded/spin.sh", "while :; do :; done"),
        ],
    );
    place.run("verify p").exits(0).says("so it is 0.7 s");
    place.run("run p -- echo 1").exits(0).says("(0.7 s,");
    place.run("verify p --shard 1/2").refuses("--time-limit");
}

#[test]
fn the_validator_may_sit_in_a_folder_of_its_own_and_metadata_be_saved_anyhow() {
    let place = package(MODERN, &[]);
    place.shell("cd p/output_validator; mkdir inner; mv judge.sh inner").exits(0);
    for bytes in as_saved(&format!("{MODERN}type: interactive\n")) {
        place.write("p/problem.yaml", bytes);
        place.run("verify p").exits(0).says("(0.5 s,");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let legacy = "validation: custom interactive";
    let table = [
        ("name: Sum", &[][..], "not interactive"),
        ("problem_format_version: 2025-09\ntype: multi-pass", &[], "not interactive"),
        ("problem_format_version: 2031-01\ntype: interactive", &[], "`2031-01`"),
        (
            "problem_format_version: 2025-09\ntype: [interactive, submit-answer]",
            &[],
            "`submit-answer` is not supported",
        ),
        ("validation: [", &[], "problem.yaml"),
        ("validation: custom interactive\nlimits: {time_limit: -1}", &[], "positive"),
        (legacy, &[("output_validators/second.sh", "")], "more than one output validator"),
        (legacy, &[("static_validator/a.sh", "")], "static validator"),
        (legacy, &[(".timelimit", "1,5")], "`1,5`"),
        (
            legacy,
            &[("submissions/submissions.yaml", "accepted: {permitted: [OK]}")],
            "`OK` is no verdict",
        ),
    ];
    for (yaml, files, words) in table {
        package(yaml, files).run("verify p").refuses(words);
    }
    let place = package(legacy, &[]);
    place.shell("ln -s . p/data/sample/loop; colloq verify p").refuses("folders deep");
    place.shell("rm -r p/data; colloq verify p").refuses("there is no case");
    place.run("verify p/submissions").refuses("no package");
}

#[test]
fn a_custom_grader_has_the_judges_time_limit() {
    let files =
        [("data/testdata.yaml", "grading: custom"), ("graders/grader.sh", "sleep 30; echo AC 1")];
    let place =
        package("type: scoring\nvalidation: custom interactive\nlimits: {time_limit: 2}", &files);
    place.run("verify p --judge-time-limit 0.5").exits(3).says("did not finish in 0.5 s");
}

#[test]
fn stress_repeats_a_failure_under_the_derived_time_limit() {
    let place = package("validation: custom interactive", &[]);
    place.write("gen.sh", "echo 7");
    let record = place.run("stress p -g gen.sh --json -- echo 8").rules("WA", "");
    assert!(record["repeat"].as_str().unwrap().contains("--time-limit 1 "), "{record}");
}
