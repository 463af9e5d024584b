//! Writes problems for other contest systems.
//!
//! The engine makes a [`FinishedProblem`](finished::FinishedProblem), which knows no format. `icpc`,
//! `polygon` and `cms` each turn it into [`PackageFiles`](package_files::PackageFiles). `writing` puts
//! those on the disk, and `updating` puts them over an earlier export.

pub mod cms;
pub mod finished;
mod icpc;
mod latex;
pub mod package_files;
mod polygon;
pub mod programs;
mod sample;
pub mod target;
pub mod testing_tool;
pub mod updating;
pub mod writing;
