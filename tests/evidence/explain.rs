//! Explanations whose content is known.

use serde_json::{Value, json};

use crate::common::{Scratch, run};

fn explanation(arguments: &str, board: &str) -> Value {
    let ended =
        run(&format!("explain {arguments} --engine auto --format json"), board.replace('/', "\n"));
    assert_eq!(ended.code, 0, "{ended:?}");
    ended.json()[0]["explanation"].take()
}

fn members<'a>(explanation: &'a Value, field: &str) -> Vec<&'a Value> {
    explanation["members"].as_array().unwrap().iter().map(|member| &member[field]).collect()
}

#[test]
fn a_walled_in_room_needs_two_opposite_walls() {
    let found = explanation("lights", "###/#.#/###");
    assert_eq!((&found["kind"], &found["minimal"]), (&json!("conflict"), &json!(true)));
    let cells = json!(members(&found, "cells"));
    assert!(
        cells == json!([[[2, 2]], [[1, 2]], [[3, 2]]])
            || cells == json!([[[2, 2]], [[2, 1]], [[2, 3]]]),
        "{cells}"
    );

    let text = run("explain lights", "###\n#.#\n###").out;
    assert!(
        text.contains(".[1]") && text.contains("rule \"no light enters a solid room\""),
        "{text}"
    );
}

#[test]
fn two_far_causes_are_found_on_a_large_board() {
    let mut rows = vec![vec!['#'; 150]; 150];
    for (row, col) in [(10, 10), (140, 120)] {
        // Only a turned lamp lights such a corner.
        (rows[row][col], rows[row + 1][col], rows[row][col + 1]) = ('.', '.', '.');
    }
    let board: Vec<String> = rows.iter().map(|row| row.iter().collect()).collect();
    let found = explanation("lights", &board.join("/"));
    assert!(members(&found, "rule").contains(&&json!("special lamps are scarce")), "{found}");
    let rows: Vec<_> =
        members(&found, "cells").iter().filter_map(|cells| cells[0][0].as_i64()).collect();
    assert!(
        rows.len() < 15 && rows.iter().any(|&row| row < 20) && rows.iter().any(|&row| row > 130)
    );
}

#[test]
fn a_bound_and_given_placements_take_part() {
    let bounded = explanation("firenet --size 12 --bound 13", "");
    let sources = members(&bounded, "source");
    assert_eq!((sources.len(), sources[12]), (13, &json!("bound")));

    let given = Scratch::new("place blockhouse 1 1\nplace blockhouse 2 2\nplace blockhouse 1 3\n");
    let clash = explanation(&format!("firenet --size 3 --given {given}"), "");
    assert_eq!(
        json!(members(&clash, "cells")),
        json!([[[1, 1], [1, 2], [1, 3]], [[1, 1]], [[1, 3]]])
    );
}

#[test]
fn as_many_segments_as_blockhouses_cover_the_streets() {
    let found = explanation("firenet", ".X../..../XX../....");
    let segments = members(&found, "cells");
    let covered: std::collections::BTreeSet<_> =
        segments.iter().flat_map(|cells| cells.as_array().unwrap()).map(Value::to_string).collect();
    assert_eq!(
        (&found["kind"], segments.len(), covered.len()),
        (&json!("witness"), 5, 13),
        "{found}"
    );
}

#[test]
fn whole_rows_and_weighted_rows_are_witnesses_too() {
    assert_eq!(members(&explanation("king-domination --size 6", ""), "multiplier"), [&json!(1); 4]);

    // Five pairs in a ring, each at half weight, allow two and a half.
    let ring = Scratch::new(
        r#"board wraps tile s "." piece p on s
           rule "apart" for c in s: count(p in c + (0,0) (0,1)) <= 1 maximize count(p)"#,
    );
    let found = explanation(&ring.to_string(), ".....");
    assert_eq!((&found["scale"], members(&found, "multiplier")), (&json!(2), vec![&json!(-1); 5]));
}

#[test]
fn it_says_so_where_there_is_no_witness() {
    let found = explanation("queen-domination --size 8", "");
    assert!(
        found["kind"] == "none" && found["summary"].as_str().unwrap().contains("--proof"),
        "{found}"
    );
}

#[test]
fn a_condition_is_spelt_out_in_placements() {
    let says = |condition: &str| {
        let model = Scratch::new(format!(
            r#"tile s "." piece p on s piece q on s
               rule "none" count(q) == 0
               rule "it" sum(1 for k in 1..1 if {condition}) + count(q) >= 1
               rule "not" not ({condition}) satisfy"#
        ));
        let found = explanation(&model.to_string(), "...");
        members(&found, "says")[1].as_str().unwrap().to_owned()
    };
    for (condition, words) in [
        ("count(p) >= 1", "(p (1,1) or p (1,2) or p (1,3))"),
        ("count(p) >= 2", "(at least 2 of p (1,1), p (1,2), p (1,3))"),
        ("count(p) <= 1", "(at most 1 of p (1,1), p (1,2), p (1,3))"),
        ("count(p) == 0", "(none of p (1,1), p (1,2), p (1,3))"),
        ("p at cell(1, 1) and not p at cell(1, 2)", "(p (1,1) and no p (1,2))"),
    ] {
        assert!(says(condition).ends_with(words), "{}", says(condition));
    }
}

#[test]
fn no_embedded_model_is_explained_by_the_names_of_auxiliary_variables() {
    let mut explained = 0;
    for name in gridproof::Model::embedded_names() {
        let grounded = run(&format!("ground {name} examples/{name}.in"), "").out;
        if !grounded.contains("aux1") {
            continue;
        }
        let example = format!("{name} examples/{name}.in --engine auto --format json");
        let solved = run(&format!("solve {example}"), "").json().remove(0);
        let all = solved["placements"].as_array().unwrap();
        let Value::Object(it) = &all[all.len() / 2] else { panic!("{solved}") };
        let given = Scratch::new(format!(
            "forbid {} {} {}",
            it["piece"].as_str().unwrap(),
            it["row"],
            it["col"]
        ));
        let ended = run(&format!("explain {example} --given {given} --time-limit 20"), "");
        let said = ended.json()[0]["explanation"]["members"].to_string();
        assert!(!said.contains("aux"), "{name}: {said}");
        explained += usize::from(said.contains("says"));
    }
    assert!(explained >= 4, "{explained}");
}
