//! Optima of empty square boards, from the literature.

use gridproof::{Crosscheck, Model, Settings, Solver, Status, engine};

use crate::common::{ENGINES, solver};

/// A model, the largest side that every engine takes, and its optima from side 1 on.
const TABLES: [(&str, usize, &[i64]); 11] = [
    // OEIS A104519
    ("grid-domination", 6, &[1, 2, 3, 4, 7, 10, 12, 16, 20, 24, 29, 35, 40, 47, 53, 60]),
    // OEIS A075458
    ("queen-domination", 6, &[1, 1, 1, 2, 3, 3, 4, 5, 5, 5, 5]),
    // OEIS A006075
    ("knight-domination", 6, &[1, 4, 4, 4, 5, 8, 10, 12, 14, 16, 21, 24]),
    // OEIS A075324
    ("independent-queen-domination", 6, &[1, 1, 1, 3, 3, 4, 4, 5, 5, 5, 5]),
    // OEIS A279402
    ("torus-queen-domination", 5, &[1, 1, 1, 2, 3, 3, 4, 4, 5, 5]),
    // OEIS A250000
    ("peaceable-queens", 4, &[0, 0, 1, 2, 4, 5]),
    // ⌈n/3⌉²
    ("king-domination", 7, &[1, 1, 1, 4, 4, 4, 9, 9, 9, 16]),
    // n, but for n = 2 and 3
    ("queens", 8, &[1, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12]),
    // 2n - 2, but for n = 1
    ("bishops", 8, &[1, 2, 4, 6, 8, 10, 12, 14, 16, 18]),
    // ⌈n/2⌉²
    ("kings", 7, &[1, 1, 4, 4, 9, 9, 16, 16, 25, 25]),
    // ⌈n²/2⌉, but for n = 2
    ("knights", 6, &[1, 4, 5, 8, 13, 18, 25, 32, 41, 50]),
];

#[test]
fn auto_reproduces_the_tables() {
    for (name, _, values) in TABLES {
        let model = Model::embedded(name).unwrap();
        for (side, &value) in (1..).zip(values) {
            let board = model.blank_board(side, side).unwrap();
            let answer = solver(&model, "auto").solve(&board).unwrap();
            assert_eq!(
                (answer.status, answer.value),
                (Status::Optimal, Some(value)),
                "{name} {side}"
            );
        }
    }
}

#[test]
fn all_engines_agree_with_the_tables_on_the_smaller_boards() {
    for (name, largest, values) in TABLES {
        let model = Model::embedded(name).unwrap();
        let mut solver = Solver::new(model.clone(), Settings::with_engines(engine::all()));
        for (side, &value) in (1..=largest).zip(values) {
            let answer = solver.solve(&model.blank_board(side, side).unwrap()).unwrap();
            assert_eq!(answer.crosscheck, Crosscheck::Agreed, "{name} {side}");
            for engine in ENGINES {
                let report = answer.engines.iter().find(|report| report.name == engine).unwrap();
                let proved = (report.value, report.bound);
                assert_eq!(proved, (Some(value), Some(value)), "{engine} on {name} {side}");
            }
        }
    }
}

#[test]
fn pentominoes_fill_the_boards_that_they_are_known_to() {
    let model = Model::embedded("pentominoes").unwrap();
    let rectangle = |rows, cols| model.blank_board(rows, cols).unwrap();
    let holed = (0..8).map(|row| if row == 3 || row == 4 { "...##..." } else { "........" });
    for (board, status) in [
        (rectangle(2, 30), Status::Infeasible),
        (rectangle(3, 20), Status::Optimal),
        (rectangle(4, 15), Status::Optimal),
        (rectangle(5, 12), Status::Optimal),
        (model.board(holed).unwrap(), Status::Optimal),
    ] {
        assert_eq!(solver(&model, "auto").solve(&board).unwrap().status, status, "{board}");
    }
}
