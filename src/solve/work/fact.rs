//! One line of a durable run's journal. All of it is a stored format.

use gridproof_host::batch::journal::Entry;
use gridproof_host::files::hash;
use gridproof_program::{Assignment, Family, Program, Unfinished, Var};
use serde::{Deserialize, Serialize};

use super::Cube;
use crate::proof::Part;

/// The version of every file in a folder of work.
pub(super) const FORMAT: u32 = 1;
/// The bound of a subproblem without any solution.
pub(super) const NO_SOLUTION: i64 = i64::MAX;
/// The shares of a split add up to about this.
pub(super) const WHOLE_SHARE: f64 = 1e9;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Line {
    format: u32,
    /// Names the program, and what is asked about it.
    pub question: String,
    pub fact: Fact,
    /// A hash of the two, since a digit that changed on the disk would change the answer.
    check: String,
}

/// What one attempt at a subproblem came to, or a solution alone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Fact {
    pub cube: Cube,
    pub micros: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<Claim>,
    /// Its true variables.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solution: Option<Cube>,
    /// What it was split into.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Piece>,
    /// Why the pieces may leave out some of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub symmetries: Vec<Symmetries>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Part>,
    /// Its slice was too short.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ran_out: bool,
    /// It was stopped from outside, so nothing speaks against another attempt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
}

/// What one engine says about a subproblem, in costs.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Claim {
    pub engine: String,
    pub family: Family,
    pub micros: u64,
    /// The cost of its own solution.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<Unfinished>,
    /// Why it cannot be true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Piece {
    /// What it fixes beyond the subproblem that was split.
    pub fixes: Cube,
    /// A guess at its part of that one's search.
    pub share: u32,
}

/// Symmetries of the program with some variables fixed.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Symmetries {
    pub cube: Cube,
    /// For each, the image of each variable, from 0.
    pub generators: Vec<Vec<Var>>,
}

impl Line {
    pub fn new(question: &str, fact: Fact) -> Self {
        Self { format: FORMAT, question: question.into(), check: seal(question, &fact), fact }
    }
}

fn seal(question: &str, fact: &Fact) -> String {
    hash(&serde_json::to_string(&(question, fact)).expect("memory takes any JSON"))
}

impl Entry for Line {
    const FORMAT: u32 = FORMAT;

    fn is_sound(&self) -> bool {
        self.format == FORMAT && self.check == seal(&self.question, &self.fact)
    }

    fn key(&self) -> &str {
        &self.check
    }
}

impl Fact {
    pub fn of_solution(solution: &Assignment) -> Self {
        Self { solution: Some(Cube::of_solution(solution)), ..Self::default() }
    }
}

impl Cube {
    pub(crate) fn of_solution(solution: &Assignment) -> Self {
        Self(solution.true_vars().map(|var| var.index() as i32 + 1).collect())
    }

    /// The solution with just these variables true, if it is one.
    pub(super) fn as_solution(&self, program: &Program) -> Option<Assignment> {
        let mut solution = Assignment::all_false(program.num_vars());
        let vars: Vec<Var> =
            self.fits(program).then(|| self.literals().map(|it| it.var).collect())?;
        vars.into_iter().for_each(|var| solution[var] = true);
        program.accepts(&solution).then_some(solution)
    }
}
