//! What to try on a file that was refused.

use gridproof_puzzle::board::{BoardError, InputFormat, Layout};
use gridproof_puzzle::model::Model;

/// If more models than this would read a file, none of them is likely to be meant.
const MOST_MODELS: usize = 3;

/// Lines to follow a fault's message. `head` is the start of a file whose first board it concerns.
pub(super) fn hints(model: &Model, fault: &BoardError, head: Option<&[u8]>) -> String {
    let hints = [head.and_then(|head| other_models(model, head)), other_spelling(model, fault)];
    hints.into_iter().flatten().map(|hint| format!("\nhint: {hint}")).collect()
}

fn other_spelling(model: &Model, fault: &BoardError) -> Option<String> {
    let character = fault.unknown?.to_string();
    let names = model.tiles.iter().map(|(name, _)| name).take(12);
    let willing = names.filter(|name| model.clone().add_to_tile(name, &character).is_ok());
    let quoted = shell_words::quote(&character);
    let options: Vec<_> = willing.map(|name| format!("`--tile {name}={quoted}`")).collect();
    (!options.is_empty()).then(|| format!("to read it as a tile, add {}", options.join(" or ")))
}

fn other_models(model: &Model, head: &[u8]) -> Option<String> {
    let is_meant =
        |name: &&str| Model::embedded(name).is_ok_and(|other| is_mix_up(model, &other, head));
    let names: Vec<_> =
        Model::embedded_names().filter(is_meant).map(|name| format!("`{name}`")).collect();
    match &names[..] {
        [only] => Some(format!("the model {only} would read this file")),
        _ if (2..=MOST_MODELS).contains(&names.len()) => {
            Some(format!("the models {} would read this file", names.join(", ")))
        }
        _ => None,
    }
}

/// Whether `other` reads the file, and more speaks for it than a character that it happens to know: the file
/// has its layout and not the model's, or its tiles and none of the model's.
fn is_mix_up(model: &Model, other: &Model, head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let is_cell = |next: &char| !next.is_ascii_digit() && !other.alphabet.is_separator(*next);
    let mut cells: Vec<_> = text.chars().filter(is_cell).collect();
    cells.sort_unstable();
    cells.dedup();
    if !cells.iter().any(|&cell| other.alphabet.has(cell)) {
        return false;
    }
    let is_own = |theirs: &Layout| {
        let Some(ours) = &model.layout else { return theirs.is_contest() };
        let is_ended =
            theirs.ends.as_ref().is_some_and(|ends| text.trim_end().lines().last() == Some(ends));
        let shape = |layout: &Layout| {
            (layout.header.is_square, layout.header.settings.len(), layout.is_counted)
        };
        shape(ours) != shape(theirs) || is_ended && ours.ends != theirs.ends
    };
    let has_its_layout = other.layout.as_deref().is_some_and(is_own)
        && other.read_boards(head).format(InputFormat::Judge).starts_well(head.len());
    let has_its_tiles =
        cells.len() > 1 && cells.iter().all(|&cell| model.alphabet.symbol(cell).is_none());
    has_its_layout || has_its_tiles && other.read_boards(head).starts_well(head.len())
}
