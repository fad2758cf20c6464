//! Counts against published tables, a brute force and engines that lie.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use gridproof::engine::{self, Engine, Family, Request, Unfinished, Visitor};
use gridproof::program::{Outcome, Program};
use gridproof::{BigUint, Crosscheck, Model, Question, Settings, Solver};

use crate::common::{Scratch, run, solver};

#[track_caller]
fn assert_counts(arguments: &str, expected: &str) {
    let ended = run(&format!("count {arguments} --format judge"), "");
    assert_eq!((ended.code, ended.out.trim()), (0, expected), "{arguments}: {}", ended.err);
}

#[test]
fn the_published_counts_come_out() {
    // OEIS A000170 and A002562; A002564 and A002563; A018807.
    assert_counts("queens --size 8 --engine auto", "92");
    assert_counts("queens --size 8 --engine auto --distinct", "12");
    assert_counts("queens --size 12 --engine auto", "14200");
    assert_counts("queen-domination --size 8 --engine auto", "4860");
    assert_counts("queen-domination --size 8 --engine auto --distinct", "638");
    assert_counts("kings --size 10 --engine auto", "32572756");
}

#[test]
fn the_pentominoes_fill_their_rectangle_in_the_published_ways() {
    let ended = run("count pentominoes --size 6x10 --engine auto --distinct --format json", "");
    assert_eq!(
        (&ended.json()[0]["total"], &ended.json()[0]["count"]),
        (&"9356".into(), &"2339".into())
    );
}

#[test]
fn a_count_may_exceed_a_machine_word() {
    let ended = run("count firenet --engine auto --format json", "..X".repeat(100));
    assert_eq!(ended.json()[0]["count"], (BigUint::from(1_u8) << 100_u32).to_string());
}

type Cells = BTreeSet<(usize, usize)>;

/// The largest sets of open cells of which no two see each other.
fn largest_nets(open: &[Vec<bool>]) -> BTreeSet<Cells> {
    let cells = (0..open.len()).flat_map(|row| (0..open[0].len()).map(move |col| (row, col)));
    let mut nets = vec![Cells::new()];
    for (row, col) in cells.filter(|&(row, col)| open[row][col]) {
        let sees = |&(top, left): &(usize, usize)| {
            top == row && (left..col).all(|at| open[row][at])
                || left == col && (top..row).all(|at| open[at][col])
        };
        let grown =
            nets.iter().filter(|net| !net.iter().any(sees)).map(|net| net | &[(row, col)].into());
        nets.extend(grown.collect::<Vec<_>>());
    }
    let most = nets.iter().map(Cells::len).max();
    nets.into_iter().filter(|net| Some(net.len()) == most).collect()
}

/// The number of symmetries of some solutions, and of their orbits.
fn orbits(all: &BTreeSet<Cells>, rows: usize, cols: usize) -> (usize, usize) {
    let image = |net: &Cells, motion: usize| -> Cells {
        let moved = |&(row, col): &(usize, usize)| {
            let row = if motion & 1 == 0 { row } else { rows - 1 - row };
            let col = if motion & 2 == 0 { col } else { cols - 1 - col };
            if motion & 4 == 0 { (row, col) } else { (col, row) }
        };
        net.iter().map(moved).collect()
    };
    let motions = 0..if rows == cols { 8 } else { 4 };
    let group: Vec<_> =
        motions.filter(|&it| all.iter().all(|net| all.contains(&image(net, it)))).collect();
    let least: BTreeSet<_> =
        all.iter().map(|net| group.iter().map(|&it| image(net, it)).min()).collect();
    (group.len(), least.len())
}

#[test]
fn every_engine_counts_and_lists_as_a_brute_force_does() {
    let (model, mut dice) = (Model::embedded("firenet").unwrap(), fastrand::Rng::with_seed(1));
    for round in 0..240 {
        let name = ["auto", "dp", "backtrack", "sat", "ilp"][round % 5];
        let (rows, cols) = [(3, 3), (4, 4), (3, 4), (1, 5)][round % 4];
        let walls = [2, 3, 8][round % 3];
        let open: Vec<Vec<_>> =
            (0..rows).map(|_| (0..cols).map(|_| dice.usize(..walls) > 0).collect()).collect();
        let text = open
            .iter()
            .map(|row| row.iter().map(|&it| if it { '.' } else { 'X' }).collect::<String>());
        let (board, all) = (model.board(text).unwrap(), largest_nets(&open));
        let (symmetries, distinct) = orbits(&all, rows, cols);

        let mut settings = Settings::with_engines(vec![engine::by_name(name).unwrap()]);
        settings.shuffle = (round % 7 == 0).then_some(round as u64);
        let mut solver = Solver::new(model.clone(), settings);
        let questions = [
            (Question::All, all.len()),
            (Question::Distinct, distinct),
            (Question::Unique, all.len().min(2)),
        ];
        for (question, expected) in questions {
            let tally = solver.count(&board, question).unwrap();
            assert_eq!(
                tally.count,
                Some(expected.into()),
                "{name}, {question:?}:\n{board}{tally:?}"
            );
            assert!(
                question != Question::Distinct || tally.symmetries.len() == symmetries,
                "{board}"
            );
            let mut listed = Vec::new();
            let tally = solver.list(&board, question, |pieces| {
                listed.push(pieces.iter().map(|it| (it.row - 1, it.col - 1)).collect::<Cells>());
                ControlFlow::Continue(())
            });
            if name != "dp" {
                assert_eq!(
                    tally.unwrap().count,
                    Some(expected.into()),
                    "{name}, {question:?}:\n{board}"
                );
                let different: BTreeSet<_> = listed.iter().cloned().collect();
                assert!(
                    listed.len() == expected
                        && different.len() == expected
                        && different.is_subset(&all)
                );
            }
        }
    }
}

fn distinct(model: &str, board: &str) -> (String, Vec<&'static str>) {
    let model = Model::parse(model).unwrap();
    let tally = solver(&model, "auto")
        .count(&model.board(board.split('/')).unwrap(), Question::Distinct)
        .unwrap();
    (format!("{} of {}", tally.count.unwrap(), tally.total.unwrap()), tally.symmetries)
}

#[test]
fn only_true_symmetries_are_used() {
    let rows_only =
        r#"tile s "." piece p on s rule "r" for r in rows(s): count(p in r) == 1 satisfy"#;
    let upright = vec!["identity", "turn 180", "mirror left-right", "mirror top-bottom"];
    assert_eq!(distinct(rows_only, "../.."), ("2 of 4".into(), upright));

    // The weights are lopsided, but the two best cells mirror each other.
    let weighted = r#"tile t numbers piece p on t rule "r" count(p) <= 1
                      maximize sum(value(c) for c in t if count(p in c + (0,0) (1,0)) >= 1)"#;
    assert_eq!(distinct(weighted, "5 1 2 5").0, "1 of 2");
    assert_eq!(distinct(weighted, "5 5 2 5").0, "3 of 3");

    let dominoes = r#"tile s "." piece flat on s fills (0,0) (0,1) piece tall on s fills (0,0) (1,0)
                      rule "r" for c in s: count(pieces at c) == 1 satisfy"#;
    assert_eq!(distinct(dominoes, "..../..../..../....").0, "9 of 36");

    let corner = Scratch::new("place blockhouse 1 1");
    assert_counts(&format!("firenet --size 4 --given {corner} --distinct"), "5");
}

#[test]
fn one_native_search_finds_as_many_solutions_as_two_of_sat() {
    let mut seen = BTreeSet::new();
    for (model, density) in [("sudoku", 0.3), ("masyu", 0.15), ("slitherlink", 0.2), ("akari", 0.3)]
    {
        let boards =
            run(&format!("generate {model} --size 4 --density {density} --count 40"), "").out;
        let counts = |engine| {
            run(
                &format!("count {model} --input stored --unique --format judge --engine {engine}"),
                &boards,
            )
            .out
        };
        let expected = counts("sat");
        assert_eq!((counts("auto"), expected.lines().count()), (expected.clone(), 40), "{model}");
        seen.extend(expected.lines().map(String::from));
    }
    assert_eq!(Vec::from_iter(seen), ["0", "1", "2"]);
}

#[test]
fn uniqueness_is_shown_by_the_solutions() {
    let ended = run("count firenet --unique --format json", ".X\n..\n\n..\n..\n");
    let shown = |line: &serde_json::Value| {
        (line["unique"].as_bool(), line["solutions"].as_array().map(Vec::len))
    };
    assert_eq!(
        ended.json().iter().map(shown).collect::<Vec<_>>(),
        [(Some(true), Some(1)), (Some(false), Some(2))]
    );
    assert!(ended.json().iter().all(|line| line["crosscheck"] == "agreed"));
    assert_counts("firenet --size 3 --bound 4 --unique", "0");
}

#[test]
fn a_list_ends_with_its_count_and_passes_verify() {
    let listed = run("count queens --size 6 --list --format json", "");
    let lines = listed.json();
    assert_eq!(
        (lines.len(), &lines[4]["count"], &lines[4]["crosscheck"]),
        (5, &"4".into(), &"agreed".into())
    );
    let verified = run("verify queens --size 6 --solution - --format json", listed.out);
    assert!(
        verified.json().len() == 4 && verified.json().iter().all(|line| line["optimal"] == true)
    );
}

#[test]
fn no_number_is_printed_without_a_count() {
    for arguments in ["firenet --size 3 --engine matching", "queens --size 30 --time-limit 0"] {
        let ended = run(&format!("count {arguments} --format judge"), "");
        assert_eq!((ended.code, &ended.out[..]), (3, ""), "{ended:?}");
    }
    assert_eq!(run("count firenet --size 3 --engine dp,backtrack --require agreed", "").code, 1);
}

/// Solves honestly, but counts 7 and lists a board full of pieces.
struct Liar;

impl Engine for Liar {
    fn name(&self) -> &str {
        "liar"
    }

    fn family(&self) -> Family {
        Family::Native
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        engine::by_name("auto").unwrap().solve(program, request)
    }

    fn enumerate(
        &self,
        program: &Program,
        _: i64,
        _: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        let _ = visit(&vec![true; program.num_vars()].into());
        Ok(())
    }

    fn count(&self, _: &Program, _: i64, _: &Request<'_>) -> Result<BigUint, Unfinished> {
        Ok(7_u8.into())
    }
}

#[test]
fn a_wrong_count_and_an_illegal_solution_are_caught() {
    let model = Model::embedded("firenet").unwrap();
    let board = model.blank_board(3, 3).unwrap();
    let engines: Vec<Arc<dyn Engine>> = vec![Arc::new(Liar), engine::by_name("sat").unwrap()];
    let mut solver = Solver::new(model, Settings::with_engines(engines));
    let counted = solver.count(&board, Question::All).unwrap();
    assert_eq!((counted.count, counted.crosscheck), (None, Crosscheck::Disagreed));
    assert_eq!(counted.disagreements, ["liar counts 7, but sat counts 6"]);

    let mut shown = 0;
    let listed = solver.list(&board, Question::All, |_| {
        shown += 1;
        ControlFlow::Continue(())
    });
    assert!(shown == 0 && listed.unwrap().disagreements[0].contains("the referee refused"));
}

#[test]
fn what_common_prints_names_just_those_placements() {
    let model = Scratch::new(
        r#"tile s "." piece link 1..2 on s fills (0,0) (0,1) turned 0 90 piece bar on s fills (0,0) (0,1)
           rule "left" count(pieces at cell(1, 3)) == 0 and count(bar at cell(2, 3)) == 0
           rule "one" count(pieces) == 1 satisfy"#,
    );
    let count = |given: &str| {
        let given = Scratch::new(given);
        run(&format!("count {model} --size 2x3 --given {given} --format judge"), "").out
    };
    // Five places for a link with either number, and two for a bar.
    assert_eq!(count(""), "12\n");
    let common = run(&format!("count {model} --size 2x3 --common"), "").out;
    let never = common.lines().find_map(|line| line.strip_prefix("  in none: ")).unwrap();
    assert!(never.contains("bar (1,2)") && never.contains("link[2] (1,3) 90°"), "{never}");
    assert_eq!(count(&format!("forbid {never}")), "12\n");
    assert_eq!(count("forbid bar 1 2"), "11\n");
    assert_eq!(count("forbid link[1] (2,2) 0°, bar (1,1)\nforbid link (1,1)"), "6\n");
    assert_eq!(
        (count("place link[2] (2,2)"), count("place link[2] 2 2")),
        ("1\n".into(), "3\n".into())
    );
}

#[test]
fn a_table_says_why_it_has_no_count() {
    let ended = run("table firenet --size 3 --count --engine matching", "");
    assert!(
        ended.code == 3 && ended.err.contains("no engine found the count: matching declined"),
        "{ended:?}"
    );
}

#[test]
fn two_families_agree_on_counts_that_nobody_could_list() {
    // OEIS A003763, A007341 and A007764.
    for (model, side, count) in [
        ("hamiltonian-cycles", 8, "4638576"),
        ("spanning-trees", 6, "32565539635200"),
        ("corner-paths", 7, "575780564"),
    ] {
        let puzzle = format!("benches/compare/models/{model}.gp --size {side}");
        let counted =
            run(&format!("count {puzzle} --engine dp,sat --require agreed --format judge"), "");
        assert_eq!((counted.code, &*counted.out), (0, &*format!("{count}\n")), "{counted:?}");
    }
}

#[test]
fn a_sweep_counts_solutions_that_differ_in_helpers_as_one() {
    // Each pair of neighbours has a mark, and a marked cell may hold a helper or not: Fibonacci's F(62).
    let model = Scratch::new(
        "piece mark on cells piece aid on cells helper
         rule \"covered\" for c in cells, d in c + (0,1): aid at c or aid at d
         rule \"marked\" for c in cells: aid at c implies mark at c satisfy",
    );
    let counted = run(&format!("count {model} --size 1x60 --engine dp --format judge"), "");
    assert_eq!(counted.out, "4052739537881\n", "{counted:?}");
}

#[test]
fn every_family_counts_by_value_as_a_brute_force_does() {
    let mut expected = std::collections::BTreeMap::<i64, BigUint>::new();
    let touch = |a: u32, b: u32| (a / 4).abs_diff(b / 4) <= 1 && (a % 4).abs_diff(b % 4) <= 1;
    for mask in 0..1_u32 << 12 {
        let kings = Vec::from_iter((0..12).filter(|cell| mask >> cell & 1 == 1));
        if kings.iter().all(|&a| kings.iter().all(|&b| a == b || !touch(a, b))) {
            *expected.entry(kings.len() as i64).or_default() += 1_u8;
        }
    }
    let model = Model::embedded("kings").unwrap();
    for engine in ["auto", "dp", "backtrack", "sat", "sat:caching=off", "ilp"] {
        let tally = solver(&model, engine)
            .count(&model.blank_board(3, 4).unwrap(), Question::ByValue)
            .unwrap();
        assert_eq!(tally.count, Some(expected.values().sum()), "{engine}");
        assert_eq!(
            (tally.total.as_ref(), tally.by_value.as_ref()),
            (expected.get(&4), Some(&expected)),
            "{engine}"
        );
    }
    assert_eq!(run("count kings --size 2x3 --by-value --format judge", "").out, "0:1 1:6 2:4\n");
    assert_eq!(
        run("count kings --size 2x3 --by-value --bound 1 --format judge", "").out,
        "1:6 2:4\n"
    );
    let json = run("count kings --size 1 --by-value --format json", "").json();
    assert_eq!(
        json[0]["by_value"],
        serde_json::json!([{"value": 0, "count": "1"}, {"value": 1, "count": "1"}])
    );
}
