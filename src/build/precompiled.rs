//! Precompiles `bits/stdc++.h`, which takes most of the time out of a C++ build.
//!
//! Precompiling takes as long as two builds, and the result takes over 100 MiB. So it is done only
//! for flags that an earlier run of colloq has used, or that many builds of this run use. A thread
//! does it in the background. No build waits for that thread, but dropping the `Precompiler` does.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use super::cache::Cache;
use super::compiler::Compilation;
use super::headers::{self, SearchPath};
use crate::error::{Error, Result};
use crate::files::{self, Fingerprint};
use crate::model::cancel::CancelToken;
use crate::model::recipe::Recipe;
use crate::os;
use crate::process::sandbox::SandboxAccess;
use crate::process::template::CommandTemplate;
use crate::text::{Pattern, pattern};

const FILE_NAME: &str = "precompiled.h";
/// Precompiling starts once this many builds in one run of colloq have asked for the same header.
/// The builds that follow will likely save more time than it costs.
const MANY_BUILDS: usize = 6;
/// Precompiling is not begun with less time than this before a deadline, since it might be cut off
/// in every call.
const LEAST_TIME: Duration = Duration::from_secs(15);

/// Whether a source begins with `#include <bits/stdc++.h>`, apart from comments and white space.
pub fn begins_with_its_include(source: &[u8]) -> bool {
    // Only white space and comments may come first. No comment may end in a backslash, or in its
    // trigraph `??/`, which would join the next line to it.
    static OPENING: Pattern = pattern!(
        r#"\A\x{feff}?(?:\s|//(?:[^\r\n]*[^\\/\s]|/*)[ \t]*\r?\n|/\*(?:[^*\\]|\*+[^*/\\])*\*+/)*#[ \t]*include[ \t]*[<"]bits/stdc\+\+\.h[>"]"#
    );
    OPENING.is_match(&String::from_utf8_lossy(source))
}

/// Whether a compiler refused the header, as Clang does with one that it finds out of date.
pub fn is_blamed_by(error: &Error) -> bool {
    ["precompiled", "PCH"].iter().any(|word| error.tool_output().contains(word))
}

/// The compiler and flags of a build. A precompiled header serves only builds with the same ones.
pub struct HeaderRequest {
    pub command: CommandTemplate,
    pub compiler: PathBuf,
    pub version: String,
    pub flags: Vec<OsString>,
    /// In the sandbox, all that the compiler may read. It is `None` without a sandbox.
    pub readable: Option<Vec<PathBuf>>,
}

/// A finished header in the cache.
pub struct PrecompiledHeader {
    pub folder: PathBuf,
    /// The headers that it was made from.
    pub made_from: Vec<PathBuf>,
}

impl PrecompiledHeader {
    pub fn flags(&self) -> Vec<OsString> {
        vec!["-include".into(), self.folder.join(FILE_NAME).into()]
    }
}

/// Hands out precompiled headers, and starts to make those that are in demand.
pub struct Precompiler {
    cache: Arc<Cache>,
    cancel: CancelToken,
    /// The headers that were wanted and missing, by their cache keys.
    demands: Mutex<BTreeMap<String, HeaderDemand>>,
}

#[derive(Default)]
struct HeaderDemand {
    /// How many builds in this run of colloq have asked for the header.
    builds: usize,
    /// The thread that makes the header, once it has been started.
    thread: Option<JoinHandle<()>>,
}

impl Precompiler {
    pub fn new(cache: &Arc<Cache>, cancel: &CancelToken) -> Self {
        Self { cache: Arc::clone(cache), cancel: cancel.until(None), demands: Mutex::default() }
    }

    /// The header, if it is ready. This never waits for one.
    pub fn header(&self, request: HeaderRequest) -> Option<PrecompiledHeader> {
        // A precompiled header must be the first file that the compiler reads.
        let forces_another_header = |flag: &OsString| {
            let flag = flag.to_string_lossy();
            flag.starts_with("-include") || flag.starts_with("-imacros")
        };
        if request.flags.iter().any(forces_another_header) {
            return None;
        }
        let search = SearchPath::new(Vec::new());
        let HeaderRequest { command, compiler, version, flags, readable } = &request;
        let mut key = Fingerprint::default();
        key.add(format!("{command:?} {compiler:?} {version} {flags:?} {readable:?}"));
        search.add_to(&mut key);
        let Some(entry) = self.cache.existing(&key) else {
            self.make_if_in_demand(request, key, search);
            return None;
        };
        let mut made_from = headers::files_read(&entry.folder);
        made_from.retain(|path| !path.starts_with(&entry.folder));
        // An empty entry records that the compiler refused.
        if made_from.is_empty() {
            None
        } else {
            Some(PrecompiledHeader { folder: entry.folder, made_from })
        }
    }

    /// Counts one more build that lacks the header. Starts to make the header if an earlier run of
    /// colloq asked for it too, or if the count has reached `MANY_BUILDS`.
    fn make_if_in_demand(&self, request: HeaderRequest, key: Fingerprint, search: SearchPath) {
        let mut demands = self.demands.lock().unwrap_or_else(PoisonError::into_inner);
        let demand = demands.entry(key.hex()).or_default();
        demand.builds += 1;
        let was_wanted_by_earlier_command = demand.builds == 1 && self.cache.mark_as_wanted(&key);
        let is_due = was_wanted_by_earlier_command || demand.builds == MANY_BUILDS;
        if is_due && demand.thread.is_none() && self.cancel.time_left() >= LEAST_TIME {
            let cache = Arc::clone(&self.cache);
            let cancel = self.cancel.clone();
            let make = move || {
                // The thread would otherwise stay on the one core that its parent is pinned to.
                os::release_thread();
                let _ = cache.entry(&key, |folder| request.fill(folder, &search, &cancel));
            };
            demand.thread = std::thread::Builder::new().spawn(make).ok();
        }
    }

    /// Whether a header is still being made.
    pub fn is_busy(&self) -> bool {
        let demands = self.demands.lock().unwrap_or_else(PoisonError::into_inner);
        demands.values().flat_map(|demand| &demand.thread).any(|thread| !thread.is_finished())
    }
}

impl Drop for Precompiler {
    fn drop(&mut self) {
        let demands = self.demands.get_mut().unwrap_or_else(PoisonError::into_inner);
        for thread in demands.values_mut().filter_map(|demand| demand.thread.take()) {
            let _ = thread.join();
        }
    }
}

impl HeaderRequest {
    /// Compiles the header into a cache entry's folder. If the compiler refuses, the entry stays
    /// empty, so that no later run of colloq tries again.
    fn fill(
        &self,
        folder: &Path,
        search: &SearchPath,
        cancel: &CancelToken,
    ) -> Result<Vec<PathBuf>> {
        let source = folder.join(FILE_NAME);
        files::write(&source, "#include <bits/stdc++.h>\n")?;
        let argv = self.command.expand(&vec![
            ("compiler", vec![self.compiler.clone().into()]),
            ("flags", self.flags.clone()),
            ("source", vec![source.clone().into()]),
            ("output", vec![files::with_suffix(&source, "gch").into()]),
        ]);
        let access = self.readable.clone().map(SandboxAccess::of_compiler);
        let (environment, recipe) = (Vec::new(), &Recipe::new(source));
        let compilation = Compilation { argv, environment, folder, access, search, recipe };
        match compilation.run(cancel) {
            Ok(_) => Ok(search.dependencies(folder, &compilation.argv, &[])),
            Err(error) if error.is_compile_error() => {
                files::clear_folder(folder, &[])?;
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_comments_may_come_before_the_include() {
        let opens = |start: &str| {
            super::begins_with_its_include(format!("{start}#include <bits/stdc++.h>\n").as_bytes())
        };
        for start in ["", "\u{feff}\r\n", "// a\r\n//\n////\n", "/** a * b\n**/ /**/\n"] {
            assert!(opens(start), "{start}");
        }
        for start in
            ["#define NDEBUG\n", "// ", "// a \\\n", "// a ??/\n", "/* a */ int b; /* c */", "/* "]
        {
            assert!(!opens(start), "{start}");
        }
    }
}
