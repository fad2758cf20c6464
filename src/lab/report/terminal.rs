//! The scores as plain text.

use super::Results;
use super::score::{HEADINGS, entrants, table};
use crate::text::printable;

const MOST_CONFLICTS: usize = 20;

/// Disagreements first, then a table for each series, and one for all of them.
pub(crate) fn summary(results: &Results) -> String {
    let mut lines = Vec::new();
    let conflicts = results.conflicts();
    for conflict in conflicts.iter().take(MOST_CONFLICTS) {
        lines.push(format!("DISAGREEMENT on {}: {}", conflict.case.label(), conflict.cause));
        lines.extend(conflict.claims.iter().map(|claim| format!("  {claim}")));
        lines.push(String::new());
    }
    if conflicts.len() > MOST_CONFLICTS {
        lines.push(format!(
            "{} more disagreements are in the report.",
            conflicts.len() - MOST_CONFLICTS
        ));
    }
    let mut series: Vec<_> = results.series().collect();
    if series.len() > 1 {
        series.push(("all series", results.scored()));
    }
    for (name, runs) in series {
        lines.push(name.to_owned());
        let mut rows = table(&entrants(&results.engines, &runs));
        rows.insert(0, HEADINGS.map(str::to_owned));
        lines.extend(aligned(&rows));
        lines.push(String::new());
    }
    lines.extend(results.notes());
    if conflicts.is_empty() {
        lines.push("No run contradicts another.".into());
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn aligned<const N: usize>(rows: &[[String; N]]) -> impl Iterator<Item = String> {
    let widths: [usize; N] = std::array::from_fn(|col| {
        rows.iter().map(|row| row[col].chars().count()).max().unwrap_or(0)
    });
    rows.iter().map(move |row| {
        let cell = |(col, text): (usize, &String)| match (col, widths[col]) {
            (0, width) => format!("  {text:<width$}"),
            (_, width) => format!("  {text:>width$}"),
        };
        row.iter().enumerate().map(cell).collect()
    })
}
