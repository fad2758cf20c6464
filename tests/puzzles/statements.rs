//! Brute force, written from the two contests' statements.

use std::collections::HashMap;

pub type Grid = Vec<Vec<bool>>;

fn open_cells(grid: &Grid) -> Vec<(usize, usize)> {
    let cells = (0..grid.len()).flat_map(|row| (0..grid[0].len()).map(move |col| (row, col)));
    cells.filter(|&(row, col)| grid[row][col]).collect()
}

/// The most blockhouses on open cells of which no two see each other.
pub fn fire_net(grid: &Grid) -> Option<i64> {
    fn most(grid: &Grid, candidates: &[(usize, usize)]) -> i64 {
        let [(top, left), rest @ ..] = candidates else { return 0 };
        let is_seen = |&(row, col): &(usize, usize)| {
            row == *top && (*left..col).all(|col| grid[row][col])
                || col == *left && (*top..row).all(|row| grid[row][col])
        };
        let unseen: Vec<_> = rest.iter().copied().filter(|cell| !is_seen(cell)).collect();
        let with = 1 + most(grid, &unseen);
        if unseen.len() == rest.len() { with } else { with.max(most(grid, rest)) }
    }
    Some(most(grid, &open_cells(grid)))
}

/// The fewest lamps that light every open room and no solid one, if one of them may be turned.
pub fn lights(grid: &Grid) -> Option<i64> {
    let rooms = open_cells(grid);
    let light = |(row, col): (usize, usize), turn: usize| {
        let sides = [(-1, 0), (0, 1), (1, 0), (0, -1)];
        let mut lit = 0_u64;
        for (down, right) in [(0, 0), sides[turn], sides[(turn + 1) % 4]] {
            let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
            if row < grid.len() && col < grid[0].len() {
                lit |= 1 << rooms.iter().position(|&room| room == (row, col))?;
            }
        }
        Some(lit)
    };
    let choices = (0..rooms.len()).flat_map(|room| (0..4).map(move |turn| (room, turn)));
    let lamps: Vec<_> = choices
        .filter_map(|(room, turn)| Some((room, turn > 0, light(rooms[room], turn)?)))
        .collect();
    fewest(&lamps, ((1 << rooms.len()) - 1, 0, true), &mut HashMap::new())
}

/// A room, whether the lamp in it is turned, and the rooms that it lights.
type Lamp = (usize, bool, u64);
/// The dark rooms, the rooms that hold a lamp, and whether one may still be turned.
type State = (u64, u64, bool);

/// Some lamp must light the first dark room.
fn fewest(
    lamps: &[Lamp],
    (dark, taken, may_turn): State,
    known: &mut HashMap<State, Option<i64>>,
) -> Option<i64> {
    if dark == 0 {
        return Some(0);
    }
    let useful = lamps.iter().filter(|&&(.., lit)| lit & dark != 0);
    let state = (dark, taken & useful.fold(0, |rooms, &(room, ..)| rooms | 1 << room), may_turn);
    if let Some(&answer) = known.get(&state) {
        return answer;
    }
    let usable = lamps.iter().filter(|&&(room, is_turned, lit)| {
        lit >> dark.trailing_zeros() & 1 == 1 && taken >> room & 1 == 0 && (may_turn || !is_turned)
    });
    let totals = usable.filter_map(|&(room, is_turned, lit)| {
        Some(1 + fewest(lamps, (dark & !lit, taken | 1 << room, may_turn && !is_turned), known)?)
    });
    let answer = totals.min();
    known.insert(state, answer);
    answer
}
