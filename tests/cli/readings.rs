//! Files that could be read in more than one way: each is read right, or refused with both readings.

use crate::common::{Ended, Scratch, run};

/// Five regions, on which one star to a line and region can be placed in 4 ways.
const REGIONS: &str = "AABBB\nAABCB\nDDCCB\nDDCEE\nDDEEE\n";
const DIGITS: &str = "00111\n00121\n33221\n33244\n33444\n";

fn judge(model: &str, input: &str) -> Ended {
    run(&format!("solve {model} --engine sat --format judge"), input)
}

fn separated(rows: &str, separator: &str) -> String {
    let spread = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(separator);
    rows.lines().map(|row| spread(row) + "\n").collect()
}

#[test]
fn a_formatted_number_is_never_split() {
    for (first, second) in [
        ("1,200", "3,400"),
        ("1 200", "3 400"),
        ("1\u{a0}200", "3\u{202f}400"),
        ("1.200", "3.400"),
        ("1'200", "3'400"),
        ("1,5", "2,5"),
        ("1.200,50", "7"),
        ("7", "-12,00,000"),
    ] {
        let quoted = [",", ", ", ";", "\t", " "].map(|by| format!("\"{first}\"{by}\"{second}\"\n"));
        let bare = [";", "\t"].map(|by| format!("{first}{by}{second}\n"));
        for input in quoted.iter().chain(&bare) {
            judge("watchtowers", &input.repeat(2))
                .assert_refused("thousands separators or decimals");
        }
    }
    for row in
        ["1,200 3,400", "1,200, 3,400", "1 200,3 400", "1\u{a0}200 3", "1,5 2,5", "\"1,200\""]
    {
        judge("watchtowers", row).assert_refused("thousands separators or decimals");
    }
    judge("watchtowers", "\"1 2\",3").assert_refused("in quotes");
    judge("firenet", "\".,X\",.").assert_refused("in quotes");
    judge("watchtowers", "\"1,2").assert_refused("quotes");
}

#[test]
fn an_empty_cell_is_refused() {
    let boards = [
        "1,,2\n,3,4",
        ",1,2\n3,4,",
        "1,2,\n,3,4",
        "1,,2\n3,,4",
        "1,2\n3,",
        "1,\n2,3",
        ",1\n2,",
        "1,\"\",2",
    ];
    for board in boards {
        for delimiter in [",", ";", "\t"] {
            let numbers = board.replace(',', delimiter);
            judge("watchtowers", &numbers).assert_refused("empty");
            judge("firenet", &numbers.replace(char::is_numeric, ".")).assert_refused("empty");
        }
    }
    judge("firenet", "2,,\n,.,.\n.,.,\n0").assert_refused(":3: a cell is empty");
}

#[test]
fn padding_indentation_and_harmless_mixtures_change_nothing() {
    for input in [
        ",,,\n,1,200,\n,3,400,\n,,,\n",
        "\t1\t200\t\t\n\t3\t400\n",
        "\t1  200\n  3  400\n",
        "1, 200\n3 ,400\n",
        "sep=;\n1;200\n3;400\n",
        "1,200;\n3,400;\n",
        "\"\",\"1\",\"200\",\"\"\n\"\",\"3\",\"400\",\"\"\n",
        "\"1\", \"200\"\n\"3\" \"400\"\n",
    ] {
        // Two towers on a diagonal see all four towns.
        let ended = judge("watchtowers", input);
        assert_eq!((&*ended.out, &*ended.err), ("604\n", ""), "{input:?}");
    }
    for input in ["\"1 2 3\"\n\"4 5 6\"", "1 2\t3\n4,5, 6"] {
        assert_eq!(judge("watchtowers --set budget=1", input).out, "18\n", "{input:?}");
    }
    assert_eq!(judge("firenet", "\t.X.\n\"...\",\n. X,.").out, "3\n");
}

#[test]
fn regions_are_read_as_collections_store_them() {
    let mixed = DIGITS.replace('2', "A");
    let grids = [REGIONS, &REGIONS.to_lowercase(), DIGITS, &mixed];
    for grid in grids.into_iter().flat_map(|rows| [rows.to_owned(), separated(rows, ",")]) {
        for header in
            ["", "5 5 1\n", "5 5\n", "5 1\n", "5\n", "5\n1\n", "5\n1\n\n", "Easy\n5 5 1\n"]
        {
            let input = format!("{header}{grid}");
            let counts = run("count star-battle --engine sat --format json", &input).json();
            assert_eq!(counts.len(), 1, "{input}");
            assert_eq!(counts[0]["count"].to_string().trim_matches('"'), "4", "{input}");
        }
    }
    assert_eq!(judge("star-battle", &format!("5\n2\n{REGIONS}")).out, "-1\n");
    judge("star-battle", "AABBB\nAAB\n").assert_refused(":2: this row has 3 cells");
    judge("star-battle", "00111\n001\n").assert_refused(":2: this row has 3 cells");
    judge("star-battle --input judge", &format!("5 5\n{DIGITS}"))
        .assert_refused("`rows cols stars`");
}

#[test]
fn stars_among_letters_are_drawn_and_read_back() {
    let board = Scratch::new(REGIONS);
    let drawn = run(&format!("solve star-battle {board} --engine sat"), "").out;
    let rows: String = drawn.lines().skip(2).take(5).map(|row| format!("{row}\n")).collect();
    assert_eq!(rows.matches('*').count(), 5, "{drawn}");
    for mark in ["*", "x", "S"] {
        let ended =
            run(&format!("verify star-battle {board} --solution -"), rows.replace('*', mark));
        assert!(ended.code == 0 && ended.out.contains("legal: it solves"), "{ended:?}");
    }
}

const LABELS: &str = r#"tile field labels piece p on field
    rule "one" for g in regions(field): count(p in g) <= 1 maximize count(p)"#;

#[test]
fn two_readings_are_both_named_and_either_can_be_chosen() {
    let model = Scratch::new(LABELS);
    let labels = model.to_string();
    let flat = REGIONS.replace('\n', "") + "\n";
    let (grid, packed, lines) = ("--input grid", "--input packed", "--input lines");
    // Two towers that do not see each other, each seeing its row and its column.
    let cases: [(&str, &str, _, &[_]); _] = [
        (
            "watchtowers",
            "123\n456\n",
            ["2x1", "row of 3 cells"],
            &[(grid, "579\n"), (packed, "21\n")],
        ),
        ("watchtowers", "1,000\n2,000\n", ["2 cells", "`1000`"], &[(grid, "3\n")]),
        ("watchtowers", "1 000\n2 500\n", ["2 cells", "`1000`"], &[(grid, "503\n")]),
        (
            "watchtowers",
            "1,200,3,400\n5,600,7,800\n",
            ["4 cells", "`1200 3400`"],
            &[(grid, "2016\n")],
        ),
        ("watchtowers", "7 1 050\n2 100 3\n", ["3 cells", "`7 1050`"], &[(grid, "163\n")]),
        (
            "watchtowers",
            "1,2\n,\n3,4\n",
            [":2: this row is empty", "1x2 and 1x2"],
            &[(grid, "3\n7\n")],
        ),
        ("firenet", ".X.\n\n...\n\nXX.\n", ["3 boards of 1x3", "3x3"], &[(grid, "2\n1\n1\n")]),
        (
            "firenet",
            "..\n\n..\n\n\n.X.\n\n...\n",
            ["2 boards of 1x2", "2x2"],
            &[(grid, "1\n1\n2\n1\n")],
        ),
        ("firenet", ".X......XX......\n", ["1x16", "4x4"], &[(grid, "3\n"), (lines, "5\n")]),
        ("firenet", &".\n".repeat(20), ["20x1", "4x5"], &[(grid, "1\n")]),
        ("akari", "2 2\n- -\n- -\n", ["2x2", "3x2"], &[(grid, "-1\n"), ("--input judge", "0\n")]),
        (&labels, &flat.repeat(2), ["2x25", "5x5 each"], &[(grid, "5\n"), (lines, "5\n5\n")]),
        (&labels, "A B\n1 1\n2 2\n", ["`1`", "`A`"], &[(grid, "4\n")]),
    ];
    for (model, input, readings, choices) in cases {
        let refused = judge(model, input);
        assert_eq!(refused.out, "", "{input}");
        readings.iter().for_each(|reading| refused.assert_refused(reading));
        for (option, out) in choices {
            refused.assert_refused(option);
            let ended = judge(&format!("{model} {option}"), input);
            assert_eq!((&*ended.out, &*ended.err), (*out, ""), "{option} on {input}");
        }
    }
}

#[test]
fn one_sensible_reading_is_taken_without_a_word() {
    for (model, input, out) in [
        ("firenet", ".X.\n\n..\n\nXX.\n", "2\n1\n1\n"),
        ("firenet", "1\nX\n1\nX\n0\n", "0\n0\n"),
        ("firenet", ".X...X.\n", "3\n"),
        ("watchtowers", "1 2\n3 4\n\n5 6\n7 8\n", "10\n26\n"),
        ("watchtowers", "1,2\n3,4\n,\n5,6\n7,8\n", "10\n26\n"),
        ("watchtowers", "120 450\n300 999\n", "1869\n"),
        ("watchtowers", "5\n120\n33\n", "158\n"),
        ("watchtowers", "1X2\n345\n", "15\n"),
        ("akari", "2 2\n--\n--\n", "0\n"),
    ] {
        let ended = judge(model, input);
        assert_eq!((&*ended.out, &*ended.err), (out, ""), "{input}");
    }
}

#[test]
fn what_a_model_expects_can_leave_one_reading() {
    let model = |expectation| {
        Scratch::new(format!(
            r#"tile t numbers piece p on t expect "so" {expectation} maximize sum(value(c) for c in t if p at c)"#
        ))
    };
    for (expectation, input, out) in [
        ("cols == 1", "12\n34\n", "46\n"),
        ("rows == cols", "12\n34\n", "10\n"),
        ("rows == 1", "1 2\n\n3 4\n", "3\n7\n"),
        ("rows == cols", "1 2\n\n3 4\n", "10\n"),
        ("rows == 1", "1 1 1 1 1 1 1 1 1\n", "9\n"),
        ("cols == 2", "1,000\n2,000\n", "3\n"),
    ] {
        let ended = judge(&model(expectation).to_string(), input);
        assert_eq!((&*ended.out, &*ended.err), (out, ""), "{expectation} on {input}");
    }
}

#[test]
fn a_bare_star_battle_has_one_star_and_says_so_once() {
    let ended = judge("star-battle", &format!("{REGIONS}\n").repeat(3));
    assert_eq!(ended.out, "0\n0\n0\n");
    assert_eq!(
        ended.err.matches("does not give `stars`, so it is the default, 1").count(),
        1,
        "{ended:?}"
    );
}

#[test]
fn a_file_without_a_total_of_mines_has_none() {
    let count = |options: &str, input| {
        run(&format!("count minesweeper --format judge {options}"), input).out
    };
    assert_eq!(count("", "1-\n--\n"), "3\n");
    assert_eq!(count("", "2 2\n1-\n--\n"), "3\n");
    assert_eq!(count("", "2 2 2\n1-\n--\n"), "0\n");
    assert_eq!(count("--set mines=-1", "2 2 2\n1-\n--\n"), "3\n");
    // Ten of twelve cells.
    assert_eq!(count("--size 3x4", ""), "66\n");
}

#[test]
fn mines_need_no_total_and_may_lie_under_dots() {
    for input in ["1-1\n---\n01-\n", "1.1\n...\n01.\n"] {
        let ended = run("solve minesweeper --format json", input);
        let answer = ended.json().remove(0);
        let mines = answer["placements"].as_array().unwrap().iter();
        let cells: Vec<_> = mines.map(|mine| format!("{},{}", mine["row"], mine["col"])).collect();
        assert_eq!((cells.join(" "), ended.err), ("1,2 3,3".to_owned(), String::new()));
    }
}

/// Certificates are compared with the program row by row.
#[test]
fn a_total_of_mines_is_one_equation() {
    let rows = run("ground minesweeper", "1 2 1\n--\n").out;
    assert!(rows.contains("1 row") && rows.contains("mine_r1_c1 + mine_r1_c2 == 1"), "{rows}");
}

#[test]
fn the_text_says_where_each_parameter_comes_from() {
    for (options, input, shown) in [
        ("", "--\n", "no mines given"),
        ("--size 1x2", "", "mines = 10 (default)"),
        ("", "1 2 1\n--\n", "mines = 1 (header)"),
        ("--set mines=2", "1 2 1\n--\n", "mines = 2 (set)"),
    ] {
        for command in ["solve", "count", "explain", "ground"] {
            let ended = run(&format!("{command} minesweeper {options}"), input);
            assert!(ended.out.contains(shown), "{ended:?}");
        }
    }
}
