//! The real binary, against real processes, compilers, terminals and browsers.

mod blame;
mod builds;
mod built_in;
mod deadlock;
mod dialects;
mod docs;
mod export;
mod faults;
mod gallery;
mod icpc;
mod layers;
mod library;
mod limits;
mod many;
mod one_file;
mod polygon;
mod released;
mod replay;
mod reports;
mod samples;
mod sandbox;
mod stress;
mod support;
mod terminal;
mod zips;
