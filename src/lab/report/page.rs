//! What `page.html` shows.

use std::collections::HashSet;

use askama::Template;
use gridproof_puzzle::text::counted;

use super::marks::Drawn;
use super::names::noun;
use super::plots::{self, Plot};
use super::ranking::{Ranking, Table, UNRANKED, Winner};
use super::results::distinct;
use super::{Results, explorer, sweeps};
use crate::lab::experiment::{Conflict, Folder, Record};

pub(super) struct Figure {
    pub file: String,
    pub svg: String,
    caption: String,
}

struct Section {
    name: String,
    winner: Result<Winner, &'static str>,
    verdict: String,
    extent: String,
    scores: Table,
    rest: Table,
    figures: Vec<Figure>,
    scatters: Vec<Figure>,
}

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Page<'a> {
    title: &'a str,
    extent: String,
    /// What its cases are.
    noun: &'static str,
    conflicts: Vec<Conflict<'a>>,
    blame: String,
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
        for ((name, runs), is_detailed) in detailed.chain(overall.map(|all| (all, false))) {
            let ranking = Ranking::new(results, &runs);
            let (mut plots, mut scatters) = (Vec::from_iter(plots::cactus(&ranking)), Vec::new());
            if is_detailed {
                plots.extend(sweeps::plots(&ranking.engines));
                plots.extend(plots::spread(&ranking.engines));
                scatters = plots::scatters(&ranking);
            }
            let mut figures = |plots: Vec<Plot>| -> Drawn<Vec<_>> {
                plots.into_iter().map(|plot| figure(name, plot, &mut files)).collect()
            };
            sections.push(Section {
                name: name.to_owned(),
                winner: ranking.winner(),
                verdict: ranking.verdict(),
                extent: ranking.extent(),
                scores: ranking.table(),
                rest: ranking.table_of_rest(),
                figures: figures(plots)?,
                scatters: figures(scatters)?,
            });
        }
        let boards = distinct(results.records.iter().map(|record| &record.case.key)).len();
        let noun = noun(&results.records);
        let extent =
            [(results.records.len(), "run"), (boards, noun), (results.engines.len(), "engine")];
        Ok(Self {
            title: &results.title,
            extent: extent.map(|(count, noun)| counted(count, noun)).join(", "),
            noun,
            conflicts: results.conflicts(),
            blame: results.blame(),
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
        concat!(include_str!("filter.js"), include_str!("scrolling.js"), include_str!("page.js"))
    }

    fn unranked(&self) -> &'static str {
        UNRANKED
    }
}

/// Draws a plot, and gives it a plain file name that no other has.
fn figure(series: &str, plot: Plot, taken: &mut HashSet<String>) -> Drawn<Figure> {
    let stem = format!("{}-{}", slug(series, 80), slug(&plot.name, 140));
    let (mut file, mut copies) = (format!("{stem}.svg"), 1);
    while !taken.insert(file.clone()) {
        copies += 1;
        file = format!("{stem}-{copies}.svg");
    }
    let svg = plot.chart.svg(&format!("{series}: {}", plot.title))?;
    Ok(Figure { file, svg, caption: plot.caption })
}

/// The words of a name, in any script, joined by hyphens and cut to some bytes.
fn slug(name: &str, most: usize) -> String {
    let is_gap =
        |next: char| next.is_control() || next.is_whitespace() || next.is_ascii_punctuation();
    let name = name.to_lowercase();
    let slug = name.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if slug.is_empty() {
        "series".into()
    } else {
        slug[..slug.floor_char_boundary(most)].to_owned()
    }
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
