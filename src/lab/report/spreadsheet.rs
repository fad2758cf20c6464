//! `results.csv`: a row for each run.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Results;
use crate::lab::experiment::Record;

type Column = (&'static str, fn(&Record) -> Value);

const COLUMNS: &[Column] = &[
    ("run", |run| json!(run.run)),
    ("case", |run| json!(run.case.key)),
    ("model", |run| json!(run.case.model)),
    ("board_hash", |run| json!(run.case.board_hash)),
    ("file", |run| json!(run.case.origin.file)),
    ("board", |run| json!(run.case.origin.board)),
    ("rows", |run| json!(run.case.rows)),
    ("cols", |run| json!(run.case.cols)),
    ("density", |run| json!(run.case.origin.density)),
    ("seed", |run| json!(run.case.origin.seed)),
    ("planted", |run| json!(run.case.origin.planted)),
    ("max_open", |run| json!(run.case.origin.max_open)),
    ("engine", |run| json!(run.setup.engine)),
    ("certify", |run| json!(run.setup.certify)),
    ("repeat", |run| json!(run.setup.repeat)),
    ("shuffle", |run| json!(run.setup.shuffle)),
    ("time_limit", |run| json!(run.setup.time_limit)),
    ("memory_limit_mb", |run| json!(run.setup.memory_limit_mb)),
    ("threads", |run| json!(run.setup.threads)),
    ("outcome", |run| json!(run.verdict())),
    ("status", |run| json!(run.status)),
    ("value", |run| json!(run.value)),
    ("bound", |run| json!(run.bound)),
    ("certified", |run| json!(run.certified)),
    ("seconds", |run| json!(run.seconds())),
    ("ground_seconds", |run| json!(run.ground_seconds)),
    ("solve_seconds", |run| json!(run.solve_seconds)),
    ("wall_seconds", |run| json!(run.wall_seconds)),
    ("cpu_seconds", |run| json!(run.cpu_seconds)),
    ("peak_memory_bytes", |run| json!(run.peak_memory_bytes)),
    ("version", |run| json!(run.version)),
    ("backend", |run| json!(run.backend)),
    ("host", |run| json!(run.machine.host)),
    ("cpu", |run| json!(run.machine.cpu)),
    ("message", |run| json!(run.remark())),
];

/// The columns' names, and each run's row.
pub(crate) fn table(results: &Results) -> (Vec<String>, impl Iterator<Item = Vec<Value>>) {
    let records = &results.records;
    let parameters: BTreeSet<_> =
        records.iter().flat_map(|run| run.case.parameters.keys()).collect();
    let tiles: BTreeSet<_> = records.iter().flat_map(|run| run.case.tiles.keys()).collect();
    let stats: BTreeSet<_> = records.iter().flat_map(|run| run.stats.keys()).collect();
    let fixed = COLUMNS.iter().map(|(name, _)| *name).chain(["series"]).map(str::to_owned);
    let parameter_names = parameters.iter().map(|name| format!("param_{name}"));
    let tile_names = tiles.iter().map(|name| format!("tile_{name}"));
    let names = fixed
        .chain(parameter_names)
        .chain(tile_names)
        .chain(stats.iter().map(|name| format!("stat_{name}")))
        .collect();
    let rows = records.iter().zip(results.series_names()).map(move |(run, series)| {
        let fixed = COLUMNS.iter().map(|(_, value)| value(run)).chain([json!(series.join("; "))]);
        let parameters = parameters.iter().map(|&name| json!(run.case.parameters.get(name)));
        let stats = stats.iter().map(|&name| json!(run.stats.get(name)));
        let tiles = tiles.iter().map(|&name| json!(run.case.tiles.get(name)));
        fixed.chain(parameters).chain(tiles).chain(stats).collect()
    });
    (names, rows)
}

pub(super) fn csv(results: &Results) -> csv::Result<Vec<u8>> {
    let (names, rows) = table(results);
    written(names, rows)
}

pub(super) fn written(
    names: Vec<String>,
    mut rows: impl Iterator<Item = Vec<Value>>,
) -> csv::Result<Vec<u8>> {
    let mut out = csv::Writer::from_writer(Vec::new());
    out.write_record(names)?;
    rows.try_for_each(|row| out.write_record(row.into_iter().map(field)))?;
    out.into_inner().map_err(|failure| failure.into_error().into())
}

fn field(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would run it as a formula.
        Value::String(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
            format!("'{text}")
        }
        Value::String(text) => text,
        other => other.to_string(),
    }
}
