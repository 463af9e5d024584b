//! colloq's speed and memory, beside a floor or a peer in the same run. Prints Markdown tables.
//! It needs Linux, gcc and taskset; peers that are not on the PATH are left out.
//! Arguments pick sections by name.

mod bench;
mod grading;
mod search;

use bench::Bench;

const OUTSIDE: &str = "run ./answerer ./asker --dialect icpc";

fn sorted_case(n: usize) -> String {
    format!("{n} 2\n0 1\n{}\n", (0..n).map(|rank| rank.to_string()).collect::<Vec<_>>().join(" "))
}

fn table(title: &str, unit: &str, scale: f64, names: &[&str], times: &[f64]) {
    println!("\n| {title} | {unit} | ratio |\n|---|--:|--:|");
    names.iter().zip(times).for_each(|(name, time)| {
        println!("| {name} | {:.2} | {:.2} |", time * scale, time / times[0])
    });
}

fn round_trips(bench: &Bench) {
    bench.write("p/data/secret/1.in", &sorted_case(100_000));
    bench.write("p/problem.yaml", "problem_format_version: 2025-09\ntype: interactive\nname: p\nuuid: 00000000-0000-8000-8000-000000000000\nlimits: {time_limit: 20.0}");
    bench.run("cd p; mkdir -p output_validator submissions/accepted; touch data/secret/1.ans; cp ../answerer.c output_validator; cp ../asker.c submissions/accepted");
    bench.write("p/statement/problem.en.tex", "\\problemname{p}");
    let case = "p/data/secret/1.in";
    let pipes = format!("sh -c './answerer {case} < fifo | ./asker > fifo'");
    let mut rows = vec![
        ("bare pipes on one core (the floor)", format!("taskset -c 0 {pipes}")),
        ("bare pipes, not pinned", pipes),
        (
            "colloq, built-in judge, transcript kept",
            format!("colloq run progression ./asker -i {case}"),
        ),
        ("colloq, outside interactor, transcript kept", format!("colloq {OUTSIDE} -i {case}")),
        ("colloq, outside interactor, `--direct`", format!("colloq {OUTSIDE} -i {case} --direct")),
    ];
    if let Ok(script) = which::which("verifyproblem") {
        let find = "from problemtools.run.tools import get_tool_path as path; print(path(\"interactive\"))";
        let runner =
            bench.run(&format!("$(sed -n '1s/^#!//p' '{}') -c '{find}'", script.display()));
        rows.push((
            "problemtools' runner, no transcript",
            format!("'{}' 1 60 ./answerer {case} ';' ./asker", runner.trim()),
        ));
    }
    if which::which("bt").is_ok() {
        rows.push(("BAPCtools, `bt run`", "cd p && bt run -B".to_owned()));
    }
    let (names, scripts): (Vec<&str>, Vec<&str>) =
        rows.iter().map(|(name, script)| (*name, script.as_str())).unzip();
    table("100,000 round trips", "seconds", 1.0, &names, &bench.race(5, &scripts));
}

fn two_processes(bench: &Bench) {
    bench.write("rounds.in", "50000\n");
    bench.run("mkfifo to0 from0 to1 from1");
    let scripts = [
        "taskset -c 0 sh -c './adder < to0 > from0 & ./adder < to1 > from1 & ./manager from0 to0 from1 to1 < rounds.in' | grep 1",
        "colloq run ./manager ./adder --dialect cms --processes 2 -i rounds.in -t 20",
    ];
    let names = ["bare FIFOs on one core", "colloq, transcript kept"];
    table(
        "100,000 round trips with two processes",
        "seconds",
        1.0,
        &names,
        &bench.race(5, &scripts),
    );
}

fn tiny_cases(bench: &Bench) {
    const CASES: usize = 1000;
    (0..=CASES).for_each(|index| {
        bench.write(
            &format!("{}/{index}.in", if index == 0 { "one" } else { "many" }),
            &sorted_case(2),
        )
    });
    let scripts = |folder| {
        [
            format!("for case in {folder}/*; do ./answerer $case < fifo | ./asker > fifo; done"),
            format!("colloq run progression ./asker -i {folder}"),
            format!("colloq {OUTSIDE} -i {folder}"),
            format!("colloq run progression ./asker -j 1 -i {folder}"),
            format!("colloq {OUTSIDE} -j 1 -i {folder}"),
        ]
    };
    let all = [scripts("many"), scripts("one")].concat();
    let times = bench.race(5, &all.iter().map(String::as_str).collect::<Vec<_>>());
    let further: Vec<f64> =
        (0..5).map(|row| (times[row] - times[row + 5]) / (CASES - 1) as f64).collect();
    table(
        "Each further tiny case",
        "ms",
        1e3,
        &[
            "a shell loop",
            "colloq, built-in judge",
            "colloq, outside interactor",
            "colloq, built-in judge, `--jobs 1`",
            "colloq, outside interactor, `--jobs 1`",
        ],
        &further,
    );
}

/// The loop writes over its case file, since emptying it each time would cost it a flush to disk.
/// The judge accepts with the status `ACCEPTED`, and only the status 0 needs a control.
fn control(bench: &Bench) {
    bench.write("doubler.c", include_str!("doubler.c"));
    bench.write(
        "twice.c",
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }",
    );
    bench.run("gcc -O2 doubler.c -DACCEPTED=42 -o by-42; gcc -O2 doubler.c -DACCEPTED=0 -o by-0; gcc -O2 twice.c -o twice");
    (1..=30).for_each(|n| bench.write(&format!("thirty/{n}.in"), &format!("{n}\n")));
    let scripts = [
        "colloq run ./by-42 ./twice --dialect icpc -i thirty",
        "colloq run ./by-0 ./twice -i thirty",
        "touch by-0; colloq run ./by-0 ./twice -i thirty",
    ];
    let names = ["a judge that needs none", "the control is in the cache", "the control runs"];
    let mut times = bench.race(101, &scripts[..2]);
    times.extend(bench.race(101, &scripts[2..]));
    table("The control, in a run of 30 tiny cases", "ms", 1000.0, &names, &times);
}

fn stress(bench: &Bench) {
    let scripts = [
        "for seed in $(seq 2000); do ./generator $seed 2 1<> case; ./answerer case < fifo | ./asker > fifo; done",
        "colloq stress ./answerer ./asker --dialect icpc --generator ./generator --cases 2000",
    ];
    let rates: Vec<f64> = bench.race(5, &scripts).iter().map(|time| 2000.0 / time).collect();
    table(
        "Tiny cases from a generator",
        "cases a second",
        1.0,
        &["a shell loop", "`colloq stress`"],
        &rates,
    );
}

/// The same game and the same C solution, at the sizes that the starter's generator is given.
fn one_file(bench: &Bench) {
    const CASES: [usize; 2] = [300, 3000];
    bench.write("guesser.c", include_str!("guesser.c"));
    bench.run("colloq new starter; colloq new one --template guess; gcc -O2 guesser.c -o guesser");
    let scripts = [
        format!(
            "colloq stress starter/interactor.py ./guesser -g starter/generator.py --cases {}",
            CASES[0]
        ),
        format!("colloq stress one/judge.py ./guesser --max-size 1000 --cases {}", CASES[1]),
    ];
    let times = bench.race(3, &scripts.each_ref().map(String::as_str));
    let rates = [0, 1].map(|row| CASES[row] as f64 / times[row]);
    table(
        "A Python judge and a C solution",
        "cases a second",
        1.0,
        &["an interactor and a generator", "a one-file judge"],
        &rates,
    );
}

/// Each run adds a line to the solution, so that it is built anew.
fn edit(bench: &Bench) {
    let source = include_str!("../../examples/primes.cpp");
    bench.write("right.cpp", &format!("#include <bits/stdc++.h>\n{source}"));
    let overrun = "std::vector<Number> array(1); array[1] = n;";
    let wrong = source.replace("std::vector<Number> array;", overrun);
    bench.write("wrong.cpp", &format!("#include <bits/stdc++.h>\n{wrong}"));
    let edited = |name: &str, flags: &str| {
        format!("echo // >> {name}; colloq run primes {name} --case sample {flags}")
    };
    let scripts = [
        "g++ -O2 -std=gnu++20 right.cpp -o right".to_owned(),
        format!("export COLLOQ_CACHE_DIR=$(mktemp -dp .); {}", edited("right.cpp", "")),
        edited("right.cpp", ""),
        edited("wrong.cpp", "--explain | grep 'wrong.cpp:[0-9]*: attempt to subscript'"),
    ];
    // The header is made on the second build with the same flags.
    bench.run(&scripts[3]);
    let names = [
        "`g++ -O2` alone",
        "colloq, with an empty cache",
        "colloq, to the verdict",
        "colloq, to the verdict and the line at fault",
    ];
    let times = bench.race(5, &scripts.each_ref().map(String::as_str));
    table("An edit of a file with `bits/stdc++.h`", "seconds", 1.0, &names, &times);
}

fn batches(bench: &Bench) {
    let scripts = ["./one_by_one", ""]
        .map(|solution| format!("colloq run progression {solution} --case random-q2-100000"));
    let times = bench.race(7, &scripts.each_ref().map(String::as_str));
    table(
        "The tournament at n = 100,000",
        "ms",
        1e3,
        &["query by query, in C", "the reference, in batches"],
        &times,
    );
}

fn solver(bench: &Bench) {
    bench.run("mkdir hard; for family in $(colloq show primes | sed -n '/^## Families/,$s/^- `\\([a-z-]*\\)`.*/\\1/p'); do
        for seed in 1 2 3 4 5; do colloq gen primes -f $family -n 500 --seed $seed > hard/$family-$seed.in; done; done");
    let cases = bench.cases("colloq run primes -i hard -j 1 --json");
    println!("\n| `colloq solve primes`, N = 500 | highest | on |\n|---|--:|---|");
    for field in ["cpu_ms", "memory_kib"] {
        let worst = cases.iter().max_by_key(|case| case[field].as_u64()).unwrap();
        println!("| `{field}` | {} | `{}` |", worst[field], worst["case"].as_str().unwrap());
    }
}

fn deadlock(bench: &Bench) {
    bench.write("stuck.c", "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); puts(\"? 1 2\"); scanf(\"%d\", &n); }");
    bench.write("stuck.js", "process.stdin.on('data', () => {});");
    let mut names = vec!["stuck.c"];
    names.extend(which::which("node").is_ok().then_some("stuck.js"));
    let scripts: Vec<String> = names
        .iter()
        .map(|name| format!("colloq run primes {name} --case sample -t 60 | grep -q deadlock:"))
        .collect();
    println!("\n| A deadlock under a 60 s limit | seconds, whole command |\n|---|--:|");
    let times = bench.race(5, &scripts.iter().map(String::as_str).collect::<Vec<_>>());
    ["C", "Node, which has threads"]
        .iter()
        .zip(times)
        .for_each(|(name, time)| println!("| {name} | {time:.2} |"));
}

/// `COLLOQ_BENCH_PACKAGES` names further 2025-09 packages, separated by colons.
fn verify(bench: &Bench) {
    if which::which("bt").is_err() {
        return;
    }
    bench.run("mkdir packages; cd packages; colloq export primes --as icpc; colloq export progression --as icpc");
    std::env::var_os("COLLOQ_BENCH_PACKAGES")
        .iter()
        .flat_map(std::env::split_paths)
        .for_each(|path| drop(bench.run(&format!("cp -rL '{}' packages", path.display()))));
    println!(
        "\n| Package | `bt run`, s | `verify --quick` | ratio | `bt run -aa` | `verify` | ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for name in bench.run("ls packages").lines() {
        let theirs = |flag| format!("cd packages/{name} && bt run -B {flag} 2>&1 | grep '@ s'");
        let ours = |flag| format!("colloq verify packages/{name} {flag}");
        // `bt run -aa` can take minutes, so the second pair runs once.
        let mut times = bench.race(5, &[&theirs(""), &ours("--quick")]);
        times.extend([theirs("-aa"), ours("")].map(|script| bench.time(&script).as_secs_f64()));
        let pair =
            |own: &[f64]| format!(" {:.2} | {:.2} | {:.2} |", own[0], own[1], own[1] / own[0]);
        println!("| `{name}` |{}", times.chunks(2).map(pair).collect::<String>());
    }
}

fn growth(bench: &Bench) {
    println!("\n| Work | size | seconds | colloq's peak, MiB |\n|---|--:|--:|--:|");
    for tenfold in [1, 10] {
        let (trips, cases) = (200_000 * tenfold, 1000 * tenfold);
        bench.write("long.in", &trips.to_string());
        bench.write(
            "long.interaction",
            &format!("<{trips} 2\n{}>! 1\n", ">> 1 2\n<0\n".repeat(trips)),
        );
        bench.write("padded.in", &(sorted_case(2) + &" ".repeat(tenfold << 22)));
        bench.write("big/problem.yaml", "validation: custom interactive\nlimits: {time_limit: 2}");
        (0..cases).for_each(|index| {
            bench.write(&format!("big/data/secret/{index}.in"), &format!("2 {index}"))
        });
        bench.run("mkdir -p big/output_validators big/submissions/accepted; cp answerer big/output_validators; cp asker big/submissions/accepted");
        let rows = [
            ("round trips", trips, format!("{OUTSIDE} -i long.in -t 99"), 0),
            ("round trips replayed", trips, "replay long.interaction ./asker -t 99".to_owned(), 0),
            (
                "MiB of endless output",
                25 * tenfold,
                format!(
                    "run /bin/sh --judge-arg -c --judge-arg 'cat > /dev/null' --output-limit {} -t 99 -- yes 123456789",
                    25 * tenfold
                ),
                1,
            ),
            (
                "MiB in a case file",
                4 * tenfold,
                "run progression ./asker -i padded.in".to_owned(),
                0,
            ),
            ("cases in `run`", cases, format!("{OUTSIDE} -i big/data/secret --json"), 0),
            ("cases in `verify`", cases, "verify big".to_owned(), 0),
            (
                "cases in `stress`",
                cases,
                format!("stress ./answerer ./asker --dialect icpc -g ./generator --cases {cases}"),
                0,
            ),
        ];
        for (name, size, arguments, expected) in rows {
            let (seconds, status, peak) = bench.footprint(&arguments);
            assert_eq!(status, expected, "{arguments}");
            println!("| {name} | {size} | {seconds:.2} | {peak:.1} |");
        }
    }
}

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let bench = Bench::new();
    let section = |name: &str, run: fn(&Bench)| {
        if wanted.is_empty() || wanted.iter().any(|section| section == name) {
            run(&bench);
        }
    };
    section("round-trips", round_trips);
    section("two-processes", two_processes);
    section("tiny-cases", tiny_cases);
    section("control", control);
    section("stress", stress);
    section("one-file", one_file);
    section("search", search::rates);
    section("rivals", search::rivals);
    section("edit", edit);
    section("batches", batches);
    section("solver", solver);
    section("deadlock", deadlock);
    section("verify", verify);
    section("many-solutions", grading::many_solutions);
    section("sandbox", grading::sandbox);
    section("run-deadline", grading::deadline);
    section("many-calls", grading::many_calls);
    section("python", grading::python_call);
    section("growth", growth);
}
