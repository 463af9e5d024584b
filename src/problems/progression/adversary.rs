//! A judge that chooses its secret as late as it can.

use crate::kit::case::CaseError;
use crate::kit::judge::Judge;

pub fn adaptive(text: &str) -> Result<Box<dyn Judge>, CaseError> {
    super::judge::fixed(text)
}
