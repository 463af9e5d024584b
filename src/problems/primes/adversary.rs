//! A judge that is bound only by N and by its replies.

use crate::kit::case::CaseError;
use crate::kit::judge::Judge;

pub fn adaptive(text: &str) -> Result<Box<dyn Judge>, CaseError> {
    super::judge::fixed(text)
}
