//! Imports point one way.

use crate::support::ROOT;

#[test]
fn no_module_imports_one_above_it() {
    let layers: [&[&str]; 6] = [
        &["kit"],
        &["problems"],
        &["error", "files", "text"],
        &["run"],
        &["report", "stress", "package"],
        &["cli", "solution", "fuzzing"],
    ];
    let layer = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    let mut imports = 0;
    for entry in walkdir::WalkDir::new(format!("{ROOT}/src")).min_depth(1) {
        let path = entry.unwrap().path().to_string_lossy().into_owned();
        let own = path[ROOT.len() + "/src/".len()..].split(['/', '.']).next().unwrap();
        let Ok(text) = std::fs::read_to_string(&path) else { continue };
        for used in text
            .split("crate::")
            .skip(1)
            .filter_map(|rest| rest.split(|c: char| !c.is_ascii_lowercase()).next())
        {
            assert!(
                used == own
                    || layer(used) < layer(own)
                    || layer(own) == Some(2) && layer(used) == Some(2),
                "{path} imports {used}"
            );
            imports += 1;
        }
    }
    assert!(imports > 100);
}
