//! Commands that count, check and explain answers.

mod certificates;
mod count;
mod explain;
mod held;
mod pictures;
mod solutions;
mod verify;

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anstyle::Style;
use gridproof_puzzle::model::Model;
pub(super) use pictures::{PictureArgs, PictureFolder};
pub(super) use solutions::read as read_solutions;

use super::boards::Boards;
use super::pipeline::{Printed, answer_boards};
use super::progress::Ticker;
use super::{Entry, Exit, Refusal, interrupt, output, work};
use crate::require::Policy;
use crate::solve::{Answer, Call, Solved, Solver, Stragglers};
use crate::{Faults, Question, Settings, render};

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

/// Answers the boards side by side. `answer` is given each with its stragglers [postponed](Stragglers::Postpone).
fn answer_each(
    model: &Arc<Model>,
    mut boards: Boards,
    (settings, policy, question): (&Settings, &Policy, Option<Question>),
    asks_progress: bool,
    stops_at_refusal: bool,
    answer: impl Fn(&mut Solved<'_>, &Entry, &mut Printed) + Sync,
) -> Exit {
    boards.stop = interrupt().child();
    let (settings, answer) =
        (Settings { cancel: boards.stop.clone(), ..settings.clone() }, &answer);
    let ticker = (asks_progress || io::stderr().is_terminal()).then(Ticker::default);
    let work = || {
        answer_boards(
            boards,
            work::side_by_side(policy.work.as_ref(), settings.threads),
            &mut io::stdout(),
            || {
                let slot = ticker.as_ref().map(Ticker::new_slot);
                let listener = slot.as_ref().map(|slot| slot.listener(model.sense()));
                let mut solver =
                    Solver::new(model.clone(), Settings { listener, ..settings.clone() });
                move |entry: &Entry, threads: usize, printed: &mut Printed| {
                    slot.iter().for_each(|slot| slot.begin(entry.place.board));
                    let call = Call {
                        threads: Some(threads),
                        stragglers: Stragglers::Postpone,
                        question,
                        ..policy.call(entry.place.board)
                    };
                    match solver.run(&entry.board, call) {
                        Ok(mut solved) => {
                            answer(&mut solved, entry, printed);
                            solver.recycle(solved);
                        }
                        Err(cause) => {
                            printed.fail((&cause.0).into(), format!("{}: {cause}", entry.place));
                            printed.is_last = stops_at_refusal;
                        }
                    }
                    slot.iter().for_each(|slot| slot.end());
                }
            },
        )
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
fn complain(answer: &Answer, entry: &Entry, printed: &mut Printed) -> bool {
    printed.report(&entry.place, Faults::of(answer, None, false, interrupt())) == Exit::Done
}
