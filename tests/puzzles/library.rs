//! Models on boards with obstacles, against a trial of every set of cells.

use gridproof::Model;

use crate::common::solver;

const ROWS: i32 = 3;
const COLS: i32 = 4;

type Cell = (i32, i32);

/// Each cell's number, where 0 is an obstacle.
struct Grid(Vec<Vec<i64>>);

impl Grid {
    fn at(&self, (row, col): Cell) -> i64 {
        self.0[row as usize][col as usize]
    }

    fn open(&self) -> impl Iterator<Item = Cell> {
        every_cell().filter(|&cell| self.at(cell) > 0)
    }

    /// For two cells in a line, whether no obstacle is on the way.
    fn is_clear(&self, from: Cell, to: Cell) -> bool {
        let next = (from.0 + (to.0 - from.0).signum(), from.1 + (to.1 - from.1).signum());
        from == to || self.at(next) > 0 && self.is_clear(next, to)
    }

    fn rook(&self, a: Cell, b: Cell) -> bool {
        (a.0 == b.0 || a.1 == b.1) && self.is_clear(a, b)
    }

    fn bishop(&self, a: Cell, b: Cell) -> bool {
        gap(a, b).0 == gap(a, b).1 && self.is_clear(a, b)
    }

    fn queen(&self, a: Cell, b: Cell) -> bool {
        self.rook(a, b) || self.bishop(a, b)
    }
}

fn every_cell() -> impl Iterator<Item = Cell> {
    (0..ROWS).flat_map(|row| (0..COLS).map(move |col| (row, col)))
}

/// The distances in rows and in columns, the smaller first.
fn gap(a: Cell, b: Cell) -> (u32, u32) {
    let (rows, cols) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    (rows.min(cols), rows.max(cols))
}

fn subsets(cells: impl Iterator<Item = Cell>) -> impl Iterator<Item = Vec<Cell>> {
    let cells: Vec<_> = cells.collect();
    (0..1 << cells.len()).map(move |mask| {
        (0..cells.len()).filter(|at| mask >> at & 1 == 1).map(|at| cells[at]).collect()
    })
}

fn is_peaceful(set: &[Cell], attacks: impl Fn(Cell, Cell) -> bool) -> bool {
    set.iter().all(|&a| set.iter().all(|&b| a == b || !attacks(a, b)))
}

fn most_peaceful(grid: &Grid, attacks: impl Fn(Cell, Cell) -> bool) -> Option<i64> {
    subsets(grid.open()).filter(|set| is_peaceful(set, &attacks)).map(|set| set.len() as i64).max()
}

fn fewest_covering(
    grid: &Grid,
    sets: impl Iterator<Item = Vec<Cell>>,
    covers: impl Fn(Cell, Cell) -> bool,
) -> Option<i64> {
    sets.filter(|set| grid.open().all(|cell| set.iter().any(|&piece| covers(piece, cell))))
        .map(|set| set.len() as i64)
        .min()
}

/// `tiles` has the obstacle's character and the open cell's, or only the first where cells are numbers.
fn compare(name: &str, tiles: &str, best: impl Fn(&Grid) -> Option<i64>) {
    let (model, mut dice) = (Model::embedded(name).unwrap(), fastrand::Rng::with_seed(1));
    let text = |&number: &i64| {
        tiles.chars().nth(usize::from(number > 0)).map_or(number.to_string(), String::from)
    };
    for _ in 0..40 {
        let mut row = |_| (0..COLS).map(|_| dice.i64(-4..13).max(0)).collect();
        let grid = Grid((0..ROWS).map(&mut row).collect());
        let rows = grid.0.iter().map(|row| row.iter().map(text).collect::<Vec<_>>().join(" "));
        let board = model.board(rows).unwrap();
        let answer = solver(&model, "auto").solve(&board).unwrap();
        assert_eq!(answer.value, best(&grid), "{name} on\n{board}");
    }
}

#[test]
fn pieces_that_must_not_attack_each_other() {
    compare("queens", "#.", |grid| most_peaceful(grid, |a, b| grid.queen(a, b)));
    compare("bishops", "#.", |grid| most_peaceful(grid, |a, b| grid.bishop(a, b)));
    compare("kings", "#.", |grid| most_peaceful(grid, |a, b| gap(a, b).1 == 1));
    compare("knights", "#.", |grid| most_peaceful(grid, |a, b| gap(a, b) == (1, 2)));
    compare("artillery", "HP", |grid| most_peaceful(grid, |a, b| matches!(gap(a, b), (0, ..=2))));
}

#[test]
fn queens_that_must_cover_squares() {
    compare("guarding-queens", ".X", |grid| {
        let in_line = |a, b| gap(a, b).0 == 0 || gap(a, b).0 == gap(a, b).1;
        fewest_covering(grid, subsets(every_cell()), in_line)
    });
    compare("independent-queen-domination", "#.", |grid| {
        let attacks = |a, b| grid.queen(a, b);
        fewest_covering(grid, subsets(grid.open()).filter(|set| is_peaceful(set, attacks)), attacks)
    });
}

#[test]
fn peaceable_armies() {
    compare("peaceable-queens", "#.", |grid| {
        let armies = subsets(grid.open()).map(|white| {
            let safe = grid.open().filter(|&cell| white.iter().all(|&at| !grid.queen(at, cell)));
            safe.count().min(white.len()) as i64
        });
        armies.max()
    });
}

#[test]
fn watchtowers() {
    compare("watchtowers", "X", |grid| {
        let sees = |a, b| grid.rook(a, b);
        let people = |towers: Vec<Cell>| {
            let seen = grid.open().filter(|&town| towers.iter().any(|&tower| sees(tower, town)));
            seen.map(|town| grid.at(town)).sum()
        };
        subsets(grid.open())
            .filter(|set| set.len() <= 2 && is_peaceful(set, sees))
            .map(people)
            .max()
    });
}
