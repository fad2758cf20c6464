//! `gridproof generate`.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridproof_puzzle::board::{InputFormat, parse_size};

use crate::cli::puzzle::ModelArgs;
use crate::cli::{Exit, Refusal, output};
use crate::generate::{BoardSpec, check_density, default_density};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof generate firenet --size 50 --density 0.2 --seed 1 --count 10
  gridproof generate lights --size 20x30 --planted --max-open 15 --format judge")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    model: ModelArgs,

    /// The side of the boards, or their rows and columns
    #[arg(long, value_name = "N|RxC", value_parser = parse_size)]
    size: (usize, usize),

    /// The share of the cells that get a scattered tile, such as a wall [default: 0.2]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    density: Option<f64>,

    /// The seed of the first board; each further board takes the next
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// The number of boards
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: usize,

    /// Build each board around a solution, so that it is solvable
    #[arg(long)]
    planted: bool,

    /// The most cells that can take a piece
    #[arg(long, value_name = "N")]
    max_open: Option<usize>,

    /// What to print
    #[arg(long, value_name = "LAYOUT", default_value = "grid")]
    #[arg(value_parser = PossibleValuesParser::new(["grid", "judge"]).try_map(|name| InputFormat::from_str(&name, false)))]
    format: InputFormat,
}

impl Args {
    pub fn run(self) -> Result<Exit, Refusal> {
        let model = self.model.load()?;
        if self.format == InputFormat::Judge && model.layout.is_none() {
            return Err(
                "`--format judge` needs a model whose `judge` statement has a header".into()
            );
        }
        let is_square = model.layout.as_ref().is_some_and(|layout| layout.header.is_square);
        if self.format == InputFormat::Judge && is_square && self.size.0 != self.size.1 {
            return Err("this contest's format holds only square boards".into());
        }
        let density = self.density.map_or_else(|| Ok(default_density(&model)), check_density)?;
        let Self { size, seed, planted, max_open, .. } = self;
        let (mut refusal, mut unexpected) = (None, None);
        output::print(|out| {
            let mut writer = model.board_writer(out, self.format, self.count)?;
            for seed in (0..self.count as u64).map(|later| seed.wrapping_add(later)) {
                match (BoardSpec { size, density, seed, planted, max_open }).generate(&model) {
                    Ok(board) => {
                        unexpected = unexpected
                            .take()
                            .or_else(|| Some((seed, model.check_board(&board).err()?)));
                        writer.write(&board, &model.header_settings(&board))?
                    }
                    Err(cause) => {
                        refusal = Some(cause);
                        return Ok(());
                    }
                }
            }
            writer.finish().map(drop)
        })?;
        if let Some((seed, fault)) = unexpected {
            output::warn(&format!(
                "seed {seed} gives a board that is read only with `--input stored`: {}",
                fault.cause
            ));
        }
        refusal.map_or(Ok(Exit::Done), |cause| Err(cause.into()))
    }
}
