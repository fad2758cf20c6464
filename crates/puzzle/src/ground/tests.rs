//! Boards too large to enumerate, on which cells are found 64 at a time.

use std::collections::BTreeSet;

use gridproof_program::Request;

use super::Ground;
use crate::board::Board;
use crate::check::Referee;
use crate::dice::Dice;
use crate::model::{Expr, Model, Part};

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

#[test]
fn a_let_gives_what_its_text_gives_in_place() {
    let model = |definition: &str, usage: &dyn Fn(&str) -> String| {
        let (one, other) = (usage("c"), usage("(c + s)"));
        Model::parse(&format!(
            r#"tile open "." tile clue "012" piece p on cells {definition}
               rule "r" for g in rows(cells), c in g, s in (0,1) (1,-1), k in 1..2:
                 count(p in g) + k * count(p at c) <= {one} + 2 * {other}
               satisfy"#
        ))
        .unwrap()
    };
    let (mut dice, mut ground, mut referee) = (Dice::new(1), Ground::default(), Referee::default());
    for body in [
        "sum(1 for d in clue)",
        "sum(value(d) for d in clue if row(d) == row(@))",
        "sum(value(@) for d in clue if @ in clue and col(d) <= k)",
        "sum(1 for d in g if d in clue)",
        "sum(1 for j in 0..k if @ + j * s in open)",
        "sum(1 for j in 1..3 if any(value(d) >= j for d in clue if col(d) > col(@)))",
        "size(@ + rays(s) through open)",
    ] {
        let definition = format!("let f(e, g, s, k) = {}", body.replace('@', "e"));
        let defined = model(&definition, &|cell| format!("f({cell}, g, s, k)"));
        let in_place = model("", &|cell| body.replace('@', cell));
        assert!(defined.contains(|part| matches!(part, Part::Number(Expr::Memoized(_)))), "{body}");
        for _ in 0..20 {
            let mut row =
                || String::from_iter([0; 4].map(|_| dice.pick(&['.', '.', '0', '1', '2'])));
            let board = defined.board([row(), row(), row()]).unwrap();
            ground.build(&defined, &board, &Request::default()).unwrap();
            assert_eq!(
                ground.program(),
                Ground::new(&in_place, &board).unwrap().program(),
                "{body}"
            );
            let chosen = Vec::from_iter(ground.placements().iter().filter(|_| dice.one_in(2)));
            let [found, expected] =
                [&defined, &in_place].map(|it| referee.breaches(it, &board, &chosen));
            assert_eq!(found, expected, "{body}");
        }
    }
}

#[test]
fn a_let_is_worked_out_once_for_each_value_of_its_arguments() {
    // Once for each cell, either loop would be far past the limit of grounding steps.
    let model = Model::parse(
        r#"tile open "." piece p on open
           let one = sum(1 for k in 1..100000 if k * k == 49)
           let divides(n) = any(k * n == 99991 for k in 1..100000)
           rule "r" for c in open: count(p at c) >= one or not divides(row(c))
           satisfy"#,
    )
    .unwrap();
    let board = model.blank_board(2, 20_000).unwrap();
    let ground = Ground::new(&model, &board).unwrap();
    // 99,991 is prime, so the rule asks something of the first row alone.
    assert_eq!(ground.program().num_rows(), 20_000);
    assert_eq!(Referee::default().breaches(&model, &board, &[]).len(), 20_000);
}
