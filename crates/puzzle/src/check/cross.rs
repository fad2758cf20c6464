//! Holds the engines' claims against each other.

use gridproof_program::Family;
use serde::{Deserialize, Serialize};

/// How far a board, or one engine on it, has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// A solution, and a proof that none is better.
    Optimal,
    /// A proof that there is no solution.
    Infeasible,
    /// A solution without a proof.
    Feasible,
    /// Neither.
    #[default]
    Unknown,
    /// The engine does not take this program.
    Declined,
    /// The engine broke.
    Failed,
}

impl Status {
    /// Whether it is `Optimal` or `Infeasible`.
    pub fn is_proved(self) -> bool {
        matches!(self, Self::Optimal | Self::Infeasible)
    }

    /// The word for it in all output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Infeasible => "infeasible",
            Self::Feasible => "feasible",
            Self::Unknown => "unknown",
            Self::Declined => "declined",
            Self::Failed => "failed",
        }
    }
}

/// Whether independent engines stand behind an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Crosscheck {
    /// Engines of two or more families proved the same answer.
    Agreed,
    /// Fewer did.
    #[default]
    Unconfirmed,
    /// Two claims contradict each other, or a solution or a witness was refused.
    Disagreed,
}

/// One engine's claim, in costs.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub family: Family,
    pub status: Status,
    /// The cost of its solution.
    pub cost: Option<i64>,
    pub bound: Option<i64>,
    /// Its solution or its witness was refused.
    pub is_refused: bool,
}

/// What the claims come to together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    pub status: Status,
    pub crosscheck: Crosscheck,
    /// The engine whose solution stands.
    pub winner: Option<usize>,
    pub bound: Option<i64>,
    /// An engine with a solution, and one that denies that there can be such a solution.
    pub conflict: Option<(usize, usize)>,
}

pub fn cross_check(findings: &[Finding]) -> Verdict {
    let sound = || findings.iter().enumerate().filter(|(_, finding)| !finding.is_refused);
    // An engine that finished goes before one that did not, and then the order of the engines decides.
    let best =
        sound().filter_map(|(at, found)| Some((found.cost?, !found.status.is_proved(), at))).min();
    let conflict = best.and_then(|(cost, _, winner)| {
        let denies =
            |found: &Finding| found.status == Status::Infeasible || found.bound > Some(cost);
        sound().find(|(_, found)| denies(found)).map(|(denier, _)| (winner, denier))
    });
    if conflict.is_some() || findings.iter().any(|finding| finding.is_refused) {
        return Verdict { crosscheck: Crosscheck::Disagreed, conflict, ..Verdict::default() };
    }

    let mut provers = findings.iter().filter(|finding| finding.status.is_proved());
    let first = provers.next();
    let is_agreed = first.is_some_and(|first| provers.any(|other| other.family != first.family));
    let bound = findings.iter().filter_map(|finding| finding.bound).max();
    let status = match best {
        Some((cost, ..)) if bound == Some(cost) => Status::Optimal,
        Some(_) => Status::Feasible,
        None if first.is_some() => Status::Infeasible,
        None => Status::Unknown,
    };
    Verdict {
        status,
        crosscheck: if is_agreed { Crosscheck::Agreed } else { Crosscheck::Unconfirmed },
        winner: best.map(|(.., at)| at),
        bound: bound.filter(|_| status != Status::Infeasible),
        conflict: None,
    }
}
