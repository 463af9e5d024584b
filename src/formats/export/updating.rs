//! Exports a package over an earlier export, without losing what the setter has edited there.
//!
//! A package's folder has a manifest, which says what colloq wrote last time. So each file has three
//! versions: that one, the one on the disk, and the new one.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::package_files::{EditRule, PackageFile, PackageFiles};
use super::writing;
use crate::error::{Error, ErrorContext, Result};
use crate::files::{self, Fingerprint};
use crate::model::case::LARGEST_MIB;
use crate::model::flag::Flag;
use crate::text::{count, some_of};

const MANIFEST: &str = "colloq-export.json";

#[derive(Default, Serialize, Deserialize)]
struct ExportManifest {
    /// The name of the built-in problem, or else the judge's path from the package's folder, without its
    /// extension.
    judge: String,
    uuid: String,
    /// The keys are paths within the package.
    files: BTreeMap<String, ManifestEntry>,
}

/// A file as colloq made it, before any edit was merged into it.
#[derive(Serialize, Deserialize)]
struct ManifestEntry {
    hash: String,
    /// It is kept for the files that can be merged.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

/// Where a package is to be written: a new zip, a new folder, or the folder of an earlier export.
pub struct PackagePlace {
    path: PathBuf,
    judge: String,
    earlier: Option<ExportManifest>,
}

/// What is to be done with one file.
enum FileUpdate {
    Write,
    /// The setter's edits and colloq's changes together give this text.
    WriteMerged(String),
    /// The setter has edited or deleted it, and that stands.
    KeepEdited,
    /// The setter's edits overlap colloq's changes. The setter's version stays, and colloq's goes beside it.
    WriteBeside,
    Conflict,
}

impl PackagePlace {
    /// Fails if the path holds anything but an earlier export of the same judge, or if it holds one of
    /// the `sources` from which the export is made.
    pub fn claim<'s>(
        path: &Path,
        judge: &Path,
        mut sources: impl Iterator<Item = &'s PathBuf>,
    ) -> Result<Self> {
        let folder = resolved(path);
        if let Some(source) = sources.find(|source| resolved(source).starts_with(&folder)) {
            return Err(Error::in_file(
                source,
                "this is inside the package, which the export replaces; move it out first",
            ));
        }
        let manifest_path = path.join(MANIFEST);
        let judge = if judge.is_file() {
            way_from(&folder, &resolved(judge).with_extension(""))
        } else {
            files::name_of(judge)
        };
        if !manifest_path.is_file() {
            writing::check_unoccupied(path)?;
            return Ok(Self { path: path.to_owned(), judge, earlier: None });
        }
        let earlier: ExportManifest =
            serde_json::from_str(&files::read_text(&manifest_path, LARGEST_MIB)?)
                .map_err(|cause| Error::in_file(&manifest_path, cause))?;
        let is_inside = |name: &str| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        if let Some(name) = earlier.files.keys().find(|name| !is_inside(name)) {
            return Err(Error::in_file(
                &manifest_path,
                format!("`{name}` leads outside the package"),
            ));
        }
        if earlier.judge != judge {
            let cause = format!(
                "this is an export of `{}`; name another place with {}, or if the judge has only moved, \
                 put `{judge}` for that in {MANIFEST}",
                earlier.judge,
                Flag::Output
            );
            return Err(Error::in_file(path, cause));
        }
        Ok(Self { path: path.to_owned(), judge, earlier: Some(earlier) })
    }

    /// The UUID of the earlier export. Contest systems know a problem by it, so it must not change.
    pub fn uuid(&self) -> Option<String> {
        self.earlier.as_ref().map(|earlier| earlier.uuid.clone())
    }

    /// Writes the package, and returns notes for the user. If an edit would be lost, it fails before it
    /// has changed anything.
    pub fn write(&self, package: &PackageFiles, uuid: &str) -> Result<Vec<String>> {
        let notes = match &self.earlier {
            Some(earlier) => self.update(earlier, package)?,
            None => writing::write(package, &self.path).map(|()| Vec::new())?,
        };
        if self.path.is_dir() {
            let entries =
                package.files.iter().map(|file| (file.path.clone(), ManifestEntry::of(file)));
            let manifest = ExportManifest {
                judge: self.judge.clone(),
                uuid: uuid.to_owned(),
                files: entries.collect(),
            };
            let text = serde_json::to_string_pretty(&manifest).cannot("write JSON")? + "\n";
            files::write_atomically(&self.path.join(MANIFEST), |file| {
                file.write_all(text.as_bytes())
            })?;
        }
        Ok(notes)
    }

    fn update(&self, earlier: &ExportManifest, package: &PackageFiles) -> Result<Vec<String>> {
        let (mut writes, mut kept, mut conflicts) = (Vec::new(), Vec::new(), Vec::new());
        let (mut merged, mut outdated) = (Vec::new(), Vec::new());
        for file in &package.files {
            match update_of(file, earlier.files.get(&file.path), self.read(&file.path)?) {
                FileUpdate::Write => writes.push((file, None)),
                FileUpdate::WriteMerged(text) => {
                    writes.push((file, Some(text)));
                    merged.push(&*file.path);
                }
                FileUpdate::KeepEdited => kept.push(&*file.path),
                FileUpdate::WriteBeside => outdated.push(file),
                FileUpdate::Conflict => conflicts.push(&*file.path),
            }
        }
        let mut removals = Vec::new();
        for (name, entry) in &earlier.files {
            if package.files.iter().all(|file| file.path != *name) {
                match self.read(name)? {
                    Some(bytes) if entry.describes(&bytes) => removals.push(name.as_str()),
                    Some(_) => conflicts.push(name),
                    None => {}
                }
            }
        }
        if !conflicts.is_empty() {
            return Err(self.refusal(&conflicts));
        }

        removals.iter().try_for_each(|name| self.remove(name))?;
        for (file, text) in writes {
            let bytes = text.as_ref().map_or(&*file.bytes, String::as_bytes);
            writing::write_file(file, bytes, &self.path)?;
        }
        let mut notes =
            Vec::from_iter(kept.iter().map(|name| format!("your edit of {name} is kept")));
        notes.extend(
            merged.iter().map(|name| format!("your edit of {name} is merged with the new version")),
        );
        for PackageFile { path, bytes, .. } in outdated {
            files::write(&self.path.join(format!("{path}.new")), bytes)?;
            notes.push(format!("your {path} is kept, but it may be out of date; compare it with {path}.new, and then remove that"));
        }
        if !removals.is_empty() {
            // Cases come and go with every search, so the other files are named first.
            removals.sort_by_key(|name| is_case_file(name));
            let (files, names) = (count(removals.len(), "file"), some_of(&removals));
            notes.push(format!("this export no longer has {files} of the last: {names}"));
        }
        Ok(notes)
    }

    fn refusal(&self, conflicts: &[&str]) -> Error {
        let cause = format!(
            "nothing was written, because the export would replace your version of {}",
            some_of(conflicts)
        );
        let advice = if conflicts.iter().any(|name| is_case_file(name)) {
            format!("to keep a case, name it with {}", Flag::Input)
        } else {
            "then make your edit again in the new version".to_owned()
        };
        Error::in_file(&self.path, cause)
            .with_hint(&format!("move your version out of the package, and export again; {advice}"))
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(name);
        path.exists().then(|| files::read(&path, LARGEST_MIB)).transpose()
    }

    /// Removes a file, and the folders that are empty without it.
    fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        std::fs::remove_file(&path).writing(&path)?;
        for folder in path.ancestors().skip(1).take_while(|folder| *folder != self.path) {
            // This fails for a folder that is not empty, which is meant to stay.
            let _ = std::fs::remove_dir(folder);
        }
        Ok(())
    }
}

impl ManifestEntry {
    fn of(file: &PackageFile) -> Self {
        let text = match file.edit_rule {
            EditRule::Refuse => None,
            EditRule::Merge | EditRule::MergeOrKeep => String::from_utf8(file.bytes.clone()).ok(),
        };
        Self { hash: hash_of(&file.bytes), text }
    }

    /// Whether the file is unedited. Git on Windows changes line ends, and that is no edit.
    fn describes(&self, bytes: &[u8]) -> bool {
        self.hash == hash_of(bytes) || self.hash == hash_of(&files::as_unix_text(bytes.to_vec()))
    }
}

/// The absolute path, with the links resolved in the part of it that exists.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |existing: &Path| {
        Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
    };
    path.ancestors().find_map(through).unwrap_or_else(|| path.clone())
}

/// The relative path from a folder to a file, as in `../judge`. Both paths are absolute.
fn way_from(folder: &Path, file: &Path) -> String {
    let shared = folder.iter().zip(file).take_while(|(first, second)| first == second).count();
    let up = folder.iter().skip(shared).map(|_| "..".to_owned());
    Vec::from_iter(up.chain(file.iter().skip(shared).map(crate::text::name))).join("/")
}

/// Whether a path within a package lies where one of the formats keeps its cases.
fn is_case_file(name: &str) -> bool {
    ["data/", "tests/", "input/", "output/"].iter().any(|folder| name.starts_with(folder))
}

fn hash_of(bytes: &[u8]) -> String {
    Fingerprint::default().add(bytes).hex()
}

fn update_of(
    new: &PackageFile,
    earlier: Option<&ManifestEntry>,
    on_disk: Option<Vec<u8>>,
) -> FileUpdate {
    let Some(on_disk) = on_disk else {
        // A deleted file comes back unless the package can do without it.
        let is_optional = new.edit_rule == EditRule::MergeOrKeep;
        return if earlier.is_some() && is_optional {
            FileUpdate::KeepEdited
        } else {
            FileUpdate::Write
        };
    };
    if on_disk == new.bytes || earlier.is_some_and(|earlier| earlier.describes(&on_disk)) {
        return FileUpdate::Write;
    }
    if earlier.is_some_and(|earlier| earlier.describes(&new.bytes)) {
        return FileUpdate::KeepEdited;
    }
    let merged = || {
        let edited = String::from_utf8(files::as_unix_text(on_disk)).ok()?;
        diffy::merge(earlier?.text.as_ref()?, &edited, str::from_utf8(&new.bytes).ok()?).ok()
    };
    match (merged(), new.edit_rule) {
        (Some(text), _) => FileUpdate::WriteMerged(text),
        (None, EditRule::MergeOrKeep) => FileUpdate::WriteBeside,
        (None, _) => FileUpdate::Conflict,
    }
}
