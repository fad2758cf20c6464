//! What the command line and the Python package share above the library. It is public only for their sake, and lies
//! outside the promise of compatibility.

mod boards;
mod engines;
mod experiments;
mod hints;
mod progress;
mod shown;
mod stored_table;

use std::path::Path;

pub(crate) use boards::{BoardFile, Entry};
pub use boards::{Misread, read_boards};
pub use engines::{EngineChoice, engine_names, parse_memory, parse_seconds, parse_slice, race_of};
pub use experiments::{Overview, run_experiment};
pub use progress::{ProgressSlot, Standing};
pub use shown::{Shown, pieces_of_numbers};
pub use stored_table::StoredTable;

pub use crate::lab::experiment::Venue;
use crate::{Board, Certificate, Error, Model, ModelError, Solver, Symmetry};

/// An embedded model by its name, or else the model in a file.
pub fn load_model(name_or_path: impl AsRef<Path>) -> Result<Model, ModelError> {
    let path = name_or_path.as_ref();
    let name = path.to_string_lossy();
    let is_embedded = Model::embedded_names().any(|known| known == name);
    let is_path = || path.is_file() || name.contains(['/', '.']);
    if !is_embedded && is_path() { Model::from_file(path) } else { Model::embedded(&name) }
}

/// As [`Model::add_to_tile`]. Returns a warning if another tile has one of the characters.
pub fn add_to_tile(
    model: &mut Model,
    name: &str,
    characters: &str,
) -> Result<Option<String>, ModelError> {
    model.add_to_tile(name, characters)?;
    Ok(characters.chars().find_map(|character| {
        let mut holders = model.tiles_with(model.alphabet.symbol(character)?);
        let other = holders.find(|other| *other != name)?;
        Some(format!("`{character}` is `{other}` as well as `{name}`, and the rules of both hold"))
    }))
}

/// In one order, so that a certificate does not depend on the user's.
pub fn require_symmetries(model: &mut Model, wanted: &[Symmetry]) -> Result<(), ModelError> {
    let mut wanted = Symmetry::ALL.into_iter().filter(|it| wanted.contains(it));
    wanted.try_for_each(|symmetry| model.require_symmetry(symmetry))
}

/// As [`Solver::verify_certificate`], with a warning if the value is that of an earlier release's rules.
pub fn verify_certificate(
    solver: &Solver,
    (board, certificate): (&Board, &Certificate),
    warn: impl FnOnce(&str),
) -> Result<Option<i64>, Error> {
    let (verdict, earlier) = solver.examine_certificate(board, certificate);
    let value = verdict?.certified()?;
    earlier.inspect(|it| warn(&format!("the certificate holds under {it}, and not under today's")));
    Ok(value)
}
