//! The few files of `/proc` that we read. A process can vanish at any moment, so each read
//! may give nothing.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use crate::os::process::PipeId;
use crate::os::unix::meter::Subject;

/// Whether colloq is to see no more of a program than it would on macOS.
pub fn is_portable() -> bool {
    static IS_ASKED: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("COLLOQ_PORTABLE").is_some_and(|value| value == "1"));
    *IS_ASKED
}

pub fn read(path: String) -> Option<String> {
    let mut bytes = Vec::with_capacity(2048);
    // `take` spares the call that asks for a size, which these files do not have.
    File::open(path).ok()?.take(1 << 24).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The number after `name` in a file of `Name: number` lines.
pub fn field(text: &str, name: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

pub struct Stat {
    pub state: char,
    pub parent: i32,
    pub own_cpu: Duration,
    /// Of the children that it has waited for.
    pub reaped_cpu: Duration,
    pub threads: u64,
    /// A bit for each signal.
    ignored: u64,
    caught: u64,
}

impl Stat {
    pub fn ignores(&self, signal: i32) -> bool {
        self.ignored >> (signal - 1) & 1 == 1
    }

    pub fn catches(&self, signal: i32) -> bool {
        self.caught >> (signal - 1) & 1 == 1
    }
}

pub fn stat(pid: i32) -> Option<Stat> {
    let text = read(format!("/proc/{pid}/stat"))?;
    // The name before these fields may hold anything, brackets too.
    let fields: Vec<&str> = text.rsplit_once(')')?.1.split_whitespace().collect();
    let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
    let time = |index: usize| {
        let ticks = number(index)? + number(index + 1)?;
        Some(Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()))
    };
    Some(Stat {
        state: fields.first()?.chars().next()?,
        parent: number(1)? as i32,
        own_cpu: time(11)?,
        reaped_cpu: time(13)?,
        threads: number(17)?,
        ignored: number(30)?,
        caught: number(31)?,
    })
}

/// The entries of a folder whose names are numbers.
pub fn numbered(folder: String) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect()
}

pub fn threads(pid: i32) -> Vec<i32> {
    numbered(format!("/proc/{pid}/task"))
}

/// A program's processes, parents before their children.
pub fn members(subject: &Subject) -> Vec<i32> {
    let mut all = descendants(subject.supervisor);
    all.retain(|&pid| Some(pid) != subject.fork_server);
    all
}

pub fn descendants(ancestor: i32) -> Vec<i32> {
    static LISTS_CHILDREN: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    let parents: Vec<(i32, i32)> = if *LISTS_CHILDREN {
        Vec::new()
    } else {
        numbered("/proc".to_owned())
            .into_iter()
            .filter_map(|pid| Some((pid, stat(pid)?.parent)))
            .collect()
    };
    let mut found = Vec::new();
    let mut unvisited = vec![ancestor];
    while let Some(pid) = unvisited.pop() {
        let known = found.len();
        if *LISTS_CHILDREN {
            for thread in threads(pid) {
                let children =
                    read(format!("/proc/{pid}/task/{thread}/children")).unwrap_or_default();
                found.extend(
                    children.split_whitespace().filter_map(|child| child.parse::<i32>().ok()),
                );
            }
        } else {
            found.extend(
                parents.iter().filter(|(_, parent)| *parent == pid).map(|(child, _)| child),
            );
        }
        unvisited.extend(&found[known..]);
    }
    found
}

pub fn memory(pid: i32, address: u64, length: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    File::open(format!("/proc/{pid}/mem")).ok()?.read_exact_at(&mut bytes, address).ok()?;
    Some(bytes)
}

/// The pipe behind one of a process's descriptors.
pub fn pipe_id(pid: i32, descriptor: u64) -> Option<PipeId> {
    let meta = fs::metadata(format!("/proc/{pid}/fd/{descriptor}")).ok()?;
    meta.file_type().is_fifo().then(|| PipeId(meta.ino()))
}
