//! `colloq report`, on the records of real commands.

use crate::support::{Place, as_saved};

/// It accepts the double of the case, and scores it.
const JUDGE: &str = "n=$(cat $1); echo $n; read a; [ $a = $((2 * n)) ] && echo \"Score = $n\" >&2";

fn place() -> Place {
    let place = Place::with(&[
        ("judge.sh", JUDGE),
        ("right.sh", "read n; echo $((2 * n))"),
        // Its first failure is in the last shard, and has another verdict than the next.
        ("late.sh", "read n; [ $n = 3 ] && exit 9; [ $n = 4 ] && echo 0 || echo $((2 * n))"),
        ("=broken.c", "int main( {"),
    ]);
    (1..=6).for_each(|number| place.write(&format!("in/{number}.in"), number.to_string()));
    place
}

fn shards(place: &Place, solutions: &str) {
    for part in 1..=3 {
        let ran = place.run(&format!("run judge.sh {solutions} -i in --json --shard {part}/3"));
        place.write(&format!("{part}.jsonl"), ran.stdout);
    }
}

/// The solution, verdict, score and counts of each row, and the exit status.
fn totals(place: &Place, files: &str, status: i32) -> Vec<String> {
    place.run(&format!("report {files} --csv all.csv --by-solution")).exits(status);
    let row = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        format!("{} {} {} {}/{}", cells[0], cells[2], cells[3], cells[4], cells[5])
    };
    place.read("all.csv").lines().skip(1).map(row).collect()
}

#[test]
fn shards_give_the_verdicts_of_one_whole_run() {
    let place = place();
    let all = "1.jsonl 2.jsonl 3.jsonl";
    shards(&place, "late.sh");
    assert_eq!(totals(&place, all, 1), ["late.sh RE 14 4/6"]);
    shards(&place, "right.sh late.sh");
    assert_eq!(totals(&place, all, 1), ["late.sh RE 14 4/6", "right.sh AC 21 6/6"]);
    shards(&place, "right.sh late.sh =broken.c");
    let whole = ["'=broken.c CE  0/0", "late.sh RE 14 4/6", "right.sh AC 21 6/6"];
    assert_eq!(totals(&place, all, 1), whole);
    place.shell("cat ?.jsonl > joined.jsonl").exits(0);
    assert_eq!(totals(&place, "joined.jsonl", 1), whole);
    assert_eq!(totals(&place, "joined.jsonl ./joined.jsonl", 1), whole);
    place.run("report joined.jsonl 2.jsonl").exits(2).says("shard 2/3 is there twice");
}

#[test]
fn shards_of_different_runs_make_no_whole() {
    let place = place();
    let pairs = [
        ("late.sh --case 1 --case 2 --case 3", "late.sh --case 5 --case 6"),
        ("right.sh late.sh", "late.sh right.sh"),
        ("my.sh", "my.sh"),
    ];
    for (first, second) in pairs {
        for (part, call) in [(1, first), (2, second)] {
            place.write("my.sh", format!("read n; echo $((n % 2 == {part} % 2 ? 2 * n : 0))"));
            let ran = place.run(&format!("run judge.sh {call} -i in --json --shard {part}/2"));
            place.write(&format!("{part}.jsonl"), ran.stdout);
        }
        let ran = place.run("report 1.jsonl 2.jsonl").exits(2);
        ran.says("the shards do not all have the same solutions and cases");
    }
}

#[test]
fn a_packages_score_is_that_of_one_whole_run() {
    let place = place();
    let judge = "n=$(cat $1); echo $n; read a; [ \"$a\" = $((2 * n)) ] && exit 42 || exit 43";
    place.write("p/output_validator/judge.sh", judge);
    let head = "problem_format_version: 2025-09\ntype: [interactive, scoring]";
    place.write("p/problem.yaml", format!("{head}\nlimits: {{time_limit: 9}}"));
    let groups = [
        ("a", "max_score: 10", [1, 2]),
        ("b", "max_score: 20", [2, 3]),
        ("c", "max_score: 30\nscore_aggregation: sum", [4, 5]),
        ("d", "max_score: 40\nscore_aggregation: sum\nrequire_pass: secret/b", [5, 6]),
    ];
    for (name, keys, cases) in groups {
        place.write(&format!("p/data/secret/{name}/test_group.yaml"), keys);
        cases
            .iter()
            .for_each(|n| place.write(&format!("p/data/secret/{name}/{n}.in"), n.to_string()));
    }
    assert_eq!(place.run("run p late.sh -k --json").last("summary")["score"], 25.0);
    for part in 1..=3 {
        let ran = place.run(&format!("run p late.sh --json --shard {part}/3"));
        place.write(&format!("{part}.jsonl"), ran.stdout);
    }
    assert_eq!(totals(&place, "1.jsonl 2.jsonl 3.jsonl", 1), ["late.sh RE 25 6/8"]);
    assert_eq!(totals(&place, "1.jsonl 2.jsonl", 2), ["late.sh RE  4/6"]);
}

#[test]
fn records_that_are_not_complete_accept_nobody() {
    let place = place();
    shards(&place, "right.sh");
    place.run("report 1.jsonl 3.jsonl").says("shard 2/3 is missing");
    assert_eq!(totals(&place, "1.jsonl 3.jsonl", 2), ["right.sh   4/4"]);
    let whole = place.run("run judge.sh right.sh -i in --json").stdout;
    for cut in [whole.len() - 9, whole.rfind("{\"type\":\"summary").unwrap()] {
        place.write("cut.jsonl", &whole[..cut]);
        assert_eq!(totals(&place, "cut.jsonl", 2), ["right.sh   6/6"]);
    }
    place.write("empty.jsonl", "");
    place.run("report empty.jsonl").refuses("empty.jsonl ends without a summary");
}

#[test]
fn problems_stay_apart_and_text_stays_text() {
    let place = place();
    place.write("<b>.sh", "echo $'<script>\\e[31m'");
    let calls = ["judge.sh right.sh -i in", "primes '<b>.sh'", "progression =broken.c"];
    for (number, call) in calls.iter().enumerate() {
        place.write(&format!("{number}.jsonl"), place.run(&format!("run {call} --json")).stdout);
    }
    let ran = place.run("report 0.jsonl 1.jsonl 2.jsonl --report all.html --csv all.csv");
    let ran = ran.exits(1).says("1 of 3 solutions accepted, on 3 problems");
    let (page, sheet) = (place.read("all.html"), place.read("all.csv"));
    assert!(page.contains("&#60;script") && !page.contains("<script") && !page.contains("<b>"));
    assert!(![&ran.stdout, &page, &sheet].iter().any(|text| text.contains('\x1b')));
    assert_eq!(sheet.lines().count(), 1 + 6 + 1 + 1);
    assert!(sheet.contains("\n'=broken.c,,CE,") && sheet.ends_with(",progression\n"), "{sheet}");
}

#[test]
fn files_read_however_they_were_saved_and_others_are_refused() {
    let place = place();
    let whole = place.run("run judge.sh right.sh -i in --json").stdout;
    for bytes in as_saved(&format!("{{\"type\":\"later\"}}\n{whole}")) {
        place.write("a.jsonl", bytes);
        assert_eq!(totals(&place, "a.jsonl", 0), ["right.sh AC 21 6/6"]);
    }
    place.write("b.jsonl", format!("{whole}note: this was on stderr\n"));
    place.run("report b.jsonl").refuses("b.jsonl: line 8: this is no JSON record");
    place.write("c.jsonl", whole.replace("\"AC\"", "\"OK\""));
    place.run("report c.jsonl").refuses("c.jsonl: line 1: `OK` is no verdict");
    place.run("report a.jsonl --csv a.jsonl").refuses("is not replaced");
}
