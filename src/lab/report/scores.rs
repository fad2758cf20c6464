//! `scores.csv` and `scores.tex`: each series' ranking, for a paper.

use serde_json::{Value, json};

use super::Results;
use super::ranking::{OUTCOMES, Ranking};
use super::score::{Entrant, median, time_to_proof};
use super::spreadsheet::written;
use crate::render::figure::tex_escaped;

/// Each series, and then all of them together if there are several.
pub(super) fn rankings(results: &Results) -> impl Iterator<Item = (&str, Ranking<'_>)> {
    let mut series: Vec<_> = results.series().collect();
    if series.len() > 1 {
        series.push(("all series", results.scored()));
    }
    series.into_iter().map(|(name, runs)| (name, Ranking::new(results, &runs)))
}

pub(super) fn csv(results: &Results) -> csv::Result<Vec<u8>> {
    let names = ["series", "engine", "ranked", "runs"].into_iter().chain(OUTCOMES.map(|it| it.0));
    let names = names.chain(["median_seconds", "par2_seconds"]).map(String::from).collect();
    let mut rows = Vec::<Vec<Value>>::new();
    for (series, ranking) in rankings(results) {
        let row = |entrant: &Entrant<'_>, is_ranked: bool| {
            let head = [
                json!(series),
                json!(entrant.name),
                json!(is_ranked && !entrant.is_liar),
                json!(entrant.runs.len()),
            ];
            let times = [median(entrant.runs.iter().map(|run| time_to_proof(run))), entrant.par2()];
            let counts = OUTCOMES.map(|(_, outcome)| json!(entrant.count(outcome)));
            head.into_iter().chain(counts).chain(times.map(|seconds| json!(seconds))).collect()
        };
        rows.extend(ranking.ranked.iter().chain(&ranking.best).map(|it| row(it, true)));
        rows.extend(ranking.rest.iter().map(|it| row(it, false)));
    }
    written(names, rows.into_iter())
}

/// A `tabular` for each series, which needs no package.
pub(super) fn latex(results: &Results) -> String {
    let mut text = String::new();
    for (series, ranking) in rankings(results) {
        let table = ranking.table();
        let Some((headings, rows)) = table.split_first() else { continue };
        let line = |row: &Vec<String>| {
            let cells = row.iter().map(|cell| tex_escaped(cell).replace('µ', "$\\mu$"));
            Vec::from_iter(cells).join(" & ") + " \\\\\n"
        };
        let (title, width) =
            (tex_escaped(&format!("{series}: {}", ranking.extent())), headings.len());
        text += &format!(
            "\\begin{{tabular}}{{l{}}}\n\\multicolumn{{{width}}}{{l}}{{{title}}} \\\\\n",
            "r".repeat(width - 1)
        );
        text += &format!(
            "\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n\n",
            line(headings),
            rows.iter().map(line).collect::<String>()
        );
    }
    text
}
