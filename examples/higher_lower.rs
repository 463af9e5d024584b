//! A third problem, defined and judged from outside the library.
//!
//! The judge names n and thinks of a number from 1 to n. Each guess gets `higher` or `lower`,
//! until it is right. Binary search is always enough.
//!
//! ```text
//! cargo run --example higher_lower -- examples/higher_lower.py
//! ```

use std::process::ExitCode;

use colloq::{Judge, Limits, Rejection, Solution, Tokens, Turn, Verdict};

struct HigherLower {
    n: i64,
    secret: i64,
    misses: u32,
}

impl Judge for HigherLower {
    fn opening(&self) -> String {
        self.n.to_string()
    }

    fn turn(&mut self, tokens: &mut Tokens<'_>) -> Result<Turn, Rejection> {
        let guess = tokens.int("the guess")?;
        if !(1..=self.n).contains(&guess) {
            return Err(Rejection::wrong(format!("is not from 1 to {}", self.n)));
        }
        if guess == self.secret {
            return Ok(Turn::Accept);
        }
        self.misses += 1;
        if self.misses > self.n.ilog2() {
            return Err(Rejection::over_budget(format!(
                "is one miss more than the {} allowed",
                self.n.ilog2()
            )));
        }
        Ok(Turn::Reply(if self.secret > guess { "higher" } else { "lower" }.to_owned()))
    }
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let path =
        std::env::args_os().nth(1).ok_or("name a solution, such as examples/higher_lower.py")?;
    let mut solution = Solution::build(path)?;
    for (n, secret) in [(1, 1), (10, 7), (1000, 1), (1000, 1000), (1 << 30, 123_456_789)] {
        let report = solution.judge(HigherLower { n, secret, misses: 0 }, &Limits::default())?;
        println!("n = {n}: {} after {} misses: {}", report.verdict, report.queries, report.message);
        if report.verdict != Verdict::Accepted {
            report.write_transcript(std::io::stdout())?;
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}
