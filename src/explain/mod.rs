//! Why a board has no solution, or no better one, in the terms of its model.

mod conflict;
mod instances;
mod oracle;
mod propagate;
#[cfg(test)]
mod tests;
mod witness;
mod words;

use serde::Serialize;

use crate::board::{Board, Cell};
use crate::engine::Meter;
use crate::ground::{Ground, Origin};
use crate::model::{Cells, Count, Expr, Model, RuleSource};
use crate::program::{Limit, RowId};
use crate::render::svg::Highlight;
use crate::solve::Settings;
use instances::Instances;
use witness::Search;
use words::Speaker;

/// A member with its words, as a highlight and in JSON.
const BYTES_PER_MEMBER: usize = 900;
const BYTES_PER_CELL: usize = 24;

#[derive(Serialize)]
pub(crate) struct Explanation {
    #[serde(flatten)]
    pub kind: Kind,
    /// The argument, in a few sentences.
    pub summary: String,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Kind {
    /// The members cannot hold together. Unless a limit came first, each is needed for that.
    Conflict { minimal: bool },
    /// The members, each times its multiplier over `scale`, add up to the bound.
    Witness { scale: i64 },
    /// No short reason was found.
    None,
}

/// An instance of a rule, or in a witness one row of it.
#[derive(Serialize)]
pub(crate) struct Member {
    pub rule: String,
    pub source: RuleSource,
    pub instance: Option<String>,
    /// Rows and columns, from 1.
    pub cells: Vec<(u32, u32)>,
    /// What it asks of the placements.
    pub says: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multiplier: Option<i64>,
    #[serde(skip)]
    origin: Origin,
}

/// Why there is no explanation.
pub(crate) enum Failure {
    /// A limit came first, or an engine gave up.
    Unfinished(String),
    /// Engines contradict each other.
    Refuted(String),
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        let limit =
            if limit == Limit::Memory { "the memory limit" } else { "the time limit or Ctrl-C" };
        Self::Unfinished(format!("{limit} came first"))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Explainer<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub meter: Meter<'a>,
}

impl Explainer<'_> {
    /// For an infeasible board. The engines of other families in `settings` get to refute the result.
    pub fn conflict(mut self, settings: Option<&Settings>) -> Result<Explanation, Failure> {
        // An instance must have all its rows, even those that another instance asks for too.
        let mut ground = Ground::keeping_duplicates();
        ground.build(self.model, self.board, &self.meter.rest()).map_err(|halt| {
            halt.limit().map_or_else(|| Failure::Unfinished(halt.to_string()), Failure::from)
        })?;
        self.meter.hold(ground.bytes());
        let instances = Instances::new(self.model, &ground, &mut self.meter)?;
        let (chosen, minimal) = conflict::shrink(&instances, self.meter)?;
        let members = self.members(&ground, chosen.iter().map(|&at| (instances.rows(at), None)))?;
        if let Some(settings) = settings {
            oracle::second_opinion(&instances, &chosen, settings, self.meter)?;
        }
        let summary = words::conflict(members.len(), minimal);
        Ok(Explanation { kind: Kind::Conflict { minimal }, summary, members })
    }

    /// For a board whose least cost is `optimum`.
    pub fn bound(self, ground: &Ground, optimum: i64) -> Result<Explanation, Failure> {
        let program = ground.program();
        let relaxed = match witness::find(program, optimum, self.meter) {
            Ok(Search::Found(witness)) => {
                let rows = witness
                    .multipliers
                    .iter()
                    .map(|(row, times)| (std::slice::from_ref(row), Some(*times)));
                return Ok(Explanation {
                    kind: Kind::Witness { scale: witness.scale },
                    members: self.members(ground, rows)?,
                    summary: words::witness(program, ground.placements().len(), &witness, optimum),
                });
            }
            Ok(Search::Failed(relaxed)) => relaxed,
            Err(Limit::Time) => None,
            Err(limit) => return Err(limit.into()),
        };
        let summary = words::no_witness(program.objective(), optimum, relaxed);
        Ok(Explanation { kind: Kind::None, summary, members: Vec::new() })
    }

    /// A member for each list of rows with its multiplier.
    fn members<'r>(
        self,
        ground: &Ground,
        all: impl Iterator<Item = (&'r [RowId], Option<i64>)>,
    ) -> Result<Vec<Member>, Limit> {
        let mut meter = self.meter.with_grace();
        let member = |(rows, multiplier)| {
            let member = self.member(ground, rows, multiplier);
            meter.take(BYTES_PER_MEMBER + member.cells.len() * BYTES_PER_CELL)?;
            meter.check().map(|()| member)
        };
        all.map(member).collect()
    }

    fn member(self, ground: &Ground, rows: &[RowId], multiplier: Option<i64>) -> Member {
        let Self { model, board, .. } = self;
        let origin = ground.origin(rows[0]);
        let mut cells = origin.cells(model, board);
        if let Some(rule) = origin.rule(model) {
            rule.visit(&mut |expr| {
                if let Expr::Count(Count { place: Some((_, Cells::Fixed(row, col))), .. }) = expr {
                    cells.push(board.cell(*row, *col));
                }
            });
        }
        let from_one =
            |cell: Cell| (board.position(cell).0 as u32 + 1, board.position(cell).1 as u32 + 1);
        Member {
            rule: origin.rule_name(model).to_owned(),
            source: origin.rule(model).map_or(RuleSource::Model, |rule| rule.source),
            instance: origin.instance(model, board),
            cells: cells.into_iter().map(from_one).collect(),
            says: Speaker { model, board, ground }.rows(rows),
            multiplier,
            origin,
        }
    }
}

impl Explanation {
    pub fn highlights(&self, board: &Board) -> Vec<Highlight> {
        let highlight = |(number, member): (usize, &Member)| Highlight {
            cells: member
                .cells
                .iter()
                .map(|&(row, col)| board.cell(row as usize - 1, col as usize - 1))
                .collect(),
            topic: member.rule.clone(),
            number,
        };
        (1..).zip(&self.members).map(highlight).collect()
    }

    /// The first `most` members, numbered and under their rules' names.
    pub fn listing(&self, most: usize) -> String {
        let mut text = String::new();
        for (at, member) in self.members.iter().enumerate().take(most) {
            if at == 0 || self.members[at - 1].origin.rule_index != member.origin.rule_index {
                let by = match member.source {
                    RuleSource::Model => "rule",
                    RuleSource::Given => "--given",
                    RuleSource::Bound => "--bound",
                };
                text += &format!("  {by} \"{}\"\n", crate::text::printable(&member.rule));
            }
            let weight = match (self.kind, member.multiplier.map(i64::abs)) {
                (Kind::Witness { scale: 1 }, Some(times @ 2..)) => format!(" (weight {times})"),
                (Kind::Witness { scale: scale @ 2.. }, Some(times)) => {
                    format!(" (weight {times}/{scale})")
                }
                _ => String::new(),
            };
            let place = member.instance.as_ref().map(|it| format!("{it}: ")).unwrap_or_default();
            text += &format!("    [{}] {place}{}{weight}\n", at + 1, member.says);
        }
        if self.members.len() > most {
            let more = crate::limits::grouped(self.members.len() - most);
            text += &format!("  … and {more} more; `--format json` lists them all\n");
        }
        text
    }
}
