//! Which cases a search may try, and when it stops.

use std::time::Duration;

use crate::draws::scale::SizeLimits;
use crate::engine::request::{Shard, StressRequest, fresh_seed};
use crate::error::{Error, Result};
use crate::model::event::ScoreGoal;
use crate::model::flag::Flag;

pub const DEFAULT_CASES: u64 = 2000;
pub const DEFAULT_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub struct SearchBounds {
    pub seed: u64,
    /// The most cases of all shards together.
    pub most_cases: Option<u64>,
    pub time: Option<Duration>,
    /// The time for shrinking each failure.
    pub shrink_time: Duration,
    pub sizes: SizeLimits,
    pub shard: Shard,
    /// The search goes on after a failure.
    pub keep_going: bool,
    /// The user has named a family, so no case may be edited.
    pub keeps_to_family: bool,
    /// The judge looks for rivals by itself.
    pub has_adversary: bool,
    pub goal: ScoreGoal,
}

impl SearchBounds {
    /// Fills in the defaults. Fails if the request contradicts itself.
    pub fn of(request: &StressRequest<'_>) -> Result<Self> {
        let StressRequest { cases, time, shrink_time, sizes, seed, keep_going, goal, .. } =
            *request;
        let shard = request.options.shard;
        if shard.is_some_and(|shard| shard.count > 1) && seed.is_none() {
            return Err(Error::input(format!(
                "shards split the cases of one seed; give them all the same {}",
                Flag::Seed
            )));
        }
        if let (Some(least), Some(most)) = (sizes.least, sizes.most)
            && least > most
        {
            let (min_size, max_size) = (Flag::MinSize, Flag::MaxSize);
            return Err(Error::input(format!(
                "{min_size} is {least}, which is above {max_size}, {most}"
            )));
        }
        let (most_cases, time) = match (cases, time) {
            // Shards must cover the same cases, however fast their machines are.
            (None, None) if shard.is_some() => (Some(DEFAULT_CASES), None),
            (None, None) => (Some(DEFAULT_CASES), Some(DEFAULT_TIME)),
            stated => stated,
        };
        Ok(Self {
            seed: seed.unwrap_or_else(fresh_seed),
            most_cases,
            time,
            shrink_time,
            sizes,
            shard: shard.unwrap_or(Shard::WHOLE),
            keep_going: keep_going || shard.is_some(),
            keeps_to_family: request.family.is_some(),
            has_adversary: request.judge.adversary,
            goal,
        })
    }

    /// The bounds of one of several searches that share the time.
    pub fn for_one_of(self, searches: usize) -> Self {
        Self { time: self.time.map(|time| time / searches as u32), ..self }
    }

    /// The most cases of this shard.
    pub fn own_cases(&self) -> Option<u64> {
        self.most_cases.map(|cases| self.shard.share_of(cases))
    }
}
