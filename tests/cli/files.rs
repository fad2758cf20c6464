//! Files as people save and paste them.

use crate::common::{Ended, Scratch, run};

const CLEAN: &str = "4\n.X..\n....\nXX..\n....\n2\nXX\n.X\n3\n.X.\nX.X\n.X.\n0\n";
const ANSWERS: &str = "5\n1\n5\n";

fn judge(model: &str, input: impl AsRef<[u8]>) -> Ended {
    run(&format!("solve {model} --engine sat --format judge"), input)
}

fn each_line(change: impl Fn(&str) -> String) -> String {
    CLEAN.lines().map(|line| change(line) + "\n").collect()
}

fn separated(separator: &str) -> String {
    each_line(|line| line.chars().map(String::from).collect::<Vec<_>>().join(separator))
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_answers() {
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\r\n"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('X', "x"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        format!("{CLEAN}\u{1a}"),
        format!("Sample Input\n\n{CLEAN}"),
        each_line(|line| format!("  {line} \t")),
        each_line(|line| format!("\u{a0}{line}\u{a0}")),
        separated(" "),
        separated("\t"),
        separated(","),
        separated("; "),
        separated("\u{a0}"),
        ".X..\n....\nXX..\n....\n\n\nXX\n.X\n \n.X.\nX.X\n.X.".to_owned(),
    ];
    let encoded = [utf16(CLEAN, u16::to_le_bytes), utf16(CLEAN, u16::to_be_bytes)];
    for input in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let ended = judge("firenet", &input);
        assert_eq!(
            (ended.code, &*ended.out, &*ended.err),
            (0, ANSWERS, ""),
            "{:?}",
            String::from_utf8_lossy(&input)
        );
    }
}

#[test]
fn a_model_may_be_saved_in_any_way_too() {
    let source = run("models firenet", "").out;
    for saved in [
        utf16(&source, u16::to_le_bytes),
        source.replace('\n', "\r").into(),
        format!("\u{feff}{}", source.trim()).into(),
    ] {
        let model = Scratch::new(saved);
        assert_eq!(judge(&model.to_string(), CLEAN).out, ANSWERS);
    }
}

#[test]
fn a_file_may_lack_its_last_line_and_have_words_but_no_boards_after_it() {
    for input in [
        CLEAN.replace("0\n", ""),
        format!("{CLEAN}0\n"),
        format!("{CLEAN}Sample Output\n5\n1\n5\n"),
    ] {
        let ended = judge("firenet", input);
        assert_eq!((ended.code, &*ended.out, &*ended.err), (0, ANSWERS, ""));
    }
    let more = format!("{CLEAN}1\n.\n");
    let ended = judge("firenet", &more);
    ended.assert_refused(":14: this follows the line that ends the file");
    assert_eq!(ended.out, ANSWERS);
    assert_eq!(judge("firenet --input judge", &more).code, 0);
    judge("robots", "1\n1 1\no\n1 1\no\n")
        .assert_refused(":4: this follows the last board announced");
}

#[test]
fn a_fault_comes_with_its_line_after_the_answers_before_it() {
    let cases = [
        ("2\n..\n.\n0\n", ":5: this row has 1 cell, but the header on line 3 says 2"),
        ("2\n..\n.?\n0\n", ":5: unknown character `?` in column 2"),
        ("3\n...\n...\n0\n", ":6: `0` is not a row"),
        ("2\n..\n..\n..\n0\n", ":6: the board has more rows"),
        ("2\n..\n", ":4: the file ends inside a board"),
        ("2 2\n..\n..\n", ":3: expected the header `size`"),
        ("3\n.,,.,.\n", ":4: a cell of this row is empty"),
        ("3\n.. .\n", ":4: `..` is not one cell"),
    ];
    for (tail, cause) in cases {
        for ending in ["\n", "\r\n", "\r"] {
            let file = Scratch::new(format!("1\n.\n{tail}").replace('\n', ending));
            let ended = judge(&format!("firenet {file}"), "");
            ended.assert_refused(cause);
            assert_eq!(ended.out, "1\n", "{tail:?} with {ending:?}");
        }
    }
    judge("firenet", "..\n...\n").assert_refused("<stdin>:2: this row has 3 cells");
    judge("firenet", "").assert_refused("there is no board");
    judge("firenet", b".\xff\n").assert_refused("is not text");
    judge("robots", "2\n1 1\no\n").assert_refused("after 1 of the 2 boards");
}

#[test]
fn a_row_of_tiles_is_never_taken_for_a_title() {
    judge("firenet", "..\n1\n.\n0\n").assert_refused("<stdin>:2");
    judge("firenet", ".?\n..\n").assert_refused("<stdin>:1: unknown character `?`");
}

#[test]
fn a_tile_is_never_taken_for_a_separator() {
    let model = Scratch::new(r#"tile gap ", " tile dot "." piece p on gap maximize count(p)"#);
    assert_eq!(judge(&model.to_string(), ".,. \n ,,.\n").out, "5\n");
}

#[test]
fn where_digits_are_tiles_the_rows_tell_a_header() {
    let size = |options: &str, input| {
        let line = run(&format!("solve akari --format json {options}"), input).json().remove(0);
        (line["rows"].as_u64().unwrap(), line["cols"].as_u64().unwrap())
    };
    assert_eq!(size("", "1 2\n--\n"), (1, 2));
    assert_eq!(size("--input judge", "1 2\n- -\n"), (1, 2));
    assert_eq!(size("--input grid", "1 2\n- -\n"), (2, 2));
    assert_eq!(size("", "1 2\n- -\n- -\n"), (3, 2));
    assert_eq!(size("", "11\n..\n"), (2, 2));
}

#[test]
fn a_file_for_another_model_says_which() {
    judge("firenet examples/lights.in", "")
        .assert_refused("the model `lights` would read this file");
    judge("firenet", "PHP\nHPP\n").assert_refused("the model `artillery` would read this file");
    let cut = judge("lights", "4 4\n");
    assert!(cut.code == 2 && !cut.err.contains("would read"), "{cut:?}");
    let large = format!("200 200\n{}0 0\n", format!("{}.\n", "#".repeat(199)).repeat(200));
    let file = Scratch::new(large);
    judge(&format!("firenet {file}"), "").assert_refused("`lights`");
}

#[test]
fn comments_and_titles_change_nothing() {
    let commented = format!(
        "# From the statement\n#\n{}",
        CLEAN.replace("2\n", "# the second\n2 # its size\n")
    );
    let bare = "Board one\n.X..\n# below the wall\n....\nXX.. # two walls\n....\nBoard two\nXX\n.X\n\n#3\n.X.\nX.X\n.X.\n";
    for input in [&commented, &bare.replace("Board two", "The second board")] {
        let ended = judge("firenet", input);
        assert_eq!((&*ended.out, &*ended.err), (ANSWERS, ""), "{input}");
    }
    assert_eq!(judge("lights", "#.\n..\n").out, "1\n");
}

#[test]
fn a_row_is_never_taken_for_a_comment_or_a_title() {
    for input in [
        "#..\n...\n...",
        "...\n###\n...",
        "...\n...\n###",
        ". . #\n. . .",
        "#o.\n...",
        "###\n###\n\n..\n..",
        "3\n...\n###\n...\n0",
    ] {
        let ended = judge("firenet", input);
        ended.assert_refused("unknown character `#`");
        assert_eq!(ended.out, "", "{input}");
    }
    judge("firenet", "abc.\n....\n").assert_refused(":1: unknown character `a`");
    judge("hashi", "about 2,0,3\n0,0,0\n1,0,2\n").assert_refused(":1: unknown character `a`");
    judge("hashi", "#DIV/0!,0,3\n0,0,0\n1,0,2\n").assert_refused(":1: unknown character `#`");
    judge("watchtowers", "None 1 2\n3 4 5\n").assert_refused(":1: unknown character `N`");
    judge("firenet", "..\n..\nwall\n..\n").assert_refused(":3: unknown character `w`");
}

#[test]
fn a_bad_header_and_an_address_are_named_as_such() {
    for (model, input, cause) in [
        (
            "masyu",
            "3 3h\n- - -\n- - -\n- - -\n",
            ":1: expected the header `rows cols`, found `3 3h`: `3h` is not",
        ),
        ("hitori", "3x3\n1 2 3\n2 3 1\n3 1 2\n", "`3x3` is not a whole number"),
        ("skyscrapers", "2 2 2 D\n1 2\n2 1\n1 2\n2 1\n- -\n- -\n", "`D` is not a whole number"),
        ("masyu", "https://puzz.link/p?mashu/5/5/0a0300i00\n", "addresses are not read"),
        ("sudoku", "puzz.link/p?sudoku/4/4/1h2j3h4i\n", "addresses are not read"),
        ("nonogram", "http://pzv.jp/p.html?nonogram/2/2/1g1g1g1g\n", "addresses are not read"),
    ] {
        let ended = judge(model, input);
        ended.assert_refused(cause);
        assert!(!ended.err.contains("--tile"), "{ended:?}");
    }
}
