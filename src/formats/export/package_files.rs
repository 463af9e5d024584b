//! The files of an exported package, before they are written.

use crate::error::{Error, Result};

/// What an export does with a file that the setter has edited, if it would now change that file too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditRule {
    /// It refuses, since the setter's version might no longer fit the rest of the package.
    Refuse,
    /// It merges the two changes, and refuses if they overlap.
    Merge,
    /// It merges the two changes, and keeps the setter's version if they overlap. No verdict depends on
    /// such a file.
    MergeOrKeep,
}

pub struct PackageFile {
    /// The path within the package, with `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
    pub is_executable: bool,
    pub edit_rule: EditRule,
}

/// The file by which a reader knows the format comes last, so that a folder which was left unfinished is
/// no package.
#[derive(Default)]
pub struct PackageFiles {
    pub files: Vec<PackageFile>,
    /// What the user should know about the package.
    pub notes: Vec<String>,
}

impl PackageFiles {
    pub fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> &mut PackageFile {
        let (path, bytes) = (path.into(), bytes.into());
        let index = self.files.len();
        self.files.push(PackageFile {
            path,
            bytes,
            is_executable: false,
            edit_rule: EditRule::Refuse,
        });
        &mut self.files[index]
    }

    pub fn add_executable(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.add(path, bytes).is_executable = true;
    }

    pub fn add_settings(&mut self, path: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.add(path, text).edit_rule = EditRule::Merge;
    }

    /// Adds a file that only people read, such as the statement.
    pub fn add_document(&mut self, path: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.add(path, text).edit_rule = EditRule::MergeOrKeep;
    }

    /// Fails if another solution has that path. Case is ignored, as some file systems ignore it.
    pub fn add_solution(&mut self, path: &str, text: impl Into<Vec<u8>>) -> Result<()> {
        if self.files.iter().any(|file| file.path.eq_ignore_ascii_case(path)) {
            return Err(Error::input(format!("two solutions would both be {path}; rename one")));
        }
        self.add(path, text);
        Ok(())
    }
}
