//! Builds a Cargo project. Cargo itself decides what needs to be compiled again.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::cache::Cache;
use super::compiler::Compilation;
use super::depfile;
use super::headers::SearchPath;
use super::known_language::KnownLanguage;
use super::language::Language;
use super::toolchain::Toolchain;
use crate::error::{Error, ErrorContext, Result};
use crate::files::{self, Fingerprint};
use crate::model::cancel::CancelToken;
use crate::model::flag::Flag;
use crate::model::recipe::Recipe;
use crate::os::files::FileStamp;
use crate::process::program::{Program, SourcePath};

const MANIFEST: &str = "Cargo.toml";

/// A folder with a `Cargo.toml`.
pub struct CargoProject {
    folder: PathBuf,
    /// The user asked for the project, and not just for a file in it. Such a file is first
    /// compiled alone, which is quicker.
    pub is_named_by_user: bool,
    /// The source of the binary that is wanted, if the user named that file.
    main_source: Option<PathBuf>,
}

/// A line of JSON in which Cargo reports a binary that it built.
#[derive(Deserialize)]
struct Artifact {
    target: CargoTarget,
    executable: PathBuf,
    /// The binary was up to date already.
    fresh: bool,
}

#[derive(Deserialize)]
struct CargoTarget {
    name: String,
    src_path: PathBuf,
}

impl CargoProject {
    /// The project that the recipe names by its folder, its manifest or the source of a binary.
    /// `path` is the recipe's path, made absolute.
    pub fn of(recipe: &Recipe, path: &Path) -> Option<Self> {
        let named_language = recipe.language.as_deref().map(KnownLanguage::from_name);
        let may_be_rust =
            matches!(named_language, None | Some(KnownLanguage::Rust | KnownLanguage::Cargo));
        let has_scripts = ["build", "run"].iter().any(|name| path.join(name).is_file());
        if !may_be_rust || (recipe.layout.obeys_scripts && has_scripts) {
            return None;
        }
        let is_source = files::has_extension(path, "rs");
        let folder = if is_source {
            path.ancestors().take(5).find(|ancestor| ancestor.ends_with("src"))?.parent()?
        } else if path.ends_with(MANIFEST) {
            path.parent()?
        } else {
            path
        };
        if !folder.join(MANIFEST).is_file() {
            return None;
        }
        Some(Self {
            folder: folder.to_owned(),
            is_named_by_user: !is_source || named_language == Some(KnownLanguage::Cargo),
            main_source: if is_source { Some(path.to_owned()) } else { None },
        })
    }

    pub fn build(
        &self,
        recipe: &Recipe,
        language: &Language,
        toolchain: &Toolchain,
        cache: &Cache,
        cancel: &CancelToken,
    ) -> Result<Program> {
        let mut key = Fingerprint::default();
        key.add(format!("cargo {:?} {}", self.folder, recipe.compiler.is_debug));
        let (target_folder, _lock) = cache.workspace(&key)?;
        remove_if_stale(&target_folder.join("release"));
        let compilation = Compilation {
            argv: self.command(recipe, language, toolchain, &target_folder),
            environment: Vec::new(),
            folder: &self.folder,
            access: None,
            search: &SearchPath::without_depfile(),
            recipe,
        };
        let artifact = compilation.run(cancel).and_then(|json| self.wanted_binary(&json, recipe));
        // A failed build may also have made the folder grow.
        if !artifact.as_ref().is_ok_and(|artifact| artifact.fresh) {
            cache.count_size_of(&target_folder);
        }
        self.program(&artifact?.executable, recipe, language, cache)
    }

    fn command(
        &self,
        recipe: &Recipe,
        language: &Language,
        toolchain: &Toolchain,
        target_folder: &Path,
    ) -> Vec<OsString> {
        let mut flags = language.usual_flags().to_vec();
        flags.extend(language.flags_of_build(recipe));
        let mut argv = language.build.clone().unwrap_or_default().expand(&vec![
            ("compiler", vec![toolchain.compiler.clone().into()]),
            ("flags", flags.into_iter().map(OsString::from).collect()),
        ]);
        argv.extend(["--message-format".into(), "json-render-diagnostics".into()]);
        argv.extend(["--target-dir".into(), target_folder.into()]);
        // Only this binary is built, since one for another problem may well be unfinished.
        if let Some(name) = self.binary_name() {
            argv.extend(["--bin".into(), name.into()]);
        }
        argv
    }

    /// The program for an executable that Cargo has built.
    fn program(
        &self,
        executable: &Path,
        recipe: &Recipe,
        language: &Language,
        cache: &Cache,
    ) -> Result<Program> {
        // A copy is run, because Cargo replaces its own file when the project changes.
        let entry = cache.entry(Fingerprint::default().add_file(executable)?, |folder| {
            fs::copy(executable, folder.join("program")).writing(folder)?;
            Ok(Vec::new())
        })?;
        let mut program = Program::executable(vec![entry.folder.join("program").into()], None)?;
        language.describe(&mut program, recipe);

        let mut sources = depfile::read(&executable.with_extension("d"));
        sources.retain(|path| path.is_file());
        let current_folder = std::env::current_dir().unwrap_or_default();
        let source_path = |path: &PathBuf| SourcePath {
            built: path.clone(),
            shown: path.strip_prefix(&current_folder).unwrap_or(path).to_owned(),
            is_attached: false,
        };
        let origin = &mut program.origin;
        origin.sources = sources.iter().map(source_path).collect();
        // A panic names its file from the project's folder. A dependency may have a file of that
        // name too, so the shortest paths come first.
        origin.sources.sort_by_key(|source| source.built.components().count());
        origin.dependencies = [sources, vec![self.folder.join(MANIFEST)]].concat();
        origin.built_from.clone_from(&origin.dependencies);
        if !recipe.compiler.defines.is_empty() {
            origin.notes.push(language.note_on_ignored(Flag::Define));
        }
        if !recipe.compiler.include_folders.is_empty() {
            origin.notes.push(language.note_on_ignored(Flag::Include));
        }
        Ok(program)
    }

    /// The name of the binary whose source the user named. It comes from the manifest's `[[bin]]`,
    /// or else from Cargo's rules for `src/main.rs` and `src/bin`.
    fn binary_name(&self) -> Option<String> {
        let source = self.main_source.as_ref()?.strip_prefix(&self.folder).ok()?;
        let manifest: toml::Table =
            files::read_text(&self.folder.join(MANIFEST), 1).ok()?.parse().ok()?;
        let text_of = |table: &toml::Value, key| table.get(key)?.as_str().map(str::to_owned);
        let has_source = |binary: &&toml::Value| {
            text_of(binary, "path").is_some_and(|path| source == Path::new(&path))
        };
        let binaries = manifest.get("bin").and_then(toml::Value::as_array);
        if let Some(binary) = binaries.into_iter().flatten().find(has_source) {
            text_of(binary, "name")
        } else if source == Path::new("src/main.rs") {
            text_of(manifest.get("package")?, "name")
        } else {
            let file_or_folder = source.strip_prefix("src/bin").ok()?.iter().next()?;
            Some(files::stem_of(file_or_folder.as_ref()))
        }
    }

    /// Picks the binary to run from those that Cargo has reported.
    fn wanted_binary(&self, json_lines: &[u8], recipe: &Recipe) -> Result<Artifact> {
        let lines = json_lines.split(|&byte| byte == b'\n');
        let mut binaries: Vec<Artifact> =
            lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
        if self.main_source.is_none() && binaries.len() == 1 {
            return Ok(binaries.remove(0));
        }
        binaries.sort_by(|a, b| a.target.name.cmp(&b.target.name));
        let source = self.main_source.clone().unwrap_or_else(|| self.folder.join("src/main.rs"));
        let has_source = |binary: &Artifact| {
            binary.target.src_path.canonicalize().ok() == source.canonicalize().ok()
        };
        if let Some(index) = binaries.iter().position(has_source) {
            return Ok(binaries.swap_remove(index));
        }
        let names: Vec<&str> = binaries.iter().map(|binary| &*binary.target.name).collect();
        let cause = if names.is_empty() {
            "this Cargo project has no binary".to_owned()
        } else {
            let names = names.join(", ");
            format!("this Cargo project has the binaries {names}; name the source file of one")
        };
        Err(Error::in_file(&recipe.path, cause))
    }
}

/// Removes Cargo's products if a source was replaced in a way that Cargo would miss. Cargo goes by
/// the time of modification, which a file keeps when it is moved or restored.
fn remove_if_stale(products: &Path) {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let has_replaced_source = |depfile: &PathBuf| {
        let built = modified(&depfile.with_extension(""));
        depfile::read(depfile).iter().any(|source| {
            let has_changed =
                FileStamp::of(source).is_some_and(|stamp| Some(stamp.changed()) > built);
            has_changed && modified(source) <= built
        })
    };
    let paths = files::list(products).unwrap_or_default();
    if paths.iter().filter(|path| files::has_extension(path, "d")).any(has_replaced_source) {
        let _ = files::remove(products);
    }
}
