//! A board in characters, with the numbers of an explanation's members on their cells.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::AnsiColor;
use gridproof_puzzle::board::{Board, Cell};

use super::Paint;
use super::figure::Highlight;

/// Of a longer side, only what lies beside a marked cell is shown.
const WHOLE_SIDE: usize = 20;
const MOST_COLUMNS: usize = 40;
const MOST_ROWS: usize = 100;

/// Nothing, where no cell is marked or the marks are too many for a screen.
pub(crate) fn marked(board: &Board, highlights: &[Highlight], paint: Paint) -> String {
    let (mut rows, mut cols) = (BTreeSet::new(), BTreeSet::new());
    let mut numbers = BTreeMap::<Cell, Vec<usize>>::new();
    let near = |at: usize, side: usize| {
        if side <= WHOLE_SIDE { 0..side } else { at.saturating_sub(1)..side.min(at + 2) }
    };
    for highlight in highlights {
        for &cell in &highlight.cells {
            let (row, col) = board.position(cell);
            rows.extend(near(row, board.rows()));
            cols.extend(near(col, board.cols()));
            if rows.len() > MOST_ROWS || cols.len() > MOST_COLUMNS {
                return String::new();
            }
            numbers.entry(cell).or_default().push(highlight.number);
        }
    }
    if numbers.is_empty() {
        return String::new();
    }
    let look = |cell: Cell| match numbers.get(&cell).map(Vec::as_slice) {
        Some([0]) => format!("{}[*]", board.text(cell)),
        Some([only]) => format!("{}[{only}]", board.text(cell)),
        Some([first, second]) => format!("{}[{first},{second}]", board.text(cell)),
        Some([first, ..]) => format!("{}[{first},…]", board.text(cell)),
        _ => board.text(cell),
    };
    let mut table = vec![(String::new(), cols.iter().map(|col| (col + 1).to_string()).collect())];
    for &row in &rows {
        let looks: Vec<_> = cols.iter().map(|&col| look(board.cell(row, col))).collect();
        table.push(((row + 1).to_string(), looks));
    }
    let width =
        |at: usize| table.iter().map(|(_, looks)| looks[at].chars().count()).max().unwrap_or(0);
    let (widths, margin): (Vec<_>, _) =
        ((0..cols.len()).map(width).collect(), table[rows.len()].0.len());
    let mut text = String::new();
    for (label, looks) in &table {
        let mut line = format!("  {label:>margin$} {}", if label.is_empty() { ' ' } else { '|' });
        for (look, width) in looks.iter().zip(&widths) {
            let is_marked = look.len() > 1 && look.ends_with(']');
            let style =
                if is_marked { AnsiColor::Red.on_default().bold() } else { Default::default() };
            line += &format!(
                " {}{}",
                paint.apply(style, look),
                " ".repeat(width - look.chars().count())
            );
        }
        text += line.trim_end();
        text.push('\n');
    }
    text + "\n"
}
