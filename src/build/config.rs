//! The languages: built in, and then as `colloq.toml` changes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::files;
use crate::process::template::Template;

const FILE_NAME: &str = "colloq.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    #[serde(default)]
    languages: BTreeMap<String, Language>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    extensions: Option<Vec<String>>,
    /// The compiler or the interpreter.
    pub compiler: Option<String>,
    pub flags: Option<Template>,
    pub build: Option<Template>,
    pub run: Option<Template>,
    /// Arguments that make the compiler print its version.
    pub version: Option<Template>,
    /// Arguments that make a version manager's shim print the real program, or its prefix.
    pub locate: Option<Template>,
    pub install: Option<String>,
    pub flush: Option<String>,
    pub out_of_heap: Option<String>,
}

impl Language {
    pub fn claims(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        // `.C` is C++ and `.c` is C; no other extension depends on case.
        let matches =
            |own: &str| own == extension || (own.len() > 1 && own.eq_ignore_ascii_case(&extension));
        self.extensions.iter().flatten().any(|own| matches(own.trim_start_matches('.')))
    }

    fn over(self, base: Self) -> Self {
        Self {
            name: self.name,
            extensions: self.extensions.or(base.extensions),
            // Another compiler need not understand the way in which the old one was found.
            locate: self.locate.or(base.locate.filter(|_| self.compiler.is_none())),
            compiler: self.compiler.or(base.compiler),
            flags: self.flags.or(base.flags),
            build: self.build.or(base.build),
            run: self.run.or(base.run),
            version: self.version.or(base.version),
            install: self.install.or(base.install),
            flush: self.flush.or(base.flush),
            out_of_heap: self.out_of_heap.or(base.out_of_heap),
        }
    }

    fn check(&self) -> Result<(), String> {
        let commands = || self.build.iter().chain(&self.run);
        if self.extensions.is_none() {
            Err("is not a built-in language, so it needs `extensions`".to_owned())
        } else if commands().all(|command| command.words().is_empty()) {
            Err("needs a `build` or a `run` command".to_owned())
        } else if self.run.as_ref().is_some_and(|run| run.words().is_empty()) {
            Err("has an empty `run` command".to_owned())
        } else if self.compiler.is_none() && commands().any(|command| command.mentions("compiler"))
        {
            Err("uses {compiler}, so it needs `compiler`".to_owned())
        } else {
            commands().try_for_each(Template::check)
        }
    }
}

/// The languages, those of the nearest file first.
pub struct Config(Vec<Language>);

impl Config {
    /// Reads the user's own file, and then the nearest one in or above the current folder.
    pub fn load() -> Result<Self> {
        let mut config = Self::built_in();
        let here = std::env::current_dir().unwrap_or_default();
        let nearest =
            here.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file());
        let personal =
            user_folder().map(|folder| folder.join(FILE_NAME)).filter(|path| path.is_file());
        for path in personal.into_iter().chain(nearest) {
            config
                .apply(&files::read_text(&path, 1)?, files::folder_of(&path))
                .map_err(|cause| Error::in_file(&path, cause))?;
        }
        Ok(config)
    }

    pub fn built_in() -> Self {
        let mut config = Self(Vec::new());
        config
            .apply(include_str!("languages.toml"), Path::new(""))
            .expect("the built-in languages are valid");
        config
    }

    pub fn apply(&mut self, text: &str, folder: &Path) -> Result<(), String> {
        let file: ConfigFile = toml::from_str(text).map_err(|error| error.to_string())?;
        for (name, mut language) in file.languages {
            if let Some(compiler) =
                language.compiler.as_mut().filter(|compiler| compiler.contains('/'))
            {
                *compiler = folder.join(&compiler).to_string_lossy().into_owned();
            }
            let base = self
                .0
                .iter()
                .position(|known| known.name == name)
                .map(|index| self.0.remove(index));
            let language = Language { name, ..language }.over(base.unwrap_or_default());
            language.check().map_err(|cause| format!("[languages.{}] {cause}", language.name))?;
            self.0.insert(0, language);
        }
        Ok(())
    }

    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        self.0.iter().find(|language| language.claims(path))
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }

    pub fn names(&self) -> String {
        let mut names: Vec<&str> = self.0.iter().map(|language| &*language.name).collect();
        names.sort_unstable();
        names.join(", ")
    }
}

/// Where the user's own `colloq.toml` and `include` folder are.
pub fn user_folder() -> Option<PathBuf> {
    etcetera::choose_base_strategy().ok().map(|base| base.config_dir().join("colloq"))
}
