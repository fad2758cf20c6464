//! Somebody's solution before the referee, and beside the engines' answer.

use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;

use gridproof_program::Sense;
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::{Breach, Flaw, Referee};
use gridproof_puzzle::model::{Model, Part};
use gridproof_puzzle::text::printable;
use serde::Serialize;

use super::{Submission, json};
use crate::solve::{Call, Stragglers};
use crate::subject::check_tiles;
use crate::{Answer, Crosscheck, Error, PlacedPiece, Solver, Status};

/// What a solution, or the claim that there is none, is worth.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// Whether it keeps all rules. `None` for the claim that there is no solution.
    pub legal: Option<bool>,
    /// The value of a legal solution.
    pub value: Option<i64>,
    /// Whether none is better, or for that claim whether it is right. `None` if it is illegal or this is unknown.
    pub optimal: Option<bool>,
    /// The best value that the engines found, if they had to run.
    pub best: Option<i64>,
    /// How far they got.
    pub status: Option<Status>,
    /// Whether they agreed, with each other and with this solution.
    pub crosscheck: Option<Crosscheck>,
    /// What makes it illegal.
    pub broken: Vec<Violation>,
    /// What it says of itself that is untrue, in words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub false_claims: Vec<String>,
    #[serde(skip)]
    pub(crate) basis: Basis,
}

/// A broken instance of a rule, or a piece that cannot stand where it does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The rule's name, if a rule is broken.
    pub rule: Option<String>,
    /// The rows and columns that it is about, from 1.
    pub cells: Vec<(usize, usize)>,
    /// What is wrong, in words.
    pub message: String,
}

/// What the verdict on optimality rests on.
#[derive(Clone, Debug, Default)]
pub(crate) enum Basis {
    /// The solution's own value, held against a better solution or a bound.
    #[default]
    Value,
    /// Only on whether this answer is proved.
    Answer(Arc<Answer>),
    /// Nothing: the solution is legal, and better than the engines say is possible.
    Contradiction,
}

impl Solver {
    /// Referees the solutions of one board in a text: JSON as `gridproof solve` and `count --list` print it, or the board
    /// with the pieces drawn in. The engines run only where a legal solution is to be compared with the optimum.
    ///
    /// ```
    /// use gridproof::{Model, Settings, Solver};
    ///
    /// let model = Model::embedded("kings")?;
    /// let board = model.blank_board(3, 3)?;
    /// let centre = r#"[{"piece": "king", "row": 2, "col": 2}]"#;
    /// let judged = Solver::new(model, Settings::default()).verify_solutions(&board, centre.as_bytes())?;
    /// assert_eq!((judged[0].legal, judged[0].optimal, judged[0].best), (Some(true), Some(false), Some(4)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify_solutions(
        &mut self,
        board: &Board,
        text: impl Read,
    ) -> Result<Vec<Judgement>, Error> {
        check_tiles(self.model(), board)?;
        let read = super::read(text, self.model(), &[board])?;
        self.judge(board, &read[0])
    }

    /// As [`verify_solutions`](Self::verify_solutions), for the pieces of one solution.
    pub fn verify_placements(
        &mut self,
        board: &Board,
        pieces: &[PlacedPiece],
    ) -> Result<Judgement, Error> {
        check_tiles(self.model(), board)?;
        let submission = json::of_pieces(pieces, self.model(), board).map_err(Error::bad_input)?;
        Ok(self.judge(board, &[submission])?.remove(0))
    }

    /// One judgement for each submission. The board is solved at most once.
    pub(crate) fn judge(
        &mut self,
        board: &Board,
        submissions: &[Submission],
    ) -> Result<Vec<Judgement>, Error> {
        self.check_rules_apply(board)?;
        let (sense, mut referee, mut solved) = (self.model().sense(), Referee::default(), None);
        let judge = |submission| {
            let submission = &*self.with_helpers(board, submission, &mut referee)?;
            let mut judgement =
                Judgement::by_referee(self.model(), board, submission, &mut referee);
            if judgement.legal == Some(true) && sense == Sense::Satisfy {
                judgement.optimal = Some(true);
            } else if judgement.legal != Some(false) {
                let answer = match &solved {
                    Some(answer) => answer,
                    None => solved.insert(Arc::new(self.solve(board)?)),
                };
                judgement.compare(sense, submission, answer);
            }
            Ok(judgement)
        };
        submissions.iter().map(judge).collect()
    }

    /// The referee takes it for granted that the rules have a meaning on the board.
    pub(super) fn check_rules_apply(&self, board: &Board) -> Result<(), Error> {
        self.model().check_given(board).map_err(Error::bad_input)?;
        if self.model().needs_grounding() {
            self.with_program(board, |_, _| Ok(()))?;
        }
        Ok(())
    }

    /// Adds helpers that make a solution legal, if it needs some and there are any.
    pub(super) fn with_helpers<'a>(
        &self,
        board: &Board,
        submission: &'a Submission,
        referee: &mut Referee,
    ) -> Result<Cow<'a, Submission>, Error> {
        let (model, given) = (self.model(), &submission.placements);
        let is_claim = submission.status == Some(Status::Infeasible) && given.is_empty();
        let breaches = if model.has_helpers() && !is_claim {
            referee.breaches(model, board, given)
        } else {
            Vec::new()
        };
        if breaches.is_empty() || !breaches.iter().all(|breach| may_be_helped(model, breach)) {
            return Ok(Cow::Borrowed(submission));
        }
        let mut fixed = model.clone();
        fixed.fix(board, given);
        let solved =
            Solver::new(fixed, self.settings().clone()).run(board, Call::with(Stragglers::Stop))?;
        solved
            .require_proof()
            .map_err(|cause| cause.after("the search for the solution's helpers did not end"))?;
        let mut completed = submission.clone();
        match solved.solution() {
            Some(placements) => completed.placements = placements.to_vec(),
            None => completed.misfits.push(lack_of_helpers(model, &breaches)),
        }
        Ok(Cow::Owned(completed))
    }
}

/// Whether the broken rule speaks of helpers.
fn may_be_helped(model: &Model, breach: &Breach) -> bool {
    let has_helper =
        |part: Part<'_>| matches!(part, Part::Pieces(list) if model.has_helper_in(list));
    breach.rule_index.is_some_and(|rule| model.rules[rule].contains(has_helper))
}

fn lack_of_helpers(model: &Model, breaches: &[Breach]) -> String {
    let helpers: Vec<_> = model
        .pieces
        .iter()
        .filter(|piece| piece.is_helper)
        .map(|piece| format!("`{}`", piece.name))
        .collect();
    let mut rules: Vec<_> = breaches.iter().filter_map(|breach| breach.rule_index).collect();
    rules.dedup();
    let rules: Vec<_> =
        rules.iter().map(|&at| format!("\"{}\"", printable(&model.rules[at].name))).collect();
    format!(
        "no way to add {} meets {} and keeps the other rules",
        helpers.join(", "),
        rules.join(", ")
    )
}

impl Judgement {
    pub(super) fn by_referee(
        model: &Model,
        board: &Board,
        submission: &Submission,
        referee: &mut Referee,
    ) -> Self {
        let Submission { placements, misfits, status, value: claimed } = submission;
        if *status == Some(Status::Infeasible) && placements.is_empty() && misfits.is_empty() {
            return Self::default();
        }
        let value = referee.judge(model, board, placements).ok().filter(|_| misfits.is_empty());
        let mut judgement = Self { legal: Some(value.is_some()), value, ..Self::default() };
        if let Some((value, claimed)) =
            value.zip(*claimed).filter(|(value, claimed)| value != claimed)
        {
            judgement
                .false_claims
                .push(format!("the solution claims the value {claimed}, but has {value}"));
        }
        if value.is_none() {
            let misfit = |message: &String| Violation {
                rule: None,
                cells: Vec::new(),
                message: message.clone(),
            };
            let broken = |breach: Breach| Violation {
                rule: breach.rule_index.map(|at| model.rules[at].name.clone()),
                cells: (breach.cells.iter().chain(breach.flaw.iter().flat_map(Flaw::cells)))
                    .map(|&cell| board.position(cell))
                    .map(|(row, col)| (row + 1, col + 1))
                    .collect(),
                message: breach.describe(model, board),
            };
            let breaches = referee.breaches(model, board, placements).into_iter();
            let breaches = breaches.filter(|breach| !may_be_helped(model, breach)).map(broken);
            judgement.broken = misfits.iter().map(misfit).chain(breaches).collect();
        }
        judgement
    }

    /// Holds a legal solution, or the claim that there is none, against the engines' answer.
    fn compare(&mut self, sense: Sense, submission: &Submission, answer: &Arc<Answer>) {
        (self.best, self.status, self.crosscheck) =
            (answer.value, Some(answer.status), Some(answer.crosscheck));
        let sign = if sense == Sense::Maximize { -1 } else { 1 };
        let cost = |value: Option<i64>| value.map(|value| sign * value);
        let (own, best, bound) = (cost(self.value), cost(answer.value), cost(answer.bound));
        if own.is_some() && (answer.status == Status::Infeasible || own < bound) {
            self.crosscheck = Some(Crosscheck::Disagreed);
            self.basis = Basis::Contradiction;
            return;
        }
        self.optimal = if best.is_some() && (own.is_none() || best < own) {
            Some(false)
        } else if own.is_some() && own == bound {
            Some(true)
        } else {
            self.basis = Basis::Answer(answer.clone());
            answer.status.is_proved().then_some(true)
        };
        match (self.optimal, submission.status) {
            (Some(false), Some(Status::Optimal)) => {
                self.false_claims.push("the solution claims to be optimal, but is not".into());
            }
            (_, Some(Status::Infeasible)) if own.or(best).is_some() => {
                self.false_claims
                    .push("the board is claimed to be infeasible, but has a solution".into());
            }
            _ => {}
        }
    }
}
