//! Random boards for any model.
//!
//! A seed's board is a promise: every draw of the dice here, and its place in the order, must stay as it is.

mod carve;
mod pack;
mod palette;
mod scatter;

use gridproof_program::Sense;
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::Referee;
use gridproof_puzzle::dice::Dice;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::printable;
pub(crate) use palette::Palette;

use crate::limits::{MAX_CELLS, MAX_SIDE};
use crate::{Error, ErrorKind, Settings, Solver, engine};

/// Planting gives up once it has tried this many boards, or boards of this many cells together.
const MOST_ATTEMPTS: usize = 500;
const MOST_CELLS_TRIED: usize = 2_000_000;

/// Where a rule is left to luck, it gives up sooner: once the first attempts have each broken so many instances.
const FIRST_ATTEMPTS: usize = 3;
const HOPELESS_BREACHES: usize = 30;

/// All that decides a random board. The same one comes of it in every release and on every machine.
///
/// ```
/// use gridproof::{BoardSpec, Model};
///
/// let model = Model::embedded("firenet")?;
/// let mut spec = BoardSpec::new(&model, 10, 10);
/// (spec.density, spec.seed) = (0.3, 7);
/// assert_eq!(spec.generate(&model)?.to_string().matches('X').count(), 30);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BoardSpec {
    /// Rows and columns.
    pub size: (usize, usize),
    /// The share of the cells that get a scattered tile.
    pub density: f64,
    /// Seeds every random choice.
    pub seed: u64,
    /// The board is built around a solution.
    pub planted: bool,
    /// The most cells that can take a piece.
    pub max_open: Option<usize>,
}

pub(crate) fn default_density(model: &Model) -> f64 {
    if Palette::of(model).scattered.is_empty() { 0.0 } else { 0.2 }
}

/// Why a model has no random boards, if it has none.
pub(crate) fn obstacle(model: &Model) -> Option<String> {
    obstacle_for(model, &Palette::of(model))
}

fn obstacle_for(model: &Model, palette: &Palette) -> Option<String> {
    let mut faces = palette.scattered.iter().flatten().chain(&palette.ground);
    let cause = match model.filled_board(1, 1) {
        Err(fault) => fault.cause,
        Ok(_) if faces.any(|face| model.alphabet.is_patterned(face.0)) => {
            "nothing says which numbers its patterns should hold; `board scatters TILE` names other tiles to scatter".into()
        }
        Ok(_) => return None,
    };
    Some(format!("no boards can be generated: {cause}"))
}

pub(crate) fn check_density(density: f64) -> Result<f64, Error> {
    if (0.0..=1.0).contains(&density) {
        return Ok(density + 0.0);
    }
    Err(Error::bad_input("a density is from 0 to 1; write 0.2 for 20%"))
}

pub(crate) fn generate_within(
    model: &Model,
    spec: &BoardSpec,
    attempts: usize,
) -> Result<Board, Error> {
    let (rows, cols) = spec.size;
    let (palette, mut dice) = (Palette::of(model), Dice::new(spec.seed));
    obstacle_for(model, &palette).map_or(Ok(()), |cause| Err(Error::bad_input(cause)))?;
    let blank = model.filled_board(rows, cols).map_err(|fault| Error::bad_input(fault.cause))?;
    if spec.density > 0.0 && palette.scattered.is_empty() {
        return Err(Error::bad_input("the model has only one tile, so the density can only be 0"));
    }
    if spec.max_open.is_some_and(|most| most < rows * cols) && palette.closed.is_none() {
        return Err(Error::bad_input(
            "every tile of the model takes a piece, so open cells cannot be capped",
        ));
    }
    if !spec.planted {
        return Ok(scatter::scatter(blank, &palette, spec, &mut dice));
    }
    if model.needs_grounding()
        && let Err(halt) = Ground::new(model, &blank)
        && halt.is_past_limit()
    {
        return Err(Error::bad_input(halt));
    }
    // Luck does plant small boards, and their seeds are promised too.
    let (left_to_luck, mut hopeless) = (pack::rule_left_to_luck(model, &palette), 0);
    for attempt in 0..attempts {
        let (board, solution) = if model.recipe.carves.is_empty() {
            let board = scatter::scatter(blank.clone(), &palette, spec, &mut dice);
            pack::pack(model, board, &palette, &mut dice)?
        } else {
            carve::carve(model, blank.clone(), &palette, spec, &mut dice)?
        };
        if Referee::default().judge(model, &board, &solution).is_ok() {
            return Ok(board);
        }
        if left_to_luck.is_some() && hopeless == attempt {
            let breaches = Referee::default().breaches(model, &board, &solution);
            hopeless += usize::from(breaches.len() >= HOPELESS_BREACHES);
        }
        if hopeless == FIRST_ATTEMPTS {
            break;
        }
    }
    if spec.scattered_cells() == 0 && lacks_little(model, &blank) {
        return Ok(blank);
    }
    if let Some(rule) = left_to_luck {
        return Err(Error::bad_input(format!(
            "this model cannot be planted: its rule \"{}\" depends on clues that are drawn at random, and \
             its `board` statement neither `reveals` nor `carves`",
            printable(&rule.name)
        )));
    }
    Err(Error::bad_input(format!(
        "no solution could be planted on {rows}x{cols} at density {} in {attempts} attempts; \
         try another size or density, or say how to plant in the model's `board` statement",
        spec.density
    )))
}

/// Whether a board has a solution, where placing nothing misses only one demand, such as that there be something.
fn lacks_little(model: &Model, board: &Board) -> bool {
    let solve = || {
        let settings = Settings::with_engines(vec![engine::by_name("auto").ok()?]);
        Solver::new(model.clone(), settings).solve(board).ok()?.value
    };
    model.sense() == Sense::Satisfy
        && Referee::default().breaches(model, board, &[]).len() == 1
        && solve().is_some()
}

impl BoardSpec {
    /// What `gridproof generate --size` takes by default: seed 1, and a density of 0.2 if the model has a tile to scatter.
    pub fn new(model: &Model, rows: usize, cols: usize) -> Self {
        Self {
            size: (rows, cols),
            density: default_density(model),
            seed: 1,
            planted: false,
            max_open: None,
        }
    }

    /// The board, for this model.
    pub fn generate(&self, model: &Model) -> Result<Board, Error> {
        let cells = self.size.0.saturating_mul(self.size.1);
        let attempts = (MOST_CELLS_TRIED / cells.max(1)).clamp(3, MOST_ATTEMPTS);
        let kind = if cells > MAX_CELLS || self.size.0.max(self.size.1) > MAX_SIDE {
            ErrorKind::TooLarge
        } else {
            ErrorKind::BadInput
        };
        let generated =
            check_density(self.density).and_then(|_| generate_within(model, self, attempts));
        generated.map_err(|cause| Error::new(kind, cause))
    }

    fn scattered_cells(&self) -> usize {
        (self.density * (self.size.0 * self.size.1) as f64).round() as usize
    }
}
