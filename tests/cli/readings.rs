//! Files that could be read in more than one way: each is read right, refused, or warned of.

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

#[track_caller]
fn assert_warned(ended: &Ended, out: &str, warning: &str) {
    assert_eq!((ended.code, &*ended.out), (0, out), "{ended:?}");
    assert_eq!(ended.err.matches(warning).count(), 1, "{ended:?}");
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
        "\t1 200\n  3 400\n",
        "\t1,200\n3,400\t\n",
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
fn an_empty_row_parts_two_boards_with_a_warning() {
    for gap in ["1,2\n,\n3,4\n", "1,2\n \n3,4\n", "1\t2\n\t\n3\t4\n", "1;2\n\"\";\"\"\n3;4\n"] {
        assert_warned(&judge("watchtowers", gap), "3\n7\n", ":2: this row is empty");
    }
    assert_eq!(judge("watchtowers", "1 2\n\t\n3 4\n").err, "");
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

#[test]
fn another_plausible_reading_is_named_once() {
    let flat = "1,1,2,2,2,1,1,2,3,2,4,4,3,3,2,4,4,3,5,5,4,4,5,5,5\n";
    for (model, input, out, warning) in [
        ("watchtowers", "123\n456\n789\n", "1368\n", "3x1; if each digit is a cell"),
        ("star-battle", flat, "-1\n", "one row, 1x25; if it is 5x5"),
        ("star-battle", &flat.repeat(2), "-1\n", "if each is a board of 5x5"),
        ("star-battle", &format!("A B C D E\n{}", separated(DIGITS, " ")), "-1\n", "mixes labels"),
        ("minesweeper", "1#1\n###\n01#\n", "-1\n", "no cell can take a piece"),
        ("minesweeper", "1-1\n---\n01-\n", "-1\n", "`--set mines=-1`"),
    ] {
        let many = format!("{input}\n").repeat(50);
        assert_warned(&judge(model, &many), &out.repeat(50), warning);
    }
    assert_warned(&judge("akari", "2 2\n- -\n- -\n"), "0\n", "may be a row");
    assert_eq!(judge("akari --input judge", "2 2\n- -\n- -\n").err, "");
    assert_eq!(judge("akari", "2 2\n--\n--\n").err, "");
    assert_warned(&judge("minesweeper", "2 2\n- -\n- -\n"), "-1\n", "may be the board's size");
}

#[test]
fn a_contest_may_hold_a_board_that_is_all_wall() {
    assert_eq!(judge("firenet", "1\nX\n1\n.\n1\nX\n0\n").err, "");
    assert_warned(&judge("firenet", "1\nX\n1\nX\n0\n"), "0\n0\n", "no cell can take a piece");
}

#[test]
fn mines_need_no_total_and_may_lie_under_dots() {
    for input in ["1-1\n---\n01-\n", "1.1\n...\n01.\n"] {
        let ended = run("solve minesweeper --set mines=-1 --format json", input);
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
        ("", "--\n", "mines = 10 (default)"),
        ("", "1 2 1\n--\n", "mines = 1 (header)"),
        ("--set mines=2", "1 2 1\n--\n", "mines = 2 (set)"),
    ] {
        for command in ["solve", "count", "explain", "ground"] {
            let ended = run(&format!("{command} minesweeper {options}"), input);
            assert!(ended.out.contains(shown), "{ended:?}");
        }
    }
}
