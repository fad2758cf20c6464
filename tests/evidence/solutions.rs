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
    for (model, folder) in folders {
        let Some(folder) = shared(&format!("data/{folder}")) else { continue };
        let files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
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
