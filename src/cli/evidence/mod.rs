//! Commands that count, check and explain answers.

mod certificates;
mod count;
mod explain;
mod pictures;
mod solutions;
mod verify;

pub(super) use pictures::Album;

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anstyle::Style;

use super::boards::Boards;
use super::obstacles::obstacles;
use super::pipeline::{Printed, answer_boards};
use super::progress::Ticker;
use super::{Entry, Exit, Refusal, interrupt, output};
use crate::model::Model;
use crate::solve::{Answer, Settings, Solver};
use crate::text::printable;
use crate::{Crosscheck, Status, render};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Count or list the optimal solutions
    Count(count::Args),
    /// Say why a board has no solution, or no better one
    Explain(explain::Args),
    /// Check somebody's solutions, or the certificates of boards
    Verify(verify::Args),
}

impl Command {
    pub fn run(self) -> Result<Exit, Refusal> {
        match self {
            Self::Count(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Verify(args) => args.run(),
        }
    }
}

/// Answers the boards side by side. `answer` is given a solver, a board and the threads to use on it.
fn answer_each(
    model: &Arc<Model>,
    mut boards: Boards,
    settings: &Settings,
    asks_progress: bool,
    answer: impl Fn(&mut Solver, &Entry, usize, &mut Printed) + Sync,
) -> Exit {
    boards.stop = interrupt().child();
    let (settings, answer) =
        (Settings { cancel: boards.stop.clone(), ..settings.clone() }, &answer);
    let ticker = (asks_progress || io::stderr().is_terminal()).then(Ticker::default);
    let work = || {
        answer_boards(boards, settings.threads, &mut io::stdout(), || {
            let desk = ticker.as_ref().map(Ticker::new_desk);
            let listener = desk.as_ref().map(|desk| desk.listener(model.sense()));
            let mut solver = Solver::new(model.clone(), Settings { listener, ..settings.clone() });
            move |entry: &Entry, threads: usize, printed: &mut Printed| {
                desk.iter().for_each(|desk| desk.begin(entry.place.board));
                answer(&mut solver, entry, threads, printed);
                desk.iter().for_each(|desk| desk.end());
            }
        })
    };
    match &ticker {
        Some(ticker) => ticker.during(work),
        None => work(),
    }
}

/// What begins a board's text.
fn heading(model: &Model, Entry { board, place }: &Entry) -> String {
    let headline =
        output::paint().apply(Style::new().bold(), render::headline(model, board, place));
    format!("{}{headline}\n\n", if place.board == 1 { "" } else { "\n" })
}

/// Notes what is wrong with the search for a board's optimum, and says whether its answer is proved.
fn complain(answer: &Answer, Entry { place, .. }: &Entry, printed: &mut Printed) -> bool {
    for engine in answer.engines.iter().filter(|engine| engine.status == Status::Failed) {
        let failure =
            format!("{} failed: {}", engine.name, engine.message.as_deref().unwrap_or_default());
        printed.messages.push(format!("warning: {place}: {}", printable(&failure)));
    }
    let (exit, cause) = match answer.crosscheck {
        Crosscheck::Disagreed => (
            Exit::CheckFailed,
            format!("the engines disagreed: {}", answer.disagreements.join("; ")),
        ),
        _ if answer.status.is_proved() => return true,
        _ => (Exit::Unproved, format!("the optimum has no proof: {}", obstacles(answer))),
    };
    printed.fail(exit, format!("{place}: {}", printable(&cause)));
    false
}
