//! `gridproof verify --solution`.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::verify::Format;
use super::{complain, heading};
use crate::board::Board;
use crate::check::{Breach, Referee};
use crate::cli::boards::Boards;
use crate::cli::pipeline::Printed;
use crate::cli::{Entry, Exit, Refusal, interrupt, output};
use crate::model::Model;
use crate::program::Sense;
use crate::render::svg::Highlight;
use crate::render::{self, Picture};
use crate::solve::{Answer, Settings, Solver};
use crate::submission::{self, Submission, Unreadable};
use crate::text::{counted, file_name, printable};
use crate::{Crosscheck, Status};

const MOST_BREACHES_SHOWN: usize = 60;

#[derive(Default, Serialize)]
struct Report {
    /// None where the answer is that there is no solution.
    legal: Option<bool>,
    value: Option<i64>,
    optimal: Option<bool>,
    /// The best value that the engines found, and how far they got.
    best: Option<i64>,
    status: Option<Status>,
    crosscheck: Option<Crosscheck>,
    broken: Vec<Broken>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    false_claims: Vec<String>,
}

#[derive(Serialize)]
struct Broken {
    rule: Option<String>,
    cells: Vec<(usize, usize)>,
    message: String,
}

pub(super) fn verify(
    model: &Arc<Model>,
    boards: Boards,
    path: &Path,
    settings: Settings,
    format: Format,
) -> Result<Exit, Refusal> {
    let entries = boards.collect::<Result<Vec<_>, _>>()?;
    let submissions = read(path, model, &entries)?;
    let mut solver =
        Solver::new(model.clone(), Settings { cancel: interrupt().clone(), ..settings });
    let (mut referee, mut exit) = (Referee::default(), Exit::Done);
    for (entry, submissions) in entries.iter().zip(submissions) {
        let (Entry { board, place }, mut printed, mut solved) = (entry, Printed::new(), None);
        model.check_given(board).map_err(|cause| format!("{place}: {cause}"))?;
        for submission in submissions {
            let mut report = Report::judge(model, board, &submission, &mut referee);
            if report.legal == Some(true) && model.sense() == Sense::Satisfy {
                report.optimal = Some(true);
            } else if report.legal != Some(false) {
                let answer = match &solved {
                    Some(answer) => answer,
                    None => solved
                        .insert(solver.solve(board).map_err(|cause| format!("{place}: {cause}"))?),
                };
                report.compare(model, &submission, answer, entry, &mut printed);
            }
            if report.legal == Some(false) {
                printed.fail(Exit::CheckFailed, format!("{place}: the solution is illegal"));
            }
            for claim in &report.false_claims {
                printed.fail(Exit::CheckFailed, format!("{place}: {claim}"));
            }
            match format {
                Format::Json => render::json_line(place, &report, &mut printed.out)?,
                Format::Text => printed.out.extend(report.text(model, entry, &submission).bytes()),
            }
        }
        let is_heard = output::print(|out| out.write_all(&printed.out))?;
        printed.messages.iter().for_each(output::say);
        exit = exit.max(printed.exit);
        if interrupt().is_cancelled() {
            output::say("error: interrupted");
            return Ok(exit.max(Exit::Unproved));
        } else if !is_heard {
            break;
        }
    }
    Ok(exit)
}

fn read(path: &Path, model: &Model, entries: &[Entry]) -> Result<Vec<Vec<Submission>>, Refusal> {
    let name = file_name(&path.to_string_lossy());
    let boards: Vec<_> = entries.iter().map(|entry| &entry.board).collect();
    let read = if path == Path::new("-") {
        submission::read(io::stdin(), model, &boards)
    } else {
        let file = File::open(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        submission::read(file, model, &boards)
    };
    read.map_err(|Unreadable { line, cause }| {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        Refusal(format!("{name}{line}: {}", printable(&cause)))
    })
}

impl Report {
    fn judge(model: &Model, board: &Board, submission: &Submission, referee: &mut Referee) -> Self {
        let Submission { placements, misfits, status, value: claimed } = submission;
        if *status == Some(Status::Infeasible) && placements.is_empty() && misfits.is_empty() {
            return Self::default();
        }
        let value = referee.judge(model, board, placements).ok().filter(|_| misfits.is_empty());
        let mut report = Self { legal: Some(value.is_some()), value, ..Self::default() };
        if let Some((value, claimed)) =
            value.zip(*claimed).filter(|(value, claimed)| value != claimed)
        {
            report
                .false_claims
                .push(format!("the solution claims the value {claimed}, but has {value}"));
        }
        if value.is_none() {
            let misfit = |message: &String| Broken {
                rule: None,
                cells: Vec::new(),
                message: message.clone(),
            };
            let broken = |breach: Breach| Broken {
                rule: breach.rule_index.map(|at| model.rules[at].name.clone()),
                cells: (breach.cells.iter().map(|&cell| board.position(cell)))
                    .map(|(row, col)| (row + 1, col + 1))
                    .collect(),
                message: breach.describe(model, board),
            };
            let breaches = referee.breaches(model, board, placements).into_iter().map(broken);
            report.broken = misfits.iter().map(misfit).chain(breaches).collect();
        }
        report
    }

    /// Holds a legal solution, or the claim that there is none, against the engines' answer.
    fn compare(
        &mut self,
        model: &Model,
        submission: &Submission,
        answer: &Answer,
        entry: &Entry,
        printed: &mut Printed,
    ) {
        (self.best, self.status, self.crosscheck) =
            (answer.value, Some(answer.status), Some(answer.crosscheck));
        let sign = if model.sense() == Sense::Maximize { -1 } else { 1 };
        let cost = |value: Option<i64>| value.map(|value| sign * value);
        let (own, best, bound) = (cost(self.value), cost(answer.value), cost(answer.bound));
        if own.is_some() && (answer.status == Status::Infeasible || own < bound) {
            self.crosscheck = Some(Crosscheck::Disagreed);
            let cause = "the solution is legal, but the engines claim that none is so good";
            return printed.fail(Exit::CheckFailed, format!("{}: {cause}", entry.place));
        }
        self.optimal = if best.is_some() && (own.is_none() || best < own) {
            Some(false)
        } else if own.is_some() && own == bound {
            Some(true)
        } else {
            complain(answer, entry, printed).then_some(true)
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

    fn text(&self, model: &Model, entry: &Entry, submission: &Submission) -> String {
        let (board, paint, mut text) = (&entry.board, output::paint(), heading(model, entry));
        if self.legal.is_some() {
            text += &(Picture::new(model, paint).draw(board, &submission.placements) + "\n");
        }
        let shown = || (1..).zip(&self.broken).take(MOST_BREACHES_SHOWN);
        let highlight = |(number, broken): (usize, &Broken)| Highlight {
            cells: broken.cells.iter().map(|&(row, col)| board.cell(row - 1, col - 1)).collect(),
            topic: String::new(),
            number,
        };
        text += &render::marked(board, &shown().map(highlight).collect::<Vec<_>>(), paint);
        text.extend(shown().map(|(number, broken)| format!("  [{number}] {}\n", broken.message)));
        if self.broken.len() > MOST_BREACHES_SHOWN {
            text += "  … `--format json` lists them all\n";
        }
        let (value, best) = (self.value.unwrap_or_default(), self.best.unwrap_or_default());
        text += &match (self.legal, self.optimal) {
            (Some(false), _) => format!("\nillegal: {}", counted(self.broken.len(), "fault")),
            (Some(true), _) if model.sense() == Sense::Satisfy => {
                "legal: it solves the board".into()
            }
            (Some(true), Some(true)) => format!("legal and optimal: {value}"),
            (Some(true), Some(false)) if self.status == Some(Status::Optimal) => {
                format!("legal, but not optimal: its value is {value}, and the optimum is {best}")
            }
            (Some(true), Some(false)) => {
                format!(
                    "legal, but not optimal: its value is {value}, and another solution has {best}"
                )
            }
            (Some(true), None) => format!("legal: {value}; whether that is the optimum is unknown"),
            (None, Some(true)) => "right: the board is infeasible".into(),
            (None, Some(false)) => "wrong: the board has a solution".into(),
            (None, None) => "whether the board is infeasible is unknown".into(),
        };
        text + "\n"
    }
}
