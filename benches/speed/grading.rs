//! What it costs to grade thousands of solutions, and to call colloq from Python.

use crate::bench::Bench;
use crate::{sorted_case, table};

/// Every solution is another text, and each command starts with an empty cache.
pub fn many_solutions(bench: &Bench) {
    const CASES: usize = 10;
    (0..CASES).for_each(|index| bench.write(&format!("ten/{index}.in"), &sorted_case(index + 2)));
    println!("\n| Solutions | ms each | colloq's peak, MiB |\n|--:|--:|--:|");
    for count in [200, 2000] {
        for index in 0..count {
            let source = format!("{}int own = {index};", include_str!("asker.c"));
            bench.write(&format!("crowd{count}/{index}.c"), &source);
        }
        let each = |()| {
            // Deleting thousands of files would slow the disk for the next command.
            bench.run("mkdir -p cache .colloq; mv cache .colloq $(mktemp -dp .)");
            let call = format!("run ./answerer crowd{count}/* --dialect icpc -i ten --json");
            let (seconds, status, peak) = bench.footprint(&call);
            assert_eq!(status, 0, "{call}");
            (seconds * 1e3 / f64::from(count), peak)
        };
        let mut runs = [(); 3].map(each);
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (milliseconds, peak) = runs[1];
        println!("| {count} | {milliseconds:.1} | {peak:.1} |");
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

/// What the sandbox costs for each kind of judge, when all builds are in the cache.
pub fn sandbox(bench: &Bench) {
    (0..200)
        .for_each(|index| bench.write(&format!("many/{index}.in"), &sorted_case(index % 9 + 2)));
    bench.write(
        "doubling.py",
        "from colloq.judge import *\nn = size(1, 999)\nsay(n)\nanswer(2 * n)",
    );
    bench.write(
        "twice.c",
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }",
    );
    bench.write("twice.py", "print(2 * int(input()))");
    println!("\n| Work | ms | solution confined | all confined | ratio |\n|---|--:|--:|--:|--:|");
    let new_source = "echo \"int own = $RANDOM$RANDOM;\" | cat asker.c - > new.c && colloq";
    for (work, start, call) in [
        ("200 tiny cases, C and C", "colloq", "answerer.c asker.c --dialect icpc -i many"),
        (
            "the same, with a new solution to build",
            new_source,
            "answerer.c new.c --dialect icpc -i many",
        ),
        (
            "200 tiny cases, a one-file judge in Python, and C",
            "colloq",
            "doubling.py twice.c --cases 200",
        ),
        ("30 tiny cases, a one-file judge in Python, and Python", "colloq", "doubling.py twice.py"),
    ] {
        let scripts = ["", "--sandbox --trust-judge", "--sandbox"]
            .map(|flags| format!("{start} run {call} --no-save -j 1 {flags}"));
        let times = bench.race(31, &scripts.each_ref().map(String::as_str));
        let [open, half, closed] = [0, 1, 2].map(|index| times[index] * 1e3);
        println!("| {work} | {open:.0} | {half:.0} | {closed:.0} | {:.2} |", closed / open);
    }
}

/// How long after its deadline a call ends, whatever holds it up.
pub fn deadline(bench: &Bench) {
    bench.write("slow.sh", "echo 1; while read q; do sleep 0.3; echo 0; done");
    bench.write("asks.sh", "while read reply; do echo '?'; done");
    bench.write("sleeps.sh", "sleep 999");
    bench.write("echoes.sh", "echo 1; exec cat");
    bench.write("floods.sh", "yes & exec cat > /dev/null");
    bench.write("drains.sh", "echo 1; cat > /dev/null; echo correct >&2");
    bench.write("chatters.sh", "yes | head -c 40000000");
    bench.write("logs.sh", "echo 1; yes | head -c 200000000 > log");
    bench.write("draws.py", "from colloq.judge import *\nsay(size(1, 9))\nanswer(1)");
    bench.write("endless.cpp", "#include __FILE__\n#include __FILE__");
    println!("\n| What holds the call up | seconds past a deadline of 2 |\n|---|--:|");
    for (cause, call) in [
        ("a solution that asks a slow judge for ever", "slow.sh asks.sh"),
        ("a flood of output from both sides", "echoes.sh floods.sh --output-limit 4096 -t 60"),
        ("the search of a dialogue of 20 million lines", "drains.sh chatters.sh -t 60"),
        ("the search of a judge's log of 100 million lines", "logs.sh asks.sh"),
        ("25,000 cases that are left over", "draws.py sleeps.sh --cases 25000 -t 60 --json"),
        ("the solution's compiler", "slow.sh endless.cpp"),
        ("the judge's compiler", "endless.cpp asks.sh"),
        ("a generator", "slow.sh asks.sh --generator sleeps.sh"),
    ] {
        let script =
            format!("colloq run {call} -k --sandbox --deadline 2 2>&1 | grep -c -e --deadline");
        let worst = (0..3).map(|_| bench.time(&script).as_secs_f64()).fold(0.0, f64::max);
        println!("| {cause} | {:.2} |", worst - 2.0);
    }
}

/// Each call has another solution, and the cache may hold 8 MiB.
pub fn many_calls(bench: &Bench) {
    bench.write("calls.py", include_str!("calls.py"));
    let kit = concat!(env!("CARGO_MANIFEST_DIR"), "/kits/python");
    println!(
        "\n| Calls | ms each | cache, MiB | caller's peak, MiB | files left |\n|--:|--:|--:|--:|--:|"
    );
    let variables = format!(
        "TMPDIR=$PWD/calls-tmp COLLOQ_CACHE_DIR=$PWD/calls-cache COLLOQ_CACHE_MIB=8 PYTHONPATH='{kit}'"
    );
    print!(
        "{}",
        bench.run(&format!(
            "mkdir calls-here calls-tmp; export {variables}; cd calls-here; python3 -B ../calls.py"
        ))
    );
}
