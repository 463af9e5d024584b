//! Packages as zips.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::support::Place;

/// A text that starts with `->` makes a link.
fn zipped(more: &[(&str, &str)]) -> Place {
    let basics = [
        ("top/problem.yaml", "validation: custom interactive"),
        ("top/.timelimit", "3"),
        ("top/output_validators/judge/run", "#!/bin/sh\nread line; exit 42"),
        ("top/data/secret/1.in", ""),
        ("top/submissions/accepted/a.sh", ""),
        ("__MACOSX/top/._problem.yaml", ""),
    ];
    let place = Place::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(place.path("p.zip")).unwrap());
    for (name, text) in basics.iter().chain(more) {
        match text.strip_prefix("->") {
            Some(target) => zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap(),
            None => {
                zip.start_file(name, SimpleFileOptions::default()).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap();
    place
}

#[test]
fn a_zip_reads_like_its_folder_links_included() {
    let ran = zipped(&[("top/data/secret/2.in", "->1.in")]).run("verify p.zip --json").exits(0);
    assert_eq!(ran.records("case").len(), 2);
}

#[test]
fn a_zip_cannot_reach_outside() {
    let table: [(&[(&str, &str)], &str); 3] = [
        (&[("../../../escaped", "x")], "outside the package"),
        (&[("top/link", "->../../../.."), ("top/link/escaped", "x")], "leads outside"),
        (&[("top/data/secret/2.in", "->../../../../../../p.zip")], "leads outside"),
    ];
    for (entries, words) in table {
        let place = zipped(entries);
        place.run("verify p.zip").refuses(words);
        assert!(!place.path("escaped").exists());
    }
}

#[test]
fn a_zip_that_is_too_large_or_broken_is_refused() {
    let place = zipped(&[]);
    let mut bytes = std::fs::read(place.path("p.zip")).unwrap();
    let first_entry = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    for (claimed, words) in [(u32::MAX - 1, "limit of 2048 MiB"), (1, "problem.yaml")] {
        bytes[first_entry + 24..][..4].copy_from_slice(&claimed.to_le_bytes());
        place.write("p.zip", &bytes);
        place.run("verify p.zip").refuses(words);
    }
    place.write("p.zip", &bytes[..100]);
    place.run("verify p.zip").refuses("readable zip");
}
