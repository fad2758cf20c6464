//! `verify --solution`.

use serde_json::json;

use crate::common::{Ended, Scratch, quoted, run, shared};

fn verify(model: &str, board: &str, solution: impl AsRef<[u8]>) -> Ended {
    let board = Scratch::new(board.replace('/', "\n"));
    run(&format!("verify {model} {board} --solution - --engine auto --format json"), solution)
}

#[test]
fn our_own_output_is_accepted_as_text_and_as_json() {
    let puzzles = [
        ("firenet", ".X../..../XX../....//../.X"),
        ("lights", "####/#..#/#.##/####//.../..."),
        ("watchtowers", "12 3 X/1 1 40"),
        ("pentominoes", "........../........../........../........../........../.........."),
    ];
    for (model, boards) in puzzles {
        for format in ["text", "json"] {
            let solved = run(
                &format!("solve {model} --engine auto --format {format}"),
                boards.replace('/', "\n"),
            );
            let ended = verify(model, boards, &solved.out);
            assert!(ended.code == 0 && !ended.out.is_empty(), "{}{ended:?}", solved.out);
            assert!(ended.json().iter().all(|line| line["optimal"] == true), "{ended:?}");
        }
    }
}

#[test]
fn each_broken_rule_is_named_with_its_cells() {
    let ended = verify("firenet", "..X/...", "ooX\no..");
    let broken = &ended.json()[0]["broken"];
    assert_eq!((ended.code, &broken[0]["rule"]), (1, &json!("no blockhouse can shoot another")));
    assert_eq!(
        json!([broken[0]["cells"], broken[1]["cells"], broken[2]]),
        json!([[[1, 1], [1, 2]], [[1, 1], [2, 1]], null])
    );
    assert_eq!(verify("firenet", ".X", ".o").code, 1);
}

#[test]
fn a_legal_solution_is_held_against_the_optimum() {
    let ended = verify("firenet", ".X/..", ".X\no.");
    let line = &ended.json()[0];
    assert_eq!(
        json!([ended.code, line["legal"], line["value"], line["best"], line["optimal"]]),
        json!([0, true, 1, 2, false])
    );
}

#[test]
fn false_claims_and_impossible_pieces_fail() {
    let one = r#""placements":[{"piece":"blockhouse","row":2,"col":1}]"#;
    let wrong = [
        (format!(r#"{{"value":2,{one}}}"#), "claims the value 2"),
        (format!(r#"{{"status":"optimal",{one}}}"#), "claims to be optimal"),
        (r#"{"status":"infeasible"}"#.into(), "but has a solution"),
        (r#"[{"piece":"blockhouse","row":0,"col":1}]"#.into(), "off the board"),
        (r#"[{"piece":"blockhouse","row":1,"col":1,"turn":90}]"#.into(), "a turn that"),
    ];
    for (solution, cause) in wrong {
        let ended = verify("firenet", ".X/..", solution);
        assert!(ended.code == 1 && ended.out.contains(cause), "{ended:?}");
    }
    assert_eq!(verify("lights", "###/#.#/###", r#"{"status":"infeasible"}"#).code, 0);
}

#[test]
fn a_drawing_may_be_typed_and_saved_in_many_ways() {
    let utf16: Vec<u8> = "\u{feff}oX\r\n.o\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ways: [&[u8]; 5] = [
        b"2\nB X\n. B\n0\n",
        b"My answer:\n\n*,x\r\n-,*",
        b"\"o\";\"X\"\n\".\";\"o\"\n",
        b"o\tX\n\n.\to\n\x1a",
        &utf16,
    ];
    for way in ways {
        let ended = verify("firenet", ".X/..", way);
        assert!(ended.code == 0 && ended.json()[0]["value"] == 2, "{ended:?}");
    }
}

#[test]
fn what_is_unclear_is_refused_with_its_line() {
    verify("firenet", ".X/..", "oX\n.o.").assert_refused(":2: this row has 3 cells");
    verify("firenet", ".X/..", "oX\nXo")
        .assert_refused(":2: `X` at (2,1): the board has `.` there");
    verify("firenet", ".X/..", "oX\n.q").assert_refused("drawn as `o` before");
    verify("firenet", ".X/..", "oX").assert_refused("ends after 1 row");
    verify("firenet", ".X/..", "oX\n.o\n..").assert_refused(":3: there are more rows");
    verify("firenet", ".X/..", "{\"placements\":\n[{")
        .assert_refused(":2: this is no solution in JSON");
    verify("firenet", ".X/..", "{}").assert_refused("no `placements`");
    verify("firenet", ".", r#"[{"piece":"tower","row":1,"col":1}]"#).assert_refused("no piece of");
    verify("lights", "..", "S.").assert_refused("its turn is missing");
}

#[test]
fn published_solutions_are_legal() {
    let folders = [
        ("akari", "akari"),
        ("akari", "pencil/akari"),
        ("minesweeper", "pencil/minesweeper"),
        ("star-battle", "pencil/star-battle"),
    ];
    let others = "hashi heyawake hitori kakuro killer-sudoku masyu nonogram skyscrapers slitherlink \
                  sudoku tents yajilin";
    let others = others.split(' ').map(|model| (model, format!("pencil/{model}")));
    for (model, folder) in
        folders.map(|(model, it)| (model, it.to_owned())).into_iter().chain(others)
    {
        let Some(folder) = shared(&format!("data/{folder}")) else { continue };
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let files: Vec<_> = paths.filter(|path| path.is_file()).collect();
        let (solutions, boards): (Vec<_>, Vec<_>) =
            files.iter().partition(|path| path.extension().unwrap() == "solution");
        assert!(!solutions.is_empty());
        for solution in solutions {
            let board =
                boards.iter().find(|board| board.file_stem() == solution.file_stem()).unwrap();
            let ended = run(
                &format!("verify {model} {} --solution {}", quoted(board), quoted(solution)),
                "",
            );
            assert!(ended.code == 0 && ended.out.contains("legal: it solves"), "{ended:?}");
        }
    }
}

#[test]
fn the_grid_of_every_example_is_read_back() {
    for name in gridproof::Model::embedded_names() {
        let puzzle = format!("{name} examples/{name}.in --engine auto");
        let solved = run(&format!("solve {puzzle} --format grid"), "");
        let ended = run(&format!("verify {puzzle} --solution - --format json"), &solved.out);
        assert!(ended.code == 0 && !ended.out.is_empty(), "{name}: {}{ended:?}", solved.out);
        assert!(ended.json().iter().all(|line| line["optimal"] == true), "{name}: {ended:?}");
    }
}

#[test]
fn a_board_without_a_solution_keeps_its_place_among_the_grids() {
    let boards = "###/#.#/###//#./..";
    let solved = run("solve lights --engine auto --format grid", boards.replace('/', "\n"));
    assert_eq!(solved.out, "infeasible\n\n# .\n. S←\n");
    assert_eq!(verify("lights", boards, &solved.out).code, 0);
    assert_eq!(verify("lights", "#./..", "infeasible").code, 1);
    verify("lights", "#./..", "unknown").assert_refused("no solution for board 1");
}

#[track_caller]
fn assert_solves(model: &str, board: &str, solution: &str) {
    let ended = verify(model, board, solution.replace('/', "\n"));
    assert!(ended.code == 0 && ended.json()[0]["legal"] == true, "{solution}: {ended:?}");
}

#[test]
fn digits_may_be_typed_in_many_ways() {
    let board = "1 - - -/- - 1 -/- - - -/- 3 - 1";
    for way in [
        "1234/3412/2143/4321",
        "4 4/1 2 3 4/3 4 1 2/2 1 4 3/4 3 2 1",
        "1,2,3,4/3,4,1,2/2,1,4,3/4,3,2,1",
        "12 34/34 12//21 43/43 21",
        "+-----+-----+/| 1 2 | 3 4 |/| 3 4 | 1 2 |/+-----+-----+/| 2 1 | 4 3 |/| 4 3 | 2 1 |/+-----+-----+",
        "1234341221434321",
    ] {
        assert_solves("sudoku", board, way);
    }
    let changed = verify("sudoku", board, "2134\n3412\n1243\n4321");
    assert!(changed.code == 1 && changed.out.contains("givens stay"), "{changed:?}");
    verify("sudoku", board, "1234\n3412\n2143\n4321\n1234")
        .assert_refused(":5: there are more rows");
    verify("sudoku", board, "123\n3412\n2143\n4321").assert_refused(":1: this row has 3 cells");
    verify("sudoku", board, "1234\n3412\n2143\n432A").assert_refused("write a number for digit");
}

#[test]
fn a_header_or_a_margin_is_not_taken_for_a_row() {
    assert_solves("sudoku", "2 2/1 -/- -", "2 2/1 2/2 1");
    let margins = "3 3 3/3 - -/- - -/3 - -/- - -";
    let board = format!("{margins}/- - -/- - -/- - -");
    assert_solves("skyscrapers", &board, "3 3 3/1 2 3/2 3 1/3 1 2");
    assert_solves("skyscrapers", &board, &format!("{margins}/1 2 3/2 3 1/3 1 2"));
}

#[test]
fn shading_and_lines_may_be_typed_in_many_ways() {
    for way in ["##/#.", "x x/x -", "11/10", "██/█·"] {
        assert_solves("nonogram", "2 2/2/1/2/1", way);
    }
    let board = "3 3/b w -/- - -/- - -";
    for way in ["b┌ w─ ┐/│ - │/└ ─ ┘", "┌─┐/│.│/└─┘", "se ew sw/ns - ns/ne ew nw", "╭w╮/|-|/╰─╯"]
    {
        assert_solves("masyu", board, way);
    }
    verify("masyu", board, "┌─┐\n│.│\n└│┘")
        .assert_refused(":3: the line at (3,1) does not go on in (3,2)");
    verify("masyu", board, "┬─┐\n│.│\n└─┘")
        .assert_refused(":1: the line at (1,1) leaves the board");
    verify("masyu", board, "╔═╗\n║.║\n╚═╝").assert_refused("is double");
}

#[test]
fn what_may_hide_a_piece_is_refused() {
    let framed = run("solve sudoku examples/sudoku.in --engine auto", "").out;
    run("verify sudoku examples/sudoku.in --solution -", framed).assert_refused("--format grid");
    verify("muddy-fields", "**/*.", "P& P\nP .").assert_refused("which pieces share the cell");
    verify("muddy-fields", "**/*.", "P P\nP .").assert_refused("write `:1`, `:2`");
    assert_solves("muddy-fields", "**/*.", "P:1&P:2 P:1/P:2 .");
}

#[test]
fn a_number_outside_its_range_is_named() {
    let ended = run("verify sudoku --size 4 --solution -", "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 7\n");
    let cause = "at (4,4) has the number 7, but the piece's numbers are 1 to 4";
    assert!(ended.code == 1 && ended.out.contains(cause), "{ended:?}");
}
