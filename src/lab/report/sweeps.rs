//! Time and optimum against each thing that a series varies.

use std::collections::{BTreeMap, BTreeSet};

use gridproof_puzzle::check::Status;

use super::chart::{Chart, Marks};
use super::marks::Line;
use super::names::noun;
use super::plots::{Plot, heights, line, time_scale};
use super::scale::Scale;
use super::score::{Entrant, is_declined, is_unsolved, median_time, race, shared_races};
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
    let runs: Vec<_> = engines.iter().flat_map(|engine| engine.runs.iter().copied()).collect();
    let axes = axes(&runs);
    let mut plots = Vec::new();
    for axis in &axes {
        let applies = |other: &&Axis| {
            let has_both =
                |run: &&Record| (axis.of)(&run.case).and((other.of)(&run.case)).is_some();
            other.name != axis.name && runs.iter().any(has_both)
        };
        let others: Vec<_> = axes.iter().filter(applies).collect();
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
    let of_boards = |size: fn(&Case) -> usize| -> Measure {
        Box::new(move |case| (!case.is_program).then(|| size(case) as f64))
    };
    let size = if runs.iter().all(|run| run.case.is_program || run.case.rows == run.case.cols) {
        axis("size", "size (side of the board)", of_boards(|case| case.rows))
    } else {
        axis("size", "size (cells)", of_boards(|case| case.rows * case.cols))
    };
    // Cells and variables do not share an axis.
    let variables = axis(
        if size.values.is_empty() { "size" } else { "variables" },
        "size (variables)",
        Box::new(|case| case.is_program.then_some(case.cols as f64)),
    );
    let density = axis("density", "density", Box::new(|case| case.origin.density));
    let mut axes = vec![size, variables, density];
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
    let (mut first_unsolved, mut declined) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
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
            let [has_unsolved, has_declined] =
                [is_unsolved, is_declined].map(|is_so| runs.iter().any(|run| is_so(run)));
            if has_unsolved {
                first_unsolved.entry(at).or_insert(value);
            }
            if has_declined {
                declined.entry(at).or_default().push(value);
            }
            if let Some(time) = median_time(&runs) {
                let line = &mut lines[at];
                line.with_unsolved
                    .extend((has_unsolved || has_declined).then_some(line.points.len()));
                line.points.push((value, time));
            }
        }
    }
    let onsets: Vec<_> = first_unsolved
        .iter()
        .map(|(&at, value)| format!("{} at {value}", lines[at].name))
        .collect();
    let mut caption = format!("Median time against {}{}.", axis.name, pooled(others));
    if !onsets.is_empty() {
        caption += &format!(" The first unsolved runs: {}.", onsets.join(", "));
    }
    for (at, values) in declined {
        let place = match values[..] {
            [first, .., last] => format!("between {first} and {last}"),
            _ => format!("at {}", values[0]),
        };
        caption += &format!(" Left out: the runs that {} declined {place}.", engines[at].name);
    }
    lines.retain(|line| !line.points.is_empty());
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
    let noun = noun(answers.iter().copied().filter(|run| (axis.of)(&run.case).is_some()));
    let (groups, rest) = match others.split_first() {
        Some((other, rest)) if other.values.len() <= MOST_OPTIMUM_LINES => (
            other
                .split(answers)
                .map(|(value, runs)| (format!("{} {value}", other.name), runs))
                .collect(),
            rest,
        ),
        _ => (vec![(format!("all {noun}s"), answers.to_vec())], others),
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
            "Mean optimum of the solvable {noun}s against {}{}, where every {noun} has a proved answer.",
            axis.name,
            pooled(rest)
        ),
        chart: Chart { x: Scale::swept(&axis.label, &axis.values), y, marks: Marks::Lines(lines) },
    })
}
