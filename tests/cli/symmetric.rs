//! `--symmetric`, against published counts and against all solutions sifted here.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use gridproof::{Model, PlacedPiece, Question, Symmetry};

use crate::common::{Scratch, quoted, run, solver};

const SIDE: usize = 4;

type Cell = (usize, usize);
type Motion = fn(Cell) -> Cell;

const MOTIONS: [(Symmetry, Motion); 5] = [
    (Symmetry::HalfTurn, |(row, col)| (SIDE + 1 - row, SIDE + 1 - col)),
    (Symmetry::QuarterTurn, |(row, col)| (col, SIDE + 1 - row)),
    (Symmetry::Mirror, |(row, col)| (row, SIDE + 1 - col)),
    (Symmetry::Diagonal, |(row, col)| (col, row)),
    (Symmetry::Antidiagonal, |(row, col)| (SIDE + 1 - col, SIDE + 1 - row)),
];

/// Each piece's number and cells, after a motion.
fn moved(solution: &[PlacedPiece], motion: Motion) -> BTreeSet<(Option<i64>, BTreeSet<Cell>)> {
    let cells =
        |it: &PlacedPiece| it.cells.iter().copied().chain([(it.row, it.col)]).map(motion).collect();
    solution.iter().map(|it| (it.number, cells(it))).collect()
}

#[test]
fn exactly_the_symmetric_solutions_are_left() {
    let mut symmetric = 0;
    for pieces in [
        "piece a on s",
        "piece a on s reaches (0,1)",
        "piece a 1..2 on s",
        "piece a on s fills (0,0) (0,1) piece b on s fills (0,0) (1,0)",
        "piece a on s fills (0,0) (1,0) (1,1) turned 0 90 180 270",
        "piece a on s fills (0,1) (0,2) (1,0) (1,1) turned 0 90",
    ] {
        let all = if pieces.contains("piece b") { "a, b" } else { "a" };
        let model = format!(
            r#"tile s "." tile wall "X" {pieces}
               rule "apart" for c in s: count({all} at c) <= 1
               rule "few" count({all}) <= 4 satisfy"#
        );
        let model = Model::parse(&model).unwrap();
        for rows in [["....", "....", "....", "...."], ["X...", "..X.", "....", "...X"]] {
            let (board, mut solutions) = (model.board(rows).unwrap(), Vec::new());
            let keep = |solution| {
                solutions.push(solution);
                ControlFlow::Continue(())
            };
            solver(&model, "auto").list(&board, Question::All, keep).unwrap();
            for (symmetry, motion) in MOTIONS {
                let expected = solutions
                    .iter()
                    .filter(|it| moved(it, motion) == moved(it, |cell| cell))
                    .count();
                let mut model = model.clone();
                model.require_symmetry(symmetry).unwrap();
                let mut found = 0;
                let tally = solver(&model, "auto").list(&board, Question::All, |solution| {
                    found += usize::from(moved(&solution, motion) == moved(&solution, |cell| cell));
                    ControlFlow::Continue(())
                });
                let counts = (found, tally.unwrap().count);
                assert_eq!(
                    counts,
                    (expected, Some(expected.into())),
                    "{pieces} {symmetry:?} {rows:?}"
                );
                symmetric += expected;
            }
        }
    }
    assert!(symmetric > 1000, "{symmetric}");
}

#[test]
fn symmetric_queens_are_as_published() {
    // OEIS A032522 and A033148.
    let table =
        |arguments| run(&format!("table queens --count --format bfile {arguments}"), "").out;
    let half = table("--size 4..8 --symmetric half-turn");
    assert_eq!(half, "# Only half-turn symmetric solutions\n4 2\n5 2\n6 4\n7 8\n8 4\n");
    assert!(table("--size 4..5 --symmetric quarter-turn").ends_with("\n4 2\n5 2\n"));
}

#[test]
fn the_verdict_claims_only_the_best_symmetric_solution() {
    // On two columns, a king touches its mirror image.
    let solve = |more| run(&format!("solve kings --size 3x2 --symmetric mirror {more}"), "");
    let text = solve("").out;
    assert!(text.contains("best mirror symmetric solution: 0, agreed"), "{text}");
    assert!(solve("--bound 1").out.contains("no mirror symmetric solution"));
    assert_eq!(solve("--format json").json()[0]["symmetric"][0], "mirror");
    run("solve kings --size 3x2 --symmetric diagonal", "").assert_refused("needs a square board");
    run("solve muddy-fields --size 3 --symmetric mirror", "").assert_refused("fills along rays");
}

#[test]
fn the_referee_and_certificates_know_the_symmetry() {
    let lopsided = Scratch::new("K..\n...\n...\n");
    let ended =
        run(&format!("verify kings --size 3 --symmetric half-turn --solution {lopsided}"), "");
    assert!(ended.code == 1 && ended.out.contains("half-turn symmetry of king"), "{ended:?}");
    let folder = tempfile::tempdir().unwrap();
    let code = |command, symmetric| {
        run(&format!("{command} kings --size 4 {symmetric} --proof {}", quoted(folder.path())), "")
            .code
    };
    assert_eq!([code("solve", "--symmetric mirror"), code("verify", "--symmetric mirror")], [0, 0]);
    assert_eq!(code("verify", ""), 1);
}

#[test]
fn a_tile_may_grow_after_the_symmetry_is_required() {
    let mut model = Model::embedded("firenet").unwrap();
    model.require_symmetry(Symmetry::Mirror).unwrap();
    model.add_to_tile("street", "o").unwrap();
    assert_eq!(crate::common::solve(&model, "oo", "auto").value, Some(0));
}
