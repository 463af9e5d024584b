//! Samples as they are copied from statements, or sent by a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::support::{Place, Ran, as_saved, needs};

const BLOCKS: &str =
    "Example\ninputCopy\n10\n\n7\n\noutputCopy\n\n?\u{a0}1\n\n! 7\nNote\nIt is 7.\n";
const KATTIS: &str = "Read\tSample Interaction 1\tWrite\n10\n? 1\n7\n! 7\n";
const ASKER: &str = "read n; echo ? $((n - 9)); read x; echo ! $x";

fn replay(place: &Place, solution: &str) -> Ran {
    Ran::of(place.colloq("replay s.txt --json --").args(["sh", "-c", solution]))
}

#[test]
fn each_form_accepts_only_its_own_dialogue() {
    let place = Place::new();
    let forms = [
        BLOCKS,
        KATTIS,
        "Input\tOutput\n10\t\n\t? 1\n7\t\n\t! 7\n",
        "10\n>>> ? 1\n7\n>>> ! 7\n",
        "Input\n10\nOutput\n? 1\n7\n! 7\n",
    ];
    for form in forms {
        for bytes in as_saved(form) {
            place.write("s.txt", bytes);
            replay(&place, ASKER).exits(0);
        }
        replay(&place, "read n; echo ? 2").rules("WA", "is `? 1`, but the solution sent `? 2`");
        replay(&place, "read n; echo ? 1; read x")
            .rules("WA", "is `! 7`, but the solution's output ended");
        replay(&place, &format!("{ASKER}; echo more")).rules("WA", "the transcript ends");
        replay(&place, "cat > /dev/null").rules("ILE", "deadlock");
    }
}

#[test]
fn a_missing_flush_is_found_without_the_order_of_turns() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); puts(\"? 1\"); scanf(\"%d\", &n); puts(\"! 7\"); }";
    for form in [BLOCKS, KATTIS, "Input\n10\n7\nOutput\n1\n2\nprime\n"] {
        Place::with(&[("s.txt", form), ("a.c", source)])
            .run("replay s.txt a.c --json")
            .rules("ILE", "did not flush");
    }
}

#[test]
fn several_samples_are_several_cases() {
    let place = Place::with(&[("s.txt", &format!("{BLOCKS}{}", BLOCKS.replace("! 7", "! 8")))]);
    let verdicts: Vec<_> = replay(&place, ASKER)
        .exits(1)
        .records("case")
        .iter()
        .map(|case| format!("{} {}", case["case"], case["verdict"]))
        .collect();
    assert_eq!(verdicts, [r#""s-1" "AC""#, r#""s-2" "WA""#]);
    place.write("s.txt", BLOCKS);
    assert_eq!(place.run("replay s.txt --print-input").stdout, "10\n7\n");
}

#[test]
fn decimals_have_a_tolerance() {
    let place = Place::with(&[("s.txt", "> ! 0.5\n")]);
    place.run("replay s.txt -- echo ! 0.5000004").exits(0);
    place
        .run("replay s.txt --tolerance 1e-9 -- echo ! 0.5000004")
        .exits(1)
        .says("--tolerance 0.000000001");
}

#[test]
fn a_problem_comes_from_the_browser() {
    needs!("python3");
    let place = Place::with(&[("a-guess-rm/judge.py", "mine")]);
    let mut child = place.colloq("new --listen --port 0").spawn().unwrap();
    let (mut stdout, mut first) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdout.read_line(&mut first).unwrap();
    let address = first.split(' ').nth(2).unwrap().trim_end_matches('.');
    assert!(address.starts_with("127.0.0.1:"), "{first}");
    let send = |request: String| {
        let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), [0; 12]);
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_exact(&mut reply).unwrap();
        String::from_utf8_lossy(&reply[9..]).into_owned()
    };
    let post = |origin: &str, body: &str| {
        send(format!(
            "POST / HTTP/1.1\r\nOrigin: {origin}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    };
    let task = serde_json::json!({
        "name": "../A. Guess\nrm \u{1b} \\", "url": "coding: x", "timeLimit": 1500, "memoryLimit": 128,
        "tests": [{"input": "10\n7\n", "output": "? 1\n! 7\n"}], "batch": {"id": "b", "size": 2},
    })
    .to_string();
    let extension = "chrome-extension://abc";
    assert_eq!(post("https://example.com", &task), "403");
    assert_eq!(post(extension, "{"), "400");
    assert_eq!(send("GET / HTTP/1.1\r\n\r\n".to_owned()), "405");
    assert_eq!(send("POST / HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n".to_owned()), "413");
    assert_eq!(
        [post(extension, &task), post(extension, r#"{"name": "Bee", "tests": []}"#)],
        ["200", "200"]
    );
    assert!(child.wait().unwrap().success());

    assert_eq!(
        (place.read("a-guess-rm/judge.py"), place.read("bee/sample.txt")),
        ("mine".to_owned(), String::new())
    );
    Ran::of(place.colloq("replay a-guess-rm-2/sample.txt --").args(["sh", "-c", ASKER])).exits(0);
    place.run("run a-guess-rm-2/judge.py --cases 1 -- echo ! 0").exits(1).says("(1.5 s, 128 MiB");
}
