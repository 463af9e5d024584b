//! The real binary, against real processes, compilers, terminals and browsers. What also runs on
//! other systems is in `tests/systems`.

#![cfg(target_os = "linux")]

mod advice;
mod audit;
mod blame;
mod builds;
mod built_in;
mod cache;
mod cms;
mod compare;
mod control;
mod deadline;
mod deadlock;
mod debug;
mod dialects;
mod docs;
mod explain;
mod export;
mod faults;
mod gallery;
mod graders;
mod grading;
mod hashes;
mod icpc;
mod interact;
mod interactbench;
mod judge_sandbox;
mod languages;
mod layers;
mod library;
mod limits;
mod luck;
mod many;
mod merging;
mod olympiads;
mod one_file;
mod out_of_step;
mod own_files;
mod package_rules;
mod peers;
mod polygon;
mod released;
mod replay;
mod reports;
mod samples;
mod sandbox;
mod search;
mod shown_dialogue;
mod sizes;
mod stress;
mod support;
mod surroundings;
mod tables;
mod terminal;
mod tools;
mod verify;
mod watch;
mod zips;

/// Whether colloq sees what a program waits for, and what its buffers hold.
const SEES_WAITS: bool = true;

/// The table of blame holds as it stands.
fn expectation(
    _row: &str,
    usual: tables::Expectation,
) -> Result<tables::Expectation, &'static str> {
    Ok(usual)
}
