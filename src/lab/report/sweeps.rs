//! Time and optimum against each thing that a series varies.

use std::collections::{BTreeMap, BTreeSet};

use gridproof_puzzle::check::Status;

use super::chart::{Chart, Marks};
use super::marks::Line;
use super::plots::{Plot, heights, line, time_scale};
use super::scale::Scale;
use super::score::{Entrant, median, race, shared_races, time_to_proof};
use crate::lab::experiment::{Case, Direction, Record};

const MOST_OPTIMUM_LINES: usize = 7;

type Measure = Box<dyn Fn(&Case) -> Option<f64>>;

/// Something that differs between the cases of a series.
struct Axis {
    name: String,
    label: String,
    of: Measure,
    /// In ascending order.
    values: Vec<f64>,
}

pub(super) fn plots(engines: &[Entrant<'_>]) -> Vec<Plot> {
    // For each case, a run that proved its answer if there is one.
    let mut answers = BTreeMap::new();
    for &run in engines.iter().filter(|engine| !engine.is_liar).flat_map(|engine| &engine.runs) {
        let kept = answers.entry(&run.case.key).or_insert(run);
        *kept = if run.status.is_proved() { run } else { *kept };
    }
    let answers: Vec<_> = answers.into_values().collect();
    let axes =
        axes(&engines.iter().flat_map(|engine| engine.runs.iter().copied()).collect::<Vec<_>>());
    let mut plots = Vec::new();
    for axis in &axes {
        let others: Vec<_> = axes.iter().filter(|other| other.name != axis.name).collect();
        plots.push(time_against(axis, &others, engines));
        plots.extend(optimum_against(axis, &others, &answers));
    }
    plots
}

fn axes(runs: &[&Record]) -> Vec<Axis> {
    let axis = |name: &str, label: &str, of: Measure| {
        let mut values: Vec<_> = runs.iter().filter_map(|run| of(&run.case)).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        Axis { name: name.into(), label: label.into(), of, values }
    };
    let size = if runs.iter().all(|run| run.case.rows == run.case.cols) {
        axis("size", "size (side of the board)", Box::new(|case| Some(case.rows as f64)))
    } else {
        axis("size", "size (cells)", Box::new(|case| Some(case.rows as f64 * case.cols as f64)))
    };
    let mut axes = vec![size, axis("density", "density", Box::new(|case| case.origin.density))];
    for name in runs.iter().flat_map(|run| run.case.parameters.keys()).collect::<BTreeSet<_>>() {
        let key = name.clone();
        axes.push(axis(name, name, Box::new(move |case| Some(*case.parameters.get(&key)? as f64))));
    }
    axes.retain(|axis| axis.values.len() > 1);
    axes
}

impl Axis {
    /// The runs at each value that has some.
    fn split<'a>(
        &self,
        runs: &[&'a Record],
    ) -> impl Iterator<Item = (f64, Vec<&'a Record>)> + use<'a, '_> {
        let mut groups = vec![Vec::new(); self.values.len()];
        for &run in runs {
            if let Some(value) = (self.of)(&run.case) {
                groups[self.values.partition_point(|&known| known < value)].push(run);
            }
        }
        self.values.iter().copied().zip(groups).filter(|(_, runs)| !runs.is_empty())
    }
}

fn pooled(others: &[&Axis]) -> String {
    let names: Vec<_> = others.iter().map(|other| other.name.as_str()).collect();
    if names.is_empty() { String::new() } else { format!(", over every {}", names.join(" and ")) }
}

fn time_against(axis: &Axis, others: &[&Axis], engines: &[Entrant<'_>]) -> Plot {
    let mut lines: Vec<_> = engines.iter().map(|engine| line(engine, Vec::new())).collect();
    let mut splits: Vec<_> =
        engines.iter().map(|engine| axis.split(&engine.runs).peekable()).collect();
    for &value in &axis.values {
        let (mut places, mut present) = (Vec::new(), Vec::new());
        for (at, split) in splits.iter_mut().enumerate() {
            if let Some((_, runs)) = split.next_if(|(next, _)| *next == value) {
                places.push(at);
                present.push(Entrant { runs, ..engines[at] });
            }
        }
        // Points above one another are medians over the same boards, as far as there are such.
        let shared = shared_races(&present);
        for (at, engine) in places.into_iter().zip(present) {
            let runs = engine.only(|run| shared.contains(&race(run))).unwrap_or(engine).runs;
            let (times, line) = (runs.into_iter().map(time_to_proof), &mut lines[at]);
            line.with_unsolved
                .extend(times.clone().any(f64::is_infinite).then_some(line.points.len()));
            line.points.push((value, median(times)));
        }
    }
    let onset = |line: &Line| {
        Some(format!("{} at {}", line.name, line.points[*line.with_unsolved.first()?].0))
    };
    let onsets: Vec<_> = lines.iter().filter_map(onset).collect();
    let mut caption = format!("Median time against {}{}.", axis.name, pooled(others));
    if !onsets.is_empty() {
        caption += &format!(" The first unsolved runs: {}.", onsets.join(", "));
    }
    let y = time_scale("median time", &heights(&lines), engines);
    Plot {
        name: format!("time-by-{}", axis.name),
        title: format!("time by {}", axis.name),
        caption,
        chart: Chart { x: Scale::swept(&axis.label, &axis.values), y, marks: Marks::Lines(lines) },
    }
}

fn optimum_against(axis: &Axis, others: &[&Axis], answers: &[&Record]) -> Option<Plot> {
    // A mean over the boards that happened to be easy would mislead.
    let mean = |(value, answers): (f64, Vec<&Record>)| {
        let optimal = answers
            .iter()
            .filter(|run| run.status == Status::Optimal && run.case.goal != Direction::Satisfy);
        let optima: Vec<_> = optimal.filter_map(|run| Some(run.value? as f64)).collect();
        let is_settled = !optima.is_empty() && answers.iter().all(|run| run.status.is_proved());
        is_settled.then(|| (value, optima.iter().sum::<f64>() / optima.len() as f64))
    };
    let (groups, rest) = match others.split_first() {
        Some((other, rest)) if other.values.len() <= MOST_OPTIMUM_LINES => (
            other
                .split(answers)
                .map(|(value, runs)| (format!("{} {value}", other.name), runs))
                .collect(),
            rest,
        ),
        _ => (vec![("all boards".to_owned(), answers.to_vec())], others),
    };
    let line = |(look, (name, runs)): (usize, (String, Vec<&Record>))| Line {
        name,
        look: Some(look),
        with_unsolved: Vec::new(),
        points: axis.split(&runs).filter_map(mean).collect(),
    };
    let lines: Vec<_> =
        groups.into_iter().enumerate().map(line).filter(|line| !line.points.is_empty()).collect();
    let y = Scale::linear("mean optimum", &heights(&lines));
    (!lines.is_empty()).then(|| Plot {
        name: format!("optimum-by-{}", axis.name),
title: format!("optimum by {}", axis.name),
        caption: format!(
            "Mean optimum of the solvable boards against {}{}, where every board has a proved answer.",
            axis.name,
            pooled(rest)
        ),
        chart: Chart { x: Scale::swept(&axis.label, &axis.values), y, marks: Marks::Lines(lines) },
    })
}
