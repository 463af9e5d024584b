//! Knows where a compiler looks for headers, and so which files and variables a build depends on.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::{config_files, depfile};
use crate::files::{self, Fingerprint};
use crate::model::flag::Flag;
use crate::model::recipe::Recipe;
use crate::os::files::plain_path;

/// The file in a build's folder that lists what the compiler read.
pub const DEPFILE: &str = "program.d";

/// These variables list folders of headers. A compiler runs in the cache, so relative folders are
/// made absolute for it.
const HEADER_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
/// A variable whose name has one of these words may affect some toolchain. A needless variable in
/// a cache key costs only another build.
const TOOLCHAIN_VARIABLE_WORDS: [&str; 7] =
    ["PATH", "INCLUDE", "FLAGS", "ROOT", "PREFIX", "OPTIONS", "CGO"];

/// The folder for headers that all of a user's programs share.
pub fn shared_folder() -> Option<PathBuf> {
    config_files::user_folder().map(|folder| folder.join("include"))
}

/// Where the source's folder stands in the search. A name in quotes is always looked for first
/// beside the file that includes it, so this matters only if that file is a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SourceFolderRank {
    /// The folder comes after the system's folders, for every name.
    Last,
    /// The folder comes first for a name in quotes, and is not searched for one in angle brackets.
    FirstForQuotes,
}

/// The folders in which a compiler looks for headers, other than its own.
#[derive(Clone)]
pub struct SearchPath {
    /// The header folders of a package, which are searched before the system's.
    package_folders: Vec<PathBuf>,
    /// The folder of the source. It may hold any file, such as a program called `stack`, so it is
    /// normally searched after the system's folders.
    source_folder: Option<PathBuf>,
    /// The user's [`shared_folder`], which is searched last.
    shared_folder: Option<PathBuf>,
    /// Each of the [`HEADER_VARIABLES`] that is set, with its folders.
    variables: Vec<(&'static str, Vec<PathBuf>)>,
    /// The compiler is asked to write a [`DEPFILE`] in the folder where it runs.
    wants_depfile: bool,
}

impl SearchPath {
    pub fn new(package_folders: Vec<PathBuf>) -> Self {
        let read_variable = |name| {
            let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
            Some((name, std::env::split_paths(&value).filter_map(absolute).collect()))
        };
        Self {
            package_folders: package_folders.into_iter().filter_map(absolute).collect(),
            source_folder: None,
            shared_folder: None,
            variables: HEADER_VARIABLES.into_iter().filter_map(read_variable).collect(),
            wants_depfile: true,
        }
    }

    /// The search for a source that the user keeps in `source_folder`. The compiler may be given
    /// a copy elsewhere.
    pub fn for_source(source_folder: &Path, package_folders: &[PathBuf]) -> Self {
        Self {
            source_folder: absolute(source_folder.to_owned()),
            shared_folder: shared_folder().and_then(absolute),
            ..Self::new(package_folders.to_vec())
        }
    }

    /// The search for a tool that runs in the user's folder, where it must leave no depfile.
    pub fn without_depfile() -> Self {
        Self { wants_depfile: false, ..Self::new(Vec::new()) }
    }

    pub fn has_source_folder(&self) -> bool {
        self.source_folder.is_some()
    }

    /// GCC's flags for this search, which `{includes}` stands for.
    pub fn flags(&self, rank: SourceFolderRank) -> Vec<OsString> {
        let mut flags = Vec::new();
        for folder in &self.package_folders {
            flags.extend(["-I".into(), folder.into()]);
        }
        if let Some(folder) = &self.source_folder {
            // GCC ignores `-iquote` for a folder that also has `-idirafter`, so it gets only one.
            let flag = match rank {
                SourceFolderRank::FirstForQuotes => "-iquote",
                SourceFolderRank::Last => "-idirafter",
            };
            flags.extend([flag.into(), folder.into()]);
        }
        if let Some(folder) = &self.shared_folder {
            flags.extend(["-idirafter".into(), folder.into()]);
        }
        flags
    }

    /// A sentence that lists the folders, for the error about a missing header.
    pub fn describe(&self, recipe: &Recipe) -> String {
        let searched = self.user_folders(&[]);
        let folders = recipe.compiler.include_folders.iter().chain(&searched);
        let listed: String = folders.map(|folder| format!("{}, ", folder.display())).collect();
        let and = if listed.is_empty() { "" } else { "and " };
        format!(
            "colloq looks for headers in {listed}{and}the compiler's own folders; {} DIR adds one",
            Flag::Include
        )
    }

    /// Whether one of the folders has a file that would be read instead of a system header.
    pub fn hides_any(&self, system_headers: &[PathBuf]) -> bool {
        // libstdc++ always names its inner headers with their folder. So a user's `debug.h`, which
        // many people have, does not hide `debug/debug.h`.
        let lacks_inner_folder = |path: &Path, name: &Path| {
            ["bits", "debug", "ext"].iter().any(|inner| path.ends_with(Path::new(inner).join(name)))
        };
        let mut names = BTreeSet::new();
        for path in system_headers {
            names.extend(
                include_names(path).into_iter().filter(|name| !lacks_inner_folder(path, name)),
            );
        }
        let has_any = |folder: &PathBuf| names.iter().any(|name| folder.join(name).is_file());
        // The source's folder comes first only for a name in quotes, and this header is the one
        // that the source itself names.
        let has_bits_header = |folder: &PathBuf| folder.join("bits/stdc++.h").is_file();
        self.package_folders.iter().any(has_any) || self.source_folder.iter().any(has_bits_header)
    }

    /// The variables to set for the compiler.
    pub fn environment(&self) -> Vec<(OsString, OsString)> {
        let mut environment = Vec::new();
        for (name, folders) in &self.variables {
            if let Ok(value) = std::env::join_paths(folders) {
                environment.push((name.into(), value));
            }
        }
        if self.wants_depfile {
            // This makes GCC list what it read, even under a command that does not ask for that.
            environment.push(("SUNPRO_DEPENDENCIES".into(), DEPFILE.into()));
        }
        environment
    }

    /// Adds to the key of a build the variables that may affect a compiler.
    pub fn add_to(&self, key: &mut Fingerprint) {
        let may_affect_build = |name: &OsStr| {
            let name = name.to_string_lossy();
            let is_of_a_toolchain = name.starts_with("GO")
                || TOOLCHAIN_VARIABLE_WORDS.iter().any(|word| name.contains(word));
            // The toolchain that `PATH` leads to is in the key already.
            is_of_a_toolchain && name != "PATH"
        };
        let variables: BTreeSet<_> =
            std::env::vars_os().filter(|(name, _)| may_affect_build(name)).collect();
        key.add(format!("{variables:?} {:?}", self.variables));
    }

    /// The folders that a command searches, other than the compiler's own.
    pub fn user_folders(&self, argv: &[OsString]) -> Vec<PathBuf> {
        let mut folders = self.package_folders.clone();
        folders.extend(self.source_folder.clone());
        folders.extend(self.shared_folder.clone());
        folders.extend(self.variables.iter().flat_map(|(_, listed)| listed.clone()));
        folders.extend(folders_in_flags(argv));
        folders
    }

    /// The paths outside a build's `folder` at which a change makes the build stale. These are the
    /// files that the compiler read, and the places where a new file would be read in their stead.
    /// `precompiled_from` has the headers that the build read through a precompiled one.
    pub fn dependencies(
        &self,
        folder: &Path,
        argv: &[OsString],
        precompiled_from: &[PathBuf],
    ) -> Vec<PathBuf> {
        let mut read = BTreeSet::from_iter(files_read(folder));
        read.extend(precompiled_from.iter().cloned());
        let searched = self.user_folders(argv);
        let user_roots = with_real_paths(&searched);
        let is_users = |path: &&PathBuf| {
            path.starts_with(folder) || user_roots.iter().any(|root| path.starts_with(root))
        };
        let user_files: Vec<&PathBuf> = read.iter().filter(is_users).collect();

        let mut user_names = BTreeSet::new();
        for path in &user_files {
            user_names.extend(include_names(path));
            user_names.extend(names_tested_for(path));
        }
        let mut all_names = user_names.clone();
        all_names.extend(read.iter().flat_map(|path| include_names(path)));

        let mut dependencies = read.clone();
        for place in searched.iter().map(PathBuf::as_path).chain([Path::new("/usr/local/include")])
        {
            dependencies.extend(all_names.iter().filter_map(|name| path_to_watch(place, name)));
        }
        // A name in quotes is first looked for beside the file that includes it.
        for place in BTreeSet::from_iter(user_files.iter().map(|path| files::folder_of(path))) {
            dependencies.extend(user_names.iter().filter_map(|name| path_to_watch(place, name)));
        }
        dependencies.into_iter().filter(|path| !path.starts_with(folder)).collect()
    }
}

/// Makes a folder's path absolute. An empty path means the current folder.
fn absolute(folder: PathBuf) -> Option<PathBuf> {
    std::path::absolute(Path::new(".").join(folder)).ok().map(|path| plain_path(&path))
}

/// The folders both as they are and with their links resolved. GCC lists a header from `-idirafter`
/// by its real path, where that is shorter.
pub fn with_real_paths(folders: &[PathBuf]) -> Vec<PathBuf> {
    let real = folders.iter().filter_map(|folder| folder.canonicalize().ok());
    real.chain(folders.iter().cloned()).collect()
}

/// The files that the compiler of the build in `folder` has listed.
pub fn files_read(folder: &Path) -> Vec<PathBuf> {
    let listed = depfile::read(&folder.join(DEPFILE));
    listed.iter().map(|path| folder.join(path)).filter(|path| path.is_file()).collect()
}

/// The variables whose values the compiler put into the program, as Rust's `option_env!` does.
pub fn variables_read(folder: &Path) -> Vec<String> {
    let listed = files::read_text(&folder.join(DEPFILE), 16).unwrap_or_default();
    let name = |line: &str| line.strip_prefix("# env-dep:")?.split('=').next().map(str::to_owned);
    listed.lines().filter_map(name).collect()
}

/// The folders that a command's own flags add to the search.
fn folders_in_flags(argv: &[OsString]) -> Vec<PathBuf> {
    const FLAGS: [&str; 4] = ["-I", "-isystem", "-iquote", "-idirafter"];
    let words: Vec<&str> = argv.iter().map(|word| word.to_str().unwrap_or_default()).collect();
    let mut folders = Vec::new();
    for (index, word) in words.iter().enumerate() {
        // The folder is either joined to its flag, or the next word.
        match FLAGS.iter().find_map(|flag| word.strip_prefix(flag)) {
            Some("") => folders.extend(words.get(index + 1).map(PathBuf::from)),
            Some(folder) => folders.push(folder.into()),
            None => {}
        }
    }
    folders.retain(|folder| folder.is_absolute());
    folders
}

/// The names by which a file may have been included: `c.h`, `b/c.h` and so on, up to four parts.
fn include_names(path: &Path) -> Vec<PathBuf> {
    let roots = path.ancestors().skip(1).take(4);
    roots.filter_map(|root| path.strip_prefix(root).ok().map(Path::to_owned)).collect()
}

/// The names that a file tests with `__has_include`. No compiler lists one that was absent.
fn names_tested_for(path: &Path) -> Vec<PathBuf> {
    let text = files::read_text(path, 16).unwrap_or_default();
    let name = |rest: &str| {
        let inside = rest.trim_start().strip_prefix('(')?.trim_start().strip_prefix(['<', '"'])?;
        inside.split(['>', '"']).next().map(PathBuf::from)
    };
    text.split("__has_include").skip(1).filter_map(name).collect()
}

/// The path that shows whether `folder/name` has appeared or changed. That is the file itself if it
/// exists, or else its outermost missing folder, which stands for all the names within it.
fn path_to_watch(folder: &Path, name: &Path) -> Option<PathBuf> {
    let path = folder.join(name);
    match path.ancestors().take_while(|ancestor| !ancestor.exists()).last() {
        Some(missing) => Some(missing.to_owned()),
        None if path.is_file() => Some(path),
        None => None,
    }
}
