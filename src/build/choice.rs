//! Decides which language a program is in, and which variants of that language to try.

use std::cmp::Reverse;

use super::config::LanguageConfig;
use super::known_language::KnownLanguage::{
    self, Bash, C, CPython, Cpp, Jar, Java, Kotlin, PyPy, Rust,
};
use super::language::Language;
use super::sources::Sources;
use crate::error::{Error, ErrorKind, Result};
use crate::model::recipe::Recipe;
use crate::process::template::CommandTemplate;

/// If an ICPC program has equally many files in two languages, the earlier of these wins.
const ICPC_PRIORITY: [KnownLanguage; 6] = [Cpp, C, CPython, Java, Kotlin, Rust];

/// A helper script or a library does not make a folder a program in two languages.
const HELPER_LANGUAGES: [KnownLanguage; 2] = [Bash, Jar];

/// Python 2 is not built in, but a user may define it under this name.
const PYTHON_2: &str = "python2";

/// Checks a source's syntax, and also fails if a module that it imports is missing, as numpy
/// usually is on PyPy.
const CHECK_IMPORTS: &str = "\
import ast, importlib.util, os, sys
sys.tracebacklimit, sys.path[0] = 0, os.path.dirname(sys.argv[1])
source = open(sys.argv[1], 'rb').read()
compile(source, sys.argv[1], 'exec')
for node in ast.parse(source).body:
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
    names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
    for name in names:
        importlib.util.find_spec(name.split('.')[0]) or sys.exit('error: no module ' + name)";

/// One way to build a program, such as `cpp17` or `pypy`.
pub struct Variant {
    /// The name that the user would give. For `cpp17`, the name in `language` is `cpp`.
    pub name: String,
    pub language: Language,
}

impl Variant {
    fn plain(language: Language) -> Self {
        Self { name: language.name.clone(), language }
    }

    fn is_pypy(&self) -> bool {
        KnownLanguage::from_name(&self.name) == PyPy
    }
}

/// The variants to try, the most wanted first. There is at least one.
pub fn variants(
    sources: &mut Sources,
    recipe: &Recipe,
    config: &LanguageConfig,
) -> Result<Vec<Variant>> {
    let language = language_of(sources, recipe, config)?;
    let script_asks_for_pypy = recipe.language.is_none()
        && language.known_as() == CPython
        && interpreter_of_entry(sources, &language, recipe).starts_with("pypy");
    let wanted_names = if script_asks_for_pypy { &[PyPy.name()] } else { recipe.variants };
    let mut variants = variants_of(&language, wanted_names, config);

    if let [pypy] = &mut variants[..]
        && pypy.is_pypy()
    {
        if pypy.language.compiler.as_ref().is_some_and(|name| which::which(name).is_err()) {
            let asker =
                if script_asks_for_pypy { &recipe.path.to_string_lossy() } else { "the package" };
            sources.notes.push(format!(
                "{asker} asks for PyPy, which is not installed, so it runs on CPython"
            ));
            variants.clear();
        } else if !script_asks_for_pypy && !pypy.language.is_custom {
            // A missing module then fails the build, and the next variant, CPython, is tried.
            let words = ["{compiler}", "-Bc", CHECK_IMPORTS, "{source}"];
            pypy.language.build = Some(CommandTemplate::from_words(words));
        }
    }
    let may_fall_back = language.known_as().is_python() && !script_asks_for_pypy;
    if variants.is_empty() || may_fall_back {
        variants.push(Variant::plain(language));
    }
    Ok(variants)
}

/// Those of the named variants that belong to `language`. A customised language has none.
fn variants_of(language: &Language, names: &[&str], config: &LanguageConfig) -> Vec<Variant> {
    if language.is_custom {
        return Vec::new();
    }
    let look_up = |&name: &&str| Some(Variant { name: name.into(), language: config.named(name)? });
    let belongs = |variant: &Variant| {
        variant.language.name == language.name
            || (language.known_as().is_python() && variant.is_pypy())
    };
    names.iter().filter_map(look_up).filter(belongs).collect()
}

/// The language that the recipe names, or else the one that the files show.
fn language_of(sources: &Sources, recipe: &Recipe, config: &LanguageConfig) -> Result<Language> {
    let python_2 = || {
        let cause = "this is Python 2, which is not built in";
        config.named(PYTHON_2).ok_or_else(|| unknown_language(cause, recipe, config))
    };
    match &recipe.language {
        Some(name) if name == PYTHON_2 => python_2(),
        Some(name) => config.named(name).ok_or_else(|| {
            unknown_language(&format!("the language `{name}` is unknown"), recipe, config)
        }),
        None => {
            let language = by_extension(sources, recipe, config)
                .or_else(|error| by_shebang(sources, config).ok_or(error))?;
            let is_python_2 = language.known_as().is_python()
                && interpreter_of_entry(sources, &language, recipe).starts_with(PYTHON_2);
            if is_python_2 {
                python_2().map_err(|error| error.with_kind(ErrorKind::Malformed))
            } else {
                Ok(language)
            }
        }
    }
}

fn by_extension(sources: &Sources, recipe: &Recipe, config: &LanguageConfig) -> Result<Language> {
    let language_of_each_file: Vec<&Language> =
        sources.files.keys().filter_map(|path| config.of_file(path)).collect();
    let mut languages = language_of_each_file.clone();
    languages.sort_by_key(|language| &language.name);
    languages.dedup_by_key(|language| &language.name);
    for helper in HELPER_LANGUAGES {
        if languages.len() > 1 {
            languages.retain(|language| language.known_as() != helper);
        }
    }
    if recipe.layout.is_from_icpc {
        languages.sort_by_key(|language| {
            let files = language_of_each_file.iter().filter(|other| other.name == language.name);
            let priority = ICPC_PRIORITY.iter().position(|known| *known == language.known_as());
            (Reverse(files.count()), priority.unwrap_or(usize::MAX))
        });
        languages.truncate(1);
    }
    match languages[..] {
        [language] => Ok(language.clone()),
        [] => {
            let cause = if recipe.path.is_dir() {
                "the folder holds no source file of a known language"
            } else {
                "this is neither an executable nor a source file of a known language"
            };
            Err(unknown_language(cause, recipe, config).with_kind(ErrorKind::Malformed))
        }
        [first, second, ..] => Err(Error::malformed(
            &recipe.path,
            format!("a folder is one program, but this mixes {} and {}", first.name, second.name),
        )),
    }
}

/// The language of a single script, which may have no extension and have lost its executable bit.
fn by_shebang(sources: &Sources, config: &LanguageConfig) -> Option<Language> {
    if !sources.is_single_file() {
        return None;
    }
    let script = sources.files.values().next()?;
    let language = match &*interpreter_of(&script.bytes) {
        "sh" | "bash" => Bash,
        name if name.starts_with("python") || name.starts_with("pypy") => CPython,
        _ => return None,
    };
    config.named(language.name())
}

fn interpreter_of_entry(sources: &Sources, language: &Language, recipe: &Recipe) -> String {
    let entry = sources.in_language(language, recipe).into_iter().next();
    entry.map(|path| interpreter_of(sources.bytes_of(&path))).unwrap_or_default()
}

/// The name of the program that a script's `#!` line starts. It is empty if there is no such line.
fn interpreter_of(script: &[u8]) -> String {
    let after_mark = script.strip_prefix(b"#!").unwrap_or_default();
    let line = after_mark.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let line = String::from_utf8_lossy(line);
    let mut names = line.split_whitespace().filter_map(|word| word.rsplit(['/', '\\']).next());
    // The line may be `#!/usr/bin/env -S NAME=VALUE python3`.
    let belongs_to_env = |word: &str| word == "env" || word.starts_with('-') || word.contains('=');
    names.find(|word| !belongs_to_env(word)).unwrap_or_default().to_owned()
}

fn unknown_language(cause: &str, recipe: &Recipe, config: &LanguageConfig) -> Error {
    let advice = format!("colloq knows {}, and colloq.toml can add others", config.names());
    Error::new(ErrorKind::NoToolchain, format!("{}: {cause}; {advice}", recipe.path.display()))
}
