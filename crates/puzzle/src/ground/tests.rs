//! Boards too large to enumerate, on which cells are found 64 at a time.

use std::collections::BTreeSet;

use gridproof_program::Request;

use super::Ground;
use crate::board::Board;
use crate::check::Referee;
use crate::dice::Dice;
use crate::model::Model;

const SIZES: [(usize, usize); 10] =
    [(1, 1), (1, 200), (200, 1), (2, 65), (65, 2), (3, 64), (64, 3), (13, 9), (5, 129), (31, 63)];

fn scattered(model: &Model, (rows, cols): (usize, usize), dice: &mut Dice) -> (Vec<String>, Board) {
    let mut row = || (0..cols).map(|_| dice.pick(&['.', '.', '.', 'o', 'X'])).collect::<String>();
    let text: Vec<_> = (0..rows).map(|_| row()).collect();
    let board = model.board(&text).unwrap();
    (text, board)
}

/// The `.` of each run that an `X` or the edge ends, by walking both ways from every cell.
fn runs(text: &[String], steps: [(i32, i32); 2]) -> BTreeSet<BTreeSet<(i32, i32)>> {
    let at =
        |&(row, col): &(i32, i32)| text.get(row as usize)?.as_bytes().get(col as usize).copied();
    let cells =
        (0..text.len() as i32).flat_map(|row| (0..text[0].len() as i32).map(move |col| (row, col)));
    let through = |(row, col): (i32, i32), (down, right): (i32, i32)| {
        let ray = |sign: i32| {
            let spots = (0..).map(move |far| (row + sign * far * down, col + sign * far * right));
            spots.take_while(|spot| at(spot).is_some_and(|tile| tile != b'X'))
        };
        ray(1).chain(ray(-1)).filter(|spot| at(spot) == Some(b'.')).collect::<BTreeSet<_>>()
    };
    cells
        .flat_map(|cell| steps.map(|step| through(cell, step)))
        .filter(|run| run.len() > 1)
        .collect()
}

#[test]
fn each_run_is_one_row_and_one_instance_for_the_referee() {
    let (mut dice, mut ground) = (Dice::new(1), Ground::default());
    for (family, steps) in [("segments", [(0, 1), (1, 0)]), ("diagonals", [(1, 1), (1, -1)])] {
        // The grounder takes a different way for each of these.
        for most in ["1", "k", "0 + k"] {
            let model = Model::parse(&format!(
                "tile open \".\" tile water \"o\" tile wall \"X\" param k = 1 piece p on open
                 rule \"r\" for s in {family}(open | water): count(p in s) <= {most} maximize count(p)"
            ))
            .unwrap();
            for size in SIZES {
                let (text, board) = scattered(&model, size, &mut dice);
                let spot = |cell| board.position(cell);
                let spot = |cell| (spot(cell).0 as i32, spot(cell).1 as i32);
                ground.build(&model, &board, &Request::default()).unwrap();
                let (all, expected) =
                    (&ground.placements().iter().collect::<Vec<_>>(), runs(&text, steps));
                let rows = ground.program().rows();
                let rows = rows
                    .map(|row| row.vars().iter().map(|var| spot(all[var.index()].cell)).collect());
                assert_eq!(rows.collect::<BTreeSet<_>>(), expected, "{text:#?}");
                assert_eq!(ground.program().num_rows(), expected.len());

                let breaches = Referee::default().breaches(&model, &board, all);
                let broken = breaches.iter().map(|breach| {
                    breach
                        .cells
                        .iter()
                        .filter(|&&cell| board.symbol(cell) == b'.')
                        .map(|&cell| spot(cell))
                        .collect()
                });
                assert_eq!(broken.collect::<BTreeSet<_>>(), expected, "{text:#?}");
            }
        }
    }
}

#[test]
fn a_board_after_one_whose_tables_were_freed_is_grounded_as_ever() {
    let model = Model::embedded("firenet").unwrap();
    let (small, large) = (model.board([".X.", "..."]).unwrap(), vec![".".repeat(300); 300]);
    let mut reused = Ground::default();
    for board in [&small, &model.board(large).unwrap(), &small] {
        reused.build(&model, board, &Request::default()).unwrap();
        assert_eq!(reused.program(), Ground::new(&model, board).unwrap().program());
    }
}
