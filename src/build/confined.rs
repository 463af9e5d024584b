//! Lists what a build in the sandbox may read, and what the program that it makes may read.

use std::path::PathBuf;

use super::config::is_header;
use super::headers;
use super::toolchain::Toolchain;
use crate::error::Result;
use crate::files;
use crate::model::recipe::Recipe;
use crate::process::sandbox::{Sandbox, SandboxAccess};

/// One recipe, as it is built in a sandbox.
#[derive(Clone)]
pub struct ConfinedBuild<'a> {
    sandbox: &'a Sandbox,
    recipe: &'a Recipe,
    /// The system's files and the toolchain.
    tools: Vec<PathBuf>,
}

impl<'a> ConfinedBuild<'a> {
    pub fn new(sandbox: &'a Sandbox, recipe: &'a Recipe, toolchain: &Toolchain) -> Result<Self> {
        Ok(Self { sandbox, recipe, tools: sandbox.readable(&toolchain.prefixes())? })
    }

    /// The tools, and the folders that the compiler's flags name.
    pub fn tools_and(&self, flag_folders: &[PathBuf]) -> Vec<PathBuf> {
        [&self.tools, flag_folders].concat()
    }

    /// All that the compiler may read. For one of the problem's programs, that includes the headers
    /// beside the source, such as `testlib.h`, but no other file there.
    pub fn for_compiler(&self, flag_folders: &[PathBuf]) -> Vec<PathBuf> {
        let mut readable = self.tools_and(flag_folders);
        if self.sandbox.is_for_problem() {
            let source_folder = files::folder_of_program(&self.recipe.path);
            let beside = files::list(source_folder).unwrap_or_default();
            // A link counts by the name of the file that it leads to.
            let real_paths =
                beside.iter().filter(|path| is_header(path)).flat_map(|path| path.canonicalize());
            let headers = real_paths.filter(|path| is_header(path) && path.is_file());
            let folders = self.recipe.compiler.header_folders.iter().cloned();
            let own = headers.chain(folders).chain(headers::shared_folder());
            readable.extend(own.filter_map(|path| path.canonicalize().ok()));
            readable.extend_from_slice(self.sandbox.problem_files());
        }
        readable
    }

    /// The access of the program that has been built in `build_folder`.
    pub fn for_program(&self, build_folder: PathBuf) -> SandboxAccess {
        // A host lies in a package of Python, whose parent folder it puts on the search path.
        let host = self.recipe.additions.host.as_deref();
        let kit = host.map(|host| files::folder_of(files::folder_of(host)).to_owned());
        self.sandbox.access(self.tools.iter().cloned().chain([build_folder]).chain(kit))
    }
}
