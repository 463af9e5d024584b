//! One build of a program's sources, by the commands of one language.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::cache::{Cache, Entry};
use super::compiler::{self, Compilation};
use super::confined::ConfinedBuild;
use super::headers::{self, SearchPath, SourceFolderRank};
use super::hidden_neighbours::HiddenNeighbours;
use super::java;
use super::known_language::KnownLanguage;
use super::language::Language;
use super::precompiled::{self, HeaderRequest, PrecompiledHeader, Precompiler};
use super::sources::{FileRole, Sources};
use super::toolchain::Toolchain;
use crate::error::{Error, ErrorContext, ErrorKind, Result};
use crate::files::{self, Fingerprint};
use crate::model::cancel::CancelToken;
use crate::model::flag::Flag;
use crate::model::recipe::Recipe;
use crate::os::files::plain_path;
use crate::process::program::{CompanionFiles, Program, SourcePath, unknown_encoding};
use crate::process::sandbox::{Sandbox, SandboxAccess};
use crate::process::template::{CommandTemplate, PlaceholderValues};

/// All that is needed to run a language's `build` command. The modules `neighbours` and
/// `debug_checks` may change the public fields before `run` is called.
#[derive(Clone)]
pub struct BuildJob<'a> {
    pub recipe: &'a Recipe,
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub sources: Sources,
    /// The names of the files that the compiler is given, the entry point first.
    pub source_names: Vec<PathBuf>,
    pub flags: Vec<OsString>,
    /// The folders that the flags name, which a sandboxed compiler must be able to read.
    pub flag_folders: Vec<PathBuf>,
    /// The folder in which the user keeps the source.
    pub user_folder: PathBuf,
    /// If the compiler gets a copy of the source, it looks for a header in quotes in `user_folder`
    /// before the system's folders. This has no effect on a solution in the sandbox.
    pub prefers_user_headers: bool,
    /// A wrapper script. The interpreter runs it in place of the source, and passes it the source's
    /// path as its first argument.
    pub host: Option<PathBuf>,
    /// The names and texts of files, such as `go.mod`, to write in the build's folder. They keep Go
    /// and Node from using the manifest of a project that lies above the cache.
    pub manifests: Vec<(&'static str, String)>,
    search: SearchPath,
    /// Only a problem's script outside any package has them, and only in the sandbox.
    hidden_neighbours: Option<HiddenNeighbours>,
    /// It is `None` without a sandbox.
    confined: Option<ConfinedBuild<'a>>,
}

impl<'a> BuildJob<'a> {
    pub fn new(
        recipe: &'a Recipe,
        language: &'a Language,
        toolchain: &'a Toolchain,
        sources: Sources,
        sandbox: Option<&'a Sandbox>,
    ) -> Result<Self> {
        let confined =
            sandbox.map(|sandbox| ConfinedBuild::new(sandbox, recipe, toolchain)).transpose()?;
        let path = std::path::absolute(&recipe.path).reading(&recipe.path)?;
        let user_folder = plain_path(files::folder_of_program(&path));
        let search = match sandbox {
            Some(sandbox) if !sandbox.is_for_problem() => SearchPath::new(Vec::new()),
            _ => SearchPath::for_source(&user_folder, &recipe.compiler.header_folders),
        };
        let is_lone_problem_script = language.is_interpreted()
            && !sources.in_place
            && path.is_file()
            && !sources.has_companions()
            && sandbox.is_some_and(|sandbox| {
                sandbox.is_for_problem() && !sandbox.shows_problem_folder(&user_folder)
            });
        let hidden_neighbours = is_lone_problem_script.then(|| HiddenNeighbours::of(&path));
        let mut job = Self {
            recipe,
            language,
            toolchain,
            source_names: sources.in_language(language, recipe),
            sources,
            flags: base_flags(language, recipe),
            flag_folders: Vec::new(),
            user_folder,
            prefers_user_headers: !path.is_dir(),
            host: recipe.additions.host.clone(),
            manifests: Vec::new(),
            search,
            hidden_neighbours,
            confined,
        };
        job.add_defines();
        job.add_include_folders(sandbox)?;
        Ok(job)
    }

    fn add_defines(&mut self) {
        let defines = &self.recipe.compiler.defines;
        if let Some(prefix) = &self.language.define {
            self.flags.extend(defines.iter().map(|define| format!("{prefix}{define}").into()));
        } else if !defines.is_empty() {
            self.sources.notes.push(self.language.note_on_ignored(Flag::Define));
        }
    }

    fn add_include_folders(&mut self, sandbox: Option<&Sandbox>) -> Result<()> {
        for folder in &self.recipe.compiler.include_folders {
            if !self.language.takes_c_flags() {
                self.sources.notes.push(self.language.note_on_ignored(Flag::Include));
                continue;
            }
            let folder = plain_path(&std::path::absolute(folder).reading(folder)?);
            if let Some(sandbox) = sandbox {
                sandbox.check_shown(&folder)?;
            }
            self.add_header_folder("-I", folder);
        }
        Ok(())
    }

    /// Gives the compiler a folder of headers, with one of its flags such as `-isystem`.
    pub fn add_header_folder(&mut self, compiler_flag: &str, folder: PathBuf) {
        self.flags.extend([compiler_flag.into(), folder.clone().into()]);
        self.flag_folders.push(folder);
    }

    /// Apple's Clang has no `bits/stdc++.h`. Ours is read only if the compiler finds no other.
    pub fn supply_bits_header(&mut self, cache: &Cache) -> Result<()> {
        const HEADER: &str = include_str!("../../kits/cpp/stdc++.h");
        if self.language.known_as() == KnownLanguage::Cpp
            && self.toolchain.version.contains("clang")
        {
            self.add_header_folder("-idirafter", cache.folder_with_file("bits/stdc++.h", HEADER)?);
        }
        Ok(())
    }

    /// Builds the program, unless the cache has it.
    pub fn run(
        &self,
        cache: &Cache,
        precompiler: &Precompiler,
        cancel: &CancelToken,
    ) -> Result<Program> {
        let fill = |folder: &Path| {
            self.write_files(folder)?;
            self.compile_with_retries(folder, self.precompiled_header(precompiler).as_ref(), cancel)
        };
        match cache.entry_until(&self.cache_key(), cancel, fill) {
            Ok(entry) => self.program(entry),
            Err(error) if error.is_compile_error() => Err(self.with_likely_cause(error)),
            Err(error) => Err(error),
        }
    }

    fn cache_key(&self) -> Fingerprint {
        let argv = self.command(Path::new(""), None);
        let mut key = Fingerprint::default();
        key.add(format!("{argv:?} {} {}", self.toolchain.version, self.confined.is_some()));
        self.sources.add_to(&mut key);
        if let Some(neighbours) = &self.hidden_neighbours {
            neighbours.add_to(&mut key);
        }
        self.search.add_to(&mut key);
        key
    }

    fn write_files(&self, folder: &Path) -> Result<()> {
        if !self.sources.in_place {
            self.sources.write_to(&self.source_folder(folder))?;
        }
        if let Some(neighbours) = &self.hidden_neighbours {
            neighbours.link_in(&self.source_folder(folder))?;
        }
        self.manifests.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text))
    }

    /// Compiles, and compiles again if one of colloq's own choices may have caused a failure.
    fn compile_with_retries(
        &self,
        folder: &Path,
        header: Option<&PrecompiledHeader>,
        cancel: &CancelToken,
    ) -> Result<Vec<PathBuf>> {
        let compile = |job: &Self| match job.compile(folder, header, cancel) {
            Err(error) if header.is_some() && precompiled::is_blamed_by(&error) => {
                job.compile(folder, None, cancel)
            }
            result => result,
        };
        match compile(self) {
            // With `FirstForQuotes`, the source's folder is not searched for a header in angle
            // brackets. The retry searches it for every header, after the system's folders.
            Err(error)
                if self.source_folder_rank() == SourceFolderRank::FirstForQuotes
                    && compiler::lacks_header(&error) =>
            {
                compile(&Self { prefers_user_headers: false, ..self.clone() })
            }
            result => result,
        }
    }

    /// Runs the `build` command in `folder`, and returns the other files that the build depends on.
    fn compile(
        &self,
        folder: &Path,
        header: Option<&PrecompiledHeader>,
        cancel: &CancelToken,
    ) -> Result<Vec<PathBuf>> {
        let argv = self.command(folder, header);
        if !argv.is_empty() {
            let access = self.confined.as_ref().map(|confined| {
                let mut readable = confined.for_compiler(&self.flag_folders);
                readable.extend(header.map(|header| header.folder.clone()));
                SandboxAccess::of_compiler(readable)
            });
            let compilation = Compilation {
                argv: argv.clone(),
                environment: Vec::new(),
                folder,
                access,
                search: &self.search,
                recipe: self.recipe,
            };
            compilation.run(cancel)?;
        }
        let Some(header) = header else { return Ok(self.search.dependencies(folder, &argv, &[])) };
        let mut dependencies = self.search.dependencies(folder, &argv, &header.made_from);
        // The program must not be rebuilt just because the precompiled header has been pruned.
        dependencies.retain(|path| !path.starts_with(&header.folder));
        Ok(dependencies)
    }

    /// Adds to a compile error what may be its cause: how the sources were read, or the compiler.
    fn with_likely_cause(&self, error: Error) -> Error {
        if let Some(source) = &self.sources.source_with_guessed_encoding {
            unknown_encoding(source, &error.to_string())
        } else if let Some(note) = self.sources.notes.first() {
            error.with_hint(note)
        } else if let Some(hint) = &self.language.compile_hint
            && !self.language.is_custom
        {
            error.with_hint(hint)
        } else {
            error
        }
    }

    fn source_folder_rank(&self) -> SourceFolderRank {
        if self.prefers_user_headers && !self.sources.in_place && self.search.has_source_folder() {
            SourceFolderRank::FirstForQuotes
        } else {
            SourceFolderRank::Last
        }
    }

    /// The precompiled header, if one is ready and it cannot change what the program means.
    fn precompiled_header(&self, precompiler: &Precompiler) -> Option<PrecompiledHeader> {
        let command = self.language.precompile.clone()?;
        let mut texts = self.source_names.iter().map(|name| self.sources.bytes_of(name));
        if !texts.all(precompiled::begins_with_its_include) {
            return None;
        }
        let header = precompiler.header(HeaderRequest {
            command,
            compiler: self.toolchain.compiler.clone(),
            version: self.toolchain.version.clone(),
            flags: self.flags.clone(),
            readable: self.confined.as_ref().map(|confined| confined.tools_and(&self.flag_folders)),
        })?;
        if self.search.hides_any(&header.made_from) { None } else { Some(header) }
    }

    /// Where the compiler finds the sources, for a build in `folder`.
    fn source_folder(&self, folder: &Path) -> PathBuf {
        if self.sources.in_place { self.user_folder.clone() } else { folder.join("src") }
    }

    /// The `build` command. It is empty for a language that has none.
    fn command(&self, folder: &Path, header: Option<&PrecompiledHeader>) -> Vec<OsString> {
        match &self.language.build {
            Some(build) => build.expand(&self.placeholders(folder, header)),
            None => Vec::new(),
        }
    }

    fn placeholders(&self, folder: &Path, header: Option<&PrecompiledHeader>) -> PlaceholderValues {
        let source_folder = self.source_folder(folder);
        let paths: Vec<OsString> =
            self.source_names.iter().map(|name| source_folder.join(name).into()).collect();
        let header_flags = header.map(PrecompiledHeader::flags).unwrap_or_default();
        vec![
            ("compiler", vec![self.toolchain.compiler.clone().into()]),
            ("flags", [self.flags.clone(), header_flags].concat()),
            ("includes", self.search.flags(self.source_folder_rank())),
            ("source", paths.iter().take(1).cloned().collect()),
            ("sources", paths),
            ("output", vec![folder.join(format!("program{EXE_SUFFIX}")).into()]),
            ("deps", vec![folder.join(headers::DEPFILE).into()]),
            ("dir", vec![folder.into()]),
        ]
    }

    /// The program that a finished build holds.
    fn program(&self, entry: Entry) -> Result<Program> {
        let mut notes = self.sources.notes.clone();
        let mut placeholders = self.placeholders(&entry.folder, None);
        if self.language.run_mentions("class") {
            placeholders.push(("class", vec![self.main_class(&entry.folder, &mut notes)?.into()]));
        }
        if let Some(host) = &self.host
            && let Some((_, words)) = placeholders.iter_mut().find(|(name, _)| *name == "source")
        {
            words.insert(0, host.into());
        }
        let default_run = || CommandTemplate::from_words(["{output}"]);
        let run = self.language.run.clone().unwrap_or_else(default_run);
        let mut program = Program::from_template(run, placeholders, self.toolchain.runtime.clone());
        self.language.describe(&mut program, self.recipe);
        program.command.can_use_fork_server = self.recipe.additions.host.is_some();

        let origin = &mut program.origin;
        origin.sources = self.source_paths(&entry.folder);
        origin.built_from = [self.sources.origins(), self.user_headers(&entry.folder)].concat();
        origin.source_with_guessed_encoding.clone_from(&self.sources.source_with_guessed_encoding);
        if self.sources.in_place && self.language.is_interpreted() {
            origin.scripts_in_place = self.sources.origins();
        }
        origin.dependencies = entry.dependencies;
        origin.notes = notes;

        if self.sources.has_companions() {
            program.files.companions =
                Some(CompanionFiles::Copied(self.source_folder(&entry.folder)));
        }
        let copy_folder = self.source_folder(&entry.folder);
        let moved_script =
            self.hidden_neighbours.as_ref().map(|hidden| hidden.moved_to(copy_folder));
        program.files.access = self
            .confined
            .as_ref()
            .map(|confined| SandboxAccess { moved_script, ..confined.for_program(entry.folder) });
        Ok(program)
    }

    /// The sources of the build in `folder`, the user's own before the attached ones.
    fn source_paths(&self, folder: &Path) -> Vec<SourcePath> {
        let source_path = |name: &PathBuf| SourcePath {
            built: self.source_folder(folder).join(name),
            shown: self.sources.files[name].origin.clone(),
            is_attached: self.sources.files[name].role != FileRole::Own,
        };
        let mut paths: Vec<SourcePath> = self.source_names.iter().map(source_path).collect();
        paths.sort_by_key(|source| source.is_attached);
        paths
    }

    /// The files that the compiler read from the user's folders.
    fn user_headers(&self, folder: &Path) -> Vec<PathBuf> {
        let searched =
            headers::with_real_paths(&self.search.user_folders(&self.command(folder, None)));
        let cache_root = files::folder_of(folder);
        let mut read = headers::files_read(folder);
        read.retain(|path| {
            !path.starts_with(cache_root) && searched.iter().any(|root| path.starts_with(root))
        });
        read
    }

    /// The class that the JVM is to start. If several could be meant, a note says so.
    fn main_class(&self, folder: &Path, notes: &mut Vec<String>) -> Result<String> {
        let name = self.recipe.path.display();
        let stem_of_entry_point = || self.source_names.first().map(|path| files::stem_of(path));
        let preferred = self.recipe.entry.clone().or_else(stem_of_entry_point);
        let classes = java::main_classes(folder, &preferred.unwrap_or_default());
        if let [first, _, ..] = &classes[..] {
            notes.push(format!(
                "{name} has a `main` in each of {}, and that of {first} runs; make the right class public",
                classes.join(", ")
            ));
        }
        let no_main = || Error::new(ErrorKind::Compile, format!("{name} has no `main` method"));
        classes.into_iter().next().ok_or_else(no_main)
    }
}

/// The compiler's flags from the language and the package. `BuildJob::new` adds the user's macros
/// and include folders afterwards.
fn base_flags(language: &Language, recipe: &Recipe) -> Vec<OsString> {
    let mut flags = [language.usual_flags(), &recipe.compiler.flags].concat();
    flags.extend(language.flags_of_build(recipe));
    let follows_cms = recipe.additions.task.is_some();
    if follows_cms && let Some(prefix) = &language.define {
        flags.push(format!("{prefix}EVAL"));
    }
    if follows_cms && !language.is_custom {
        // Olympiads use Free Pascal's own dialect, in which `result` is an ordinary name.
        flags.retain(|flag| flag != "-Mdelphi");
    }
    if recipe.compiler.omits_online_judge && !language.is_custom {
        flags.retain(|flag| flag != "-DONLINE_JUDGE");
    }
    flags.into_iter().map(OsString::from).collect()
}
