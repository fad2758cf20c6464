//! `gridproof solve`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anstyle::Style;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::model::Model;

use super::boards::Boards;
use super::evidence::{PictureArgs, PictureFolder};
use super::pipeline::{Printed, answer_boards};
use super::progress::Ticker;
use super::puzzle::is_stdin;
use super::starts::read_starts;
use super::work::{self, WorkArgs};
use super::{EngineArgs, Entry, Exit, PuzzleArgs, Refusal, interrupt, output};
use crate::draw::Drawing;
use crate::render::{self, Paint, Picture, grid};
use crate::require::{Policy, Receipt};
use crate::solve::{Call, Solved, Start};
use crate::{Checks, Requirement, Settings, WorkProofs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// The solved board, each engine's claim and the verdict
    Text,
    /// The contest's or the competition's output, and nothing else
    Judge,
    /// One line for each board
    Json,
    /// The solved board alone, as `verify --solution` reads it
    Grid,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof solve firenet examples/firenet.in
  gridproof solve lights examples/lights.in --format judge --engine auto
  gridproof solve sudoku examples/sudoku.in --format grid
  gridproof solve queen-domination --size 8 --require agreed --time-limit 60
  gridproof solve --program examples/programs/knapsack.opb --format judge")]
pub(super) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Begin from the solutions in this file, as `--format grid` or `json` prints them
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,

    #[command(flatten)]
    pictures: PictureArgs,

    /// Only draw each board as it is given, ready to print
    #[arg(long, conflicts_with_all = ["format", "start", "require", "proof", "work"])]
    unsolved: bool,

    /// Go on until this is met, and fail with exit code 1 if it is not
    #[arg(long, value_enum, value_name = "CHECK", value_delimiter = ',')]
    require: Vec<Requirement>,

    /// Write each board's certificate to this folder, for VeriPB to check
    #[arg(long, value_name = "DIR")]
    proof: Option<PathBuf>,

    /// With `--work`, have VeriPB check each subproblem's proof as it ends, and free its disk
    #[arg(long, requires_all = ["work", "proof"])]
    discard_proofs: bool,
    /// Record each engine's values and bounds over time, for `--format json`
    #[arg(long)]
    trace: bool,

    /// Show progress even where standard error is not a terminal
    #[arg(long)]
    progress: bool,

    #[command(flatten, next_help_heading = "Engines and limits")]
    engines: EngineArgs,
    #[command(flatten, next_help_heading = "Long runs")]
    work: WorkArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit, Refusal> {
        if self.format == Format::Grid {
            self.puzzle.require_boards("--format grid")?;
        }
        self.pictures.flag().map(|flag| self.puzzle.require_boards(flag)).transpose()?;
        if self.start.as_deref().is_some_and(is_stdin) && self.puzzle.reads_stdin() {
            return Err("the start and the boards cannot both come from standard input".into());
        }
        let (model, mut boards) = self.puzzle.open()?;
        if self.unsolved {
            self.puzzle.require_boards("--unsolved")?;
            return Ok(draw_unsolved(&model, boards, &self.pictures.open()?));
        }
        let mut settings = Settings { trace: self.trace, ..self.engines.settings()? };
        boards.stop = interrupt().child();

        let starts =
            self.start.as_ref().map(|path| read_starts(path, &model, &mut boards, &settings));
        let starts = match starts.transpose()?.transpose() {
            Ok(starts) => starts.unwrap_or_default(),
            Err(exit) => return Ok(exit),
        };
        let mut work = self.work.work()?;
        if let Some(work) = work.as_mut().filter(|_| self.discard_proofs) {
            work.proofs = WorkProofs::Discard;
        }
        let checks = Checks { required: self.require, proofs: self.proof, work };
        let policy = Policy::new(checks, &mut settings)?;
        let (format, paint, pictures) = (self.format, output::paint(), self.pictures.open()?);
        let job = Job { model, settings, format, policy, paint, pictures, starts };
        if self.progress || io::stderr().is_terminal() {
            let ticker = Ticker::default();
            return Ok(ticker.during(|| job.run(boards, Some(&ticker), &mut io::stdout())));
        }
        Ok(job.run(boards, None, &mut io::stdout()))
    }
}

fn draw_unsolved(model: &Model, boards: Boards, folders: &[PictureFolder]) -> Exit {
    answer_boards(boards, 1, &mut io::stdout(), || {
        let picture = Picture::new(model, output::paint());
        move |Entry { board, place, .. }: &Entry, _: usize, printed: &mut Printed| {
            let text = format!(
                "{}\n\n{}\n",
                render::headline(model, board, place),
                picture.draw(board, &[])
            );
            printed.out.extend(text.bytes());
            for folder in folders {
                folder.draw_as(
                    (place, ""),
                    Drawing { model, board, placements: &[] },
                    &[],
                    printed,
                );
            }
        }
    })
}

/// What is done with each board.
pub(super) struct Job {
    pub model: Arc<Model>,
    pub settings: Settings,
    pub format: Format,
    pub policy: Policy,
    pub paint: Paint,
    pub pictures: Vec<PictureFolder>,
    /// None, or one for each board.
    pub starts: Vec<Start>,
}

impl Job {
    pub fn run(
        &self,
        boards: Boards,
        ticker: Option<&Ticker>,
        sink: &mut (dyn Write + Send),
    ) -> Exit {
        let cancel = boards.stop.clone();
        let side_by_side = work::side_by_side(self.policy.work.as_ref(), self.settings.threads);
        answer_boards(boards, side_by_side, sink, || {
            let slot = ticker.map(Ticker::new_slot);
            let listener = slot.as_ref().map(|slot| slot.listener(self.model.sense()));
            let settings = Settings { cancel: cancel.clone(), listener, ..self.settings.clone() };
            let mut solver = self.policy.solver(self.model.clone(), settings);
            let picture = Picture::new(&self.model, self.paint);
            move |entry: &Entry, threads: usize, printed: &mut Printed| {
                slot.iter().for_each(|slot| slot.begin(entry.place.board));
                let call = Call {
                    threads: Some(threads),
                    start: self.starts.get(entry.place.board - 1).cloned(),
                    ..self.policy.call(entry.place.board)
                };
                let exit = match solver.run(&entry.board, call) {
                    Ok(mut solved) => {
                        let exit = self.conclude(&mut solved, &picture, entry, printed);
                        solver.recycle(solved);
                        exit
                    }
                    Err(cause) => {
                        printed.fail((&cause.0).into(), format!("{}: {cause}", entry.place));
                        Exit::from(&cause.0)
                    }
                };

                slot.iter().for_each(|slot| slot.end());
                // No line of a contest's output may be unproved or out of place.
                printed.is_last = self.format == Format::Judge && exit != Exit::Done;
            }
        })
    }

    /// Prints a board with its certificate and its picture, and returns the exit code that it calls for.
    fn conclude(
        &self,
        solved: &mut Solved<'_>,
        picture: &Picture<'_>,
        entry: &Entry,
        printed: &mut Printed,
    ) -> Exit {
        let (receipt, faults) = self.policy.conclude(solved, format_args!("{}", entry.place.board));
        let exit = printed.report(&entry.place, faults);
        self.print(solved, picture, entry, exit, receipt, &mut printed.out);
        for pictures in self.pictures.iter().filter(|_| exit != Exit::BadInput) {
            pictures.draw(&entry.place, solved, printed);
        }
        exit
    }

    fn print(
        &self,
        solved: &Solved<'_>,
        picture: &Picture<'_>,
        Entry { board, place }: &Entry,
        exit: Exit,
        receipt: Option<Receipt>,
        out: &mut Vec<u8>,
    ) {
        match self.format {
            Format::Judge if let Some(lines) = solved.competition_lines(exit == Exit::Done) => {
                out.extend_from_slice(lines.as_bytes())
            }
            Format::Judge if exit == Exit::Done => {
                self.model.judge.print(place.board, solved.value(), out)
            }
            Format::Judge => {}
            Format::Json if place.is_program => {
                render::program_line(place, solved, out).expect("memory takes any JSON")
            }
            Format::Json => {
                let summary = solved.summary();
                let placements = solved.solution().unwrap_or_default();
                render::answer_line(place, &summary, (&self.model, board), placements, out)
                    .expect("memory takes any JSON");
            }
            Format::Grid => {
                out.extend((place.board > 1).then_some(b'\n'));
                let text = match (solved.solution(), solved.verdict().status) {
                    (Some(placements), _) => grid::grid(&picture.looks, board, placements),
                    (None, Status::Infeasible) => format!("{}\n", grid::INFEASIBLE),
                    (None, _) => format!("{}\n", grid::UNKNOWN),
                };
                out.extend_from_slice(text.as_bytes());
            }
            Format::Text => {
                let headline = self
                    .paint
                    .apply(Style::new().bold(), render::headline(&self.model, board, place));
                let drawn = match solved.solution() {
                    None if place.is_program => String::new(),
                    solution => picture.draw(board, solution.unwrap_or_default()) + "\n",
                };
                let (answer, remedy) = (solved.summary(), self.policy.remedy());
                let report = render::report(&answer, self.model.sense(), remedy, self.paint)
                    + &work::summary(answer.work);
                let gap = if place.board == 1 { "" } else { "\n" };
                out.extend_from_slice(format!("{gap}{headline}\n\n{drawn}{report}").as_bytes());
                out.extend(
                    receipt
                        .into_iter()
                        .filter(|it| !it.line.is_empty())
                        .flat_map(|it| (it.line + "\n").into_bytes()),
                );
            }
        }
    }
}
