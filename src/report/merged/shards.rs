//! Whether the shards that have been seen make up whole runs.

use std::collections::{BTreeMap, BTreeSet};

use super::records::StoredShard;

#[derive(Default)]
pub struct Shards {
    /// The parts of each run, which is known by its hash and its number of parts.
    runs: BTreeMap<(String, u64), BTreeSet<u64>>,
    doubled: Option<(u64, u64)>,
}

impl Shards {
    pub fn add(&mut self, shard: &StoredShard) {
        if !self.runs.entry((shard.work.clone(), shard.parts)).or_default().insert(shard.part) {
            self.doubled = Some((shard.part, shard.parts));
        }
    }

    pub fn are_of_one_run(&self) -> bool {
        self.runs.len() == 1
    }

    pub fn fault(&self) -> Option<String> {
        let missing = self.runs.iter().find_map(|(&(_, parts), seen)| {
            let first = (1..=parts).find(|part| !seen.contains(part))?;
            let more = match parts.saturating_sub(seen.len() as u64 + 1) {
                0 => " is".to_owned(),
                more => format!(" and {more} more are"),
            };
            let others = match self.are_of_one_run() {
                true => "",
                false => ", since the shards do not all have the same solutions and cases",
            };
            Some(format!("shard {first}/{parts}{more} missing{others}"))
        });
        missing.or(self.doubled.map(|(part, parts)| format!("shard {part}/{parts} is there twice")))
    }
}
