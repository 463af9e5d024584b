//! The ways of judging, one in each file. `run`, `stress`, `verify` and `play` all use them.

pub mod built_in;
mod icpc;
mod interactor;
pub mod machine;
pub mod one_file;
pub mod person;
mod plain;
pub mod replay;
mod testlib;
pub mod trial;

#[cfg(test)]
mod tests;

use std::ffi::OsString;

use interactor::Interactor;
use one_file::OneFile;
use trial::Protocol;

use crate::error::Result;
use crate::model::problem::Judging;
use crate::process::program::Program;

/// `programs` were built from [`Judging::recipes`]. `arguments` are for the interactor.
pub fn of(
    judging: &Judging,
    programs: &[Program],
    arguments: &[OsString],
) -> Result<Box<dyn Protocol + Sync>> {
    let interactor = || Interactor { program: programs[0].clone(), arguments: arguments.to_vec() };
    Ok(match *judging {
        Judging::BuiltIn(make_judge) => Box::new(built_in::BuiltIn(make_judge)),
        Judging::Plain(_) => Box::new(plain::Plain(interactor())),
        Judging::Testlib { second_run, .. } => Box::new(testlib::Testlib {
            interactor: interactor(),
            checker: programs.get(1).cloned(),
            second_run,
        }),
        Judging::Icpc { most_passes, may_score_rejections, .. } => {
            Box::new(icpc::Icpc { validator: interactor(), most_passes, may_score_rejections })
        }
        Judging::OneFile(ref recipe) => Box::new(OneFile::new(recipe, &programs[0], arguments)?),
        Judging::Replay { ref samples, tolerance } => {
            Box::new(replay::Replay { samples: samples.clone(), tolerance })
        }
    })
}
