//! The forms that a problem comes in. Each has a reader that gives a `Problem`.

mod archive;
pub mod built_in;
pub mod case_files;
pub mod companion;
pub mod export;
mod icpc;
pub mod interactor;
mod metadata;
pub mod one_file;
pub mod package;
mod polygon;
pub mod sample;
pub mod transcript;

pub use icpc::Version;

/// For the fuzzer.
#[cfg(fuzzing)]
pub fn read_both_formats(root: &std::path::Path) {
    let _ = (icpc::read(root), polygon::read(root));
}
