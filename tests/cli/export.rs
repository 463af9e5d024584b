//! What `export` writes builds, passes, and is accepted by other tools.

mod formats;
mod killing;
mod one_file;
mod testing_tool;
mod updating;

use crate::support::{Place, Ran, has, needs};

const PROBLEMS: [&str; 2] = ["progression", "primes"];

fn builds_cleanly(rustc: &str, place: &Place, file: &str, emit: &str) {
    for edition in ["2021", "2024"] {
        let ran = Ran::of(place.command(rustc).args(["--edition", edition, "--emit", emit, file]))
            .exits(0);
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn the_solver_is_one_small_file_that_passes() {
    for problem in PROBLEMS {
        let place = Place::new();
        place.run(&format!("export {problem} --as solver -o main.rs")).exits(0);
        assert!(place.read("main.rs").len() < 50_000);
        builds_cleanly("rustc", &place, "main.rs", "link");
        place.shell("rustc --edition 2018 --emit metadata main.rs").exits(0);
        place.run(&format!("run {problem} main.rs -t 10")).exits(0);
        for input in ["", "5 10 -1", "500 -1 -1"] {
            let ran = place.shell(&format!("echo '{input}' | ./main")).exits(0);
            assert!(
                !ran.stdout.contains('!') || problem == "primes" && input == "5 10 -1",
                "{ran:#?}"
            );
        }
    }
}

#[test]
fn the_files_build_on_luogus_rust() {
    let rustc = std::env::var("COLLOQ_OLD_RUSTC");
    if has("COLLOQ_OLD_RUSTC, the path of rustc 1.88", rustc.is_ok()) {
        for (problem, product) in
            PROBLEMS.into_iter().flat_map(|problem| [(problem, "solver"), (problem, "interactor")])
        {
            let place = Place::new();
            place.run(&format!("export {problem} --as {product} -o main.rs")).exits(0);
            builds_cleanly(rustc.as_deref().unwrap(), &place, "main.rs", "obj");
        }
    }
}

#[test]
fn the_interactor_judges_as_the_built_in_one() {
    for (problem, dialect, adversary, verdict) in
        [("primes", "testlib", "", "AC"), ("progression", "icpc", "--adversary", "WA")]
    {
        let place = Place::new();
        place.shell(&format!("colloq export {problem} --as interactor --dialect {dialect} {adversary} > judge.rs; colloq gen {problem} -f sample > 1.in")).exits(0);
        builds_cleanly("rustc", &place, "judge.rs", "metadata");
        let run = format!("run judge.rs --dialect {dialect} -i 1.in --json --");
        place.run(&format!("{run} colloq solve {problem}")).rules("AC", "");
        place
            .run(&format!("{run} echo ! {}", if problem == "primes" { "2 3 7 11 31" } else { "1" }))
            .rules(verdict, "");
    }
}

#[test]
fn colloq_verifies_its_own_packages() {
    needs!("g++");
    for problem in PROBLEMS {
        let place = Place::new();
        for (version, path, flag) in [
            ("legacy", "old.zip", "--quick"),
            ("2023-07-draft", "draft", "--quick"),
            ("2025-09", "new", ""),
        ] {
            place
                .run(&format!("export {problem} --as icpc --format-version {version} -o {path}"))
                .exits(0);
            let labels = place.run(&format!("verify {path} --json -t 10 {flag}")).exits(0).labels();
            assert!(
                labels.len() > 3 && labels.iter().all(|label| label.contains(" true ")),
                "{labels:?}"
            );
        }
        place.run(&format!("export {problem} --as icpc -o old.zip")).refuses("exists already");
    }
}

#[test]
fn problemtools_accepts_the_packages() {
    needs!("g++", "verifyproblem");
    for (problem, version) in [("progression", "legacy"), ("primes", "2023-07-draft")] {
        let export = format!("colloq export {problem} --as icpc --format-version {version}");
        Place::new()
            .shell(&format!(
                "{export} && verifyproblem {problem} -p config data validators submissions"
            ))
            .exits(0)
            .says(" 0 errors");
    }
}

#[test]
fn bapctools_accepts_the_packages() {
    needs!("g++", "bt");
    for problem in PROBLEMS {
        let check = "bt validate -B && bt run -B && bt tmp --clean";
        Place::new()
            .shell(&format!("colloq export {problem} --as icpc && cd {problem} && {check}"))
            .exits(0)
            .says("reference.rs");
    }
}
