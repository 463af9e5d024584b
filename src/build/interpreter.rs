//! Checks that the system can start a file that is run as it is.
//!
//! A script names its interpreter in its `#!` line, and an executable of Linux names its loader. If
//! that file is missing, the system reports only "No such file or directory".

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use elf::ElfStream;
use elf::endian::AnyEndian;

use crate::error::{Error, Result};
use crate::model::flag::Flag;
use crate::process::sandbox::SandboxAccess;
use crate::{files, os, text};

/// Linux reads only this much of a `#!` line.
const MOST_LINE_BYTES: u64 = 256;
const MOST_PATH_BYTES: u64 = 4096;
/// A script's interpreter may be a script too. Linux follows a chain of this many files.
const LONGEST_CHAIN: usize = 6;

/// Fails unless each file that the system needs to start `program` is an executable that the
/// program may use. An error calls the program by `name`.
pub fn check(program: &Path, name: &Path, access: Option<&SandboxAccess>) -> Result<()> {
    if !os::TRAITS.obeys_interpreter_lines {
        return Ok(());
    }
    let mut file = program.to_owned();
    for _ in 0..LONGEST_CHAIN {
        let Some(interpreter) = named_by_script(&file).or_else(|| loader_of(&file)) else {
            return Ok(());
        };
        if let Some(fault) = fault_of(&interpreter, access) {
            let cause = format!("it is run by {:?}, which {fault}", text::name(&interpreter));
            return Err(Error::malformed(name, cause));
        }
        file = interpreter;
    }
    Err(Error::malformed(name, "its `#!` line leads through too many other scripts"))
}

/// Why an interpreter cannot be used, as words that follow "which".
fn fault_of(interpreter: &Path, access: Option<&SandboxAccess>) -> Option<String> {
    if interpreter.as_os_str().as_encoded_bytes().ends_with(b"\r") {
        Some("ends in a carriage return; save the script with LF line ends".to_owned())
    } else if interpreter.is_relative() {
        Some("is not an absolute path".to_owned())
    } else if !interpreter.exists() {
        Some("does not exist here".to_owned())
    } else if !interpreter.is_file() || !files::is_executable(interpreter) {
        Some("is not an executable".to_owned())
    } else if access.is_some_and(|access| !access.shows(interpreter)) {
        Some(format!("{} hides", Flag::Sandbox))
    } else {
        None
    }
}

/// The first word of a script's `#!` line. If that is `env`, and a carriage return spoils the command
/// that it is given, it is that command.
fn named_by_script(script: &Path) -> Option<PathBuf> {
    let start = read_at(script, 0, MOST_LINE_BYTES)?;
    let line = start.strip_prefix("#!")?.split(['\n', '\0']).next()?;
    let mut words = line.split([' ', '\t']).filter(|word| !word.is_empty());
    match (words.next()?, words.next()) {
        (first, Some(command)) if first.ends_with("/env") && command.ends_with('\r') => {
            Some(command.into())
        }
        (first, _) => Some(first.into()),
    }
}

/// The loader of an ELF file that is linked dynamically.
fn loader_of(executable: &Path) -> Option<PathBuf> {
    let elf = ElfStream::<AnyEndian, _>::open_stream(os::files::open(executable).ok()?).ok()?;
    let segment = elf.segments().iter().find(|segment| segment.p_type == elf::abi::PT_INTERP)?;
    read_at(executable, segment.p_offset, MOST_PATH_BYTES)?.split('\0').next().map(PathBuf::from)
}

fn read_at(path: &Path, offset: u64, most_bytes: u64) -> Option<String> {
    let (mut file, mut bytes) = (os::files::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(offset)).ok()?;
    file.take(most_bytes).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
