//! Any set of placements, legal or not, is read back from its grid.

use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::random::random_puzzle;

use super::*;
use crate::render::figure::Scene;
use crate::render::grid::grid;
use crate::render::{Paint, Picture};

/// Tries sparse and dense sets, and returns how many placements they had.
fn round_trip(model: &Model, board: &Board, seed: u64) -> usize {
    let Ok(ground) = Ground::new(model, board) else { return 0 };
    let (picture, mut dice) =
        (Picture::new(model, Paint { has_colour: true }), fastrand::Rng::with_seed(seed));
    let trip = |share| {
        let chosen: Vec<_> = ground.placements().iter().filter(|_| dice.f64() < share).collect();
        let text = grid(&picture.looks, board, &chosen);
        let read = crate::submission::read(text.as_bytes(), model, &[board]);
        let found = read.map(|mut all| all.remove(0).remove(0).placements).map_err(|it| it.cause);
        let mut expected = picture.looks.visible(&chosen);
        expected.sort_unstable();
        assert_eq!(
            found.as_ref(),
            Ok(&expected),
            "seed {seed}\n{}\n{board}\n{text}",
            model.source()
        );

        // No picture may fail on them either.
        picture.draw(board, &chosen);
        Scene { model, board, placements: &chosen, highlights: &[], caption: "" }.svg();
        expected.len()
    };
    [0.03, 0.1, 0.4, 0.9].map(trip).iter().sum()
}

#[test]
fn grids_of_random_models_are_read_back() {
    let trip = |seed| {
        let puzzle = random_puzzle(seed);
        let model = Model::parse(&puzzle.model).unwrap();
        round_trip(&model, &model.board(puzzle.board.lines()).unwrap(), seed)
    };
    assert!((0..1000).map(trip).sum::<usize>() > 5000);
}

#[test]
fn grids_of_embedded_models_are_read_back() {
    for name in Model::embedded_names() {
        let model = Model::embedded(name).unwrap();
        let file =
            std::fs::read(format!("{}/examples/{name}.in", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let board = model.read_boards(&file[..]).next().unwrap().unwrap();
        assert!((0..4).map(|seed| round_trip(&model, &board, seed)).sum::<usize>() > 0, "{name}");
    }
}

/// Signs, numbers and lines that look like each other and like the tiles.
#[test]
fn grids_of_awkward_models_are_read_back() {
    const TILES: [(&str, &str); 5] = [
        (r#"tile a "-" tile b numbers"#, "- 1 2 -/0 - -1 12/2 2 - -"),
        (r#"tile a "ewd" tile b "─#&[""#, "[ew─/&d#w/──ew"),
        (r#"tile a " " tile b "x""#, "x  x/x xx/xx x"),
        ("tile a labels", "ABBd/nAsd/eeAA"),
        (r#"tile a "0" tile b like "D{n}" tile c like "{n?},""#, "D1 D2 0/, 1, D1/0 0 D2"),
    ];
    const PIECES: [&str; 14] = [
        "",
        "-1..2",
        "1..12",
        "1..2 ON reaches (0,1) turned 0 90 mirrored",
        "ON drawn shaded",
        "0..1 ON drawn outline",
        r#"ON drawn "·""#,
        r#"1..2 ON drawn "│""#,
        "ON helper",
        "ON fills (0,0) (0,1) turned 0 90 drawn line",
        "1..3 ON fills (0,0) (1,0) drawn line",
        "1..2 ON fills (0,0) (0,1) drawn line",
        "ON fills (0,0) (1,2) turned 0 90 drawn line",
        "1..2 ON fills (0,0) (0,2) (1,0) turned 0 90 drawn shaded",
    ];
    for seed in 0..600 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (tiles, board) = TILES[dice.usize(..TILES.len())];
        let mut source = format!("{tiles} satisfy {}\n", ["board wraps", "", ""][dice.usize(..3)]);
        for name in &["d", "dd", "nn"][..dice.usize(1..=3)] {
            let piece = PIECES[dice.usize(..PIECES.len())];
            let piece = if piece.contains("ON") { piece.to_owned() } else { format!("{piece} ON") };
            source += &format!("piece {name} {}\n", piece.replace("ON", "on cells"));
        }
        let model = Model::parse(&source).unwrap();
        let board = model.board(board.split('/').take(dice.usize(2..=3))).unwrap();
        let has_visible = model.pieces.iter().any(|piece| !piece.is_helper);
        assert_eq!(round_trip(&model, &board, seed) > 0, has_visible, "{source}");
    }
}
