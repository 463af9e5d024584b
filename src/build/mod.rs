//! Turning a recipe into a program: languages, their toolchains, and the cache.

mod attachments;
mod builder;
mod cache;
mod cargo;
mod checks;
mod choice;
mod compiler;
mod config;
mod depfile;
mod headers;
mod java;
mod job;
mod precompiled;
mod prune;
mod sources;
mod toolchain;

pub use builder::Builder;
pub use cache::Cache;
pub use sources::substitute;

/// For the fuzzer.
#[cfg(fuzzing)]
pub fn parse_all(text: &str) {
    let _ = (
        config::Config::built_in().apply(text, "".as_ref()),
        java::public_class(text),
        depfile::words(text.as_bytes()),
    );
}
