//! Certificates that must be accepted.

use std::process::Command;

use gridproof::Model;
use serde_json::{Value, json};

use crate::common::{NOT_GENERATED, Scratch, has_tool, quoted, root, run, shared};
use crate::{CITY, Folder};

fn claims(lines: Vec<Value>) -> Vec<Value> {
    lines.iter().map(|line| json!([line["status"], line["value"]])).collect()
}

#[test]
fn seeded_boards_of_every_model_are_certified_with_the_answers_of_sat() {
    let mut all = Vec::new();
    for model in Model::embedded_names().filter(|name| !NOT_GENERATED.contains(name)) {
        let mut boards = String::new();
        let has_one_tile = run(&format!("generate {model} --size 2 --density 0.5"), "")
            .err
            .contains("only one tile");
        for (size, density, count) in
            [("1x2", 0.5, 5), ("3x4", 0.3, 10), ("4", 0.1, 6), ("4x6", 0.2, 5)]
        {
            let order = if has_one_tile {
                String::new()
            } else {
                format!("--density {density} --count {count}")
            };
            let made = run(&format!("generate {model} --size {size} {order}"), "");
            if made.err.contains("a triangle has one side") {
                continue;
            }
            assert_eq!(made.code, 0, "{made:?}");
            boards += &(made.out + "\n");
        }
        let puzzle = format!("{model} --input stored --format json");
        let expected = claims(run(&format!("solve {puzzle} --engine sat"), &boards).json());
        let verified = Folder::proving(&puzzle, &boards).verify(&puzzle, &boards);
        assert_eq!(verified.code, 0, "{model}: {}", verified.err);
        assert_eq!(claims(verified.json()), expected, "{model}");
        all.extend(expected);
    }
    assert!(all.len() >= 500, "{}", all.len());
    assert!(all.contains(&json!(["infeasible", null])) && all.contains(&json!(["optimal", 0])));
}

#[test]
fn published_optima_are_certified() {
    // OEIS A075458, A104519, A006075, A075561 and A030978.
    let optima = [
        ("queen-domination --size 8", 5),
        ("grid-domination --size 9", 20),
        ("knight-domination --size 7", 10),
        ("king-domination --size 10", 16),
        ("knights --size 8", 32),
    ];
    for (puzzle, value) in optima {
        let ended =
            run(&format!("solve {puzzle} --engine auto --require certified --format json"), "");
        let answer = &ended.json()[0];
        assert_eq!(
            (&answer["value"], &answer["certified"]),
            (&json!(value), &json!(true)),
            "{ended:?}"
        );
    }
}

#[test]
fn a_row_over_the_whole_board_is_certified() {
    let boards =
        run("generate lights --size 9 --planted --count 6", "").out + "\n" + &"......\n".repeat(4);
    for specials in 0..3 {
        let arguments =
            format!("solve lights --set specials={specials} --engine auto,sat --require certified");
        let ended = run(&arguments, &boards);
        assert_eq!(
            (ended.code, ended.out.matches("certified by VeriPB").count()),
            (0, 7),
            "{ended:?}"
        );
    }
}

#[test]
fn a_contest_file_is_certified_with_its_official_answers() {
    let Some(input) = shared("data/contests/nocheating_set1.in") else {
        return;
    };
    let arguments = "--engine auto --require certified --format judge";
    let ended = run(&format!("solve no-cheating {} {arguments}", quoted(&input)), "");
    assert_eq!(ended.out, std::fs::read_to_string(input.with_extension("out")).unwrap());
    assert_eq!(ended.code, 0);
}

#[test]
fn veripb_takes_the_files_as_they_are() {
    if !has_tool("veripb") {
        return;
    }
    let cases = [
        ("firenet", CITY, "-5"),
        ("firenet", "XX\nXX\n", "0"),
        ("lights", "###\n#.#\n###\n", "INF"),
    ];
    for (model, board, cost) in cases {
        let folder = Folder::proving(model, board);
        let output = Command::new("veripb").args([folder.path("opb"), folder.path("pbp")]).output();
        let said = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(
            said.ends_with(&format!("\ns VERIFIED BOUNDS {cost} <= obj <= {cost}\n")),
            "{said}"
        );
    }
}

#[test]
fn the_value_is_the_models_with_its_sign_and_offset() {
    let model = Scratch::new(
        "tile t \".\" piece p on t rule \"x1: few\" count(p) <= 2 maximize 100 + 3 * count(p)",
    );
    let folder = Folder::proving(&model.to_string(), "....\n");
    assert!(folder.verify(&model.to_string(), "....\n").out.ends_with("certified optimal: 106\n"));
}

#[test]
fn another_order_of_rows_terms_and_variables_is_the_same_program() {
    let folder = Folder::proving("firenet", "..\n..\n");
    let formula = "* x1: blockhouse_r2_c2\r\n* x2: blockhouse_r1_c1\r\n* x3: blockhouse_r1_c2\r\n\
                   * x4: blockhouse_r2_c1\r\nmin: -1 x4 -1 x3 -1 x2 -1 x1 ;\r\n\
                   -1 x4 -1 x2 >= -1 ;\r\n-1 x1 -1 x3 >= -1 ;\r\n-1 x1 -1 x4 >= -1 ;\r\n\
                   -1 x2 -1 x3 >= -1 ;\r\n-1 x3 -1 x2 >= -1 ;\r\n-1 x1 >= -1 ;\r\n";
    let proof = "pseudo-Boolean proof version 3.0\nf 6;\npol 1 2 +;\noutput NONE;\n\
                 conclusion BOUNDS -2 : 7 -2 : x1 x2 ~x3 ~x4;\nend pseudo-Boolean proof;\n";
    folder.edit("opb", |_| formula.into());
    folder.edit("pbp", |_| proof.into());
    let ended = folder.verify("firenet", "..\n..\n");
    assert!(ended.code == 0 && ended.out.ends_with("certified optimal: 2\n"), "{ended:?}");
}

#[test]
fn the_commands_in_the_manual_succeed() {
    if !has_tool("veripb") || !has_tool("python3") {
        return;
    }
    let page = std::fs::read_to_string(root().join("docs/certificates.md")).unwrap();
    let script: String = page.split("```").filter_map(|block| block.strip_prefix("sh\n")).collect();
    assert!(script.lines().count() >= 4);
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root().join("examples"), folder.path().join("examples")).unwrap();
    for line in script.lines() {
        let words = shell_words::split(line).unwrap();
        let program =
            if words[0] == "gridproof" { env!("CARGO_BIN_EXE_gridproof") } else { &words[0] };
        let output = Command::new(program).args(&words[1..]).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }
}
