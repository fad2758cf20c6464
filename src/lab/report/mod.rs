//! From an experiment's records to a page, plots, a CSV file and a table for the terminal.

mod chart;
mod explorer;
mod lettering;
mod marks;
mod names;
mod page;
mod plots;
mod ranking;
mod results;
mod scale;
mod score;
mod scores;
mod spreadsheet;
mod sweeps;
mod terminal;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use gridproof_host::files::entries;
pub(crate) use results::Results;
pub(crate) use spreadsheet::table;
pub(crate) use terminal::summary;

use super::experiment::Folder;
use super::{AtPath, Result, write_whole};

/// Writes `report.html`, `results.csv`, the scores and `plots/*.svg`, and returns the page's path.
pub(crate) fn write(folder: &Folder, results: &Results) -> Result<PathBuf> {
    let csv = folder.path().join("results.csv");
    write_whole(&csv, spreadsheet::csv(results).at("write", &csv)?)?;
    let csv = folder.path().join("scores.csv");
    write_whole(&csv, scores::csv(results).at("write", &csv)?)?;
    write_whole(&folder.path().join("scores.tex"), scores::latex(results))?;

    let (plots, path) = (folder.path().join("plots"), folder.path().join("report.html"));
    let page = page::Page::new(folder, results).at("draw", &plots)?;
    for figure in page.figures() {
        write_whole(&plots.join(&figure.file), &figure.svg)?;
    }
    remove_old_plots(&path, &plots, &page.figures().map(|figure| figure.file.as_str()).collect())?;
    write_whole(&path, askama::Template::render(&page).at("write", &path)?)?;
    Ok(path)
}

/// Removes the plots that the previous page names and the new one does not. Other files are the user's.
fn remove_old_plots(previous: &Path, plots: &Path, current: &HashSet<&str>) -> Result<()> {
    let previous = fs::read_to_string(previous).unwrap_or_default();
    let named: HashSet<_> =
        previous.split("=\"plots/").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    for file in entries(plots) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if named.contains(&*name) && !current.contains(&*name) {
            fs::remove_file(&file).at("remove", &file)?;
        }
    }
    Ok(())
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
