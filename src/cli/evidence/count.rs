//! `gridproof count`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::ControlFlow;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gridproof_program::{Limit, Sense};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::limits::grouped;
use gridproof_puzzle::model::{Model, Placement};
use gridproof_puzzle::text::printable;
use num_bigint::BigUint;
use serde::Serialize;
use serde_json::json;

use super::{PictureArgs, PictureFolder, answer_each, heading};
use crate::cli::boards::Boards;
use crate::cli::pipeline::Printed;
use crate::cli::work::{self, WorkArgs};
use crate::cli::{EngineArgs, Entry, Exit, PuzzleArgs, Refusal, interrupt, output};
use crate::draw::Drawing;
use crate::render::figure::Highlight;
use crate::render::{self, Picture};
use crate::require::Policy;
use crate::solve::{Call, Common, PlacedPiece, Question, Solved, Solver, Stragglers, Tally};
use crate::{Checks, Crosscheck, Requirement, Settings, Status};

const MOST_NAMES_SHOWN: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Each engine's count and the verdict
    Text,
    /// One number for each board
    Judge,
    /// One line for each board, and with `--list` for each solution
    Json,
}

/// A count has no certificate, so the command offers no other.
fn agreement() -> impl TypedValueParser<Value = Requirement> {
    let agreed = PossibleValue::new("agreed").help("Engines of two families find the same count");
    PossibleValuesParser::new([agreed]).map(|_| Requirement::Agreed)
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof count queens --size 8 --distinct
  gridproof count firenet examples/firenet.in --unique
  gridproof count queens --size 6 --common
  gridproof count kings --size 6 --by-value
  gridproof count queens --size 6 --list --format json
  gridproof count --program examples/programs/petersen.gr")]
pub(crate) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// Count up to the turns and reflections of the board that map the solutions onto themselves
    #[arg(long)]
    distinct: bool,

    /// Print each solution as it is found
    #[arg(long)]
    list: bool,

    /// Only say whether there is exactly one solution, and show two where there are more
    #[arg(long, conflicts_with_all = ["distinct", "list"])]
    unique: bool,

    /// Also show the placements that are in every optimal solution, and those that are in none
    #[arg(long, conflicts_with = "list")]
    common: bool,

    /// Count the solutions of each value, optimal or not
    #[arg(long, conflicts_with_all = ["distinct", "list", "unique", "common"])]
    by_value: bool,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    pictures: PictureArgs,

    /// Go on until this is met, and fail with exit code 1 if it is not
    #[arg(long, value_parser = agreement(), value_name = "CHECK")]
    require: Option<Requirement>,

    /// Show progress even where standard error is not a terminal
    #[arg(long)]
    progress: bool,

    #[command(flatten, next_help_heading = "Engines and limits")]
    engines: EngineArgs,
    #[command(flatten, next_help_heading = "Long runs")]
    work: WorkArgs,
}

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    tally: &'a Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<bool>,
    /// The rows and columns, from 1, at which the two examples differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<(usize, usize)>,
}

/// The cells of the placements that only one of two examples has.
fn differences(model: &Model, board: &Board, examples: &[Vec<Placement>]) -> Vec<Highlight> {
    let (Some([one, other]), None) = (examples.first_chunk(), model.program_file()) else {
        return Vec::new();
    };
    let shown = |all: &[Placement]| {
        BTreeSet::from_iter(all.iter().copied().filter(|&it| !model.is_helper(it)))
    };
    let held = |&placement: &Placement| Geometry::new(model, board).cells_held(placement);
    let cells = BTreeSet::from_iter(shown(one).symmetric_difference(&shown(other)).flat_map(held));
    vec![Highlight {
        cells: Vec::from_iter(cells),
        topic: "where two solutions differ".into(),
        number: 0,
    }]
}

/// The examples, or else what all solutions share if that was asked, or else any solution.
fn draw(
    folder: &PictureFolder,
    solved: &Solved<'_>,
    entry: &Entry,
    tally: &Tally,
    printed: &mut Printed,
) {
    let (model, board) = (solved.model(), &entry.board);
    let (highlights, common) = (differences(model, board, &tally.examples), tally.common.as_ref());
    let shown = if tally.examples.is_empty() {
        Vec::from_iter(common.map(|it| &it.placements.0))
    } else {
        tally.examples.iter().collect()
    };
    if shown.is_empty() {
        folder.draw(&entry.place, solved, printed);
    }
    for (placements, suffix) in shown.into_iter().zip(["", "-2"]) {
        folder.draw_as(
            (&entry.place, suffix),
            Drawing { model, board, placements },
            &highlights,
            printed,
        );
    }
}

impl Args {
    pub fn run(self) -> Result<Exit, Refusal> {
        if (self.list || self.common) && self.format == Format::Judge {
            let flag = if self.list {
                "`--list` prints solutions"
            } else {
                "`--common` prints placements"
            };
            return Err(format!("{flag}, so it needs `--format text` or `json`").into());
        }
        let work = self.work.work()?;
        if work.is_some() && (self.list || self.unique || self.common || self.by_value) {
            return Err(
                "`--work` keeps single counts, and cannot go with `--list`, `--unique`, `--common` or `--by-value`"
                    .into(),
            );
        }
        if self.distinct {
            self.puzzle.require_boards("--distinct")?;
        }
        if let Some(flag) = self.pictures.flag() {
            if self.list {
                return Err(format!(
                    "`{flag}` draws one or two solutions, and cannot go with `--list`"
                )
                .into());
            }
            self.puzzle.require_boards(flag)?;
        }
        let ((model, boards), folders) = (self.puzzle.open()?, self.pictures.open()?);
        let mut settings = self.engines.settings()?;
        let policy =
            Policy::new(Checks { work, ..Checks::requiring(self.require) }, &mut settings)?;
        if self.list {
            return self.list(&model, boards, (settings, &policy));
        }
        let is_judged = self.format == Format::Judge;
        Ok(answer_each(
            &model,
            boards,
            (&settings, &policy, Some(self.question()).filter(|_| !self.common)),
            self.progress,
            is_judged,
            |solved, entry, printed| {
                // These go first, as they are often found where counting takes too long.
                let shared = self.common.then(|| solved.count(Question::Common));
                let mut tally = solved.tally(self.question(), None);
                if let Some(shared) = shared.filter(|_| tally.status == Status::Optimal) {
                    let faults = policy.count_faults(solved, (Question::Common, &shared));
                    let is_sound = printed.report(&entry.place, faults) == Exit::Done;
                    if shared.crosscheck != Crosscheck::Agreed
                        && tally.crosscheck != Crosscheck::Disagreed
                    {
                        tally.crosscheck = shared.crosscheck;
                    }
                    tally.common = shared.common.filter(|_| is_sound);
                }
                if self.format == Format::Text {
                    printed.out.extend(heading(&model, entry).bytes());
                }
                self.conclude(&policy, solved, entry, &tally, printed);
                folders.iter().for_each(|folder| draw(folder, solved, entry, &tally, printed));
            },
        ))
    }

    fn question(&self) -> Question {
        match (self.unique, self.distinct) {
            _ if self.by_value => Question::ByValue,
            (true, _) => Question::Unique,
            (_, true) => Question::Distinct,
            _ => Question::All,
        }
    }

    /// One board after the other, since a list can be longer than memory.
    fn list(
        &self,
        model: &Model,
        mut boards: Boards,
        (settings, policy): (Settings, &Policy),
    ) -> Result<Exit, Refusal> {
        boards.stop = interrupt().clone();
        let picture = Picture::new(model, output::paint());
        let mut solver =
            Solver::new(model.clone(), Settings { cancel: interrupt().clone(), ..settings });
        let (mut exit, mut out) = (Exit::Done, io::stdout());
        for entry in boards.by_ref() {
            let entry = entry?;
            let (mut number, mut written) = (0_u64, Ok(()));
            if self.format == Format::Text {
                written = out.write_all(heading(model, &entry).as_bytes());
            }
            let mut show = |placements: &[Placement], value: i64| {
                number += 1;
                let mut text = Vec::new();
                if self.format == Format::Text {
                    let drawn = picture.draw(&entry.board, placements);
                    text.extend(format!("solution {number}\n{drawn}\n").bytes());
                } else {
                    let placed =
                        |&placed: &Placement| PlacedPiece::new(model, &entry.board, placed);
                    let placements: Vec<_> = placements.iter().map(placed).collect();
                    let line =
                        json!({ "solution": number, "value": value, "placements": placements });
                    render::placed_line(model, &entry.place, &line, &mut text)
                        .expect("memory takes any JSON");
                }
                written = out.write_all(&text);
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let mut printed = Printed::new();
            match solver.run(&entry.board, Call::with(Stragglers::Postpone)) {
                Ok(mut solved) => {
                    let tally = solved.tally(self.question(), Some(&mut show));
                    self.conclude(policy, &solved, &entry, &tally, &mut printed);
                    solver.recycle(solved);
                }
                Err(cause) => printed.fail(Exit::BadInput, format!("{}: {cause}", entry.place)),
            }
            if !output::is_heard(written.and_then(|()| out.write_all(&printed.out)))? {
                return Ok(exit);
            }
            printed.messages.iter().for_each(output::say);
            exit = exit.max(printed.exit);
            if interrupt().is_cancelled() {
                break;
            }
        }
        if !boards.is_at_end() {
            output::say("error: interrupted before the end of the input");
            exit = exit.max(Exit::Unproved);
        }
        Ok(exit)
    }

    fn conclude(
        &self,
        policy: &Policy,
        solved: &Solved<'_>,
        entry: &Entry,
        tally: &Tally,
        printed: &mut Printed,
    ) {
        let faults = policy.count_faults(solved, (self.question(), tally));
        let (model, is_sound) =
            (solved.model(), printed.report(&entry.place, faults) == Exit::Done);
        let differences = differences(model, &entry.board, &tally.examples);
        printed.is_last = self.format == Format::Judge && !is_sound;
        match (self.format, &tally.count) {
            (Format::Judge, Some(count)) if is_sound => {
                let counts = tally
                    .by_value
                    .as_ref()
                    .map_or_else(|| count.to_string(), render::counts_by_value);
                printed.out.extend(format!("{counts}\n").bytes())
            }
            (Format::Judge, _) => {}
            (Format::Json, count) => {
                let unique =
                    count.as_ref().filter(|_| self.unique).map(|count| *count == 1_u8.into());
                let positions =
                    differences.iter().flat_map(|it| &it.cells).map(|&it| entry.board.position(it));
                let differences = positions.map(|(row, col)| (row + 1, col + 1)).collect();
                render::placed_line(
                    model,
                    &entry.place,
                    &Summary { tally, unique, differences },
                    &mut printed.out,
                )
                .expect("memory takes any JSON");
            }
            (Format::Text, _) => {
                let picture = Picture::new(model, output::paint());
                for (number, example) in (1..).zip(&tally.examples) {
                    let drawn = picture.draw(&entry.board, example);
                    printed.out.extend(format!("solution {number}\n{drawn}\n").bytes());
                }
                let marks = render::marked(&entry.board, &differences, output::paint());
                if !marks.is_empty() {
                    printed.out.extend(format!("they differ at [*]\n{marks}").bytes());
                }
                if let Some(Common { placements: (always, never), .. }) = &tally.common {
                    let drawn = (!entry.place.is_program)
                        .then(|| picture.draw(&entry.board, always) + "\n");
                    let drawn = drawn.unwrap_or_default();
                    let [always, never] =
                        [always, never].map(|all| names(model, &entry.board, all));
                    printed.out.extend(
                        format!("{drawn}  in every solution: {always}\n  in none: {never}\n\n")
                            .bytes(),
                    );
                }
                printed.out.extend(values(tally).bytes());
                printed
                    .out
                    .extend(format!("{}{}\n", table(tally), self.verdict(model, tally)).bytes());
                printed.out.extend(work::summary(tally.work).bytes());
            }
        }
    }

    fn verdict(&self, model: &Model, tally: &Tally) -> String {
        let Some(count) = &tally.count else {
            let has_clash = tally.crosscheck == Crosscheck::Disagreed;
            return format!(
                "unknown: {}",
                if has_clash { "the engines disagreed" } else { "no count" }
            );
        };
        let noun = if model.sense() == Sense::Satisfy { "solution" } else { "optimal solution" };
        let is_one = *count == 1_u8.into();
        let (number, plural) = (grouped(count), if is_one { "" } else { "s" });
        let mut words = match self.question() {
            _ if *count == BigUint::ZERO => "no solution".to_owned(),
            Question::All => format!("{number} {noun}{plural}"),
            Question::Distinct => format!("{number} distinct {noun}{plural}"),
            Question::ByValue => format!("{number} solution{plural} in all"),
            Question::Unique if is_one => format!("unique: one {noun}"),
            _ => format!("not unique: at least two {noun}s"),
        };
        if let Some(value) = tally.value.filter(|_| model.sense() != Sense::Satisfy) {
            words += &format!("{} of value {value}", if self.by_value { ", the best" } else { "" });
        }
        if let Some(total) = tally.total.as_ref().filter(|_| !tally.symmetries.is_empty()) {
            let symmetries = tally.symmetries.join(", ");
            words = format!("  symmetries: {symmetries}\n\n{words} ({} in all)", grouped(total));
        }
        let finishers = tally.engines.iter().filter(|engine| engine.count.is_some());
        let names: Vec<_> = finishers.map(|engine| printable(&engine.name)).collect();
        match tally.crosscheck {
            Crosscheck::Agreed if names.is_empty() => words + ", agreed by two families of engines",
            Crosscheck::Agreed => format!("{words}, agreed by {}", names.join(", ")),
            _ if self.require.is_some() => words + ", unconfirmed by a second family of engines",
            _ => {
                words
                    + ", unconfirmed by a second family of engines; `--require agreed` would check it"
            }
        }
    }
}

fn names(model: &Model, board: &Board, all: &[Placement]) -> String {
    let shown =
        all.iter().take(MOST_NAMES_SHOWN).map(|&placement| model.placement_name(board, placement));
    let rest = (all.len() > MOST_NAMES_SHOWN).then(|| {
        format!(
            "and {} more; `--format json` lists them all",
            grouped(all.len() - MOST_NAMES_SHOWN)
        )
    });
    shown
        .chain(rest)
        .reduce(|earlier, next| format!("{earlier}, {next}"))
        .unwrap_or("no placement".into())
}

fn values(tally: &Tally) -> String {
    let Some(counts) = tally.by_value.as_ref().filter(|counts| !counts.is_empty()) else {
        return String::new();
    };
    let rows = counts.iter().map(|(value, count)| [value.to_string(), grouped(count)]);
    let rows = Vec::from_iter([["value", "solutions"].map(String::from)].into_iter().chain(rows));
    let [left, right] = [0, 1].map(|col| rows.iter().map(|row| row[col].len()).max().unwrap_or(0));
    let lines = rows.iter().map(|[value, count]| format!("  {value:>left$}  {count:>right$}\n"));
    lines.collect::<String>() + "\n"
}

fn table(tally: &Tally) -> String {
    let width = tally.engines.iter().map(|engine| engine.name.chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for engine in &tally.engines {
        let claim = match (&engine.count, &engine.message, engine.limit) {
            (Some(count), ..) => grouped(count),
            (_, Some(why), _) => format!("{}: {}", engine.status.name(), printable(why)),
            (.., Some(Limit::Memory)) => "memory limit".into(),
            _ => "stopped".into(),
        };
        let (name, time) = (printable(&engine.name), render::duration(engine.seconds));
        text += &format!("  {name:width$}  {time:>9}  {claim}\n");
    }
    if text.is_empty() { text } else { text + "\n" }
}
