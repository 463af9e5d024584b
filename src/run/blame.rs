//! Whose fault it was. Blame follows cause, never the order in which processes exit.

use crate::kit::verdict::Verdict;

/// One side's account of a case.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub score: Option<f64>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), score: None }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// What is known when both sides have ended.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// `None` if the judge was stopped before it ruled.
    pub judge: Option<Ruling>,
    /// The judge ruled before it was given the end of the solution's output.
    pub judge_was_first: bool,
    /// The CPU or memory limit that the solution had passed at that moment.
    pub overrun_before: Option<Ruling>,
    /// The solution's own failure: a limit, a signal or an exit status.
    pub solution: Option<Ruling>,
    /// Both sides waited for each other.
    pub deadlock: Option<Ruling>,
    /// The judge's time ran out while it was still talking.
    pub too_long: Option<Ruling>,
}

pub fn blame(facts: Facts) -> Ruling {
    let both = |first: Ruling, link: &str, second: &Ruling| {
        Ruling::new(first.verdict, format!("{}; {link}{}", first.message, second.message))
    };
    if let Some(deadlock) = facts.deadlock {
        return deadlock;
    }
    match (facts.judge, facts.solution) {
        (Some(judge), solution) if facts.judge_was_first && !judge.is_accepted() => {
            match (facts.overrun_before, solution) {
                (Some(overrun), _) if judge.verdict != Verdict::JudgeError => {
                    both(overrun, "then the judge said: ", &judge)
                }
                (_, Some(failure)) => both(judge, "then ", &failure),
                (_, None) => Ruling { score: None, ..judge },
            }
        }
        (Some(judge), Some(failure)) if judge.is_accepted() => Ruling::new(
            failure.verdict,
            format!("the answer was accepted, but {}", failure.message),
        ),
        // Whatever the judge made of the missing output is the failure's doing.
        (_, Some(failure)) => failure,
        (Some(judge), None) if judge.is_accepted() => judge,
        (Some(judge), None) => Ruling { score: None, ..judge },
        (None, None) => facts
            .too_long
            .unwrap_or_else(|| Ruling::new(Verdict::JudgeError, "the judge gave no verdict")),
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn the_rules_as_a_table() {
        // The judge, whether it was first, the overrun before it, the solution's failure, and the verdict.
        let table = [
            (Some(Accepted), true, None, None, Accepted),
            (Some(Accepted), false, None, None, Accepted),
            (Some(Accepted), true, None, Some(RuntimeError), RuntimeError),
            (Some(Accepted), false, None, Some(TimeLimit), TimeLimit),
            (Some(WrongAnswer), true, None, None, WrongAnswer),
            (Some(WrongAnswer), true, None, Some(RuntimeError), WrongAnswer),
            (Some(WrongAnswer), true, None, Some(TimeLimit), WrongAnswer),
            (Some(WrongAnswer), true, None, Some(OutputLimit), WrongAnswer),
            (Some(QueryLimit), true, Some(TimeLimit), Some(TimeLimit), TimeLimit),
            (Some(WrongAnswer), true, Some(MemoryLimit), None, MemoryLimit),
            (Some(WrongAnswer), false, None, None, WrongAnswer),
            (Some(PresentationError), false, None, Some(RuntimeError), RuntimeError),
            (Some(JudgeError), true, Some(TimeLimit), Some(TimeLimit), JudgeError),
            (Some(JudgeError), true, None, Some(RuntimeError), JudgeError),
            (Some(JudgeError), false, None, Some(RuntimeError), RuntimeError),
            (Some(JudgeError), false, None, None, JudgeError),
            (None, false, None, Some(IdleLimit), IdleLimit),
        ];
        for row @ (judge, judge_was_first, overrun, solution, expected) in table {
            let ruling = |verdict: Option<Verdict>| {
                verdict.map(|verdict| Ruling { score: Some(1.0), ..Ruling::new(verdict, "") })
            };
            let fault = |verdict: Option<Verdict>| verdict.map(|verdict| Ruling::new(verdict, ""));
            let facts = Facts {
                judge: ruling(judge),
                judge_was_first,
                overrun_before: fault(overrun),
                solution: fault(solution),
                ..Facts::default()
            };
            let blamed = blame(facts);
            assert_eq!(
                (blamed.verdict, blamed.score.is_some()),
                (expected, expected == Accepted),
                "{row:?}"
            );
        }
    }

    #[test]
    fn a_deadlock_outranks_all_and_a_long_dialogue_nothing() {
        let ruling = |verdict| Some(Ruling::new(verdict, ""));
        let deadlocked = Facts {
            deadlock: ruling(IdleLimit),
            judge: ruling(JudgeError),
            judge_was_first: true,
            ..Facts::default()
        };
        assert_eq!(blame(deadlocked).verdict, IdleLimit);
        let long = Facts { too_long: ruling(TimeLimit), ..Facts::default() };
        assert_eq!(blame(long.clone()).verdict, TimeLimit);
        assert_eq!(blame(Facts { solution: ruling(RuntimeError), ..long }).verdict, RuntimeError);
    }

    #[test]
    fn the_message_tells_both_halves() {
        let facts = Facts {
            judge: Some(Ruling::new(WrongAnswer, "query 7 is bad")),
            judge_was_first: true,
            solution: Some(Ruling::new(RuntimeError, "the solution died of SIGSEGV")),
            ..Facts::default()
        };
        assert_eq!(blame(facts).message, "query 7 is bad; then the solution died of SIGSEGV");
    }
}
