//! Tries the variants of a language in order until one builds, and remembers which one did.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::choice::Variant;
use super::compiler;
use super::known_language::KnownLanguage;
use super::language::{Language, is_standard_flag};
use crate::error::{Error, ErrorContext, Result};
use crate::files::Fingerprint;
use crate::model::cancel::CancelToken;
use crate::model::recipe::Recipe;
use crate::process::program::Program;
use crate::text::clip;

const CHOICE_FILE: &str = "choice.json";

/// The first variant that built a program.
#[derive(Default, Serialize, Deserialize)]
struct ChosenVariant {
    index: usize,
    /// Tells the user why a more wanted variant refused the source, if one did.
    note: Option<String>,
}

/// Builds with the first variant that compiles.
///
/// A failed build leaves nothing in the cache. So the choice is stored under `key`, which spares
/// the next command from repeating the failures.
pub fn build_with_first_fit(
    variants: &[Variant],
    recipe: &Recipe,
    cache: &Cache,
    key: &Fingerprint,
    cancel: &CancelToken,
    build: impl Fn(&Variant) -> Result<Program>,
) -> Result<Program> {
    let mut just_built = None;
    let entry = cache.entry_until(key, cancel, |folder| {
        let (chosen, program) = try_in_order(variants, recipe, &build)?;
        let json = serde_json::to_vec(&chosen).writing(folder)?;
        fs::write(folder.join(CHOICE_FILE), json).writing(folder)?;
        let dependencies = program.origin.dependencies.clone();
        just_built = Some(program);
        Ok(dependencies)
    })?;
    let chosen = read_choice(&entry.folder.join(CHOICE_FILE))?;
    let mut program = match just_built {
        Some(program) => program,
        None => build(variants.get(chosen.index).unwrap_or(&variants[0]))?,
    };
    program.origin.notes.extend(chosen.note);
    Ok(program)
}

fn read_choice(path: &Path) -> Result<ChosenVariant> {
    Ok(serde_json::from_slice(&fs::read(path).reading(path)?).unwrap_or_default())
}

/// If no variant builds, the error is that of the best standard that the compiler has. For Python
/// it is CPython's, because PyPy may only lack a module.
fn try_in_order(
    variants: &[Variant],
    recipe: &Recipe,
    build: impl Fn(&Variant) -> Result<Program>,
) -> Result<(ChosenVariant, Program)> {
    let mut refusal: Option<(&Variant, Error)> = None;
    for (index, variant) in variants.iter().enumerate() {
        let error = match build(variant) {
            Ok(program) => {
                let note = refusal
                    .map(|(refuser, error)| note_on_fallback(recipe, refuser, &error, variant));
                return Ok((ChosenVariant { index, note }, program));
            }
            Err(error) if error.is_compile_error() => error,
            Err(error) => return Err(error),
        };
        let is_last = index + 1 == variants.len();
        let is_worth_showing = is_last || !lacks_standard(&variant.language, &error);
        let is_cpython = variant.language.known_as() == KnownLanguage::CPython;
        if (refusal.is_none() && is_worth_showing) || is_cpython {
            refusal = Some((variant, error));
        }
    }
    match refusal {
        Some((_, error)) => Err(error),
        None => Err(Error::input("there is no way to build it")),
    }
}

fn note_on_fallback(recipe: &Recipe, refuser: &Variant, error: &Error, used: &Variant) -> String {
    // Compilers print `error: ...`, and Python prints `SyntaxError: ...`.
    let reason = match error.tool_output().lines().find_map(|line| line.split_once("rror: ")) {
        Some((_, first_error)) => format!(" ({})", clip(first_error, 80)),
        None => String::new(),
    };
    let path = recipe.path.display();
    format!("{path} does not build as {}{reason}, so it is {}", refuser.name, used.name)
}

/// Whether the build failed because the compiler does not know the language's `-std=` flag.
pub fn lacks_standard(language: &Language, error: &Error) -> bool {
    let diagnostics = compiler::without_quoted_source(error.tool_output());
    let is_refused =
        |flag: &str| diagnostics.lines().any(|line| line.contains("error") && line.contains(flag));
    language.usual_flags().iter().any(|flag| is_standard_flag(flag) && is_refused(flag))
}
