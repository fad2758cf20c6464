//! What each construct means, on boards small enough to work out by hand.

use gridproof::Model;

use crate::common::solve;

const TILES: &str = r#"tile open "." tile wall "X" tile clue numbers "#;

#[track_caller]
fn assert_best(statements: &str, board: &str, value: i64) {
    let model = Model::parse(&format!("{TILES}{statements}")).unwrap();
    assert_eq!(solve(&model, board, "sat").value, Some(value), "{statements}");
}

#[test]
fn turns_are_clockwise_and_mirrors_flip_left_to_right() {
    let goal = "maximize count(p reaching wall)";
    assert_best(&format!("piece p on open reaches (-1,0) turned 90 {goal}"), ".X", 1);
    assert_best(&format!("piece p on open reaches (-1,0) turned 270 {goal}"), ".X", 0);
    assert_best(&format!("piece p on open reaches (0,-1) mirrored {goal}"), ".X", 1);
}

#[test]
fn turns_with_the_same_offsets_are_one() {
    assert_best(
        "piece p on open reaches (0,1) (0,-1) turned 0 90 180 270 maximize count(p)",
        ".",
        2,
    );
}

#[test]
fn a_placement_is_counted_once() {
    assert_best("piece p on open reaches (0,1) (0,2) maximize count(p, p reaching wall)", ".XX", 1);
}

#[test]
fn a_filling_piece_lies_whole_on_its_tiles() {
    assert_best("piece p on open fills (0,0) (0,1) turned 0 90 180 maximize count(p)", "../.X", 2);
    assert_best(
        "piece p on open fills rays((0,1) (0,-1)) through open maximize count(p)",
        "...X.",
        2,
    );
    assert_best("board wraps piece p on open fills (0,0) (0,1) maximize count(p)", "..", 1);
}

#[test]
fn rays_stop_at_other_tiles_and_leave_out_their_origin() {
    let seen = "sum(count(p in c + rays((0,1)) through open) for c in open)";
    assert_best(&format!("piece p on open maximize {seen}"), "...X.", 3);
    assert_best(&format!("board wraps piece p on open maximize {seen}"), "...X.", 6);
    assert_best(&format!("board wraps piece p on open maximize {seen}"), "...", 6);
}

#[test]
fn families_have_the_members_that_one_counts_by_eye() {
    let members = |family| format!("piece p on open maximize sum(1 for g in {family})");
    assert_best(&members("segments(open)"), ".X./...", 6);
    assert_best(&members("diagonals(open)"), ".X./...", 8);
    assert_best(&members("rows(wall)"), "X.X/...", 1);
    assert_best(&members("cols(wall)"), "X.X/...", 2);
    assert_best(&members("regions(clue)"), "1 12 1/12 13 .", 3);
    assert_best(&members("pieces"), ".", 1);
    assert_best(&format!("board wraps {}", members("segments(open)")), ".X./...", 5);
    assert_best(&format!("board wraps {}", members("diagonals(open)")), ".../...", 2);
}

#[test]
fn a_sum_takes_the_members_that_meet_its_condition() {
    let towers = Model::embedded("watchtowers").unwrap();
    assert_eq!(solve(&towers, "5 X 7 X 12/1 X X X X", "sat").value, Some(19));
    assert_best(
        "piece p on open maximize sum(value(c) for c in clue if value(c) >= 3)",
        "2 3 40",
        43,
    );
}

#[test]
fn a_header_sets_parameters_unless_they_are_set() {
    let mut model = Model::embedded("minesweeper").unwrap();
    let mines = |model: &Model| {
        let board = model.read_boards(&b"1 4 3\n- - - -\n"[..]).next().unwrap().unwrap();
        crate::common::solver(model, "sat").solve(&board).unwrap().placements.len()
    };
    assert_eq!(mines(&model), 3);
    model.set("mines", 2).unwrap();
    assert_eq!(mines(&model), 2);
}

#[test]
fn only_the_words_that_begin_statements_are_reserved() {
    let source = r#"tile in "." param count = 2 piece at on in
        rule "r" for for in in: count(at at for) <= count - 1 maximize count * count(at in in)"#;
    assert_eq!(solve(&Model::parse(source).unwrap(), "...", "sat").value, Some(6));
}

#[test]
fn pentominoes_fill_a_rectangle() {
    let answer =
        solve(&Model::embedded("pentominoes").unwrap(), &[".........."; 6].join("/"), "auto");
    let mut cells: Vec<_> =
        answer.placements.iter().flat_map(|piece| piece.cells.clone()).collect();
    cells.sort_unstable();
    let all: Vec<_> = (1..=6).flat_map(|row| (1..=10).map(move |col| (row, col))).collect();
    assert_eq!((answer.placements.len(), cells), (12, all));
}

#[test]
fn a_board_of_another_model_is_refused() {
    let board = Model::embedded("lights").unwrap().board([".#"]).unwrap();
    let mut solver = crate::common::solver(&Model::embedded("firenet").unwrap(), "sat");
    assert!(solver.solve(&board).unwrap_err().to_string().contains("other tiles"));
}

#[test]
fn where_every_tile_is_a_number_every_cell_has_a_value() {
    let source = "tile t numbers piece a on t
        maximize sum(sum(value(d) * count(a at d) for d in c + (0,1)) for c in t)";
    assert_eq!(solve(&Model::parse(source).unwrap(), "1 20 300", "sat").value, Some(320));
}

#[test]
fn labels_are_numbers_and_the_letters_that_no_tile_names() {
    let source = r#"tile room labels tile wall "X" piece p on room
        rule "one each" for g in regions(room): count(p in g) <= 1 maximize count(p)"#;
    assert_eq!(solve(&Model::parse(source).unwrap(), "A a 10 X/A 1 10 x", "sat").value, Some(4));
}
