//! Building programs, running them against a judge, and deciding who is to blame.
//! Nothing here prints, or knows a problem by name.

mod blame;
pub mod build;
pub mod campaign;
mod capture;
pub mod case;
pub mod dialect;
pub mod event;
pub mod interactor;
pub mod interrupt;
mod keeper;
pub mod limits;
pub mod outcome;
pub mod partner;
pub mod pool;
pub mod program;
pub mod replay;
pub mod sandbox;
mod session;
pub mod station;
pub mod store;
mod sys;
pub mod transcript;
