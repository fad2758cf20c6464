//! From an experiment's records to a page, plots, a CSV file and a table for the terminal.

mod chart;
mod explorer;
mod page;
mod plots;
mod results;
mod scale;
mod score;
mod spreadsheet;
mod terminal;

pub(crate) use results::Results;
pub(crate) use terminal::summary;

use std::path::PathBuf;

use super::experiment::Folder;
use super::{AtPath, Result, write_whole};

/// Writes `report.html`, `results.csv` and `plots/*.svg`, and returns the page's path.
pub(crate) fn write(folder: &Folder, results: &Results) -> Result<PathBuf> {
    let csv = folder.path().join("results.csv");
    write_whole(&csv, spreadsheet::csv(results).at("write", &csv)?)?;

    let (plots, path) = (folder.path().join("plots"), folder.path().join("report.html"));
    let page = page::Page::new(folder, results).at("draw", &plots)?;
    for figure in page.figures() {
        write_whole(&plots.join(&figure.file), &figure.svg)?;
    }
    write_whole(&path, askama::Template::render(&page).at("write", &path)?)?;
    Ok(path)
}

/// A time with three significant digits, in a unit that suits it.
fn duration(seconds: f64) -> String {
    let (number, unit) = match seconds {
        ..0.000_999_5 => (seconds * 1e6, "µs"),
        ..0.9995 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    let decimals = usize::from(number < 99.95) + usize::from(number < 9.995);
    format!("{number:.decimals$} {unit}")
}
