//! `gridproof export`: one board's program, for another solver.

use std::num::NonZeroUsize;

use gridproof_host::export::Format;

use crate::cli::programs::print_program;
use crate::cli::{Entry, Exit, LimitArgs, PuzzleArgs, Refusal, interrupt, output};
use crate::export::can_state;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof export queen-domination --size 8 --to lp
  gridproof export firenet examples/firenet.in --board 1 --to cnf --bound 5
  gridproof export --program examples/programs/petersen.gr --to opb")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,

    /// Which board, counting from 1, if the input has several
    #[arg(long, value_name = "N")]
    board: Option<NonZeroUsize>,

    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit, Refusal> {
        let (model, mut boards) = self.puzzle.open()?;
        if !can_state(self.to, &model) {
            return Err(
                "CNF has no objective: ask for a value with `--bound K`, or use `--to wcnf`".into(),
            );
        }
        boards.stop = interrupt().clone();
        let chosen = self.choose(boards.take_while(|_| !interrupt().is_cancelled()));
        if interrupt().is_cancelled() {
            output::say("error: interrupted before the end of the input");
            return Ok(Exit::Unproved);
        }
        let (Entry { board, place }, solver) = (chosen?, self.limits.solver(model));
        let ended = print_program(&place, |out| solver.export(&board, self.to, out))?;
        Ok(ended.unwrap_or(Exit::Done))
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
