//! Why a board has no solution, or no better one, in the terms of its model.

mod conditions;
mod conflict;
mod instances;
mod oracle;
mod propagate;
#[cfg(test)]
mod tests;
mod witness;
mod words;

use std::fmt;

use gridproof_program::{Limit, Meter};
use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::ground::{Ground, Origin};
use gridproof_puzzle::limits::grouped;
use gridproof_puzzle::model::{Model, Rule, RuleSource};
use gridproof_puzzle::text::printable;
use instances::Instances;
use serde::Serialize;
use witness::Search;
use words::{RowWording, Wording};

use crate::engine::Isolation;
use crate::render::figure::Highlight;
use crate::subject::require_board;
use crate::{Error, ErrorKind, Settings, Solved};

/// A member with its words, as a highlight and in JSON.
const BYTES_PER_MEMBER: usize = 900;
const BYTES_PER_CELL: usize = 24;

/// Why a board has no solution, or no better one. It displays as `gridproof explain` lists it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// What the members show.
    #[serde(flatten)]
    pub kind: ExplanationKind,
    /// The argument, in a few sentences.
    pub summary: String,
    /// The instances of rules that the argument rests on.
    pub members: Vec<RuleInstance>,
    /// Whether a limit came before the conflict was minimal, or ended the search for a witness.
    #[serde(skip)]
    pub is_cut_short: bool,
}

/// The form of an [`Explanation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum ExplanationKind {
    /// The members cannot hold together.
    #[non_exhaustive]
    Conflict {
        /// Whether each member is needed for that.
        minimal: bool,
    },
    /// The members, each times its multiplier, add up to the bound.
    #[non_exhaustive]
    Witness {
        /// What each multiplier is divided by.
        scale: i64,
    },
    /// No short reason was found.
    None,
}

/// An instance of a rule, or in a witness one row of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RuleInstance {
    /// The rule's name.
    pub rule: String,
    /// Who asked for the rule.
    pub source: RuleSource,
    /// The cell, line or region that it is about, in words.
    pub instance: Option<String>,
    /// Rows and columns, from 1.
    pub cells: Vec<(u32, u32)>,
    /// What it asks of the placements.
    pub says: String,
    /// Its weight in a witness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multiplier: Option<i64>,
    #[serde(skip)]
    rule_index: usize,
}

/// Why there is no explanation.
pub(crate) enum Failure {
    Stopped(Limit),
    GaveUp(String),
    /// Engines contradict each other.
    Refuted(String),
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

impl Failure {
    fn into_error(self) -> Error {
        let lack = "there is no explanation";
        match self {
            Self::Stopped(limit) => {
                let name = if limit == Limit::Memory {
                    "the memory limit"
                } else {
                    "the time limit or Ctrl-C"
                };
                Error::new(ErrorKind::Stopped(limit), format!("{lack}: {name} came first"))
            }
            Self::GaveUp(why) => Error::unproved(why).after(lack),
            Self::Refuted(why) => Error::refuted(why).after("the engines disagreed"),
        }
    }
}

impl Solved<'_> {
    /// Says why the board has no solution, or none better than the optimum. The answer must be proved.
    pub fn explain(&self) -> Result<Explanation, Error> {
        require_board(self.model(), "explained")?;
        self.require_proof()?;
        let (explainer, ground) = (Explainer::of(self), self.subject().ground);
        let objective = ground.program().objective();
        let explained = match self.value() {
            Some(value) => explainer.bound(ground, (value - objective.offset) * objective.sign()),
            None => explainer.conflict(Some(self.settings())),
        };
        explained.map_err(Failure::into_error)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Explainer<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub isolation: &'a Isolation,
    pub meter: Meter<'a>,
}

impl<'a> Explainer<'a> {
    pub fn of(solved: &'a Solved<'_>) -> Self {
        let (model, board, isolation) =
            (solved.model(), solved.board(), &solved.settings().isolation);
        Self { model, board, isolation, meter: solved.meter() }
    }

    /// For an infeasible board. The engines of other families in `settings` get to refute the result.
    pub fn conflict(mut self, settings: Option<&Settings>) -> Result<Explanation, Failure> {
        // An instance must have all its rows, even those that another instance asks for too.
        let mut ground = Ground::keeping_duplicates();
        ground.build(self.model, self.board, &self.meter.rest()).map_err(|halt| {
            halt.limit().map_or_else(|| Failure::GaveUp(halt.to_string()), Failure::from)
        })?;
        self.meter.hold(ground.bytes());
        let instances = Instances::new(self.model, &ground, &mut self.meter)?;
        let (chosen, minimal) =
            conflict::shrink(&*self.isolation.native("auto"), &instances, self.meter)?;
        let has_graph = chosen.iter().any(|&at| instances.graph(at).is_some());
        let refutation = has_graph
            .then(|| oracle::refute_by_propagation(&instances, &chosen, self.meter).ok()?);
        let cut = refutation.flatten().and_then(|(_, cut)| cut);
        let wording = RowWording::new(self.model, self.board, &ground);
        let members = self.members(chosen.iter().map(|&at| match instances.graph(at) {
            Some(graph) => (ground.graph_origin(graph), wording.graph(graph, cut.as_ref()), None),
            None => (ground.origin(instances.rows(at)[0]), wording.rows(instances.rows(at)), None),
        }))?;
        if let Some(settings) = settings {
            oracle::second_opinion(&instances, &chosen, settings, self.meter)?;
        }
        let summary = words::conflict(members.len(), minimal);
        Ok(Explanation {
            kind: ExplanationKind::Conflict { minimal },
            summary,
            members,
            is_cut_short: !minimal,
        })
    }

    /// For a board whose least cost is `optimum`.
    pub fn bound(self, ground: &Ground, optimum: i64) -> Result<Explanation, Failure> {
        let program = ground.program();
        let relaxed = match witness::find(self.isolation, program, optimum, self.meter) {
            Ok(Search::Found(witness)) => {
                let wording = RowWording::new(self.model, self.board, ground);
                let rows = witness.multipliers.iter();
                let rows = rows
                    .map(|&(row, times)| (ground.origin(row), wording.rows(&[row]), Some(times)));
                return Ok(Explanation {
                    kind: ExplanationKind::Witness { scale: witness.scale },
                    members: self.members(rows)?,
                    summary: words::witness(program, ground.placements().len(), &witness, optimum),
                    is_cut_short: false,
                });
            }
            Ok(Search::Failed(relaxed)) => relaxed,
            Err(Limit::Time) => None,
            Err(limit) => return Err(limit.into()),
        };
        let summary = words::no_witness(program.objective(), optimum, relaxed);
        let is_cut_short = self.meter.request.should_stop();
        Ok(Explanation { kind: ExplanationKind::None, summary, members: Vec::new(), is_cut_short })
    }

    /// A member for each origin, with its words, further cells to mark, and its multiplier.
    fn members<'g>(
        self,
        all: impl Iterator<Item = (Origin<'g>, Wording, Option<i64>)>,
    ) -> Result<Vec<RuleInstance>, Limit> {
        let mut meter = self.meter.with_grace();
        let member = |(origin, wording, multiplier)| {
            let member = self.member(origin, wording, multiplier);
            meter.take(BYTES_PER_MEMBER + member.cells.len() * BYTES_PER_CELL)?;
            meter.check().map(|()| member)
        };
        all.map(member).collect()
    }

    fn member(
        self,
        origin: Origin<'_>,
        (says, named): Wording,
        multiplier: Option<i64>,
    ) -> RuleInstance {
        let Self { model, board, .. } = self;
        let given = origin
            .rule(model)
            .and_then(Rule::given_position)
            .map(|(row, col)| board.cell(row, col));
        let from_one =
            |cell: Cell| (board.position(cell).0 as u32 + 1, board.position(cell).1 as u32 + 1);
        RuleInstance {
            rule: origin.rule_name(model).to_owned(),
            source: origin.rule(model).map_or(RuleSource::Model, |rule| rule.source),
            instance: origin.instance(model, board),
            cells: origin
                .cells(model, board)
                .into_iter()
                .chain(given)
                .chain(named)
                .map(from_one)
                .collect(),
            says,
            multiplier,
            rule_index: origin.rule_index,
        }
    }
}

impl Explanation {
    pub(crate) fn highlights(&self, board: &Board) -> Vec<Highlight> {
        let highlight = |(number, it): (usize, &RuleInstance)| {
            Highlight::of_rule(board, &it.rule, &it.cells, number)
        };
        (1..).zip(&self.members).map(highlight).collect()
    }

    /// The first `most` members, numbered and under their rules' names.
    pub(crate) fn listing(&self, most: usize) -> String {
        let mut text = String::new();
        for (at, member) in self.members.iter().enumerate().take(most) {
            if at == 0 || self.members[at - 1].rule_index != member.rule_index {
                let by = match member.source {
                    RuleSource::Given => "--given",
                    RuleSource::Bound => "--bound",
                    RuleSource::Symmetric => "--symmetric",
                    _ => "rule",
                };
                text += &format!("  {by} \"{}\"\n", printable(&member.rule));
            }
            let weight = match (self.kind, member.multiplier.map(i64::abs)) {
                (ExplanationKind::Witness { scale: 1 }, Some(times @ 2..)) => {
                    format!(" (weight {times})")
                }
                (ExplanationKind::Witness { scale: scale @ 2.. }, Some(times)) => {
                    format!(" (weight {times}/{scale})")
                }
                _ => String::new(),
            };
            let place = member.instance.as_ref().map(|it| format!("{it}: ")).unwrap_or_default();
            text += &format!("    [{}] {place}{}{weight}\n", at + 1, member.says);
        }
        if self.members.len() > most {
            let more = grouped(self.members.len() - most);
            text += &format!("  … and {more} more; `--format json` lists them all\n");
        }
        text
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\n{}", self.summary, self.listing(usize::MAX))
    }
}
