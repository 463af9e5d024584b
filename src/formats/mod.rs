//! Reads a problem in any of the forms that it comes in, such as a package, a single judge or a
//! transcript. Every reader returns a `Problem`. The `export` module writes packages.

pub mod archive;
pub mod built_in;
pub mod case_files;
pub mod companion;
pub mod export;
mod frontier;
mod icpc;
mod interactbench;
pub mod interactor;
mod italy;
mod metadata;
mod olympiad;
pub mod one_file;
pub mod package;
mod polygon;
pub mod sample;
mod tps;
pub mod transcript;
mod yaml;

pub use icpc::IcpcVersion;

/// Runs every package reader on one folder, so that the fuzzer can look for panics.
#[cfg(fuzzing)]
pub fn read_every_format(root: &std::path::Path) {
    let context = metadata::ReaderContext {
        stated_wiring: Default::default(),
        wants_adversary: false,
        admit_folder: &|_| Ok(()),
        run: &|_| Ok(Vec::new()),
    };
    let _ = (icpc::read(root), polygon::read(root), frontier::read(root));
    let _ = (tps::read(root, &context), italy::read(root, &context));
    let _ = interactbench::read(root, &context);
}
