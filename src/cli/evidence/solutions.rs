//! `gridproof verify --solution`.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use gridproof_program::Sense;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::{counted, file_name, printable};

use super::verify::Format;
use super::{complain, heading};
use crate::cli::boards::Boards;
use crate::cli::pipeline::Printed;
use crate::cli::{Entry, Exit, Refusal, interrupt, output};
use crate::render::figure::Highlight;
use crate::render::{self, Picture};
use crate::solve::Solver;
use crate::submission::{self, Basis, Submission, Unreadable};
use crate::{Board, Judgement, Settings, Status, Violation};

const MOST_BREACHES_SHOWN: usize = 60;

pub(super) fn verify(
    model: &Arc<Model>,
    boards: Boards,
    path: &Path,
    settings: Settings,
    format: Format,
) -> Result<Exit, Refusal> {
    let entries = boards.collect::<Result<Vec<_>, _>>()?;
    let submissions = read(path, model, &Vec::from_iter(entries.iter().map(|entry| &entry.board)))?;
    let mut solver =
        Solver::new(model.clone(), Settings { cancel: interrupt().clone(), ..settings });
    let mut exit = Exit::Done;
    for (entry, submissions) in entries.iter().zip(submissions) {
        let (Entry { board, place }, mut printed) = (entry, Printed::new());
        let judged =
            solver.judge(board, &submissions).map_err(|cause| format!("{place}: {cause}"))?;
        for (submission, judgement) in submissions.iter().zip(judged) {
            match &judgement.basis {
                Basis::Value => {}
                Basis::Answer(answer) => _ = complain(answer, entry, &mut printed),
                Basis::Contradiction => {
                    let cause = "the solution is legal, but the engines claim that none is so good";
                    printed.fail(Exit::CheckFailed, format!("{place}: {cause}"));
                }
            }
            if judgement.legal == Some(false) {
                printed.fail(Exit::CheckFailed, format!("{place}: the solution is illegal"));
            }
            for claim in &judgement.false_claims {
                printed.fail(Exit::CheckFailed, format!("{place}: {claim}"));
            }
            match format {
                Format::Json => render::json_line(place, &judgement, &mut printed.out)?,
                Format::Text => {
                    printed.out.extend(text(&judgement, model, entry, submission).bytes())
                }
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

pub(in crate::cli) fn read(
    path: &Path,
    model: &Model,
    boards: &[&Board],
) -> Result<Vec<Vec<Submission>>, Refusal> {
    let name = file_name(&path.to_string_lossy());

    let read = if path == Path::new("-") {
        submission::read(io::stdin(), model, boards)
    } else {
        let file = File::open(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        submission::read(file, model, boards)
    };
    read.map_err(|Unreadable { line, cause }| {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        Refusal(format!("{name}{line}: {}", printable(&cause)))
    })
}

fn text(judgement: &Judgement, model: &Model, entry: &Entry, submission: &Submission) -> String {
    let (board, paint, mut text) = (&entry.board, output::paint(), heading(model, entry));
    if judgement.legal.is_some() {
        text += &(Picture::new(model, paint).draw(board, &submission.placements) + "\n");
    }
    let shown = || (1..).zip(&judgement.broken).take(MOST_BREACHES_SHOWN);
    let highlight = |(number, broken): (usize, &Violation)| Highlight {
        cells: broken.cells.iter().map(|&(row, col)| board.cell(row - 1, col - 1)).collect(),
        topic: String::new(),
        number,
    };
    text += &render::marked(board, &shown().map(highlight).collect::<Vec<_>>(), paint);
    text.extend(shown().map(|(number, broken)| format!("  [{number}] {}\n", broken.message)));
    if judgement.broken.len() > MOST_BREACHES_SHOWN {
        text += "  … `--format json` lists them all\n";
    }
    let subject = if entry.place.is_program { "program" } else { "board" };
    let (value, best) = (judgement.value.unwrap_or_default(), judgement.best.unwrap_or_default());
    text += &match (judgement.legal, judgement.optimal) {
        (Some(false), _) => format!("\nillegal: {}", counted(judgement.broken.len(), "fault")),
        (Some(true), _) if model.sense() == Sense::Satisfy => {
            format!("legal: it solves the {subject}")
        }
        (Some(true), Some(true)) => format!("legal and optimal: {value}"),
        (Some(true), Some(false)) if judgement.status == Some(Status::Optimal) => {
            format!("legal, but not optimal: its value is {value}, and the optimum is {best}")
        }
        (Some(true), Some(false)) => {
            format!("legal, but not optimal: its value is {value}, and another solution has {best}")
        }
        (Some(true), None) => format!("legal: {value}; whether that is the optimum is unknown"),
        (None, Some(true)) => format!("right: the {subject} is infeasible"),
        (None, Some(false)) => format!("wrong: the {subject} has a solution"),
        (None, None) => format!("whether the {subject} is infeasible is unknown"),
    };
    let symmetric = render::symmetric(model.symmetries());
    text.extend(symmetric.map(|words| format!(" (among {words} solutions)")));
    text + "\n"
}
