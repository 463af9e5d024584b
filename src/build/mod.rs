//! Turns a [`Recipe`](crate::model::recipe::Recipe) into a program that can be started.
//!
//! Start at [`Builder`]. It reads the `sources`, makes a `choice` of language from the `config`,
//! finds the `toolchain`, and runs a `job`, whose result stays in the `cache`.

mod attachments;
mod builder;
mod cache;
mod cache_names;
mod cargo;
mod choice;
mod compiler;
mod config;
mod config_files;
mod confined;
mod constants;
mod debug_checks;
mod depfile;
mod disk;
mod encoding;
mod fallback;
mod headers;
mod hidden_neighbours;
mod interpreter;
mod java;
mod job;
mod known_language;
mod language;
mod lexer;
mod neighbours;
mod precompiled;
mod prune;
mod script_tools;
mod sources;
mod toolchain;

pub use builder::Builder;
pub use cache::Cache;
pub use config::is_named_as_a_source;
pub use config_files::config_paths;
pub use constants::substitute_constants;
pub use debug_checks::begins_added_code;

/// Runs every parser of this module on `text`, for the fuzzer.
#[cfg(fuzzing)]
pub fn parse_all(text: &str) {
    let _ = config::LanguageConfig::built_in().apply(text, "".as_ref());
    let _ = java::public_class(text);
    let _ = java::main_signature(text.as_bytes());
    let _ = lexer::code_of(text.as_bytes(), lexer::LexicalRules::Rust);
    let _ = depfile::words(text.as_bytes());
}
