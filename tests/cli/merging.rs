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
    assert_eq!(totals(&place, all, 1), ["late.sh RE  4/6"]);
    shards(&place, "right.sh late.sh");
    assert_eq!(totals(&place, all, 1), ["late.sh RE  4/6", "right.sh AC  6/6"]);
    place.run(&format!("report {all}")).says("its cases score 21 in all");
    shards(&place, "right.sh late.sh =broken.c");
    let whole = ["'=broken.c CE  0/0", "late.sh RE 14 4/6", "right.sh AC 21 6/6"];
    assert_eq!(totals(&place, all, 1), whole);
    place.shell("cat ?.jsonl > joined.jsonl").exits(0);
    assert_eq!(totals(&place, "joined.jsonl", 1), whole);
    place.run("report joined.jsonl 2.jsonl").says("6 case records repeat");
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
