//! Conditions, computed cells, numbers and connectivity, against counts that are known from elsewhere.

use gridproof::{Model, Question};

use crate::common::{ENGINES, Scratch, run, solve, solver};

const HEAD: &str = r#"tile open "." tile wall "X" "#;

#[track_caller]
fn assert_count(statements: &str, board: &str, expected: u32) {
    let model = Model::parse(&format!("{HEAD}{statements} satisfy")).unwrap();
    for engine in ENGINES {
        let tally = solver(&model, engine)
            .count(&model.board(board.split('/')).unwrap(), Question::All)
            .unwrap();
        assert_eq!(tally.count, Some(expected.into()), "{engine}: {statements}");
    }
}

#[track_caller]
fn assert_number(expression: &str, expected: i64) {
    let model = Model::parse(&format!("{HEAD} piece p on open maximize {expression}")).unwrap();
    assert_eq!(solve(&model, "..../.X../....", "backtrack").value, Some(expected), "{expression}");
}

/// The rows of a model on a blank board, as `ground` prints them, and its number of variables.
fn rows(statements: &str, size: &str) -> (Vec<String>, usize) {
    let model = Scratch::new(format!("{HEAD}{statements} satisfy"));
    let text = run(&format!("ground {model} --size {size}"), "").out;
    let json = run(&format!("ground {model} --size {size} --format json"), "").json();
    let rows = text.lines().filter(|line| {
        line.starts_with("  ") && line.contains('=') && !line.contains("exactly when")
    });
    (
        rows.map(|row| row.trim().to_owned()).collect(),
        json[0]["variables"].as_array().unwrap().len(),
    )
}

#[test]
fn each_connective_has_its_truth_table() {
    for (word, true_rows) in [("and", 1), ("or", 3), ("implies", 3), ("iff", 2), ("and not", 1)] {
        assert_count(
            &format!("piece p on open rule \"r\" p at cell(1,1) {word} p at cell(1,2)"),
            "..",
            true_rows,
        );
    }
    assert_count(
        "piece p on open rule \"r\" count(p) != 2 and count(p) > 0 and count(p) < 4",
        "....",
        8,
    );
    assert_count("piece p on open rule \"r\" all(p at c for c in wall)", "..", 4);
    assert_count("piece p on open rule \"r\" any(p at c for c in wall)", "..", 0);
}

#[test]
fn numbers_and_cells_come_out_as_by_hand() {
    for (expression, expected) in [
        ("-7 / 2", -4),
        ("-7 % 2", 1),
        ("7 % -2", -1),
        ("10 * rows + cols", 34),
        ("sum(10 * row(c) + col(c) for c in wall)", 22),
        ("size(wall | cell(1,1) | cell(2,2) | cell(9,9))", 2),
        ("size(between(cell(1,1), cell(3,3)) | between(cell(1,1), cell(2,4)))", 1),
        ("sum(size(b) * size(b) for b in blocks(2, 3))", 36 + 4 + 9 + 1),
        ("sum(1 for w in windows((0,0) (1,2)))", 4),
        // 3 rows, 4 columns and 4 diagonals take 42 of the 66 pairs, and each other pair is a line.
        ("sum(1 for l in lines(cells))", 35),
        ("sum(a * b for a in 1..3, b in a..3 if a != b)", 2 + 3 + 6),
        ("sum(1 for s in (0,1) (1,0) (2,2) if cell(2,2) - s in open)", 2),
    ] {
        assert_number(expression, expected);
    }
}

#[test]
fn numbered_pieces_give_the_latin_squares() {
    let latin = "piece d 1..rows on open rule \"full\" for c in cells: d at c
        rule \"r\" for r in rows(cells): distinct(d in r) rule \"c\" for k in cols(cells): distinct(d in k)";
    assert_count(latin, ".../.../...", 12);
    assert_count(
        "piece d 1..4 on open rule \"rising\" 0 < d(cell(1,1)) and d(cell(1,1)) < d(cell(1,2))",
        "..",
        6,
    );
    assert_count("piece d 0..2 on open rule \"r\" for c in cells: d(c) == 0", "..", 4);
}

#[test]
fn runs_are_placed_in_as_many_ways_as_their_gaps_can_be_shared_out() {
    let runs = |list: &str| {
        format!("piece p on open rule \"r\" for r in rows(open): runs(p in r) == {list}")
    };
    assert_count(&runs("[2, 1, 3]"), "..........", 10);
    assert_count(&runs("[]"), "...", 1);
    assert_count(&runs("[2]"), ".X..", 1);
    assert_count("piece p on open rule \"r\" not runs(p in cells) == [1, 1]", ".....", 32 - 6);
}

#[test]
fn connected_sets_are_counted_as_in_the_oeis() {
    // A059525, and the empty set.
    assert_count(
        "piece p on open rule \"r\" connected(c in cells if p at c)",
        ".../.../...",
        218 + 1,
    );
    // A140517 has the cycles of a grid, which are the outlines of the second model.
    let cycles = "piece e on open fills (0,0) (0,1) turned 0 90 rule \"some\" count(e) > 0 rule \"one\" connected(e)
        rule \"degree\" for c in cells: count(e at c) == 0 or count(e at c) == 2";
    assert_count(cycles, "..../..../..../....", 213);
    let outlines =
        "piece p on open rule \"some\" count(p) > 0 rule \"in\" connected(c in cells if p at c)
        rule \"out\" connected(c in cells if not p at c, outside)";
    assert_count(outlines, ".../.../...", 213);
}

#[test]
fn solutions_that_differ_in_helpers_alone_are_one() {
    let model = "piece p on open piece h on open helper rule \"r\" count(h) == count(p)";
    assert_count(model, "...", 8);
    assert_count(&model.replace("helper", ""), "...", 20);
}

#[test]
fn natural_statements_give_few_rows() {
    let clause =
        rows("piece a on open piece b on open rule \"r\" a at cell(1,1) or b at cell(1,2)", "1x2");
    assert_eq!(clause, (vec!["a_r1_c1 + b_r1_c2 >= 1".to_owned()], 4));
    let decided = rows(
        "piece a on open rule \"r\" for c in cells: col(c) > 1 or size(wall) == 0 and a at c",
        "1x3",
    );
    assert_eq!(decided, (vec!["cell (1,1): a_r1_c1 >= 1".to_owned()], 3));
    let (distinct, variables) = rows("piece d 1..2 on open rule \"r\" distinct(d in cells)", "1x3");
    assert!(
        variables == 6
            && distinct.contains(&"d_r1_c1_n2 + d_r1_c2_n2 + d_r1_c3_n2 <= 1".to_owned())
    );
    let (given, _) = rows("piece d 1..9 on open rule \"r\" d(cell(1,1)) == 5", "1");
    assert_eq!(given.last().unwrap(), "d_r1_c1_n5 >= 1");
    let twice = "piece a on open let many = count(a) >= 2
        rule \"r\" sum(1 for c in cells if many) + sum(1 for c in cells if not many) * 2 <= 7";
    assert_eq!(rows(twice, "1x4").1, 5);
}

#[test]
fn what_a_board_lacks_is_named_with_its_rule_and_cell() {
    let parts = "judge header rows cols, line top per col, grid, grid room tile clue like \"{n?}w\" piece p on open";
    let file = "1 2\n- 1\n. w\na 7\n";
    for (demand, cause) in [
        ("for c in cells: n(c) == 1", "the cell (1,1) holds `.`, and has no `n`"),
        ("for c in cells: count(p) == top(c)", "entry 1 of `top` is `-`"),
        (
            "for c in cells: room(c) != room(c + (0,1))",
            "`room` is read at (1,3), which is off the board",
        ),
        ("for c in cells: room(c) > 1", "the `room` of the cell (1,1) is `a`, which is no number"),
        ("count(p) == 1 / size(wall)", "1 is divided by 0"),
        (
            "for k in 1..1000000000000: count(p) <= k",
            "past the limit of 4,000,000,000 grounding steps",
        ),
        (
            "for a in 1..9999, b in 1..9999, c in 1..9999: a + b + c > 0",
            "past the limit of 4,000,000,000 grounding steps",
        ),
    ] {
        let (model, solution) = (
            Scratch::new(format!("{HEAD}{parts} rule \"mine\" {demand} satisfy")),
            Scratch::new("[]"),
        );
        for command in [format!("solve {model}"), format!("verify {model} --solution {solution}")] {
            let ended = run(&command, file);
            ended.assert_refused(cause);
            ended.assert_refused("rule \"mine\"");
        }
    }
    let model = Scratch::new(format!("{HEAD}{parts} satisfy"));
    run(&format!("solve {model}"), "1 2\n- 1\n. w\n")
        .assert_refused("row 1 of the layer `room`, with 2 labels");
    run(&format!("generate {model} --size 3"), "").assert_refused("no boards can be generated");
}

#[test]
fn each_new_word_may_still_be_a_name() {
    let words = "let and or not iff all any rows cols row col size cells cell between within lines blocks windows distinct \
        helper runs connected outside grid line lists per like has region drawn shaded outline number";
    for word in words.split_whitespace() {
        let source = format!(
            "tile {word} \".\" param {word} = 1 shape {word} = (0,1) piece {word} on {word} reaches {word} judge header size {word}
             rule \"r\" for s in segments({word}): count({word} in s) <= {word}
             rule \"s\" for {word} in {word}: count({word} at {word}) >= {word} implies count({word} in {word} + {word}) <= {word} - 1
             maximize {word} * count({word}) + sum({word} for c in {word} if {word} + {word} <= 1)"
        );
        let model = Model::parse(&source).unwrap_or_else(|fault| panic!("{word}: {fault}"));
        assert_eq!(solve(&model, ".../.../...", "sat").value, Some(3), "{word}");
    }
}
