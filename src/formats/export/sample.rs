//! The sample of an export, in the two forms that statements use.

use std::io::Cursor;
use std::path::Path;

use super::package_files::PackageFiles;
use crate::error::Result;
use crate::model::transcript::Speaker;
use crate::model::transcript_reader::TranscriptReader;

/// What the solution reads and what it writes. A blank line in each stands between two passes.
#[derive(Default)]
pub struct SampleBlocks {
    pub input: Vec<u8>,
    pub output: Vec<u8>,
}

impl SampleBlocks {
    /// `dialogue` is the text of an `.interaction` file.
    pub fn of(dialogue: &[u8]) -> Result<Self> {
        let mut blocks = Self::default();
        let text = Box::new(Cursor::new(dialogue.to_vec()));
        for line in TranscriptReader::new(Path::new("the sample"), text) {
            let line = line?;
            match line.mark.speaker {
                Speaker::Judge => blocks.input.extend(line.bytes()),
                Speaker::Solution => blocks.output.extend(line.bytes()),
                Speaker::NextPass => {
                    blocks.input.push(b'\n');
                    blocks.output.push(b'\n');
                }
                Speaker::Aside => {}
            }
        }
        Ok(blocks)
    }

    /// Adds the blocks to a package's folder of handouts.
    pub fn add_to(self, files: &mut PackageFiles, folder: &str) {
        files.add_document(format!("{folder}/sample-input.txt"), self.input);
        files.add_document(format!("{folder}/sample-output.txt"), self.output);
    }
}
