//! What it costs to grade thousands of solutions, and to call colloq from Python.

use crate::bench::Bench;
use crate::{sorted_case, table};

/// Every solution is another text, and each command starts with an empty cache.
pub fn many_solutions(bench: &Bench) {
    const CASES: usize = 10;
    (0..CASES).for_each(|index| bench.write(&format!("ten/{index}.in"), &sorted_case(index + 2)));
    println!(
        "\n| Solutions | ms each | in the sandbox | ratio | colloq's peak, MiB | in the sandbox |"
    );
    println!("|--:|--:|--:|--:|--:|--:|");
    for count in [200, 2000] {
        for index in 0..count {
            let source = format!("{}int own = {index};", include_str!("asker.c"));
            bench.write(&format!("crowd{count}/{index}.c"), &source);
        }
        let each = |flag| {
            // Deleting thousands of files would slow the disk for the next command.
            bench.run("mkdir -p cache .colloq; mv cache .colloq $(mktemp -dp .)");
            let call = format!("run ./answerer crowd{count}/* --dialect icpc -i ten --json {flag}");
            let (seconds, status, peak) = bench.footprint(&call);
            assert_eq!(status, 0, "{call}");
            (seconds * 1e3 / f64::from(count), peak)
        };
        let rounds = [(); 3].map(|()| ["", "--sandbox"].map(each));
        let [(open, open_peak), (closed, closed_peak)] = [0, 1].map(|side| {
            let mut runs = rounds.map(|round| round[side]);
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            runs[1]
        });
        let ratio = closed / open;
        println!(
            "| {count} | {open:.1} | {closed:.1} | {ratio:.2} | {open_peak:.1} | {closed_peak:.1} |"
        );
    }
}

pub fn python_call(bench: &Bench) {
    bench.write("call.py", include_str!("call.py"));
    let kit = concat!(env!("CARGO_MANIFEST_DIR"), "/kits/python");
    let printed = bench.run(&format!("PYTHONPATH='{kit}' python3 -B call.py"));
    let times: Vec<f64> = printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let names = ["the command", "`colloq.run` with a path", "`colloq.run` with a `Source`"];
    table("32 cases of a cached build", "ms", 1e3, &names, &times);
}
