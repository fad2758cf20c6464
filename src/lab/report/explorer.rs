//! The data behind the page's table of boards and its pictures.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::Path;

use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::model::{Model, Placement};
use serde_json::{Value, json};

use super::Results;
use super::names::{model_names, noun};
use super::results::{distinct, limit_labels};
use crate::lab::experiment::{Case, Direction, Folder, Origin, Record};
use crate::render::figure::{MOST_CELLS, Scene};
use crate::render::{Paint, Picture};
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
        let picture = if case.is_program {
            value.and_then(|value| true_variables(folder, case, value))
        } else {
            let variant = (&case.model_hash, &case.tiles);
            let model = models.entry(variant).or_insert_with(|| model(folder, case)).as_ref();
            model.and_then(|model| picture(folder, model, case, value, &mut picture_budget))
        };
        let board = read(&folder.board(&case.board_hash), &mut file_budget);
        let solution =
            value.and_then(|value| read(&folder.solution(case, value), &mut file_budget));
        contents.insert(case.key.as_str(), (picture, board, solution));
    }

    let model_name = model_names(&results.records);
    let case = |key: &&String| {
        let (runs, series) = &by_case[key];
        let (case, (picture, board, solution)) =
            (&runs[0].case, contents.remove(key.as_str()).unwrap_or_default());
        let (best, has_objective) = (best_value(runs), case.goal != Direction::Satisfy);
        let status = match runs.iter().map(|run| run.status).find(|status| status.is_proved()) {
            _ if results.disputed.contains(*key) => "disputed",
            _ if best.is_some() && !has_objective => "solved",
            Some(proved) => proved.name(),
            None if best.is_some() => Status::Feasible.name(),
            None => Status::Unknown.name(),
        };
        let named = Case { model: model_name(case), ..case.clone() };
        let series =
            series.iter().map(|(limit, names)| (limit, distinct(names.iter().copied()).join("; ")));
        // JavaScript would round a long number, so the seed and the value are text.
        json!({
            "key": key,
            "label": named.label(),
            "model": named.model,
            "series": series.collect::<Vec<_>>(),
            "hash": case.board_hash,
            "isProgram": case.is_program,
            "rows": case.rows,
            "cols": case.cols,
            "origin": Origin { path: None, ..named.origin },
            "seed": case.origin.seed.map(|seed| seed.to_string()),
            "parameters": case.parameters,
            "tiles": case.tile_settings().collect::<Vec<_>>().join(" "),
            "status": status,
            "value": best.filter(|_| has_objective).map(|value| value.to_string()),
            "solutionFile": best.map(|value| format!("{key}.{value}.json")),
            "picture": picture,
            "text": board,
            "solution": solution,
            "runs": runs.iter().map(|run| run_row(run, limit_of(run))).collect::<Vec<_>>(),
        })
    };
    let cases: Vec<_> = keys.iter().map(case).collect();
    let noun = noun(&results.records);
    json!({ "engines": results.engines, "liars": results.liars, "limits": labels, "noun": noun, "cases": cases })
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
    let seconds = (run.seconds() * 1e7).round() / 1e7;
    json!([
        engine,
        run.setup.repeat,
        run.verdict(),
        seconds,
        run.claim(),
        run.peak_memory_bytes.map(|bytes| bytes >> 20),
        run.remark(),
        limit
    ])
}

fn placements(solution: &Path, model: &Model, board: &Board) -> Option<Vec<Placement>> {
    let mut read = submission::read(File::open(solution).ok()?, model, &[board]).ok()?;
    Some(read.pop()?.pop()?.placements)
}

/// A program's solution as `solve` prints it, unless it is lost.
fn true_variables(folder: &Folder, case: &Case, value: i64) -> Option<String> {
    let model = Model::from_program_file(folder.board(&case.board_hash)).ok()?;
    let board = model.program_board()?;
    let solution = placements(&folder.solution(case, value), &model, &board)?;
    let text = Picture::new(&model, Paint { has_colour: false }).draw(&board, &solution);
    // The advice after a long list is about the command line.
    Some(text.split(';').next()?.trim().to_owned())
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
    let board = &model.read_boards(file).format(InputFormat::Stored).next()?.ok()?;
    let solution = value.and_then(|value| placements(&folder.solution(case, value), model, board));
    let is_lost = value.is_some() && solution.is_none();
    let caption =
        if is_lost { "The solution's file is gone." } else { model.title().unwrap_or_default() };
    let placements = &solution.unwrap_or_default();
    let svg = Scene { model, board, placements, highlights: &[], caption }.svg();
    let left = budget.checked_sub(svg.len());
    *budget = left.unwrap_or(0);
    left.map(|_| svg)
}
