//! The tools that a problem's script may call in the sandbox. Nothing says which ones it needs, so it
//! gets those of the usual languages.

use std::ffi::OsString;
use std::path::PathBuf;

use super::config::LanguageConfig;
use super::known_language::KnownLanguage::{
    self, C, CPython, Cpp, Go, Java, JavaScript, PyPy, Rust,
};
use super::toolchain;
use crate::error::{ErrorContext, Result};
use crate::files;
use crate::model::cancel::{CancelToken, Scheduler};

const LANGUAGES: [KnownLanguage; 8] = [CPython, Rust, C, Cpp, PyPy, Java, Go, JavaScript];

#[derive(Clone)]
pub struct ScriptTools {
    /// The folders that the tools are installed in.
    pub prefixes: Vec<PathBuf>,
    /// A `PATH` on which real tools come before the shims of version managers, which cannot work in
    /// the sandbox.
    pub environment: Vec<(OsString, OsString)>,
}

impl ScriptTools {
    pub fn find(config: &LanguageConfig, cancel: &CancelToken) -> Result<Self> {
        let (mut prefixes, mut search_path) = (Vec::new(), Vec::new());
        for language in LANGUAGES.iter().filter_map(|known| config.named(known.name())) {
            let Ok(on_path) = toolchain::find_compiler(&language) else { continue };
            let real = toolchain::look_behind_shim(on_path.clone(), &language, cancel);
            cancel.check()?;
            let Ok(real) = real else { continue };
            if files::folder_of(&real) != files::folder_of(&on_path) {
                search_path.push(files::folder_of(&real).to_owned());
            }
            prefixes.extend(toolchain::prefixes_of(&real));
        }
        search_path.extend(std::env::var_os("PATH").iter().flat_map(std::env::split_paths));
        let search_path = std::env::join_paths(search_path).cannot("set PATH")?;
        Ok(Self { prefixes, environment: vec![("PATH".into(), search_path)] })
    }
}
