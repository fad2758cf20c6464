//! The numbers around a board.

use gridproof_puzzle::board::{Board, FilePart};

use super::sides::{EAST, NORTH, SOUTH, WEST};

/// For each side, and each row or column along it, the entries in reading order. Those of a side are equally
/// many, as gaps are empty entries.
#[derive(Default)]
pub(super) struct Margins(pub [Vec<Vec<String>>; 4]);

/// A margin stands above or at the left, unless its name says otherwise.
fn side(name: &str, axis: usize) -> usize {
    let says = |words: &[&str]| name.split('_').any(|part| words.contains(&&*part.to_lowercase()));
    match axis {
        0 if says(&["right", "east"]) => EAST,
        0 => WEST,
        _ if says(&["bottom", "below", "south"]) => SOUTH,
        _ => NORTH,
    }
}

impl Margins {
    pub fn new(board: &Board) -> Self {
        let parts = board.layout().into_iter().flat_map(|layout| &layout.parts);
        let named = parts.filter_map(|part| match part {
            FilePart::Margin(name, margin) => Some((side(name, margin.axis), margin.has_lists)),
            _ => None,
        });
        let mut margins = Self::default();
        for ((side, has_lists), lists) in named.zip((0..).map_while(|at| board.margin(at))) {
            let depth = lists.iter().map(Vec::len).max().unwrap_or(0).max(has_lists.into());
            margins.0[side].resize(lists.len(), Vec::new());
            for (entries, list) in margins.0[side].iter_mut().zip(lists) {
                let list: &[i64] = if has_lists && list.is_empty() { &[0] } else { list };
                let (numbers, gaps) = (list.iter().map(i64::to_string), depth - list.len());
                let gaps = std::iter::repeat_n(String::new(), gaps);
                // A short list keeps close to the board.
                if side == NORTH || side == WEST {
                    entries.extend(gaps.chain(numbers));
                } else {
                    entries.extend(numbers.chain(gaps));
                }
            }
        }
        margins
    }

    /// How many entries stand behind one another at a side.
    pub fn depth(&self, side: usize) -> usize {
        self.0[side].first().map_or(0, Vec::len)
    }

    /// The characters of the longest entry at a side.
    pub fn widest(&self, side: usize) -> usize {
        self.0[side].iter().flatten().map(String::len).max().unwrap_or(0)
    }
}
