//! The reasons for which a supervisor kills a sandboxed program.

use std::path::PathBuf;

use crate::os::process::SandboxQuota;

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum SandboxViolation {
    Quota(SandboxQuota),
    /// One of the problem's programs has asked for this file, which the sandbox hides from it.
    HiddenFile(PathBuf),
}
