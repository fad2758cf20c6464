//! The plots that compare the engines' runs: the cactus, the spread, and engine against engine.

use std::collections::BTreeMap;

use gridproof_puzzle::text::counted;

use super::chart::{Chart, Marks};
use super::marks::Line;
use super::names::noun;
use super::ranking::Ranking;
use super::scale::Scale;
use super::score::{Entrant, is_declined, is_unsolved, median_time, time_to_proof};
use crate::lab::experiment::Record;

/// With more engines than this, each is set against the best alone.
const MOST_FOR_ALL_PAIRS: usize = 6;

pub(super) struct Plot {
    pub name: String,
    pub title: String,
    pub caption: String,
    pub chart: Chart,
}

pub(super) fn heights(lines: &[Line]) -> Vec<f64> {
    lines.iter().flat_map(|line| &line.points).map(|point| point.1).collect()
}

pub(super) fn time_scale<'a>(
    label: &str,
    times: &[f64],
    entrants: impl IntoIterator<Item = &'a Entrant<'a>>,
) -> Scale {
    let runs: Vec<_> = entrants.into_iter().flat_map(|entrant| &entrant.runs).collect();
    let mut limits: Vec<_> = runs.iter().map(|run| run.setup.time_limit).collect();
    limits.sort_by(f64::total_cmp);
    limits.dedup();
    Scale::time(label, times, &limits, runs.iter().any(|run| is_unsolved(run)))
}

pub(super) fn line(entrant: &Entrant<'_>, points: Vec<(f64, f64)>) -> Line {
    let name = format!("{}{}", entrant.name, if entrant.is_liar { " (wrong answers)" } else { "" });
    Line { name, look: entrant.place, points, with_unsolved: Vec::new() }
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

/// Of the ranked runs. None if there are none.
pub(super) fn cactus(ranking: &Ranking<'_>) -> Option<Plot> {
    let entrants = || ranking.ranked.iter().chain(&ranking.best);
    let times = |entrant: &Entrant<'_>| {
        line(entrant, ranked(entrant.runs.iter().map(|run| time_to_proof(run))))
    };
    let lines: Vec<_> = entrants().map(times).collect();
    let y = time_scale("time per run", &heights(&lines), entrants()).without_unsolved();
    (!lines.is_empty()).then(|| Plot {
        name: "cactus".into(),
        title: "runs solved within a time".into(),
        caption: "Cactus plot of the ranked runs: each engine's solved ones, fastest first. Lower and longer is better.".into(),
        chart: Chart { x: ranks("runs solved", &lines), y, marks: Marks::Lines(lines) },
    })
}

/// None without repeats.
pub(super) fn spread(engines: &[Entrant<'_>]) -> Option<Plot> {
    let ratio = |mut repeats: Vec<&Record>| {
        repeats.retain(|run| !is_declined(run));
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
    let noun = noun(engines.iter().flat_map(|engine| engine.runs.iter().copied()));
    let (x, y) = (
        ranks(&format!("{noun}s, steadiest first"), &lines),
        Scale::log("slowest repeat / fastest", &heights(&lines)),
    );
    (!lines.is_empty()).then(|| Plot {
        name: "spread".into(),
        title: "spread over repeats".into(),
        caption: format!(
            "On {noun}s solved at least once. An unsolved repeat counts as the time limit."
        ),
        chart: Chart { x, y, marks: Marks::Lines(lines) },
    })
}

pub(super) fn scatters(ranking: &Ranking<'_>) -> Vec<Plot> {
    let engines = &ranking.engines;
    let medians = |engine: &Entrant<'_>| -> BTreeMap<String, Option<f64>> {
        engine
            .by_case()
            .into_iter()
            .map(|(case, repeats)| (case.to_owned(), median_time(&repeats)))
            .collect()
    };
    let medians: Vec<_> = engines.iter().map(medians).collect();
    let best = engines
        .iter()
        .position(|engine| ranking.ranked.first().is_none_or(|first| first.name == engine.name));
    let pairs = (0..engines.len()).flat_map(|a| (a + 1..engines.len()).map(move |b| (a, b)));
    let is_shown =
        |&(a, b): &_| engines.len() <= MOST_FOR_ALL_PAIRS || best == Some(a) || best == Some(b);
    let plot = |(a, b): (usize, usize)| {
        let both = |(case, &x): (&String, &Option<f64>)| Some((x, *medians[b].get(case)?));
        let shared: Vec<_> = medians[a].iter().filter_map(both).collect();
        let dots: Vec<_> = shared.iter().filter_map(|&(x, y)| x.zip(y)).collect();
        let times: Vec<_> = dots.iter().flat_map(|&(x, y)| [x, y]).collect();
        let wins = (
            dots.iter().filter(|(x, y)| x < y).count(),
            dots.iter().filter(|(x, y)| y < x).count(),
        );
        let pair = [&engines[a], &engines[b]];
        let [x, y] =
            pair.map(|engine| time_scale(&format!("time of {}", engine.name), &times, pair));
        let noun = noun(pair.iter().flat_map(|engine| engine.runs.iter().copied()));
        let [a, b] = pair.map(|engine| engine.name);
        let mut caption = format!(
            "Median time per {noun}. Faster: {a} on {} (above the diagonal), {b} on {}.",
            wins.0, wins.1
        );
        let declined = [
            (a, shared.iter().filter(|(x, _)| x.is_none()).count()),
            (b, shared.iter().filter(|(_, y)| y.is_none()).count()),
        ];
        for (engine, count) in declined.into_iter().filter(|&(_, count)| count > 0) {
            caption += &format!(" Left out: {} that {engine} declined.", counted(count, noun));
        }
        (!dots.is_empty()).then(|| Plot {
            name: format!("{a}-vs-{b}"),
            title: format!("{a} against {b}"),
            caption,
            chart: Chart { x, y, marks: Marks::Dots(dots) },
        })
    };
    pairs.filter(is_shown).filter_map(plot).collect()
}
