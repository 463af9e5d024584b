//! Exporting again over an earlier export loses nothing that the setter has edited.

use crate::support::{Place, Ran, needs};

const JUDGE: &str = "# Repeat n.\n# time limit: 1 s\nfrom colloq.judge import *\nn = size(1, 50)\nsay(n)\nanswer(n)\n";

fn export(place: &Place, flags: &str) -> Ran {
    place.run(&format!("export j.py echo.py --for 0.01 {flags}"))
}

fn exported(flags: &str) -> Place {
    let place = Place::with(&[("j.py", JUDGE), ("echo.py", "print(input())")]);
    export(&place, flags).exits(0);
    place
}

fn edit(place: &Place, path: &str, old: &str, new: &str) {
    let text = place.read(path);
    assert!(text.contains(old), "{text}");
    place.write(path, text.replace(old, new));
}

fn contents(place: &Place) -> String {
    place.shell("find package -type f | sort | xargs cksum").exits(0).stdout
}

#[test]
fn edits_are_kept_or_merged_and_the_rest_is_replaced() {
    needs!("python3");
    let place = exported("--as icpc --cases 5");
    let uuid = place.shell("grep uuid package/problem.yaml").stdout;
    place.write("package/statement/problem.en.tex", "My own words.\n");
    place.write("package/data/secret/extra.in", "7\n");
    edit(&place, "package/problem.yaml", "name: \"j\"", "name: Echo");
    // A file whose line ends Git has changed is not edited.
    edit(&place, "package/input_validators/draws.py", "\n", "\r\n");
    place.write("j.py", JUDGE.replace("Repeat", "Say").replace("1 s", "3 s").replace("50", "60"));

    for fate in ["merged", "kept"] {
        let note = format!("your edit of problem.yaml is {fate}");
        export(&place, "--as icpc --cases 3").exits(0).says(&note);
        let metadata = place.read("package/problem.yaml");
        assert!(
            metadata.contains(&format!("name: Echo\n{uuid}"))
                && metadata.contains("time_limit: 3.0"),
            "{metadata}"
        );
        assert_eq!(place.read("package/statement/problem.en.tex"), "My own words.\n");
        assert!(place.read("package/statement/problem.en.tex.new").contains("Say n."));
        assert!(place.read("package/input_validators/draws.py").contains("size(1, 60)"));
        assert_eq!(place.shell("ls package/data/*/*.in | wc -l").stdout, "4\n");
    }
}

#[test]
fn an_edit_that_would_be_lost_stops_the_export_before_it_changes_anything() {
    needs!("python3");
    let edits = [
        ("tests/03", "", "1"),
        ("tests/05.a", "", "mine"),
        ("files/interactor.py", "import os", "import os, re"),
        ("problem.xml", "<test-count>5", "<test-count>6"),
    ];
    for (name, old, new) in edits {
        let place = exported("--as polygon --cases 5");
        edit(&place, &format!("package/{name}"), old, new);
        place.write("j.py", JUDGE.replace("50", "60"));
        let before = contents(&place);
        export(&place, "--as polygon --cases 3")
            .refuses(&format!("would replace your version of {name}"));
        assert_eq!(contents(&place), before);
    }
}

#[test]
fn only_an_export_of_the_same_judge_is_replaced() {
    needs!("python3");
    let place = exported("--as cms --cases 1");
    place.write("other.py", JUDGE);
    place.run("export other.py --as cms").refuses("this is an export of `../j`");
    place.write("elsewhere/j.py", JUDGE);
    place.run("export elsewhere/j.py --as cms").refuses("put `../elsewhere/j` for that");
    export(&place, "--as cms --wrong package/sol/echo.py").refuses("inside the package");
    // A solution that is copied from the package loses its old comments.
    place.write("echo.py", place.read("package/sol/echo.py").replace("input()", "0"));
    export(&place, "--as cms --cases 1").exits(0);
    place.run("verify package").exits(0);
    edit(&place, "package/colloq-export.json", "task.yaml", "../echo.py");
    export(&place, "--as cms").refuses("leads outside the package");
    std::fs::remove_file(place.path("package/colloq-export.json")).unwrap();
    export(&place, "--as cms").refuses("exists already");
}
