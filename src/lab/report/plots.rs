//! Which plots a series gets, and their points.

use std::collections::{BTreeMap, BTreeSet};

use super::chart::{Chart, Line, Marks};
use super::scale::Scale;
use super::score::{Entrant, median, time_to_proof};
use crate::check::Status;
use crate::lab::experiment::{Case, Goal, Record};

/// With more engines than this, each is set against the best alone.
const MOST_FOR_ALL_PAIRS: usize = 6;
const MOST_OPTIMUM_LINES: usize = 7;

pub(super) struct Plot {
    pub name: String,
    pub caption: String,
    pub chart: Chart,
}

type Measure = Box<dyn Fn(&Case) -> Option<f64>>;

/// Something that differs between the cases of a series.
struct Axis {
    name: String,
    label: String,
    of: Measure,
    /// In ascending order.
    values: Vec<f64>,
}

fn heights(lines: &[Line]) -> Vec<f64> {
    lines.iter().flat_map(|line| &line.points).map(|point| point.1).collect()
}

fn time_limit(entrants: &[Entrant<'_>]) -> f64 {
    entrants
        .iter()
        .flat_map(|entrant| &entrant.runs)
        .map(|run| run.setup.time_limit)
        .fold(0.0, f64::max)
}

fn line(entrant: &Entrant<'_>, points: Vec<(f64, f64)>) -> Line {
    Line { name: entrant.name.to_owned(), look: entrant.place, points }
}

/// The values in ascending order, each beside its rank.
fn ranked(values: impl Iterator<Item = f64>) -> Vec<(f64, f64)> {
    let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
    values.sort_by(f64::total_cmp);
    (1..).map(f64::from).zip(values).collect()
}

fn ranks(label: &str, lines: &[Line]) -> Scale {
    Scale::linear(
        label,
        &[0.0, lines.iter().map(|line| line.points.len()).max().unwrap_or(0) as f64],
    )
}

pub(super) fn cactus(entrants: &[Entrant<'_>]) -> Plot {
    let times = |entrant: &Entrant<'_>| {
        line(entrant, ranked(entrant.runs.iter().map(|run| time_to_proof(run))))
    };
    let lines: Vec<_> = entrants.iter().map(times).collect();
    let y = Scale::time("time per run", &heights(&lines), time_limit(entrants));
    Plot {
        name: "cactus".into(),
        caption:
            "Cactus plot: each engine's solved runs, fastest first. Lower and longer is better."
                .into(),
        chart: Chart { x: ranks("runs solved", &lines), y, marks: Marks::Lines(lines) },
    }
}

/// None without repeats.
pub(super) fn spread(engines: &[Entrant<'_>]) -> Option<Plot> {
    let ratio = |repeats: Vec<&Record>| {
        let fastest = repeats.iter().map(|run| time_to_proof(run)).fold(f64::INFINITY, f64::min);
        let at_least =
            |run: &&Record| time_to_proof(run).min(run.setup.time_limit.max(run.seconds()));
        let slowest = repeats.iter().map(at_least).fold(0.0, f64::max);
        (repeats.len() > 1 && fastest.is_finite()).then_some(slowest / fastest)
    };
    let ratios = |engine: &Entrant<'_>| {
        line(engine, ranked(engine.by_case().into_values().filter_map(ratio)))
    };
    let lines: Vec<_> = engines.iter().map(ratios).filter(|line| !line.points.is_empty()).collect();
    let (x, y) = (
        ranks("boards, steadiest first", &lines),
        Scale::log("slowest repeat / fastest", &heights(&lines)),
    );
    (!lines.is_empty()).then(|| Plot {
        name: "spread".into(),
        caption: "Spread over repeats, on boards solved at least once. An unsolved repeat counts as the time limit.".into(),
        chart: Chart { x, y, marks: Marks::Lines(lines) },
    })
}

pub(super) fn scatters(engines: &[Entrant<'_>]) -> Vec<Plot> {
    let medians = |engine: &Entrant<'_>| -> BTreeMap<String, f64> {
        let middle = |repeats: Vec<&Record>| median(repeats.into_iter().map(time_to_proof));
        engine
            .by_case()
            .into_iter()
            .map(|(case, repeats)| (case.to_owned(), middle(repeats)))
            .collect()
    };
    let (medians, limit): (Vec<_>, _) =
        (engines.iter().map(medians).collect(), time_limit(engines));
    let best = (0..engines.len()).min_by(|&a, &b| engines[a].par2().total_cmp(&engines[b].par2()));
    let pairs = (0..engines.len()).flat_map(|a| (a + 1..engines.len()).map(move |b| (a, b)));
    let is_shown =
        |&(a, b): &_| engines.len() <= MOST_FOR_ALL_PAIRS || best == Some(a) || best == Some(b);
    let plot = |(a, b): (usize, usize)| {
        let both = |(case, &x): (&String, &f64)| Some((x, *medians[b].get(case)?));
        let dots: Vec<_> = medians[a].iter().filter_map(both).collect();
        let times: Vec<_> = dots.iter().flat_map(|&(x, y)| [x, y]).collect();
        let wins = (
            dots.iter().filter(|(x, y)| x < y).count(),
            dots.iter().filter(|(x, y)| y < x).count(),
        );
        let (a, b) = (engines[a].name, engines[b].name);
        let (x, y) = (Scale::time(a, &times, limit).thinned(), Scale::time(b, &times, limit));
        (!dots.is_empty()).then(|| Plot {
            name: format!("{a}-vs-{b}"),
            caption: format!(
                "Median time per board. Faster: {a} on {} (above the diagonal), {b} on {}.",
                wins.0, wins.1
            ),
            chart: Chart { x, y, marks: Marks::Dots(dots) },
        })
    };
    pairs.filter(is_shown).filter_map(plot).collect()
}

/// Time and optimum against each thing that the series varies.
pub(super) fn sweeps(engines: &[Entrant<'_>]) -> Vec<Plot> {
    // For each case, a run that proved its answer if there is one.
    let mut answers = BTreeMap::new();
    for &run in engines.iter().flat_map(|engine| &engine.runs) {
        let kept = answers.entry(&run.case.key).or_insert(run);
        *kept = if run.status.is_proved() { run } else { *kept };
    }
    let answers: Vec<_> = answers.into_values().collect();
    let axes = axes(&answers);
    let mut plots = Vec::new();
    for axis in &axes {
        let others: Vec<_> = axes.iter().filter(|other| other.name != axis.name).collect();
        plots.push(time_against(axis, &others, engines));
        plots.extend(optimum_against(axis, &others, &answers));
    }
    plots
}

fn axes(answers: &[&Record]) -> Vec<Axis> {
    let axis = |name: &str, label: &str, of: Measure| {
        let mut values: Vec<_> = answers.iter().filter_map(|run| of(&run.case)).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        Axis { name: name.into(), label: label.into(), of, values }
    };
    let size = if answers.iter().all(|run| run.case.rows == run.case.cols) {
        axis("size", "size (side of the board)", Box::new(|case| Some(case.rows as f64)))
    } else {
        axis("size", "size (cells)", Box::new(|case| Some(case.rows as f64 * case.cols as f64)))
    };
    let mut axes = vec![size, axis("density", "density", Box::new(|case| case.origin.density))];
    for name in answers.iter().flat_map(|run| run.case.parameters.keys()).collect::<BTreeSet<_>>() {
        let key = name.clone();
        axes.push(axis(name, name, Box::new(move |case| Some(*case.parameters.get(&key)? as f64))));
    }
    axes.retain(|axis| axis.values.len() > 1);
    axes
}

impl Axis {
    /// The runs at each value that has some.
    fn split<'a>(&self, runs: &[&'a Record]) -> impl Iterator<Item = (f64, Vec<&'a Record>)> {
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
    let point =
        |(value, runs): (f64, Vec<&Record>)| (value, median(runs.into_iter().map(time_to_proof)));
    let lines: Vec<_> = engines
        .iter()
        .map(|engine| line(engine, axis.split(&engine.runs).map(point).collect()))
        .collect();
    let y = Scale::time("median time", &heights(&lines), time_limit(engines));
    Plot {
        name: format!("time-by-{}", axis.name),
        caption: format!("Median time against {}{}.", axis.name, pooled(others)),
        chart: Chart { x: Scale::swept(&axis.label, &axis.values), y, marks: Marks::Lines(lines) },
    }
}

fn optimum_against(axis: &Axis, others: &[&Axis], answers: &[&Record]) -> Option<Plot> {
    // A mean over the boards that happened to be easy would mislead.
    let mean = |(value, answers): (f64, Vec<&Record>)| {
        let optimal = answers
            .iter()
            .filter(|run| run.status == Status::Optimal && run.case.goal != Goal::Satisfy);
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
        points: axis.split(&runs).filter_map(mean).collect(),
    };
    let lines: Vec<_> =
        groups.into_iter().enumerate().map(line).filter(|line| !line.points.is_empty()).collect();
    let y = Scale::linear("mean optimum", &heights(&lines));
    (!lines.is_empty()).then(|| Plot {
        name: format!("optimum-by-{}", axis.name),
        caption: format!(
            "Mean optimum of the solvable boards against {}{}, where every board has a proved answer.",
            axis.name,
            pooled(rest)
        ),
        chart: Chart { x: Scale::swept(&axis.label, &axis.values), y, marks: Marks::Lines(lines) },
    })
}
