//! `models` and `ground`.

use serde_json::json;

use crate::common::{Scratch, root, run};

#[test]
fn every_model_file_is_embedded_and_listed() {
    let listed = run("models", "").out;
    for entry in std::fs::read_dir(root().join("models")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(listed.lines().any(|line| line.starts_with(&format!("{name} "))), "{name}");
        assert_eq!(run(&format!("models {name}"), "").out, std::fs::read_to_string(&path).unwrap());
    }
}

#[test]
fn ground_shows_rows_under_their_rules() {
    let expected = r#"Fire Net, board 1 (2x2, <stdin>:1): 3 variables, 2 rows

maximize blockhouse_r1_c1 + blockhouse_r2_c1 + blockhouse_r2_c2

rule "no blockhouse can shoot another"
  from (2,1) right: blockhouse_r2_c1 + blockhouse_r2_c2 <= 1
  from (1,1) down: blockhouse_r1_c1 + blockhouse_r2_c1 <= 1
"#;
    assert_eq!(run("ground firenet", ".X\n..\n").out, expected);
}

#[test]
fn a_piece_that_excludes_others_gives_one_row_for_each_pair() {
    let program = run("ground knights --size 3 --format json", "").json().remove(0);
    assert_eq!(
        program["variables"][5],
        json!({"name": "knight_r2_c3", "piece": "knight", "row": 2, "col": 3, "turn": 0})
    );
    let rows = program["constraints"].as_array().unwrap();
    let terms = json!([{"var": 0, "weight": 1}, {"var": 5, "weight": 1}]);
    let first = json!({"rule": "no knight attacks another", "instance": "cell (1,1)", "terms": terms, "relation": "<=", "rhs": 1});
    // The knight's graph of 3x3 is a cycle of eight squares.
    assert_eq!((rows.len(), &rows[0]), (8, &first));
}

#[test]
fn solid_rooms_far_from_any_lamp_cost_no_rows() {
    let solid = format!("{}\n", "#".repeat(200));
    let board = Scratch::new(format!("{}#.{}{}", solid.repeat(100), &solid[2..], solid.repeat(99)));
    let program = run(&format!("ground lights {board} --format json"), "").json().remove(0);
    let rows = program["constraints"].as_array().unwrap();
    let about_solid_rooms = rows.iter().filter(|row| row["rule"] == "no light enters a solid room");
    assert_eq!((program["variables"].as_array().unwrap().len(), about_solid_rooms.count()), (4, 4));
}
