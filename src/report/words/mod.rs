//! The sentences that every report shares.

mod cause;
mod results;
mod ruling;
