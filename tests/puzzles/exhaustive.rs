//! Each engine against brute force, on every small board and on seeded larger ones.

use gridproof::Model;

use crate::common::{ENGINES, solver};
use crate::statements::{Grid, fire_net, lights};

fn every_small_grid() -> impl Iterator<Item = Grid> {
    let sizes = (1..=4).flat_map(|rows| (1..=4).map(move |cols| (rows, cols)));
    sizes.flat_map(|(rows, cols)| {
        (0..1_u32 << (rows * cols)).map(move |bits| {
            (0..rows)
                .map(|row| (0..cols).map(|col| bits >> (row * cols + col) & 1 == 1).collect())
                .collect()
        })
    })
}

fn seeded_grids(count: usize, percent_open: u8) -> impl Iterator<Item = Grid> {
    let mut random = fastrand::Rng::with_seed(percent_open.into());
    (0..count).map(move |_| {
        let (rows, cols) = (random.usize(4..=6), random.usize(5..=6));
        (0..rows).map(|_| (0..cols).map(|_| random.u8(..100) < percent_open).collect()).collect()
    })
}

/// A few lamps' worth of rooms on a large solid board, which then nearly always has a solution.
fn planted_grids(count: usize) -> impl Iterator<Item = Grid> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| {
        let (rows, cols) = (random.usize(3..=30), random.usize(3..=30));
        let mut grid = vec![vec![false; cols]; rows];
        for lamp in 0..random.usize(1..=7) {
            let (row, col) = (random.usize(..rows), random.usize(..cols));
            let ahead = if lamp < 2 && random.bool() { row + 1 } else { row.saturating_sub(1) };
            for (row, col) in [(row, col), (ahead, col), (row, col + 1)] {
                grid[row.min(rows - 1)][col.min(cols - 1)] = true;
            }
        }
        grid
    })
}

/// Returns how many of the boards have a solution.
fn compare(
    name: &str,
    closed: char,
    oracle: fn(&Grid) -> Option<i64>,
    grids: impl Iterator<Item = Grid>,
) -> usize {
    let model = Model::embedded(name).unwrap();
    let mut solvers: Vec<_> =
        ENGINES.iter().chain(&["auto"]).map(|engine| solver(&model, engine)).collect();
    let mut solvable = 0;
    for grid in grids {
        let line = |row: &Vec<bool>| {
            row.iter().map(|&is_open| if is_open { '.' } else { closed }).collect::<String>()
        };
        let (board, expected) = (model.board(grid.iter().map(line)).unwrap(), oracle(&grid));
        for solver in &mut solvers {
            let answer = solver.solve(&board).unwrap();
            assert!(
                answer.status.is_proved() && answer.value == expected,
                "{expected:?} for\n{board}{answer:?}"
            );
        }
        solvable += usize::from(expected.is_some());
    }
    solvable
}

#[test]
fn fire_net_on_every_board_up_to_4x4() {
    assert_eq!(compare("firenet", 'X', fire_net, every_small_grid()), 74_954);
}

#[test]
fn lights_on_every_board_up_to_4x4() {
    assert!(compare("lights", '#', lights, every_small_grid()) > 10_000);
}

#[test]
fn fire_net_on_larger_boards() {
    assert_eq!(compare("firenet", 'X', fire_net, seeded_grids(200, 70)), 200);
}

#[test]
fn lights_on_larger_boards() {
    assert!(compare("lights", '#', lights, seeded_grids(100, 88)) > 30);
    assert!(compare("lights", '#', lights, planted_grids(300)) > 200);
}
