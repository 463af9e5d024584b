//! Saving the input, the transcript and the stderr of judged cases.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use super::saved_folders;
use crate::diagnosis;
use crate::error::{ErrorContext, Result};
use crate::files::{self, Fingerprint};
use crate::model::case::{Case, Input};
use crate::model::cause::Cause;
use crate::model::event::{JudgedCase, StderrLog};
use crate::model::excerpt::Excerpt;
use crate::model::flag::Flag;
use crate::model::outcome::{CaseArtifacts, Outcome};
use crate::model::transcript::{Extent, Transcript};
use crate::process::capture::PROCESS_MARK;

/// The largest generated input that is still saved after the deadline.
const LARGEST_LATE_INPUT_MIB: u64 = 16;

/// Which cases must not lose their files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SavePolicy {
    /// Only failures. A generated input that was accepted is not saved, as it can be made again.
    Failures,
    Everything,
}

/// The folder in which a command saves its files.
pub struct Store {
    root: PathBuf,
    /// Cases get their records, but no file is written.
    saves_nothing: bool,
    /// The last folder that was wanted for a case's files, and the one that was made for it. Most
    /// cases share their folder with the case before, so this saves checking each part again.
    last_folder: Mutex<Option<(PathBuf, PathBuf)>>,
    /// A temporary folder that takes the failures if the root cannot be written.
    fallback: OnceLock<Result<PathBuf>>,
    /// The number of the next folder to be claimed while the root cannot be written.
    refused_claims: AtomicU64,
}

impl Store {
    pub fn new(root: PathBuf, saves_nothing: bool) -> Self {
        Self {
            root,
            saves_nothing,
            last_folder: Mutex::default(),
            fallback: OnceLock::new(),
            refused_claims: AtomicU64::new(1),
        }
    }

    /// The places at which a folder of saved files may be. `folder` is relative to the root.
    pub fn places_of(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        saved_folders::candidates(folder).into_iter().map(|place| self.root.join(place))
    }

    /// Makes the first of the folders `parent/1`, `parent/2` and so on that does not exist yet.
    /// Returns its path relative to the root.
    pub fn claim_folder(&self, parent: &Path) -> PathBuf {
        let Ok(parent) = saved_folders::make(&self.root, parent) else {
            // The error is ignored here, because it is reported when the first file is saved.
            return parent.join(self.refused_claims.fetch_add(1, Ordering::Relaxed).to_string());
        };
        let mut number = 1;
        loop {
            let folder = parent.join(number.to_string());
            match std::fs::create_dir(self.root.join(&folder)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                // This call marks the new folder as colloq's. Any error is reported when the first
                // file is saved.
                _ => return saved_folders::make(&self.root, &folder).unwrap_or(folder),
            }
        }
    }

    /// Saves the files of a judged case, and returns its record.
    ///
    /// The transcript goes to `stem.interaction`, and the input to `stem.in` unless the case is a
    /// file already. The stderr of a failure is saved too. A file that cannot be saved becomes a
    /// note in the record, and never costs the verdict.
    pub fn keep(
        &self,
        stem: &Path,
        solution: &str,
        case: &Case,
        mut outcome: Outcome,
        artifacts: &CaseArtifacts,
        policy: SavePolicy,
    ) -> JudgedCase {
        let is_failure = !outcome.cause.is_accepted();
        let is_precious = is_failure || policy == SavePolicy::Everything;
        let mut saver = CaseSaver::new(self, stem, is_precious);
        saver.notes = std::mem::take(&mut outcome.warnings);

        let input = match (&artifacts.witness, &case.input) {
            (Some(witness), _) => saver.save("in", &|file| file.write_all(witness.as_bytes())),
            (None, Input::Made(make)) if matches!(outcome.cause, Cause::PastDeadline(..)) => {
                saver.save_input_if_small(&**make)
            }
            (None, Input::Made(make)) if is_precious => {
                saver.save("in", &|file| file.write_all(&make()))
            }
            (None, input) => input.path().map(Path::to_owned),
        };
        let transcript = artifacts.transcript.as_ref();
        let transcript_path = transcript.and_then(|transcript| saver.save_transcript(transcript));

        let printed = &mut outcome.printed;
        let solution_stderr = std::mem::take(&mut printed.solution_stderr);
        let judge_stderr = std::mem::take(&mut printed.judge_stderr);
        let (mut solution_log, mut judge_log) = (None, None);
        if is_failure {
            printed.solution_stderr = diagnosis::stderr_excerpt(&solution_stderr);
            solution_log =
                saver.save_log("stderr", &solution_stderr, Some(&printed.solution_stderr));
            let mut shown = None;
            if outcome.cause.involves_judge() {
                printed.judge_stderr = diagnosis::stderr_excerpt(&judge_stderr);
                shown = Some(&*printed.judge_stderr);
            }
            judge_log = saver.save_log("judge-stderr", &judge_stderr, shown);
        }

        let mut notes = saver.notes;
        notes.dedup();
        let excerpt = match transcript {
            Some(transcript) if is_failure => excerpt_of(transcript, &outcome, &solution_stderr),
            _ => Excerpt::default(),
        };
        JudgedCase {
            input,
            transcript: transcript_path,
            solution_log,
            judge_log,
            excerpt,
            notes,
            ..JudgedCase::without_files(solution, &case.name, outcome)
        }
    }

    /// Saves a small file that a later command reads. Nothing is reported if that fails.
    pub fn keep_note(&self, folder: &Path, name: &str, bytes: &[u8]) {
        if !self.saves_nothing
            && let Ok(folder) = self.make_folder(folder)
        {
            let path = self.root.join(folder).join(name);
            let _ = files::write_atomically(&path, |file| file.write_all(bytes));
        }
    }

    /// Makes the folder for a case's files. Returns its path relative to the root.
    fn make_folder(&self, wanted: &Path) -> Result<PathBuf> {
        let mut last_folder = self.last_folder.lock().unwrap();
        let is_still_there = |made: &Path| {
            self.root.join(made).symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
        };
        if let Some((last_wanted, made)) = &*last_folder
            && last_wanted == wanted
            && is_still_there(made)
        {
            return Ok(made.clone());
        }
        let made = saved_folders::make(&self.root, wanted).writing(&self.root)?;
        *last_folder = Some((wanted.to_owned(), made.clone()));
        Ok(made)
    }

    /// The temporary folder for files that cannot be saved under the root. It is made on first use.
    fn fallback_folder(&self) -> Option<&Path> {
        let create = || {
            let folder = tempfile::Builder::new().prefix("colloq-saved-").tempdir();
            folder.map(|folder| folder.keep()).cannot("make a folder")
        };
        self.fallback.get_or_init(create).as_deref().ok()
    }
}

/// What a failure shows of its dialogue. `stderr` is all of the solution's.
fn excerpt_of(transcript: &Transcript, outcome: &Outcome, stderr: &str) -> Excerpt {
    let mut excerpt = Excerpt::of(transcript, &outcome.cause);
    // The stderr of several processes is joined under marks, and no longer has its order.
    if transcript.is_short() && !stderr.starts_with(PROCESS_MARK) {
        let (own_lines, rest) = diagnosis::split_at_report(stderr);
        excerpt.place_stderr(transcript, &own_lines, rest);
    }
    excerpt
}

/// Saves the files of one case.
struct CaseSaver<'a> {
    store: &'a Store,
    /// The path of the files within the store, without their extensions.
    stem: &'a Path,
    /// The folder that was made for the files, relative to the store's root. It is `None` if the store
    /// saves nothing.
    folder: Option<Result<PathBuf>>,
    /// The files must not be lost. They are written atomically, and to the fallback folder if the
    /// root cannot be written.
    is_precious: bool,
    notes: Vec<String>,
}

impl<'a> CaseSaver<'a> {
    fn new(store: &'a Store, stem: &'a Path, is_precious: bool) -> Self {
        let wanted = stem.parent().unwrap_or(Path::new(""));
        let folder = if store.saves_nothing { None } else { Some(store.make_folder(wanted)) };
        Self { store, stem, folder, is_precious, notes: Vec::new() }
    }

    /// Saves one file, whose contents `fill` writes. Returns its path if it could be saved.
    fn save(&mut self, suffix: &str, fill: &Fill<'_>) -> Option<PathBuf> {
        let root = &self.store.root;
        let folder = self.folder.clone()?;
        let error = match folder.and_then(|folder| self.save_in(&root.join(folder), suffix, fill)) {
            Ok(path) => return Some(path),
            Err(error) => error,
        };
        // The note leaves out the file's name, so it is the same for every case and is shown once.
        self.notes.push(format!(
            "cannot save in {}: {} ({} names another folder)",
            root.display(),
            error.tool_output(),
            Flag::Out
        ));
        if !self.is_precious {
            return None;
        }
        let folder = self.store.fallback_folder()?.join(self.stem.parent()?);
        self.save_in(&folder, suffix, fill).ok()
    }

    fn save_in(&self, folder: &Path, suffix: &str, fill: &Fill<'_>) -> Result<PathBuf> {
        let name = self.stem.file_name().unwrap_or_default();
        let path = folder.join(files::with_suffix(name.as_ref(), suffix));
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err("a link or a folder is in the way").writing(&path);
        }
        let write = if self.is_precious { files::write_atomically } else { files::overwrite };
        write(&path, fill)?;
        Ok(path)
    }

    /// Saves the input of a case that its deadline has cut off, unless that would take long.
    fn save_input_if_small(&mut self, make: &dyn Fn() -> Vec<u8>) -> Option<PathBuf> {
        if self.store.saves_nothing {
            return None;
        }
        let input = make();
        if input.len() as u64 > LARGEST_LATE_INPUT_MIB * files::MIB {
            self.notes.push(format!("the {} left no time to save a large case", Flag::Deadline));
            return None;
        }
        self.save("in", &|file| file.write_all(&input))
    }

    /// Saves a transcript, and adds a note if it lacks part of the dialogue.
    fn save_transcript(&mut self, transcript: &Transcript) -> Option<PathBuf> {
        let extent = Cell::new(Extent::Whole);
        let path = self.save("interaction", &|file| {
            transcript.write_until_deadline(file).map(|written| extent.set(written))
        });
        let reason = match extent.get() {
            Extent::Whole => transcript.damage.clone(),
            Extent::CutShort => Some(format!("the {} left no time to save it", Flag::Deadline)),
        };
        self.notes.extend(reason.map(|reason| format!("a transcript is cut short: {reason}")));
        path
    }

    /// Saves all that one side wrote to stderr, unless that is nothing. `shown` is the part that
    /// the report shows, if it shows any.
    fn save_log(&mut self, suffix: &str, whole: &str, shown: Option<&str>) -> Option<StderrLog> {
        if whole.is_empty() {
            return None;
        }
        let path = self.save(suffix, &|file| writeln!(file, "{whole}"))?;
        Some(StderrLog { path, has_more: shown.is_some_and(|shown| shown != whole) })
    }
}

/// A function that writes the contents of a file.
type Fill<'a> = dyn Fn(&mut File) -> io::Result<()> + 'a;

/// The folder for the files of the judge with this name, relative to a store's root.
pub fn judge_folder(name: &str) -> PathBuf {
    file_name(name.trim_end_matches('/'))
}

/// Turns any name into a safe relative path. Different names get different paths.
pub fn file_name(name: &str) -> PathBuf {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-' | '_' | '+');
    let is_plain_part =
        |part: &str| !part.is_empty() && !part.starts_with('.') && part.chars().all(is_plain);
    if name.len() <= 120 && name.split('/').all(is_plain_part) {
        return name.split('/').collect();
    }
    let last = name.rsplit('/').find(|part| !part.is_empty()).unwrap_or_default();
    let readable: String = last
        .trim_start_matches('.')
        .chars()
        .take(40)
        .map(|c| if is_plain(c) { c } else { '_' })
        .collect();
    format!("{readable}-{}", &Fingerprint::default().add(name).hex()[..8]).into()
}
