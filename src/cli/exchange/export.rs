//! `gridproof export`: one board's program, for another solver.

use std::num::NonZeroUsize;

use crate::cli::{Entry, Exit, PuzzleArgs, Refusal, output};
use crate::export::{BoardLabels, Export, Format};
use crate::ground::Ground;
use crate::program::Sense;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof export queen-domination --size 8 --to lp
  gridproof export firenet examples/firenet.in --board 1 --to cnf --bound 5")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,

    /// Which board, counting from 1, if the input has several
    #[arg(long, value_name = "N")]
    board: Option<NonZeroUsize>,
}

impl Args {
    pub fn run(self) -> Result<Exit, Refusal> {
        let (model, boards) = self.puzzle.open()?;
        if self.to == Format::Cnf && model.sense() != Sense::Satisfy && self.puzzle.bound.is_none()
        {
            return Err(
                "CNF has no objective: ask for a value with `--bound K`, or use `--to wcnf`".into(),
            );
        }
        let Entry { board, place } = self.choose(boards)?;
        let ground = Ground::new(&model, &board).map_err(|cause| format!("{place}: {cause}"))?;
        let labels = BoardLabels { model: &model, board: &board, ground: &ground };
        output::print(|out| Export::labelled(ground.program(), &labels).write(self.to, out))?;
        Ok(Exit::Done)
    }

    fn choose(
        &self,
        mut boards: impl Iterator<Item = Result<Entry, Refusal>>,
    ) -> Result<Entry, Refusal> {
        let wanted = self.board.map_or(1, NonZeroUsize::get);
        let mut next = |seen: usize| {
            let missing = || format!("there is no board {wanted}: the input has {seen}").into();
            boards.next().unwrap_or_else(|| Err(missing()))
        };
        (0..wanted - 1).try_for_each(|seen| next(seen).map(drop))?;
        let entry = next(wanted - 1)?;
        if self.board.is_none()
            && let Some(Entry { place, .. }) = boards.next().transpose()?
        {
            return Err(
                format!("{place}: an export holds one board; pick one with `--board N`").into()
            );
        }
        Ok(entry)
    }
}
