//! The data behind the page's table of boards and its pictures.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Results;
use super::results::distinct;
use crate::check::Status;
use crate::lab::experiment::{Case, Folder, Goal, Record};
use crate::model::Model;
use crate::solve::PlacedPiece;

/// Bytes of board and solution files that the page takes in, smallest boards first.
const PICTURE_BUDGET: u64 = 48 << 20;

#[derive(Deserialize)]
struct Solution {
    placements: Vec<PlacedPiece>,
}

pub(super) fn data(folder: &Folder, results: &Results) -> Value {
    let mut by_case = HashMap::<_, (Vec<&Record>, Vec<&str>)>::new();
    for (record, names) in results.records.iter().zip(results.series_names()) {
        let (runs, series) = by_case.entry(&record.case.key).or_default();
        runs.push(record);
        series.extend(names);
    }
    let keys = distinct(results.records.iter().map(|record| &record.case.key));
    let disputed: Vec<_> = results.conflicts().iter().map(|conflict| &conflict.case.key).collect();
    let mut smallest_first: Vec<_> = keys.iter().map(|key| &by_case[key].0).collect();
    smallest_first.sort_by_key(|runs| runs[0].case.rows * runs[0].case.cols);
    let mut budget = PICTURE_BUDGET;
    let mut pictures: HashMap<_, _> = (smallest_first.into_iter())
        .map(|runs| {
            (
                runs[0].case.key.as_str(),
                picture(folder, &runs[0].case, best_value(runs), &mut budget),
            )
        })
        .collect();

    let case = |key: &&String| {
        let (runs, series) = &by_case[key];
        let case = &runs[0].case;
        let proved = runs.iter().map(|run| run.status).find(|status| status.is_proved());
        let unproved = if best_value(runs).is_some() { Status::Feasible } else { Status::Unknown };
        json!({
            "key": key,
            "label": case.label(),
            "series": distinct(series.iter().copied()).join(", "),
            "model": case.model_hash,
            "hash": case.board_hash,
            "rows": case.rows,
            "cols": case.cols,
            "origin": case.origin,
            "parameters": case.parameters,
            "status": if disputed.contains(key) { json!("disputed") } else { json!(proved.unwrap_or(unproved)) },
            "value": best_value(runs).map(|value| value.to_string()),
            "picture": pictures.remove(case.key.as_str()),
            "runs": runs.iter().map(|run| run_row(run)).collect::<Vec<_>>(),
        })
    };
    let hashes = distinct(results.records.iter().map(|record| &record.case.model_hash));
    let models: BTreeMap<_, _> =
        hashes.into_iter().map(|hash| (hash, look(&folder.model(hash)))).collect();
    json!({ "engines": results.engines, "models": models, "cases": keys.iter().map(case).collect::<Vec<_>>() })
}

fn best_value(runs: &[&Record]) -> Option<i64> {
    let values = runs.iter().filter_map(|run| run.value);
    if runs[0].case.goal == Goal::Maximize { values.max() } else { values.min() }
}

/// An array, because there may be a million of them.
fn run_row(run: &Record) -> Value {
    let engine = if run.setup.certify { "certificate" } else { &run.setup.engine };
    let claim = crate::lab::answer::claim(run.status, run.value, run.bound);
    let seconds = (run.seconds() * 1e7).round() / 1e7;
    json!([
        engine,
        run.setup.repeat,
        run.outcome,
        seconds,
        claim,
        run.peak_memory_bytes >> 20,
        run.message
    ])
}

/// A board's text and its best solution, or null if they are lost or too large.
fn picture(folder: &Folder, case: &Case, value: Option<i64>, budget: &mut u64) -> Value {
    let mut read = |path: &Path| {
        *budget = budget.checked_sub(fs::metadata(path).ok()?.len())?;
        fs::read_to_string(path).ok()
    };
    let Some(board) = read(&folder.board(&case.board_hash)) else { return Value::Null };
    let solution = value.and_then(|value| read(&folder.solution(case, value)));
    let solution = solution.and_then(|text| serde_json::from_str::<Solution>(&text).ok());
    let by_kind = solution.map(|solution| {
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for PlacedPiece { piece, row, col, turn, mirrored, cells } in solution.placements {
            let place = if cells.is_empty() { json!([row, col]) } else { json!([row, col, cells]) };
            by_kind.entry(kind_name(&piece, turn, mirrored)).or_default().push(place);
        }
        by_kind
    });
    json!({ "board": board, "solution": by_kind })
}

fn kind_name(piece: &str, turn: u16, mirrored: bool) -> String {
    format!("{piece} {turn} {mirrored}")
}

/// What the picture needs of a model: how cells are written, which take no piece, and what pieces reach.
fn look(path: &Path) -> Value {
    let Ok(model) = Model::from_file(path) else { return Value::Null };
    let stood_on = model.pieces.iter().flat_map(|piece| model.tile_set(piece.on).symbols());
    let open: String = distinct(stood_on.filter_map(|symbol| model.alphabet.character(symbol)))
        .into_iter()
        .collect();
    let kind = |kind: &crate::model::Kind| {
        let piece = &model.pieces[kind.piece];
        let spokes = if piece.fills || piece.through.is_some() { &[][..] } else { &kind.offsets };
        let look = json!({ "piece": piece.name, "colour": kind.piece, "spokes": spokes });
        (kind_name(&piece.name, kind.turn, kind.mirrored), look)
    };
    let kinds: BTreeMap<_, _> = model.kinds.iter().map(kind).collect();
    json!({ "spaced": model.alphabet.has_numbers(), "open": open, "kinds": kinds })
}
