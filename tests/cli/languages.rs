//! Programs in each built-in language are judged in the forms that people keep them in.

use crate::support::{DOUBLING, Place, Ran, needs};

/// Judges a program that asks `?` and then answers. With `flush` in place of the word `FLUSH` it must
/// be AC. Without it, it must be ILE, with `advice` in the message.
#[track_caller]
fn passes_only_with_flush(name: &str, flags: &str, source: &str, flush: &str, advice: &str) {
    let place = Place::doubling(name, &source.replace("FLUSH", flush));
    let call = format!("run judge.sh '{name}' --json -t 20 {flags}");
    place.run(&call).exits(0);
    place.write(name, source.replace("FLUSH", ""));
    place.run(&call).exits(1).rules("ILE", advice);
}

const C: &str = "#include <stdio.h>\nint main() { int n, m; scanf(\"%d\", &n); puts(\"?\"); FLUSH\nscanf(\"%d\", &m); printf(\"%d\\n\", 2 * n); }";

#[test]
fn pypy_by_flag_or_shebang() {
    needs!("pypy3");
    let source = "import __pypy__, sys\nn = int(sys.stdin.readline())\nprint('?'); FLUSH\nsys.stdin.readline()\nprint(2 * n)";
    passes_only_with_flush("a.py", "--lang pypy", source, "sys.stdout.flush()", "flush=True");
    passes_only_with_flush(
        "a.py",
        "",
        &format!("#!/usr/bin/env pypy3\n{source}"),
        "sys.stdout.flush()",
        "did not flush",
    );
}

#[test]
fn each_cpp_standard() {
    needs!("g++");
    for (name, test) in [
        ("11", "== 201103"),
        ("14", "== 201402"),
        ("17", "== 201703"),
        ("20", "== 202002"),
        ("23", "> 202002"),
    ] {
        let source = format!("static_assert(__cplusplus {test}, \"\");\n{C}");
        passes_only_with_flush(
            "a.txt",
            &format!("--lang cpp{name}"),
            &source,
            "fflush(stdout);",
            "did not flush",
        );
    }
    Place::doubling("a.c", C).run("run judge.sh a.c --lang cpp99").refuses("cpp17, cpp20");
}

#[test]
fn clang_serves_where_there_is_no_gcc() {
    needs!("clang", "clang++");
    let place = Place::doubling("a.c", "");
    place.shell("mkdir only; ln -s $(which clang clang++ bash ld) only").exits(0);
    for name in ["a.c", "a.cpp"] {
        for (flush, verdict) in [("fflush(stdout);", "AC"), ("", "ILE")] {
            place.write(name, format!("int c = __clang__;\n{}", C.replace("FLUSH", flush)));
            let mut command = place.colloq(&format!("run judge.sh {name} --json"));
            Ran::of(command.env("PATH", place.path("only"))).rules(verdict, "");
        }
    }
}

#[test]
fn pascal() {
    needs!("fpc");
    let source =
        "var n, m: integer;\nbegin readln(n); writeln('?'); FLUSH readln(m); writeln(2 * n) end.";
    passes_only_with_flush("my sol.pas", "", source, "flush(output);", "`flush(output)`");
}

#[test]
fn csharp() {
    needs!("mcs");
    let source = "using System; class A { static void Main() {\nvar w = new System.IO.StreamWriter(Console.OpenStandardOutput());\nvar n = System.Numerics.BigInteger.Parse(Console.ReadLine());\nw.WriteLine(\"?\"); FLUSH Console.ReadLine(); w.WriteLine(2 * n); w.Flush(); } }";
    passes_only_with_flush("my sol.cs", "", source, "w.Flush();", "`Flush()`");
}

const CARGO_MAIN: &str = "use std::io::Write;\nfn main() { let mut out = std::io::BufWriter::new(std::io::stdout());\nlet n = k::read(); writeln!(out, \"?\").unwrap(); FLUSH k::read();\nwriteln!(out, \"{}\", k::FACTOR * n).unwrap(); }";

#[test]
fn a_cargo_project_with_a_dependency() {
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    let library = "pub const FACTOR: i32 = 2;\npub fn read() -> i32 { std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap() }";
    let right = CARGO_MAIN.replace("FLUSH", "out.flush().unwrap();");
    let place = Place::with(&[
        ("judge.sh", DOUBLING),
        ("s/Cargo.toml", &(package("s") + "[dependencies]\nk = { path = '../k' }\n")),
        ("s/src/bin/a.rs", &right),
        ("k/Cargo.toml", &package("k")),
        ("k/src/lib.rs", library),
        ("older.rs", &library.replace("= 2", "= 3")),
    ]);
    place.run("run judge.sh s s/Cargo.toml s/src/bin/a.rs").exits(0);
    place.write("s/src/bin/b.rs", CARGO_MAIN.replace("FLUSH", ""));
    place.run("run judge.sh s/src/bin/b.rs --json").rules("ILE", "`.flush()`");
    place.run("run judge.sh s").refuses("has the binaries a, b; name the source file of one");
    place.write("s/src/bin/b.rs", ")(");
    place.run("run judge.sh s/src/bin/b.rs").exits(1).says("unexpected closing delimiter");
    place.run("run judge.sh s/src/bin/a.rs").exits(0);
    place.write("k/src/lib.rs", library.replace("= 2", "= 1 << 30"));
    let record = place.run("run judge.sh s/src/bin/a.rs --json --explain").rules("WA", "");
    assert_eq!(record["finding"], "s/src/bin/a.rs:4: attempt to multiply with overflow");
    place.write("k/src/lib.rs", library);
    place.run("run judge.sh s/src/bin/a.rs").exits(0);
    place.shell("mv older.rs k/src/lib.rs; colloq run judge.sh s/src/bin/a.rs").exits(1);
    assert!(!place.path("s/target").exists());
}

#[test]
fn macros_and_header_folders_reach_the_compiler_and_the_repeat_line() {
    needs!("gcc", "python3");
    let source =
        "#include <stdio.h>\n#include <acl/all>\nint main() { printf(\"%d\\n\", HALF * TIMES); }";
    let place = Place::doubling("a.c", source);
    place.write("my lib/acl/all", "#define HALF 500\n");
    place
        .run("run judge.sh a.c")
        .exits(1)
        .says("colloq looks for headers in ")
        .says("-I DIR adds one");
    place.run("run judge.sh a.c -I 'my lib' -DTIMES=2").exits(0);
    let record =
        place.run("run judge.sh a.c -I 'my lib' -D 'TIMES=(1 + 2)' --json").rules("WA", "");
    place.shell(record["repeat"].as_str().unwrap()).exits(1).says("> 1500");
    place.write("my lib/acl/all", "#define HALF 5\n");
    place.run("run judge.sh a.c -I 'my lib' -DTIMES=2").exits(1);
    place.run("run judge.sh a.c -I nowhere").refuses("there is no such folder");
    place.write("a.py", "print(1000)");
    place.run("run judge.sh a.py -D X").exits(0).says("-D does not apply to python");
}

#[test]
fn java_is_told_that_it_is_judged_and_runs_the_likely_main() {
    needs!("javac");
    let class = |name, answer| {
        format!(
            "class {name} {{ public static void main(String[] a) {{ System.out.println({answer}); }} }}\n"
        )
    };
    let right = "System.getProperty(\"ONLINE_JUDGE\") == null ? 0 : 1000";
    let place = Place::doubling("a.java", &(class("Helper", "0") + &class("Solution", right)));
    place.run("run judge.sh a.java -t 20").exits(0);
    place.write("a.java", class("Helper", "0") + &class("Task", right));
    place.run("run judge.sh a.java -t 20").exits(1).says("a `main` in each of Helper, Task");
}

#[test]
fn a_comment_in_a_legacy_encoding_does_no_harm() {
    needs!("python3", "javac", "go", "gcc", "node");
    let rows = [
        ("a.py", "#", "print(1000)"),
        ("a.rs", "//", "fn main() { println!(\"1000\") }"),
        ("a.go", "//", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(1000) }"),
        (
            "A.java",
            "//",
            "class A { public static void main(String[] a) { System.out.println(1000); } }",
        ),
        ("a.c", "//", "#include <stdio.h>\nint main() { puts(\"1000\"); }"),
        ("a.js", "//", "console.log('1000')"),
    ];
    for (name, mark, code) in rows {
        let place = Place::doubling(name, "");
        place.write(
            name,
            [mark.as_bytes(), b" \xee\xf2\xe2\xe5\xf2 \x85\r\n", code.as_bytes()].concat(),
        );
        let ran = place.run(&format!("run judge.sh {name} -t 20")).exits(0);
        assert_eq!(
            ran.stderr.contains("is not UTF-8"),
            !["a.c", "a.js"].contains(&name),
            "{ran:?}"
        );
    }
}

#[test]
fn a_self_contained_table_inherits_nothing_from_a_built_in_language() {
    let place = Place::doubling("a.own", "1000\n");
    for name in ["pascal", "csharp", "pypy", "cargo", "cpp17", "cpp", "python"] {
        place.write(
            "colloq.toml",
            format!("[languages.{name}]\nextensions = ['own']\nrun = 'cat {{flags}} {{source}}'"),
        );
        place.run("run judge.sh a.own").exits(0);
        place.run(&format!("run judge.sh a.own --lang {name} --debug")).exits(0);
    }
}

#[test]
fn a_source_in_utf16_without_its_mark_is_not_built() {
    let sources =
        [("a.sh", "echo 1000\n"), ("a.py", "print(1000)\n"), ("p/a.c", "int main() {}\n")];
    for (name, source) in sources {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let place = Place::doubling(name, "");
            place.write(name, source.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>());
            let program = name.split('/').next().unwrap();
            let cause = format!("{name}: this file seems to be UTF-16 without a byte-order mark");
            place
                .run(&format!("run judge.sh {program}"))
                .exits(if program == name { 2 } else { 1 })
                .says(&cause);
        }
    }
}

#[test]
fn a_folder_may_hold_scripts_and_jars_but_not_a_second_language() {
    needs!("python3");
    let place = Place::doubling("p/main.py", "print(1000)");
    place.write("p/test.sh", "");
    place.write("p/library.jar", "");
    place.run("run judge.sh p").exits(0);
    place.write("p/old.pas", "");
    place
        .run("run judge.sh p")
        .exits(1)
        .says("CE: p: a folder is one program, but this mixes pascal and python");
}

#[test]
fn clang_with_its_own_library_gets_a_bits_header() {
    needs!("clang++");
    let place = Place::doubling(
        "a.cpp",
        "#include <bits/stdc++.h>\nint main() { std::optional<int> n = _LIBCPP_VERSION; std::cin >> *n; std::cout << std::lcm(*n, 8) << std::endl; }",
    );
    place.write(
        "colloq.toml",
        "[languages.cpp]\ncompiler = 'clang++'\nflags = '-std=c++20 -stdlib=libc++'",
    );
    let has_library = place
        .shell("echo '#include <vector>' | clang++ -stdlib=libc++ -fsyntax-only -xc++ -")
        .status;
    if crate::support::has("libc++", has_library == Some(0)) {
        place.run("run judge.sh a.cpp").exits(0);
    }
}
