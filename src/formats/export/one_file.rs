//! A one-file judge as a program that needs no colloq, and as a package.

use std::path::Path;

use super::{Contents, Outline, escape, quoted};
use crate::files;
use crate::formats::Version;
use crate::formats::one_file::{
    CPP_KIT, PYTHON_KIT, is_cpp_include, opening_comments, split_limit,
};
use crate::model::limits::Limits;
use crate::protocol::one_file::Source;

/// The judge and its kit as one file. `dialect` is also `validator`, for an input validator.
pub fn program(source: &Source, dialect: &str) -> String {
    let name = quoted(&files::name_of(Path::new(&source.name)));
    if !source.is_python {
        let own: String = source
            .text
            .lines()
            .flat_map(|line| [if is_cpp_include(line) { "" } else { line }, "\n"])
            .collect();
        // The judge's own includes and macros come after the kit, and its lines keep their numbers.
        return format!("#define COLLOQ_DIALECT \"{dialect}\"\n{CPP_KIT}\n#line 1 {name}\n{own}");
    }
    let own: String = source.text.lines().map(|line| format!("    {},\n", quoted(line))).collect();
    format!(
        "#!/usr/bin/env python3\n{PYTHON_KIT}\n\n# The judge imports this file as its kit.\n_JUDGE = [\n{own}]\n\
         _package = sys.modules[\"colloq\"] = type(sys)(\"colloq\")\n\
         _package.judge = sys.modules[\"colloq.judge\"] = sys.modules[__name__]\n\
         _main(\"{dialect}\", compile(\"\\n\".join(_JUDGE), {name}, \"exec\", dont_inherit=True))\n"
    )
}

/// What running the judge and the solutions has shown.
pub struct Package<'a> {
    pub source: &'a Source,
    pub title: String,
    pub version: Version,
    pub limits: Limits,
    pub passes: u32,
    /// The name and the text of each.
    pub cases: Vec<(String, Vec<u8>)>,
    /// The sample's case and, if a solution is accepted on it, its dialogue.
    pub sample: (Vec<u8>, Option<Vec<u8>>),
    /// By their paths within `submissions`.
    pub submissions: Contents,
}

impl Package<'_> {
    pub fn contents(self) -> Contents {
        let source = self.source;
        let outline = Outline {
            version: self.version,
            identity: &source.text,
            title: &self.title,
            origin: None,
            time_limit: self.limits.time,
            memory_limit_mib: self.limits.memory_mib,
            is_scored: source.calls("score"),
            passes: self.passes,
        };
        let comments =
            opening_comments(&source.text).filter(|(_, comment)| split_limit(comment).is_none());
        let statement: String = comments.map(|(_, comment)| escape(comment) + "\n").collect();
        let extension = if source.is_python { "py" } else { "cpp" };
        let (sample, dialogue) = self.sample;
        let mut contents: Contents = vec![
            (
                outline.statement_path().into(),
                format!("\\problemname{{{}}}\n\n{statement}", escape(&self.title)).into(),
            ),
            (
                format!("{}/interactor.{extension}", outline.validator_folder()),
                program(source, "icpc").into(),
            ),
            (format!("input_validators/draws.{extension}"), program(source, "validator").into()),
        ];
        contents.extend(dialogue.map(|dialogue| ("data/sample/1.interaction".into(), dialogue)));
        // BAPCtools objects to a repeated case, but a package needs a secret one.
        let is_only = self.cases.len() == 1;
        let secret: Vec<_> =
            self.cases.into_iter().filter(|(_, text)| is_only || *text != sample).collect();
        let secret = secret.into_iter().map(|(name, text)| (format!("secret/{name}"), text));
        for (stem, text) in [("sample/1".to_owned(), sample)].into_iter().chain(secret) {
            contents.extend([
                (format!("data/{stem}.in"), text),
                (format!("data/{stem}.ans"), Vec::new()),
            ]);
        }
        contents.extend(
            self.submissions.into_iter().map(|(path, text)| (format!("submissions/{path}"), text)),
        );
        outline.complete(&mut contents);
        contents
    }
}
