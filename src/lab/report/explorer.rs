//! The data behind the page's table of boards and its pictures.

use std::collections::HashMap;
use std::fs::File;

use serde_json::{Value, json};

use super::Results;
use super::results::distinct;
use crate::check::Status;
use crate::lab::experiment::{Case, Folder, Goal, Record};
use crate::model::Model;
use crate::render::svg::{MOST_CELLS, Scene};
use crate::{InputFormat, submission};

/// Bytes of pictures that the page takes in, smallest boards first.
const PICTURE_BUDGET: usize = 48 << 20;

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
    let hashes = distinct(results.records.iter().map(|record| &record.case.model_hash));
    let load = |hash: &String| Model::from_file(folder.model(hash)).ok();
    let models: HashMap<_, _> = hashes.into_iter().map(|hash| (hash, load(hash))).collect();
    let mut pictures = HashMap::new();
    for runs in smallest_first {
        let (case, value) = (&runs[0].case, best_value(runs));
        if let Some(model) = &models[&case.model_hash] {
            pictures.insert(case.key.as_str(), picture(folder, model, case, value, &mut budget));
        }
    }

    let case = |key: &&String| {
        let (runs, series) = &by_case[key];
        let case = &runs[0].case;
        let proved = runs.iter().map(|run| run.status).find(|status| status.is_proved());
        let unproved = if best_value(runs).is_some() { Status::Feasible } else { Status::Unknown };
        json!({
            "key": key,
            "label": case.label(),
            "series": distinct(series.iter().copied()).join(", "),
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
    json!({ "engines": results.engines, "cases": keys.iter().map(case).collect::<Vec<_>>() })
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
        run.peak_memory_bytes.map(|bytes| bytes >> 20),
        run.message
    ])
}

/// A board with its best solution as SVG, unless it is lost or too large.
fn picture(
    folder: &Folder,
    model: &Model,
    case: &Case,
    value: Option<i64>,
    budget: &mut usize,
) -> Option<String> {
    let cells = case.rows * case.cols;
    if cells > MOST_CELLS.min(*budget) {
        return None;
    }
    let file = File::open(folder.board(&case.board_hash)).ok()?;
    let board = &model.read_boards(file).format(InputFormat::Grid).next()?.ok()?;
    let file = value.and_then(|value| File::open(folder.solution(case, value)).ok());
    let solution = file.and_then(|file| submission::read(file, model, &[board]).ok()?.pop()?.pop());
    let is_lost = value.is_some() && solution.is_none();
    let caption =
        if is_lost { "The solution's file is gone." } else { model.title().unwrap_or_default() };
    let placements = &solution.unwrap_or_default().placements;
    let svg = Scene { model, board, placements, highlights: &[], caption }.svg();
    let left = budget.checked_sub(svg.len());
    *budget = left.unwrap_or(0);
    left.map(|_| svg)
}
