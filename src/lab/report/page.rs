//! What `page.html` shows.

use std::collections::HashSet;

use askama::Template;

use super::chart::Drawn;
use super::plots::{self, Plot};
use super::results::distinct;
use super::score::{self, HEADINGS};
use super::{Results, explorer};
use crate::lab::experiment::{Conflict, Folder, Record};
use crate::text::counted;

pub(super) struct Figure {
    pub file: String,
    pub svg: String,
    caption: String,
}

struct Section {
    name: String,
    scores: Vec<[String; 10]>,
    figures: Vec<Figure>,
    scatters: Vec<Figure>,
}

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Page<'a> {
    title: &'a str,
    extent: String,
    conflicts: Vec<Conflict<'a>>,
    notes: Vec<String>,
    sections: Vec<Section>,
    /// Headings, each with its text.
    setup: Vec<(&'static str, String)>,
    /// JSON for `page.js`.
    data: String,
}

impl<'a> Page<'a> {
    pub fn new(folder: &Folder, results: &'a Results) -> Drawn<Self> {
        let (mut sections, mut files) = (Vec::new(), HashSet::new());
        let series: Vec<_> = results.series().collect();
        let overall = (series.len() > 1).then(|| ("All series", results.scored()));
        let detailed = series.into_iter().map(|series| (series, true));
        for ((name, runs), is_detailed) in
            overall.map(|all| (all, false)).into_iter().chain(detailed)
        {
            let entrants = score::entrants(&results.engines, &runs);
            let engines = if is_detailed { &entrants[..entrants.len() - 1] } else { &[] };
            let mut plots = vec![plots::cactus(&entrants)];
            plots.extend(plots::sweeps(engines).into_iter().chain(plots::spread(engines)));
            let mut figures = |plots: Vec<Plot>| -> Drawn<Vec<_>> {
                plots.into_iter().map(|plot| figure(name, plot, &mut files)).collect()
            };
            sections.push(Section {
                name: name.to_owned(),
                scores: score::table(&entrants),
                figures: figures(plots)?,
                scatters: figures(plots::scatters(engines))?,
            });
        }
        let boards = distinct(results.records.iter().map(|record| &record.case.key)).len();
        let extent =
            [(results.records.len(), "run"), (boards, "board"), (results.engines.len(), "engine")];
        Ok(Self {
            title: &results.title,
            extent: extent.map(|(count, noun)| counted(count, noun)).join(", "),
            conflicts: results.conflicts(),
            notes: results.notes(),
            sections,
            setup: setup(&results.records),
            // In a script element, `<` alone could end the text.
            data: explorer::data(folder, results).to_string().replace('<', "\\u003c"),
        })
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.sections.iter().flat_map(|section| section.figures.iter().chain(&section.scatters))
    }

    fn style(&self) -> &'static str {
        include_str!("page.css")
    }

    fn script(&self) -> &'static str {
        include_str!("page.js")
    }

    fn headings(&self) -> [&'static str; 10] {
        HEADINGS
    }
}

/// Draws a plot, and gives it a plain file name that no other has.
fn figure(series: &str, plot: Plot, taken: &mut HashSet<String>) -> Drawn<Figure> {
    let name = format!("{series:.60}-{:.140}", plot.name).to_ascii_lowercase();
    let words: Vec<_> = name
        .split(|next: char| !next.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let (mut file, mut copies) = (format!("{}.svg", words.join("-")), 1);
    while !taken.insert(file.clone()) {
        copies += 1;
        file = format!("{}-{copies}.svg", words.join("-"));
    }
    Ok(Figure { file, svg: plot.chart.svg()?, caption: plot.caption })
}

fn setup(records: &[Record]) -> Vec<(&'static str, String)> {
    let each = |describe: fn(&Record) -> Option<String>| {
        distinct(records.iter().filter_map(describe)).join("; ")
    };
    let limits = |Record { setup, .. }: &Record| {
        let threads = counted(setup.threads as usize, "thread");
        Some(format!("{} s, {} MB, {threads}", setup.time_limit, setup.memory_limit_mb))
    };
    let machine = |Record { machine, .. }: &Record| {
        let cpu = machine.cpu.as_deref().unwrap_or("unknown processor");
        Some(format!("{cpu}, {}, {}", counted(machine.cores, "core"), machine.os))
    };
    let mut setup = vec![
        ("Limits per run", each(limits)),
        ("Machines", each(machine)),
        ("gridproof", each(|run| Some(run.version.clone()))),
        ("Back ends", each(|run| run.backend.clone())),
    ];
    setup.retain(|(_, text)| !text.is_empty());
    setup
}
