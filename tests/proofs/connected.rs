//! Certificates of programs with graphs, whose cuts and solution VeriPB cannot judge.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Scratch, command, run};
use crate::recheck::assert_script_refuses;
use crate::refused::assert_refused;
use crate::{CITY, Folder};

/// On `e...e` both ends are taken, and so the three cells between them.
const BRIDGE: &str = "tile end \"e\" tile gap \".\" piece p on cells\n\
                      rule \"ends\" for c in end: p at c\n\
                      rule \"joined\" connected(c in cells if p at c)\n\
                      minimize count(p)";

fn version(folder: &Folder) -> Value {
    serde_json::from_str::<Value>(&folder.read("json")).unwrap()["format_version"].take()
}

/// Makes a certificate claim this cost, with these further rows and this solution. VeriPB alone accepts it.
fn forge(folder: &Folder, rows: &str, cost: i64, solution: &str) {
    let formula = folder.read("opb");
    let own = formula.split("* for the graphs").next().unwrap();
    fs::write(folder.path("opb"), format!("{own}{rows}")).unwrap();
    let proof = format!(
        "pseudo-Boolean proof version 3.0\nrup 1 x1 1 x2 1 x3 1 x4 1 x5 >= {cost};\noutput NONE;\n\
         conclusion BOUNDS {cost} {cost} : {solution};\nend pseudo-Boolean proof;\n"
    );
    fs::write(folder.path("pbp"), proof).unwrap();
    let mut record: Value = serde_json::from_str(&folder.read("json")).unwrap();
    record["value"] = cost.into();
    fs::write(folder.path("json"), record.to_string()).unwrap();
    let veripb = command("veripb").args(["opb", "pbp"].map(|it| folder.path(it))).output();
    assert!(veripb.unwrap().status.success());
}

#[test]
fn published_optima_of_connected_shapes_are_certified() {
    // OEIS A331968 and A369692.
    for (puzzle, value) in [("snake --size 7", 33), ("connected-domination --size 7", 20)] {
        let folder = Folder::proving(puzzle, "");
        let ended = folder.verify(puzzle, "");
        assert!(ended.out.ends_with(&format!("certified optimal: {value}\n")), "{ended:?}");
        assert_eq!(version(&folder), 5);
    }
    assert_eq!(version(&Folder::proving("snake --size 3", "")), 2);
    assert_eq!(version(&Folder::proving("firenet", CITY)), 1);
}

#[test]
fn forests_and_groups_are_certified() {
    // OEIS A354673, and CP-SAT with a clause for each pentomino.
    for (puzzle, value) in [("decycling --size 5", 6), ("pentomino-exclusion --size 7", 17)] {
        let folder = Folder::proving(puzzle, "");
        let ended = folder.verify(puzzle, "");
        assert!(ended.out.ends_with(&format!("certified optimal: {value}\n")), "{ended:?}");
        assert_eq!(version(&folder), 6);
    }
}

#[test]
fn a_cut_that_is_no_cycle_is_refused() {
    let model = Scratch::new(
        "board wraps cols piece gone on cells\n\
         rule \"open\" acyclic(c in cells if not gone at c) minimize count(gone)",
    );
    let (model, board) = (&model.to_string(), ".....\n");
    let folder = Folder::proving(model, board);
    assert!(folder.verify(model, board).out.ends_with("certified optimal: 1\n"));
    forge(&folder, "+1 x1 >= 1 ;\n+1 x2 >= 1 ;\n", 2, "x1 x2 ~x3 ~x4 ~x5");
    assert_refused(&folder, model, board, "is no cut");
    assert_script_refuses(&folder, " is no c");
}

#[test]
fn a_cut_that_misreads_a_gate_is_refused() {
    let puzzle = "pentomino-exclusion --size 4";
    // Four cells in a row may stay, and so may four that touch with one apart.
    for cells in ["x1 x2 x3 x4", "x1 x2 x3 x4 x16"] {
        let (folder, row) = (Folder::proving(puzzle, ""), cells.replace('x', "+1 x"));
        folder.edit("opb", |formula| format!("{formula}{row} >= 1 ;\n"));
        assert_refused(&folder, puzzle, "", "is no cut");
        assert_script_refuses(&folder, " is no c");
    }
}

#[test]
fn a_loop_and_numbered_pieces_are_certified() {
    let puzzles = [
        ("masyu", "3 3\nb - -\n- - w\n- - -\n", "optimal"),
        // Each half has a loop through its two pearls, and no loop passes all four.
        ("masyu", "3 6\nb - b b - b\n- - - - - -\n- - - - - -\n", "infeasible"),
        ("sudoku", "4 4\n1 - - -\n- - 1 -\n- 2 - -\n- - - 3\n", "optimal"),
        ("sudoku", "4 4\n1 2 - -\n- - 3 -\n- - - -\n- - - -\n", "infeasible"),
    ];
    for (model, board, status) in puzzles {
        let ended =
            run(&format!("solve {model} --engine auto --require certified --format json"), board);
        let answer = &ended.json()[0];
        assert_eq!(
            json!([answer["status"], answer["certified"]]),
            json!([status, true]),
            "{ended:?}"
        );
    }
}

#[test]
fn a_disconnected_solution_is_refused() {
    let model = Scratch::new(BRIDGE);
    let (model, board) = (&model.to_string(), "e...e\n");
    let folder = Folder::proving(model, board);
    assert!(folder.verify(model, board).out.ends_with("certified optimal: 5\n"));
    forge(&folder, "", 2, "x1 ~x2 ~x3 ~x4 x5");
    assert_refused(&folder, model, board, "is not connected");
    assert_script_refuses(&folder, "is not connected");
}

#[test]
fn a_forged_cut_is_refused() {
    let model = Scratch::new(BRIDGE);
    let (model, board) = (&model.to_string(), "e.e..\n");
    let with = |rows: &str, cost, solution| {
        let folder = Folder::proving(model, board);
        forge(&folder, &format!("+1 x2 -1 x1 -1 x3 >= -1 ;\n{rows}"), cost, solution);
        folder
    };
    let ended = with("", 3, "x1 x2 x3 ~x4 ~x5").verify(model, board);
    assert!(ended.out.ends_with("certified optimal: 3\n"), "{ended:?}");
    // The fourth cell is not between the ends. It is between the third and the fifth, of which one need not be taken.
    for row in [
        "-1 x1 -1 x3 +1 x4 >= -1 ;\n",
        "-1 x3 +1 x4 >= 0 ;\n",
        "-1 x3 +1 x4 -1 x5 >= 0 ;\n",
        "-1 x3 +1 x4 -1 x5 = 0 ;\n",
        "-2 x3 +1 x4 -1 x5 >= -1 ;\n",
        "-1 x3 +1 x4 +1 x5 -1 x5 >= 0 ;\n",
    ] {
        let folder = with(row, 4, "x1 x2 x3 x4 ~x5");
        assert_refused(&folder, model, board, "is no cut");
        assert_script_refuses(&folder, " is no c");
    }
}

#[test]
fn clauses_that_are_not_those_of_the_recorded_elimination_are_refused() {
    let puzzle = "connected-domination --size 4";
    let changes: [fn(&mut Value); 4] = [
        |it| it["order"].as_array_mut().unwrap().swap(0, 9),
        |it| it["order"][0] = it["order"][1].clone(),
        |it| it["order"][0] = 16.into(),
        |it| it["steps"] = 0.into(),
    ];
    for change in changes {
        let folder = Folder::proving(puzzle, "");
        folder.edit_record(|record| change(&mut record["eliminations"][0]));
        assert_refused(&folder, puzzle, "", "board-1");
        assert_script_refuses(&folder, "");
    }
}

#[test]
fn a_record_with_another_graph_is_refused() {
    let (puzzle, folder) = ("snake --size 3", Folder::proving("snake --size 3", ""));
    folder.edit_record(|record| record["graphs"][0]["neighbours"][0] = json!([]));
    assert_refused(&folder, puzzle, "", "graph");
    assert_script_refuses(&folder, "one way only");
}
