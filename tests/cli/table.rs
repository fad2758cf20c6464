//! `gridproof table`, against terms from the OEIS.

use crate::common::{Scratch, run};
use crate::docs::{blocks, page};

fn b_file(terms: &[u32]) -> String {
    (1..).zip(terms).map(|(n, term)| format!("{n} {term}\n")).collect()
}

#[test]
fn b_files_have_the_published_terms() {
    for (arguments, terms) in [
        ("queen-domination --size 1..6", &[1, 1, 1, 2, 3, 3][..]), // A075458
        ("queens --size 4,1..3,4..6 --count", &[1, 4, 8, 2, 10, 4]), // A000170 from 4 on
        ("costas --size 1..5 --distinct", &[1, 1, 1, 2, 6]),       // A001441
        ("grid-domination --size 2x1..6", &[1, 2, 2, 3, 3, 4]),    // (n + 2) / 2
        ("grid-domination --size 1..6x2", &[1, 2, 2, 3, 3, 4]),
    ] {
        let ended = run(&format!("table {arguments} --format bfile --require agreed"), "");
        assert_eq!((ended.code, &ended.out), (0, &b_file(terms)), "{arguments}: {}", ended.err);
    }
}

#[test]
fn every_format_shows_the_term_and_its_check() {
    let table = |format| {
        run(&format!("table kings --size 3 --count --require agreed --format {format}"), "")
    };
    let text = table("text").out;
    let words: Vec<_> = text.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!([words[0], words[1], words[2], words[5]], ["3x3", "4", "agreed", "1"]);
    assert!(table("csv").out.contains("symmetric\n3,3,3,optimal,4,4,1,agreed,"));
    let latex = table("latex").out;
    assert!(latex.contains("3 & $4$ & 1 & agreed & ") && latex.ends_with("\\end{tabular}\n"));
    let json = &table("json").json()[0];
    assert!(json["n"] == 3 && json["count"] == "1" && json["crosscheck"] == "agreed");
    assert!(run("table kings --size 3 --require certified", "").out.contains("certified"));
}

#[test]
fn an_unproved_size_is_no_term() {
    let table =
        |format| run(&format!("table no-square --size 14 --time-limit 0.2 --format {format}"), "");
    let (text, terms) = (table("text"), table("bfile"));
    assert!(text.code == 3 && text.out.contains("not proved"), "{text:?}");
    assert_eq!((terms.code, &terms.out[..]), (3, ""));
}

#[test]
fn a_difference_from_a_b_file_fails() {
    let against = |text: &str| {
        let file = Scratch::new(text);
        run(&format!("table kings --size 2..4 --against {file}"), "")
    };
    for same in
        ["2 1\n3 4\n", "\u{feff}# kings\r\n\r\n2\t1 # one\r\n3  4", "n;a(n)\n\"2\";\"1\"\n3;4\n"]
    {
        let ended = against(same);
        assert!(ended.code == 0 && ended.err.contains("2 terms the same, 1 not in"), "{ended:?}");
    }
    let ended = against("2 1\n3 5\n4 4\n");
    assert!(ended.code == 1 && ended.err.contains("has 5, but the table has 4"), "{ended:?}");
    against("2 1\n3 1,200\n").assert_refused(":2: expected n and its term");
    against("2 1.0\n3 4\n").assert_refused(":1: expected n and its term");
    against("2 1\n2 2\n").assert_refused(":2: n = 2 has another term");
    against("7 16\n").assert_refused("no term for any of these sizes");
    against("").assert_refused("it has no line");
}

#[test]
fn what_makes_no_table_is_refused() {
    for (arguments, cause) in [
        ("kings --size 5..2", "is empty"),
        ("kings --size 0..3", "from 1"),
        ("kings --size 1..9999", "cells to a board"),
        ("kings --size 1..999x1..999", "100,000 sizes"),
        ("kings --size 1..2x1..2 --format bfile", "one side that varies"),
        ("costas --size 3 --format bfile", "no objective"),
        ("kings --size 3 --count --require certified", "no certificate"),
        ("nonogram --size 3", "only a file gives"),
    ] {
        run(&format!("table {arguments}"), "").assert_refused(cause);
    }
}

#[test]
fn the_commands_of_the_manual_succeed() {
    let page = page("tables.md");
    let commands: Vec<_> = blocks(&page, "sh").flat_map(str::lines).collect();
    assert!(commands.len() >= 4);
    for command in commands {
        let ended = run(command.strip_prefix("gridproof ").unwrap(), "");
        assert!(ended.code == 0 && !ended.out.is_empty(), "{command}: {ended:?}");
    }
}

#[test]
fn an_index_numbers_the_terms() {
    // OEIS A003763 has a term for each even side.
    let table = "table benches/compare/models/hamiltonian-cycles.gp --count --index 'rows / 2' --format bfile";
    assert_eq!(run(&format!("{table} --size 2,4,6"), "").out, "1 1\n2 6\n3 1072\n");
    let published = Scratch::new("1 1\n2 7\n");
    assert_eq!(run(&format!("{table} --size 2,4 --against {published}"), "").code, 1);
    run(&format!("{table} --size 2..4"), "").assert_refused("is 1 for both 2x2 and 3x3");
    assert_eq!(
        run("table kings --size 1x2,3x4 --index rows*cols --format bfile", "").out,
        "2 1\n12 4\n"
    );
    run("table kings --size 1..3 --index rows-2", "").assert_refused("no number from 0 up for 1x1");
    run("table kings --size 1..3 --index side", "")
        .assert_refused("no formula in `rows` and `cols`");
}

#[test]
fn a_table_may_end_at_its_first_unproved_size() {
    let table =
        "table queen-domination --size 2,30,31 --engine auto --time-limit 0.3 --format json";
    let ended = run(&format!("{table} --stop-at-unproved"), "");
    assert_eq!((ended.code, ended.json().len()), (3, 2));
    assert_eq!(run(table, "").json().len(), 3);
}

#[test]
fn a_table_by_value_has_a_polynomial_for_each_size() {
    let table = |format| run(&format!("table kings --size 2x3 --by-value --format {format}"), "");
    assert!(table("latex").out.contains("& $1 + 6x + 4x^{2}$ &"));
    assert!(
        table("csv").out.ends_with(",0:1 1:6 2:4\n")
            && table("text").out.ends_with("  0:1 1:6 2:4\n")
    );
    table("bfile").assert_refused("one number for each size");
}

#[test]
fn without_a_formula_a_size_that_is_not_listed_has_its_index_too() {
    assert_eq!("8x1..3".parse::<gridproof::Sizes>().unwrap().index((8, 7)), Some(7));
}
