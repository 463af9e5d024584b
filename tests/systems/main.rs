//! What must hold on every system. On Linux, colloq sees no more than it would on macOS.

mod commands;
mod processes;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod support;
#[path = "../cli/tables/mod.rs"]
mod tables;

use tables::Expectation;

/// Whether colloq sees what a program waits for, and what its buffers hold.
const SEES_WAITS: bool = cfg!(windows);

/// What a row of a table gets here, or why it cannot be played.
fn expectation(row: &str, usual: Expectation) -> Result<Expectation, &'static str> {
    match (row, usual) {
        _ if row.starts_with("direct_") => Err("--direct needs Linux's /proc"),
        // A wait for an event cannot be told from a wait for the end of the input.
        ("interactor_hangs_beside_a_crashed_solution", _) => Ok(("RE", "SIGSEGV")),
        _ if cfg!(windows) => on_windows(row, usual),
        // The interactor's nap cannot be told from a wait for the end of its input.
        ("interactor_sleeps_beside_a_crashed_solution", _) => Ok(("RE", "SIGSEGV")),
        // Without a look into its buffers, text that comes out may be a reaction to the probe.
        (_, ("JE", words)) if row.contains(" | ") && words.contains('`') => Ok(("ILE", "flush")),
        (_, ("ILE", words)) if words.contains("stuck") => Ok(("ILE", "did not flush")),
        _ => Ok(usual),
    }
}

fn on_windows(row: &str, usual: Expectation) -> Result<Expectation, &'static str> {
    match row {
        _ if row.contains("poll -1") || row == "interactor_gives_up_waiting" => {
            Err("Windows cannot wait for a pipe with a timeout")
        }
        "interactor_floods_and_never_reads" => Err("Wine's pipes take minutes to carry the flood"),
        _ => Ok(usual),
    }
}
