//! Puzzles in the files that collections keep them in.

use crate::common::{Ended, Scratch, run};

const SUDOKU: &str =
    "3...6..1.....9...2..135..7..1...7.3......6..7.345.2...15..7.8.348......1..781....";
const SOLVED: &str =
    "379264518865791342241358976618947235592136487734582169156479823483625791927813654";

fn solve(model: &str, input: &str) -> Ended {
    run(&format!("solve {model} --engine auto --format grid"), input)
}

fn rows(line: &str) -> Vec<&str> {
    (0..9).map(|row| &line[9 * row..][..9]).collect()
}

/// Each row with `between` after each cell but the last, and `bar` in its place between boxes.
fn spelt(line: &str, between: &str, bar: &str) -> Vec<String> {
    let cells = |third: &[u8]| {
        Vec::from_iter(third.iter().map(|&it| char::from(it).to_string())).join(between)
    };
    rows(line)
        .iter()
        .map(|row| Vec::from_iter(row.as_bytes().chunks(3).map(cells)).join(bar))
        .collect()
}

fn banded(rows: &[String], rule: &str) -> String {
    Vec::from_iter(rows.chunks(3).map(|band| band.join("\n"))).join(&format!("\n{rule}\n"))
}

fn sudoku_forms() -> Vec<String> {
    let (zeros, dashes) = (SUDOKU.replace('.', "0"), SUDOKU.replace('.', "-"));
    let framed = |left: &str, rows: Vec<String>| {
        Vec::from_iter(rows.iter().map(|row| format!("{left}{row}{}", left.trim())))
    };
    let fence = "+-------+-------+-------+";
    vec![
        SUDOKU.into(),
        zeros.clone(),
        format!("{SUDOKU} # rated 3.4"),
        format!("{SUDOKU}  1250 easy"),
        format!("00c0ffee12ab {zeros}  2.3"),
        format!("quizzes,solutions\n{zeros},{SOLVED}"),
        format!("id,solution,puzzle,clues\n7,{SOLVED},\"{SUDOKU}\",30"),
        format!("1\n{zeros}"),
        format!("puzzle,solution\n,-\n{zeros},{SOLVED}"),
        spelt(&zeros, ",", ",").join(","),
        rows(SUDOKU).join(" "),
        rows(SUDOKU).join("\n"),
        rows(&zeros).join("\n"),
        rows(&zeros).join("\n\n"),
        rows(&dashes).join("\n"),
        format!("9 9\n{}", rows(&zeros).join("\n")),
        format!("1\n{}", rows(&zeros).join("\n")),
        format!("Grid 01\n{}", rows(&zeros).join("\n")),
        format!("#Aan author\n#B01-02-2020\n[Puzzle]\n{}", rows(SUDOKU).join("\n")),
        spelt(&zeros, "", " ").join("\n"),
        spelt(SUDOKU, ",", ",").join("\n").replace('.', ""),
        spelt(SUDOKU, "\t", "\t").join("\n").replace('.', ""),
        format!("9,9\n{}", spelt(SUDOKU, ";", ";").join("\n").replace('.', "")),
        banded(&spelt(SUDOKU, " ", "  "), ""),
        banded(&spelt(&zeros, "", " "), ""),
        banded(&spelt(SUDOKU, "", "|"), "-----------"),
        banded(&spelt(&zeros, "", "|"), "---+---+---"),
        banded(&spelt(SUDOKU, "", "!"), "---!---!---"),
        banded(&spelt(SUDOKU, "", ""), "---------"),
        banded(&spelt(&dashes, " ", " | "), "- - - - - - - - - - -"),
        banded(&spelt(SUDOKU, " ", " │ "), "──────┼───────┼──────"),
        format!("9 9\n{}", banded(&spelt(SUDOKU, " ", " | "), "------+-------+------")),
        format!("{fence}\n{}\n{fence}", banded(&framed("| ", spelt(SUDOKU, " ", " | ")), fence)),
        format!(
            "*-----------*\n{}\n*-----------*",
            banded(&framed("|", spelt(SUDOKU, "", "|")), "|---+---+---|")
        ),
    ]
}

#[test]
fn a_sudoku_is_read_in_every_usual_form() {
    let solved = spelt(SOLVED, " ", " ").join("\n") + "\n";
    for form in sudoku_forms() {
        let ended = solve("sudoku", &form);
        assert_eq!((&*ended.out, &*ended.err), (&*solved, ""), "\n{form}");
        let twice = solve("sudoku", &format!("{form}\n\n{form}\n").replace('\n', "\r\n"));
        assert_eq!((twice.out, &*twice.err), (format!("{solved}\n{solved}"), ""), "\n{form}");
    }
}

#[test]
fn sudokus_may_follow_each_other_without_a_gap() {
    let grid = rows(SUDOKU).join("\n") + "\n";
    let separated = spelt(SUDOKU, ",", ",").join(",") + "\n";
    for (one, count) in
        [(format!("{SUDOKU}\n"), 81), (separated, 200), (format!("Grid 7\n{grid}"), 3), (grid, 3)]
    {
        let ended = run("solve sudoku --engine auto --format judge", one.repeat(count));
        assert_eq!((ended.out, &*ended.err), ("0\n".repeat(count), ""), "{one}");
    }
}

#[test]
fn sixteen_cells_are_a_small_sudoku_unless_they_may_be_a_row() {
    let small = "1..4.4.22.4..3.1\n";
    assert_eq!(solve("sudoku", small).out, "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n");
    solve("sudoku", &small.repeat(16)).assert_refused("one board of 16x16, or a board of 4x4 each");
    assert_eq!(
        run("solve sudoku --input lines --format judge", small.repeat(16)).out,
        "0\n".repeat(16)
    );
    let large = format!("{small}\n{}", format!("{}\n\n", ".".repeat(16)).repeat(14))
        + &format!("9{}", ".".repeat(15));
    assert_eq!(run("solve sudoku --engine auto --format json", large).json()[0]["rows"], 16);
}

#[test]
fn a_damaged_sudoku_gets_no_answer() {
    let grid = rows(SUDOKU);
    for (input, cause) in [
        (SUDOKU[1..].to_owned(), "1x80"),
        (format!("{},{SOLVED}", SUDOKU.replacen('.', "O", 1)), "unknown character `O`"),
        (format!("{},{SOLVED}", &SUDOKU[1..]), "80 cells"),
        (format!("{SUDOKU},{}", SOLVED.replace('3', "4")), "neither is the other filled in"),
        (grid[..8].join("\n"), "8x9"),
        (
            format!("{}\n\n{}", grid[..8].join("\n"), grid.join("\n")),
            ":1: the model expects \"a Sudoku is a square\"",
        ),
        (format!("{}\n{}", grid.join("\n"), grid[0]), "10x9"),
        (
            format!("9 9\n{}\n{}\n", rows(SOLVED).join("\n"), &SOLVED[..9]),
            ":11: the board has more rows",
        ),
        (grid.join("\n").replacen("....9", "...9", 1), ":2: this row has 8 cells"),
        (",0,1,2,3\n0,1,,,4\n1,,4,,2\n2,2,,4,\n3,,3,,1\n".to_owned(), "may number the others"),
    ] {
        let ended = solve("sudoku", &input);
        ended.assert_refused(cause);
        assert_eq!(ended.out, "", "{input}");
    }
}

#[test]
fn packed_rows_and_fields_read_as_spaced_ones() {
    for (model, spaced, forms) in [
        (
            "hitori",
            "3 3 2 4/1 1 4 1/4 1 3 2/1 2 3 1",
            &["3324/1141/4132/1231", "4/3324/1141/4132/1231"][..],
        ),
        (
            "slitherlink",
            "2 - - -/3 1 3 1/- 2 2 -",
            &["2.../3131/.22.", "2---/3131/-22-", "2,,,/3,1,3,1/,2,2,"],
        ),
        (
            "hashi",
            "2 - 3/- - -/1 - 2",
            &[
                "2.3/.../1.2",
                "203/000/102",
                "2,0,3/0,0,0/1,0,2",
                "2,,3/,,/1,,2",
                "3,3,/2,0,3/0,0,0/1,0,2",
            ],
        ),
        (
            "kakuro",
            "- 12, 3, 13,/,19 0 0 0/,9 0 0 0",
            &[
                r"\,12\,3\,13\/\19,,,/\9,,,",
                r"3,4/\,12\,3\,13\/\19,,,/\9,,,",
                r"\|12\|3\|13\/\19|||/\9|||",
                r"| X | 12\- | 3\- | 13\- |/|---|---|---|---|/| -\19 | | | |/| -\9 | | | |",
                r"* 12\0 3\0 13\0/0\19 . . ./0\9 . . .",
                r#"-,"12,","3,","13,"/",19",,,/",9",,,"#,
            ],
        ),
    ] {
        let solutions = |input: &str| {
            let ended = run(
                &format!("count {model} --list --engine sat --format json"),
                input.replace('/', "\n"),
            );
            assert_eq!((ended.code, &*ended.err), (0, ""), "{input}");
            let lines = ended.json().into_iter();
            Vec::from_iter(lines.map(|line| {
                ["count", "rows", "cols", "placements", "solutions"].map(|it| line[it].clone())
            }))
        };
        let expected = solutions(spaced);
        assert_ne!(expected.last().unwrap()[0], "0", "{model}");
        forms.iter().for_each(|form| assert_eq!(solutions(form), expected, "{form}"));
    }
    assert_eq!(
        solve("hitori", "3324\n1141\n4132\n1231").out,
        "# 3 2 4\n1 # 4 #\n4 1 3 2\n# 2 # 1\n"
    );
    assert_eq!(run("count hashi --format judge", "2,0,3,0,0\n0,0,0,0,0\n1,0,4,0,2\n").out, "2\n");
    solve("slitherlink", "2,3,\n,1,\n,,2\n")
        .assert_refused("header of a board of 2x3, or the first row");
    solve("hitori", "3324\n114\n4132\n1231").assert_refused(":2: this row has 3 cells");
}

const NON: &str = "title \"A hook\"\nby \"nobody\"\nwidth 4\nheight 3\n\nrows\n1,2\n\n4\n\ncolumns\n1,1\n1\n1,1\n1,1\n\ngoal \"101100001111\"\n";
const HOOK: &str = "# . # #\n. . . .\n# # # #\n";

#[test]
fn a_nonogram_may_have_keys() {
    let swapped = "height 3\nwidth 4\nColumns:\n1 1\n1\n1 1\n1 1\nRows:\n\n1 2\n0\n4";
    for form in [NON, swapped, &NON.replace('\n', "\r\n"), &format!("# a comment\n{NON}")] {
        let ended = solve("nonogram", form);
        assert_eq!((&*ended.out, &*ended.err), (HOOK, ""), "{form}");
    }
    assert_eq!(solve("nonogram", &format!("{NON}====\n{NON}{NON}")).out, [HOOK; 3].join("\n"));
    for (input, cause) in [
        (NON.replace("height 3\n", ""), "has no `height`"),
        (
            NON.replace("width 4", "width 3"),
            ":11: `columns` has 4 lines, but a board of 3x3 needs 3",
        ),
        (NON.replace("1,2", "1a,2b"), ":7: "),
        (NON.replace("1,2", "1,1"), "the same ink"),
    ] {
        let ended = solve("nonogram", &input);
        ended.assert_refused(cause);
        assert_eq!(ended.out, "");
    }
}

#[test]
fn a_model_of_ones_own_gets_the_layouts_that_it_declares() {
    let rules = r#"tile open "." tile given numbers piece digit 1..rows on cells
        expect "a square" rows == cols
        rule "full" for c in cells: digit at c
        rule "kept" for c in given: digit(c) == value(c)
        rule "latin" for s in segments(cells): distinct(digit in s)
        satisfy"#;
    let (plain, declared) =
        (Scratch::new(rules), Scratch::new(format!("layout packed, ruled, lines {rules}")));
    for form in ["1..4.4.22.4..3.1", "1.|.4\n.4|.2\n--+--\n2.|4.\n.3|.1"] {
        assert_eq!(solve(&declared.to_string(), form).out, "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n");
        assert_eq!(solve(&plain.to_string(), form).code, 2);
    }
    let keyed = Scratch::new(
        r#"judge header rows cols, line top per col, grid
           layout keyed "h" rows "w" cols "sums" top "map" grid
           tile open "." tile wall "X" piece p on open
           rule "sums" for k in cols(open): count(p in k) == top(k) maximize count(p)"#,
    );
    assert_eq!(
        run(&format!("solve {keyed} --format judge"), "map\n.X.\n...\nw 3\nh 2\nsums\n2 1 0\n").out,
        "3\n"
    );
}
