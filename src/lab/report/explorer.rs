//! The data behind the page's table of boards and its pictures.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::Path;

use gridproof_puzzle::check::Status;
use gridproof_puzzle::model::Model;
use serde_json::{Value, json};

use super::Results;
use super::results::{distinct, limit_labels};
use crate::lab::experiment::{Case, Direction, Folder, Record};
use crate::render::figure::{MOST_CELLS, Scene};
use crate::{InputFormat, submission};

/// Bytes of pictures that the page takes in, smallest boards first.
const PICTURE_BUDGET: usize = 48 << 20;
/// Likewise of the files of boards and solutions.
const FILE_BUDGET: u64 = 24 << 20;

pub(super) fn data(folder: &Folder, results: &Results) -> Value {
    let (limits, labels): (Vec<_>, Vec<_>) =
        limit_labels(results.records.iter()).into_iter().unzip();
    let limit_of = |run: &Record| limits.partition_point(|&known| known < run.limits());
    let mut by_case = HashMap::<_, (Vec<&Record>, BTreeMap<usize, Vec<&str>>)>::new();
    for (record, names) in results.records.iter().zip(results.series_names()) {
        let (runs, series) = by_case.entry(&record.case.key).or_default();
        runs.push(record);
        series.entry(limit_of(record)).or_default().extend(names);
    }
    let keys = distinct(results.records.iter().map(|record| &record.case.key));
    let mut smallest_first: Vec<_> = keys.iter().map(|key| &by_case[key].0).collect();
    smallest_first.sort_by_key(|runs| runs[0].case.rows * runs[0].case.cols);
    let (mut picture_budget, mut file_budget) = (PICTURE_BUDGET, FILE_BUDGET);
    let (mut models, mut contents) = (HashMap::new(), HashMap::new());
    for runs in smallest_first {
        let (case, value) = (&runs[0].case, best_value(runs));
        let model =
            models.entry((&case.model_hash, &case.tiles)).or_insert_with(|| model(folder, case));
        let picture = model
            .as_ref()
            .and_then(|model| picture(folder, model, case, value, &mut picture_budget));
        let board = read(&folder.board(&case.board_hash), &mut file_budget);
        let solution =
            value.and_then(|value| read(&folder.solution(case, value), &mut file_budget));
        contents.insert(case.key.as_str(), (picture, board, solution));
    }

    let case = |key: &&String| {
        let (runs, series) = &by_case[key];
        let (case, (picture, board, solution)) =
            (&runs[0].case, contents.remove(key.as_str()).unwrap_or_default());
        let proved = runs.iter().map(|run| run.status).find(|status| status.is_proved());
        let unproved = if best_value(runs).is_some() { Status::Feasible } else { Status::Unknown };
        let series =
            series.iter().map(|(limit, names)| (limit, distinct(names.iter().copied()).join("; ")));
        // JavaScript would round a long number, so the seed and the value are text.
        json!({
            "key": key,
            "label": case.label(),
            "model": case.model,
            "series": series.collect::<Vec<_>>(),
            "hash": case.board_hash,
            "isProgram": case.is_program,
            "rows": case.rows,
            "cols": case.cols,
            "origin": case.origin,
            "seed": case.origin.seed.map(|seed| seed.to_string()),
            "parameters": case.parameters,
            "tiles": case.tile_settings().collect::<Vec<_>>().join(" "),
            "status": if results.disputed.contains(*key) { json!("disputed") } else { json!(proved.unwrap_or(unproved)) },
            "value": best_value(runs).map(|value| value.to_string()),
            "picture": picture,
            "text": board,
            "solution": solution,
            "runs": runs.iter().map(|run| run_row(run, limit_of(run))).collect::<Vec<_>>(),
        })
    };
    let cases: Vec<_> = keys.iter().map(case).collect();
    json!({ "engines": results.engines, "liars": results.liars, "limits": labels, "cases": cases })
}

fn model(folder: &Folder, case: &Case) -> Option<Model> {
    let mut model = Model::from_file(folder.model(&case.model_hash)).ok()?;
    case.tiles
        .iter()
        .try_for_each(|(name, characters)| model.add_to_tile(name, characters))
        .ok()?;
    Some(model)
}

/// A file's text, unless it is lost or too large.
fn read(path: &Path, budget: &mut u64) -> Option<String> {
    *budget = budget.checked_sub(path.metadata().ok()?.len())?;
    std::fs::read_to_string(path).ok()
}

fn best_value(runs: &[&Record]) -> Option<i64> {
    let values = runs.iter().filter_map(|run| run.value);
    if runs[0].case.goal == Direction::Maximize { values.max() } else { values.min() }
}

/// An array, because there may be a million of them.
fn run_row(run: &Record, limit: usize) -> Value {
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
        run.message,
        limit,
        run.is_refuted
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
