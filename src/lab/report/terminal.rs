//! The scores as plain text.

use gridproof_puzzle::text::printable;

use super::Results;
use super::ranking::{Table, UNRANKED};
use super::scores::rankings;

const MOST_CONFLICTS: usize = 20;

/// Disagreements first, then the table and the winner of each series, and of all of them.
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
    for (name, ranking) in rankings(results) {
        lines.push(name.to_owned());
        let (table, rest) = (ranking.table(), ranking.table_of_rest());
        lines.extend(aligned(&table));
        lines.push(format!("  {}", ranking.verdict()));
        if !rest.is_empty() {
            lines.push(format!("  {UNRANKED}"));
            lines.extend(aligned(&rest));
        }
        lines.push(format!("  {}", ranking.extent()));
        lines.push(String::new());
    }
    lines.extend(Some(results.blame()).filter(|blame| !blame.is_empty()));
    lines.extend(results.notes());
    if conflicts.is_empty() {
        lines.push("No run contradicts another.".into());
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn aligned(rows: &Table) -> impl Iterator<Item = String> {
    let width = |col: usize| rows.iter().map(|row| row[col].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    rows.iter().map(move |row| {
        let cell = |(col, text): (usize, &String)| match (col, widths[col]) {
            (0, width) => format!("  {text:<width$}"),
            (_, width) => format!("  {text:>width$}"),
        };
        row.iter().enumerate().map(cell).collect()
    })
}
