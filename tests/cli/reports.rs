//! Tests the HTML page in a real browser, and the JUnit XML.

use crate::support::{Place, Ran, needs};

/// What `script` returns when Chromium has loaded the page.
pub fn evaluate(place: &Place, page: &str, script: &str) -> String {
    let probe =
        format!("document.body.textContent = 'RESULT ' + (() => {{ {script} }})() + ' END';");
    place.write("probe.html", format!("{}<script>{probe}</script>", place.read(page)));
    let mut chromium = place.command("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args([
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=profile",
        "--dump-dom",
        "probe.html",
    ]);
    // Chromium's own sandbox refuses root.
    if rustix::process::geteuid().is_root() {
        chromium.arg("--no-sandbox");
    }
    let dom = Ran::of(&mut chromium).exits(0).stdout;
    dom.split_once("RESULT ")
        .and_then(|(_, rest)| rest.split_once(" END"))
        .unwrap_or_else(|| panic!("{dom}"))
        .0
        .to_owned()
}

#[test]
fn a_long_hostile_dialogue_stays_text_and_is_laid_out_lazily() {
    needs!("chromium");
    let hostile =
        "</template></td><script>window.hacked=1</script><img/src=x/onerror=window.hacked=1>";
    let solution = format!(
        "read hello; echo '{hostile}'; echo '{hostile}' >&2; seq 199998; echo 'last {hostile}'"
    );
    let place =
        Place::with(&[("<b>a.sh", &solution), ("judge.sh", "echo hello; tail -n 1 >&2; exit 1")]);
    place.run("run judge.sh '<b>a.sh' --report report.html").exits(1);
    let script = "const count = selector => document.querySelectorAll(selector).length;
        const fatal = [...document.querySelector('.fatal').cells].map(cell => cell.textContent.slice(0, 6));
        const input = document.querySelector('input');
        input.value = 1000;
        input.dispatchEvent(new Event('input'));
        const paged = document.querySelector('.earlier tr').textContent;
        return [window.hacked, count('img, b'), count('tr') < 500, fatal.join('|').replace('<', '['), paged].join(' ');";
    assert_eq!(evaluate(&place, "report.html", script), " 0 true 200001||last [ 1000998");
}

#[test]
fn the_rejected_line_is_shown_and_not_what_came_after_it() {
    needs!("chromium");
    let place = Place::with(&[
        ("judge.sh", "echo 5; read a; echo 1; read b; echo -1; sleep 0.3; exit 1"),
        ("a.sh", "read n; echo fine; read r; echo fatal; read r; seq 9000"),
    ]);
    place.run("run judge.sh a.sh --report report.html").exits(1).says("> fatal\n    < -1\n\n");
    let script = "const rows = name => [...document.querySelectorAll(name)].map(row => row.textContent.trim());
        return rows('.fatal') + ' of ' + rows('.dialogue tbody tr');";
    assert_eq!(evaluate(&place, "report.html", script), "4fatal of 15,2fine,31,4fatal,5-1");
}

#[test]
fn the_page_has_the_table_and_the_plot() {
    needs!("chromium");
    let place = Place::new();
    let script = "const width = name => document.querySelector('svg .' + name).getBBox().width > 100;
        return [document.querySelectorAll('#cases .AC').length, width('budget'), width('accepted')].join(' ');";
    let cases =
        place.run("run progression --json --report out/run.html").exits(0).records("case").len();
    assert_eq!(evaluate(&place, "out/run.html", script), format!("{cases} true true"));
    place.run("stress primes --cases 20 --report stress.html").exits(0);
    assert_eq!(evaluate(&place, "stress.html", script), "1 true true");
}

#[test]
fn a_case_over_its_budget_is_drawn_above_the_line_and_one_case_has_no_plot() {
    needs!("chromium", "python3");
    let judge = "from colloq.judge import *\nsay(size(1, 9))\nwhile query('?', limit=5): say(0)";
    let place = Place::with(&[("judge.py", judge), ("a.sh", "yes '?' | head -n 9")]);
    place.run("run judge.py a.sh -k --report all.html").exits(1).says("QLE");
    let script = "const heights = name => document.querySelector('svg .' + name).getAttribute('d').match(/M\\S+ ([\\d.]+)/)[1];
        return +heights('rejected') + 8 < +heights('budget');";
    assert_eq!(evaluate(&place, "all.html", script), "true");
    place.run("run judge.py a.sh --report one.html").exits(1);
    assert!(!place.read("one.html").contains("<svg"));
}

#[test]
fn junit_counts_failures_and_is_well_formed() {
    let place = Place::with(&[
        ("a.sh", r"printf '<\001\377]]>' >&2; printf '! 2 3 7 11 31\n'"),
        ("1.in", "5 2 3 7 11 31"),
        ("2.in", "5 2 2 2 2 2"),
    ]);
    place.run("run primes a.sh absent.c -i 1.in -i 2.in --junit out.xml").exits(2);
    place.run("run primes --report a.sh").refuses("no earlier report");
    let text = place.read("out.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    assert_eq!(
        ["tests", "failures", "errors"]
            .map(|name| document.root_element().attribute(name).unwrap()),
        ["3", "1", "1"]
    );
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(
        failure.attribute("type") == Some("WA")
            && failure.text().unwrap().contains(r"<\x01\xff]]>")
    );
}
