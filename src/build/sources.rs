//! The files that make up a program, under the names and with the bytes that its compiler gets.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{LanguageConfig, is_header};
use super::constants::substitute_constants;
use super::known_language::KnownLanguage;
use super::language::Language;
use super::{encoding, java};
use crate::error::{Error, ErrorContext, Result};
use crate::files::{self, Fingerprint, MIB};
use crate::model::flag::Flag;
use crate::model::recipe::Recipe;
use crate::os;
use crate::process::local_files::reachable_from;
use crate::process::sandbox::Sandbox;

/// The most that a program's files may hold together.
const LARGEST_MIB: u64 = 64;

/// A program's files, held in memory.
#[derive(Clone)]
pub struct Sources {
    /// The files, by their paths within the program.
    pub files: BTreeMap<PathBuf, SourceFile>,
    /// The compiler can take the user's own file. Otherwise it gets a copy in the build's folder.
    pub in_place: bool,
    /// The path of the source, if the program is one file that may read the files beside it.
    source_with_neighbours: Option<PathBuf>,
    /// The files beside that source which are copied together with it.
    neighbours: BTreeMap<PathBuf, SourceFile>,
    /// A source whose strings may have changed, because its encoding had to be guessed.
    pub source_with_guessed_encoding: Option<PathBuf>,
    config: Arc<LanguageConfig>,
    /// The paths in `files` that came from a package's `include` folder.
    included: Vec<PathBuf>,
    total_bytes: u64,
    /// What the user should know about how the files were read.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct SourceFile {
    /// The path that the user knows the file by.
    pub origin: PathBuf,
    pub bytes: Vec<u8>,
    is_executable: bool,
    pub role: FileRole,
}

/// Why a file is part of a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    /// The file belongs to the program itself.
    Own,
    /// An attached stub or grader, which has the entry point.
    AttachedMain,
    /// Any other attached source or header.
    AttachedSource,
    /// A file that is attached for the program to read.
    AttachedData,
}

impl Sources {
    /// Reads the file, or the whole folder, that the recipe names.
    pub fn read(
        recipe: &Recipe,
        config: &Arc<LanguageConfig>,
        sandbox: Option<&Sandbox>,
    ) -> Result<Self> {
        let mut sources = Self {
            files: BTreeMap::new(),
            in_place: false,
            source_with_neighbours: None,
            neighbours: BTreeMap::new(),
            source_with_guessed_encoding: None,
            config: Arc::clone(config),
            included: Vec::new(),
            total_bytes: 0,
            notes: Vec::new(),
        };
        if recipe.path.is_dir() {
            // The links in a package have been checked, and may lead to any of its files.
            let is_in_package =
                sandbox.is_some_and(|sandbox| sandbox.shows_problem_folder(&recipe.path));
            sources.add_folder(recipe, sandbox.is_some() && !is_in_package)?;
        } else {
            let folder = files::folder_of(&recipe.path);
            if sandbox.is_none_or(|sandbox| sandbox.shows_problem_folder(folder)) {
                sources.in_place = true;
                sources.source_with_neighbours = Some(recipe.path.clone());
            }
            let name = recipe.path.file_name().unwrap_or_default();
            sources.add(name.into(), &recipe.path, recipe)?;
        }
        Ok(sources)
    }

    fn add_folder(&mut self, recipe: &Recipe, refuses_links_out: bool) -> Result<()> {
        let real_folder = fs::canonicalize(&recipe.path).reading(&recipe.path)?;
        for relative in files::list_deep(&recipe.path)? {
            if recipe.layout.is_from_icpc && !relative.iter().all(files::is_icpc_name) {
                continue;
            }
            let path = recipe.path.join(&relative);
            if refuses_links_out
                && !fs::canonicalize(&path).reading(&path)?.starts_with(&real_folder)
            {
                let cause = format!(
                    "this link leaves the program's folder, which {} forbids",
                    Flag::Sandbox
                );
                return Err(Error::malformed(&path, cause));
            }
            self.add(relative, &path, recipe)?;
        }
        Ok(())
    }

    /// Reads the file at `path`, and adds it to the program under the name `relative`.
    pub fn add(&mut self, relative: PathBuf, path: &Path, recipe: &Recipe) -> Result<()> {
        let too_large = || {
            let cause = format!("the program is larger than the limit of {LARGEST_MIB} MiB");
            Error::malformed(&recipe.path, cause)
        };
        if path.metadata().is_ok_and(|metadata| metadata.len() > LARGEST_MIB * MIB) {
            return Err(too_large());
        }
        let on_disk = files::read(path, LARGEST_MIB)?;
        let is_script = matches!(relative.to_str(), Some("build" | "run"));
        let mut bytes = if is_script && recipe.layout.obeys_scripts {
            files::as_unix_text(on_disk.clone())
        } else if path == recipe.path || self.config.is_source(path) {
            encoding::normalise(path, &on_disk)
        } else {
            on_disk.clone()
        };
        let constants = &recipe.additions.constants;
        if !constants.is_empty()
            && let Ok(text) = std::str::from_utf8(&bytes)
        {
            bytes =
                substitute_constants(text, constants, LARGEST_MIB).ok_or_else(too_large)?.into();
        }
        if bytes != on_disk {
            self.in_place = false;
        }
        self.total_bytes += bytes.len() as u64;
        let is_executable = is_script || files::is_executable(path);
        let file =
            SourceFile { origin: path.to_owned(), bytes, is_executable, role: FileRole::Own };
        self.files.insert(relative, file);
        if self.total_bytes > LARGEST_MIB * MIB { Err(too_large()) } else { Ok(()) }
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(Path::new(name))
    }

    pub fn is_single_file(&self) -> bool {
        self.files.len() == 1
    }

    /// The name of the program's file, if it has just one.
    pub fn only_name(&self) -> Option<PathBuf> {
        if self.is_single_file() { self.files.keys().next().cloned() } else { None }
    }

    /// The paths that the user knows the files by.
    pub fn origins(&self) -> Vec<PathBuf> {
        let all_files = self.files.values().chain(self.neighbours.values());
        all_files.map(|file| file.origin.clone()).collect()
    }

    /// Converts and renames the files as the language's compiler needs, and adds those that the
    /// package includes for this language.
    pub fn adapt_to(&mut self, language: &Language, recipe: &Recipe) -> Result<()> {
        if recipe.layout.is_isolated && language.is_interpreted() {
            self.in_place = false;
            self.source_with_neighbours = None;
        }
        if language.known_as() == KnownLanguage::Pascal && !language.is_custom {
            // Free Pascal does not list the units that it read, so the cache could not follow them.
            self.in_place = false;
        }
        self.refuse_unmarked_utf16(language)?;
        self.convert_legacy_encodings(language);
        if !self.in_place && self.is_single_file() && !recipe.layout.is_from_icpc {
            self.take_neighbours_along(language);
        }
        self.correct_extension(language);
        self.avoid_unreadable_names(language, recipe);
        if language.known_as() == KnownLanguage::Java {
            self.name_after_public_classes(language);
        }
        self.add_included_files(language, recipe)
    }

    fn refuse_unmarked_utf16(&self, language: &Language) -> Result<()> {
        if language.known_as().has_text_sources() {
            for (path, file) in &self.files {
                if self.is_single_file() || language.has_source(path) || is_header(path) {
                    encoding::refuse_unmarked_utf16(&file.origin, &file.bytes)?;
                }
            }
        }
        Ok(())
    }

    /// Makes UTF-8 of the sources that the compiler would refuse for their encoding.
    fn convert_legacy_encodings(&mut self, language: &Language) {
        let is_single_file = self.is_single_file();
        let sources =
            self.files.iter_mut().filter(|(path, _)| is_single_file || language.has_source(path));
        let modules = self.neighbours.iter_mut().filter(|(path, _)| language.has_source(path));
        for (_, file) in sources.chain(modules) {
            let Some(converted) = encoding::read_as_latin1(&file.bytes, language) else { continue };
            file.bytes = converted.utf8;
            self.in_place = false;
            if converted.may_differ {
                self.source_with_guessed_encoding.get_or_insert_with(|| file.origin.clone());
            }
            self.notes.push(format!(
                "{} is not UTF-8, so it is read as Latin-1; save it as UTF-8 if its strings matter",
                file.origin.display()
            ));
        }
    }

    /// A compiler goes by a file's extension, whichever language the user has named.
    fn correct_extension(&mut self, language: &Language) {
        if language.build.is_some()
            && let Some(extension) = language.usual_extension()
            && let Some(name) = self.only_name()
            && !language.has_source(&name)
        {
            self.rename_each(|path, _| path.with_extension(extension));
        }
    }

    /// Builds a copy under another name, if the tools could not open the file under its own.
    fn avoid_unreadable_names(&mut self, language: &Language, recipe: &Recipe) {
        if language.known_as().needs_utf8_paths()
            && std::path::absolute(&recipe.path).is_ok_and(|path| path.to_str().is_none())
        {
            self.rename_each(|path, _| {
                path.to_string_lossy().replace(char::REPLACEMENT_CHARACTER, "_").into()
            });
        }
        if os::TRAITS.needs_ascii_names
            && language.run.is_none()
            && self.only_name().is_some_and(|name| !name.as_os_str().is_ascii())
        {
            self.rename_each(|path, _| {
                Path::new("main").with_extension(path.extension().unwrap_or_default())
            });
        }
    }

    fn name_after_public_classes(&mut self, java_language: &Language) {
        self.rename_each(|path, file| {
            if java_language.claims(path)
                && let Some(class) = java::public_class(&String::from_utf8_lossy(&file.bytes))
            {
                path.with_file_name(class + ".java")
            } else {
                path.to_owned()
            }
        });
    }

    fn rename_each(&mut self, new_name: impl Fn(&Path, &SourceFile) -> PathBuf) {
        self.in_place = false;
        for (path, file) in std::mem::take(&mut self.files) {
            self.files.insert(new_name(&path, &file), file);
        }
    }

    /// Adds an ICPC package's `include/LANGUAGE` folder, or else its `include/default`.
    fn add_included_files(&mut self, language: &Language, recipe: &Recipe) -> Result<()> {
        let Some(root) = &recipe.additions.included else { return Ok(()) };
        let icpc_code = if language.known_as().is_python() { "python3" } else { &language.name };
        let candidates = [root.join(icpc_code), root.join("default")];
        let Some(folder) = candidates.iter().find(|folder| folder.is_dir()) else { return Ok(()) };
        self.in_place = false;
        self.included = files::list_deep(folder)?;
        for relative in self.included.clone() {
            self.add(relative.clone(), &folder.join(relative), recipe)?;
        }
        Ok(())
    }

    /// Lets the copy of a source find the modules and data files that the original would. A C
    /// compiler needs no copies, because it is told the original's folder.
    pub fn take_neighbours_along(&mut self, language: &Language) {
        let Some(Ok(source)) = self.source_with_neighbours.as_ref().map(std::path::absolute) else {
            return;
        };
        if !language.is_interpreted() && language.known_as() != KnownLanguage::Rust {
            return;
        }
        for origin in reachable_from(&source) {
            let Ok(relative) = origin.strip_prefix(files::folder_of(&source)) else { continue };
            let relative = relative.to_owned();
            let Ok(mut bytes) = files::read(&origin, LARGEST_MIB) else { continue };
            if self.total_bytes + bytes.len() as u64 > LARGEST_MIB * MIB {
                continue;
            }
            self.total_bytes += bytes.len() as u64;
            if language.has_source(&relative) {
                bytes = encoding::normalise(&relative, &bytes);
            }
            let is_executable = files::is_executable(&origin);
            let file = SourceFile { origin, bytes, is_executable, role: FileRole::Own };
            self.neighbours.insert(relative, file);
        }
        self.convert_legacy_encodings(language);
    }

    pub fn bytes_of(&self, path: &Path) -> &[u8] {
        &self.files[path].bytes
    }

    /// Adds text to the end of one of the files.
    pub fn append(&mut self, path: &Path, text: &str) {
        self.in_place = false;
        if let Some(file) = self.files.get_mut(path) {
            file.bytes.extend(text.bytes());
        }
    }

    /// Whether the program may expect to find files in its working folder.
    pub fn has_companions(&self) -> bool {
        let may_be_read =
            |file: &&SourceFile| matches!(file.role, FileRole::Own | FileRole::AttachedData);
        self.files.values().filter(may_be_read).count() > 1
    }

    /// The names of the sources in a language, the entry point first.
    pub fn in_language(&self, language: &Language, recipe: &Recipe) -> Vec<PathBuf> {
        let is_source = |path: &&PathBuf| self.is_single_file() || language.has_source(path);
        let mut paths: Vec<PathBuf> = self.files.keys().filter(is_source).cloned().collect();
        paths.sort_by_key(|path| std::cmp::Reverse(self.signs_of_entry_point(path, recipe)));
        paths
    }

    /// Which signs of being the entry point a file has, the strongest sign first.
    fn signs_of_entry_point(&self, path: &PathBuf, recipe: &Recipe) -> [bool; 6] {
        let role = self.files[path].role;
        let stem = files::stem_of(path).to_lowercase();
        let is_called_main = stem == "main" || stem == "__main__";
        [
            role == FileRole::AttachedMain,
            role == FileRole::Own,
            is_called_main && self.included.contains(path),
            recipe.entry.as_ref().is_some_and(|entry| path.ends_with(entry)),
            is_called_main,
            stem == files::stem_of(&recipe.path).to_lowercase(),
        ]
    }

    /// Adds the files to the key of a build.
    pub fn add_to(&self, key: &mut Fingerprint) {
        // The two kinds of build differ: only one that is not in place holds a copy of the sources.
        key.add([u8::from(self.in_place)]);
        for (path, file) in self.neighbours.iter().chain(&self.files) {
            key.add(path.as_os_str().as_encoded_bytes())
                .add(&file.bytes)
                .add([u8::from(file.is_executable)]);
        }
    }

    pub fn write_to(&self, folder: &Path) -> Result<()> {
        for (relative, file) in self.neighbours.iter().chain(&self.files) {
            let path = folder.join(relative);
            files::write(&path, &file.bytes)?;
            if file.is_executable {
                files::make_executable(&path)?;
            }
        }
        Ok(())
    }
}
