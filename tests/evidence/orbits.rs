//! Distinct solutions of pieces that fill or wrap, against orbits that are counted here from the cells alone.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use gridproof::{Model, PlacedPiece, Question};

use crate::common::{Scratch, run, solver};

/// From 1.
type Cell = (usize, usize);
type Solution = BTreeSet<BTreeSet<Cell>>;

/// The numbers of symmetries and of orbits.
fn orbits(all: &BTreeSet<Solution>, (rows, cols): Cell) -> (usize, usize) {
    let moved = |solution: &Solution, motion: u8| -> Solution {
        let cell = |&(row, col): &Cell| {
            let row = if motion & 1 == 0 { row } else { rows + 1 - row };
            let col = if motion & 2 == 0 { col } else { cols + 1 - col };
            if motion & 4 == 0 { (row, col) } else { (col, row) }
        };
        solution.iter().map(|piece| piece.iter().map(cell).collect()).collect()
    };
    let keeps_all = |&motion: &u8| all.iter().all(|it| all.contains(&moved(it, motion)));
    let symmetries: Vec<_> = (0..if rows == cols { 8 } else { 4 }).filter(keeps_all).collect();
    let least = |solution| symmetries.iter().map(|&motion| moved(solution, motion)).min();
    (symmetries.len(), all.iter().map(least).collect::<BTreeSet<_>>().len())
}

fn piece(rng: &mut Rng, name: &str, has_rays: bool) -> String {
    let (reach, more) = (if has_rays { 1 } else { 3 }, rng.usize(1..=2));
    let mut offset = || format!("({},{}) ", rng.i32(-reach..=reach), rng.i32(-reach..=reach));
    let offsets: String = (0..more).map(|_| offset()).collect();
    let shape =
        if has_rays { format!("rays({offsets}) through t") } else { format!("(0,0) {offsets}") };
    let turns =
        ["", "", "turned 0 180", "turned 0 90", "mirrored", "turned 0 90 180 270"][rng.usize(..6)];
    format!("piece {name} on t fills {shape} {turns}\n")
}

#[test]
fn distinct_fillings_are_the_orbits_of_their_cells() {
    let (mut compared, mut symmetric) = (0, 0);
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let (wraps, has_rays, has_wall) =
            (rng.usize(..4) > 0, rng.usize(..3) == 0, rng.usize(..4) == 0);
        let rows = rng.usize(2..=4);
        let cols = if rng.bool() { rows } else { rng.usize(1..=4) };
        let mut text =
            format!("tile t \".\" tile wall \"X\" {}\n", if wraps { "board wraps" } else { "" });
        text += &piece(rng, "p", has_rays);
        // Rays that end turn into another piece by their directions, which cells do not show.
        if rng.bool() && (!has_rays || wraps && !has_wall) {
            text += &piece(rng, "q", has_rays);
        }
        text += "rule \"apart\" for c in t: count(pieces at c) <= 1 rule \"few\" count(pieces) <= 2 maximize count(pieces)";
        let (model, mut cells) = (Model::parse(&text).unwrap(), vec![vec!['.'; cols]; rows]);
        cells[rows / 2][cols / 2] = if has_wall { 'X' } else { '.' };
        let board = model.board(cells.iter().map(String::from_iter)).unwrap();

        let (mut solver, mut all) = (solver(&model, "auto"), BTreeSet::new());
        let keep = |solution: Vec<PlacedPiece>| {
            all.insert(solution.into_iter().map(|it| it.cells.into_iter().collect()).collect());
            ControlFlow::Continue(())
        };
        let total = solver.list(&board, Question::All, keep).unwrap().count;
        let tally = solver.list(&board, Question::Distinct, |_| ControlFlow::Continue(())).unwrap();
        assert!(tally.count.is_some(), "{text}\n{board}{tally:?}");
        // Otherwise two pieces fill the same cells.
        if total == Some(all.len().into()) {
            let (symmetries, distinct) = orbits(&all, (rows, cols));
            assert_eq!(
                (tally.symmetries.len(), tally.count),
                (symmetries, Some(distinct.into())),
                "{text}\n{board}"
            );
            (compared, symmetric) = (compared + 1, symmetric + usize::from(distinct < all.len()));
        }
    }
    assert!(compared > 1000 && symmetric > 500, "{compared} {symmetric}");
}

#[test]
fn a_torus_can_make_a_shape_its_own_mirror_image() {
    let model = |piece: &str, rule: &str| {
        Scratch::new(format!(
            r#"tile t "." board wraps piece p on t {piece} rule "r" {rule} maximize count(p)"#
        ))
    };
    let distinct =
        |model: &Scratch| run(&format!("count {model} --size 4 --distinct --format judge"), "").out;
    let fills = model("fills (0,0) (2,1) turned 0 180", "for c in t: count(p at c) <= 1");
    assert_eq!(distinct(&fills), "7\n");
    // Two steps to the right are two to the left, so all four mirror images of a cell are alike.
    assert_eq!(distinct(&model("reaches (0,2)", "count(p) <= 1")), "4\n");

    let reaches = model("reaches (2,1) turned 0 180", "count(p) <= 2");
    run(&format!("solve {reaches} --size 4 --symmetric mirror"), "")
        .assert_refused("a torus of 4x4 wraps it");
    assert_eq!(
        run(&format!("solve {reaches} --size 5 --symmetric mirror --format judge"), "").out,
        "0\n"
    );
}

#[test]
fn whole_lines_are_alike_whichever_end_their_rays_begin_at() {
    let model = Scratch::new(
        r#"tile t "." piece right on t fills rays((0,1)) through t piece down on t fills rays((1,0)) through t
           rule "one" count(pieces) == 1 maximize sum(count(pieces at c) for c in t)"#,
    );
    // Of the ten lines, four lie at the edge, four beside it and two in the middle.
    assert_eq!(run(&format!("count {model} --size 5 --distinct --format judge"), "").out, "3\n");
}
