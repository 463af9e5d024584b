//! Telling the sink which files a request reads, so that `--watch` can follow them.

use std::path::PathBuf;

use super::context::Engine;
use super::request::JudgeRequest;
use crate::error::Result;
use crate::formats::case_files;
use crate::model::event::Event;
use crate::model::recipe::Recipe;
use crate::process::local_files::reachable_from;
use crate::process::program::Program;
use crate::process::sandbox::Sandbox;

impl Engine<'_> {
    /// Builds a program. The outer error is the sink's, and the inner one is the build's.
    pub fn build_program(
        &self,
        recipe: &Recipe,
        sandbox: Option<&Sandbox>,
    ) -> Result<Result<Program>> {
        let attached =
            recipe.additions.attachments.iter().map(|attachment| attachment.path.clone());
        self.announce_files(attached.chain([recipe.path.clone()]))?;
        let built = self.builder.build(recipe, sandbox);
        if built.is_err() {
            // A compiler that fails lists no headers, though the fault may be in one.
            let header_folders =
                recipe.compiler.include_folders.iter().chain(&recipe.compiler.header_folders);
            self.announce_files(header_folders.cloned().chain(reachable_from(&recipe.path)))?;
        }
        Ok(built)
    }

    /// Sends a program's notes, and the files that it is made of.
    pub fn announce_program(&self, program: &Program) -> Result<()> {
        program.origin.notes.iter().try_for_each(|note| self.send(&Event::Note(note)))?;
        self.announce_files(
            program.origin.dependencies.iter().cloned().chain(program.local_files()),
        )
    }

    /// Reports the judge's file or package, and the files that its arguments name.
    pub fn announce_judge_files(&self, judge: &JudgeRequest) -> Result<()> {
        if judge.built_in().is_some() {
            return Ok(());
        }
        self.announce_files(
            judge.paths_in_arguments().filter(|path| path.is_file()).chain([judge.path.clone()]),
        )
    }

    /// Reports case files and folders, and the paths where their answer files may be.
    pub fn announce_input_files(&self, inputs: &[PathBuf]) -> Result<()> {
        let answers = inputs.iter().flat_map(|input| case_files::answer_paths(input));
        self.announce_files(answers.chain(inputs.iter().cloned()))
    }

    pub fn announce_files(&self, paths: impl Iterator<Item = PathBuf>) -> Result<()> {
        let cache = self.builder.cache.root();
        let paths: Vec<PathBuf> = paths.filter(|path| !path.starts_with(cache)).collect();
        self.send(&Event::Dependencies(&paths))
    }
}
