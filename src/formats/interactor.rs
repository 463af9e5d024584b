//! An interactor on its own, which has one case with no input.

use std::path::Path;

use crate::build::Builder;
use crate::error::{Error, Result};
use crate::kit::serve::Dialect;
use crate::model::case::{Case, Input};
use crate::model::problem::{CaseOrigin, Judging, Problem};
use crate::model::recipe::Recipe;

pub fn read(
    path: &Path,
    dialect: Option<Dialect>,
    checker: Option<&Path>,
    builder: &Builder,
) -> Result<Problem> {
    let (interactor, checker) =
        (Recipe::new(path), checker.map(|path| Box::new(Recipe::new(path))));
    let includes_testlib = |line: &str| {
        line.trim_start().starts_with('#') && line.contains("include") && line.contains("testlib.h")
    };
    let is_testlib = || checker.is_some() || builder.has_line(&interactor, includes_testlib);
    let judging = match dialect
        .unwrap_or_else(|| if is_testlib() { Dialect::Testlib } else { Dialect::Plain })
    {
        Dialect::Testlib => {
            Judging::Testlib { interactor, checker, second_run: None, answerer: None }
        }
        _ if checker.is_some() => {
            return Err(Error::input(
                "--checker reads what the interactor writes to TOUT, so it needs --dialect testlib",
            ));
        }
        Dialect::Plain => Judging::Plain(interactor),
        Dialect::Icpc => {
            Judging::Icpc { validator: interactor, most_passes: 2, may_score_rejections: false }
        }
    };
    Ok(Problem::new(judging, vec![Case::new("1", Input::None)], CaseOrigin::Single))
}
