//! Boards that are not what their model expects, and parameters that a file leaves out.

use gridproof::{ErrorKind, Model};

use crate::common::{Scratch, run, solver};

#[test]
fn a_board_that_is_no_such_puzzle_is_bad_input_for_every_command() {
    for (model, input, cause) in [
        (
            "sudoku",
            "1 2 3\n- - -\n",
            ":1: the model expects \"a Sudoku is a square\", but this board of 2x3",
        ),
        (
            "sudoku",
            "4 4\n- - - -\n\n- - 7 -\n- - - -\n- - - -\n",
            ":4: the model expects \"a given is from 1",
        ),
        ("star-battle", "AABB\nAABB\nCCCC\nCCCC\n", "as many regions as rows"),
        ("star-battle", "A B C D\n1 1 2 2\n1 3 2 2\n3 3 4 4\n3 3 4 4\n", "as many regions as rows"),
        (
            "hashi",
            "1 - 1\n- - -\n-2 - -\n",
            ":3: the model expects \"an island needs at least one bridge\"",
        ),
        ("slitherlink", "31 2 -\n- - -\n- - -\n", "at cell (1,1), which holds `31`"),
        ("hitori", "1 2 3\n2 -1 3\n", "from 0 up"),
        ("minesweeper", "1#1\n###\n01#\n", "`#` is a hole"),
        ("pentominoes", "###\n###\n", "are holes"),
        ("kakuro", "- ,3 ,4\n4, 0 0\n3, 0 0\n", "has a run"),
        ("killer-sudoku", "2 2\n9 -\n3 -\na a\nb b\n", "can reach its total"),
        ("heyawake", "1 2\n3 -\na a\n", "the cells for its count"),
        (
            "nonogram",
            "1 2\n2\n0\n2\n",
            "a column's runs fit it\", but this board of 1x2 fails that at column 1",
        ),
        ("skyscrapers", "2 2\n3 -\n- -\n- -\n- -\n- -\n- -\n", "no more than the heights"),
        ("tents", "2 2\n2 0\n1 1\n- x\n- x\n", "room for its tents"),
        ("fillomino", "- 5\n- -\n", "from 1 to the number of cells"),
        ("jigsaws", "...\n...\n", "is a square"),
        ("numberlink", "1 - 1\n- 2 -\n", ":2: the model expects \"each number stands twice"),
        ("nurikabe", "3 -\n- 2\n", "fit the board"),
        ("shikaku", "2 -\n- 1\n", "add up to the number of cells"),
        ("yajilin", "x x\nx x\n", "some cell is open"),
    ] {
        for command in ["solve", "count", "explain", "ground", "export --to lp"] {
            let ended = run(&format!("{command} {model}"), input);
            ended.assert_refused(cause);
            assert_eq!(ended.out, "", "{command} {model}");
        }
    }
    run("solve sudoku --size 3x9", "").assert_refused("a Sudoku is a square");
    let ended = run("solve sudoku --format judge", "1-\n--\n\n13\n--\n");
    ended.assert_refused(":4: ");
    assert_eq!(ended.out, "0\n");
}

#[test]
fn the_library_checks_a_board_too_and_again_after_a_parameter_is_set() {
    let sudoku = Model::embedded("sudoku").unwrap();
    assert_eq!(sudoku.board(["1...", "....", "..5.", "...."]).unwrap_err().line, 3);
    assert!(sudoku.blank_board(4, 5).is_err());
    let mut model = Model::embedded("skyscrapers").unwrap();
    let board = model.board(["2 2", "- -", "- -", "- -", "- -", "- -", "- -"]).unwrap();
    model.set("tallest", 3).unwrap();
    assert_eq!(solver(&model, "sat").solve(&board).unwrap_err().kind(), ErrorKind::BadInput);
}

#[test]
fn a_parameter_comes_from_the_board_or_is_absent_or_is_refused() {
    let model = Scratch::new(
        r#"judge header rows cols most
           param most = size(open) - 1  param twice = 2 * most  param bonus  param weight "it is 1 or 2"
           tile open "." piece p on open
           rule "few" count(p) <= most
           maximize weight * count(p) + 10 * twice + sum(bonus for k in 1..1 if has bonus)"#,
    );
    let solve = |options: &str, input| run(&format!("solve {model} {options}"), input);
    for (options, input, value) in [
        ("", "..\n..\n", "63\n"),
        ("", "2 2 1\n..\n..\n", "21\n"),
        ("--set bonus=100", "..\n", "121\n"),
    ] {
        let ended = solve(&format!("--set weight=1 --format judge {options}"), input);
        assert_eq!((&*ended.out, &*ended.err), (value, ""));
    }
    assert!(
        solve("--set weight=1", "..\n")
            .out
            .contains("most = 1 (from the board), twice = 2 (from the board), no bonus")
    );
    solve("", "..\n")
        .assert_refused("the board has no `weight`; `--set weight=N` gives it; it is 1 or 2");
}

#[test]
fn skyscrapers_are_as_tall_as_the_side_and_a_zero_is_no_clue() {
    // Of the twelve Latin squares of side 3, two have 1, 2, 3 down their first column.
    let board = "3 3\n3 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n";
    assert_eq!(run("count skyscrapers --format judge", board).out, "2\n");
}

#[test]
fn no_loop_is_no_solution() {
    // The cycles of the 4x4 grid graph: OEIS A140517.
    assert_eq!(run("count masyu --size 4 --format judge", "").out, "213\n");
    assert_eq!(run("count yajilin --format judge", "- x\nx -\n").out, "0\n");
}

#[test]
fn the_boxes_of_a_sudoku_tile_it() {
    // The two 1s share a box of 2x5, and none of 3x3.
    let mut rows = vec![vec!["-"; 10]; 10];
    (rows[0][0], rows[1][4]) = ("1", "1");
    let board = Vec::from_iter(rows.iter().map(|row| row.join(" "))).join("\n");
    assert_eq!(run("solve sudoku --engine sat --format judge", board).out, "-1\n");
}
