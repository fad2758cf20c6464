//! Real readers solve each export, and must find the value that is known for the board.

use std::process::Command;

use crate::common::{Scratch, run};
use crate::has_tool;

struct Case {
    /// An embedded model's name, or the rules of a model with a piece `p` on `.`.
    model: &'static str,
    board: &'static str,
    value: Option<i64>,
}

const fn case(model: &'static str, board: &'static str, value: Option<i64>) -> Case {
    Case { model, board, value }
}

const CASES: &[Case] = &[
    case("firenet", ".X../..../XX../....", Some(5)),
    case("firenet", "XX/XX", Some(0)),
    case("firenet", ".", Some(1)),
    case("lights", "###/#.#/###", None),
    case("lights", "####/..##/#.../##..", Some(3)),
    case("queen-domination", "...../...../...../...../.....", Some(3)),
    case(r#"rule "a" count(p) - 1 >= 2 minimize count(p)"#, "....", Some(3)),
    case(r#"rule "a" 2 * count(p) >= 3 minimize count(p) + 1000"#, "...", Some(1002)),
    case(r#"rule "a" 3 * count(p) == 6 maximize 2 * count(p) - 7"#, "...", Some(-3)),
    case(r#"rule "a" 2 * count(p) == 3 maximize count(p)"#, "...", None),
    case(
        r#"rule "a" for c in t: count(p at c) >= 1 implies 3 * count(p) == 2 maximize count(p)"#,
        "..",
        Some(0),
    ),
    case(r#"rule "é; *\\ c 0" count(p) == 2 satisfy"#, "...", Some(0)),
    case("minimize 4", "..", Some(4)),
    // OEIS A369692. Without connectivity it would be 4.
    case("connected-domination", "..../..../..../....", Some(7)),
    case("connected-domination", "..X..", None),
    case("snake", "..X...", Some(3)),
    // The surround joins any edge cells, but the middle one needs a neighbour.
    case(
        r#"rule "a" p at cell(2, 2) rule "b" connected(c in t if p at c, outside) minimize count(p)"#,
        ".../.../...",
        Some(2),
    ),
];

impl Case {
    fn export(&self, arguments: &str) -> String {
        let file = Scratch::new(format!("tile t \".\" piece p on t {}", self.model));
        let model = if self.model.contains(' ') { file.to_string() } else { self.model.into() };
        let ended = run(&format!("export {model} {arguments}"), self.board.replace('/', "\n"));
        assert_eq!(ended.code, 0, "{ended:?}");
        ended.out
    }
}

/// What a command prints, and writes to `result`, with the export as `board.FORMAT` in its folder.
fn read_with(command: &str, format: &str, export: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("board").with_extension(format), export).unwrap();
    let words: Vec<&str> = command.split(' ').collect();
    let output = Command::new(words[0]).args(&words[1..]).current_dir(&folder).output().unwrap();
    let result = std::fs::read_to_string(folder.path().join("result")).unwrap_or_default();
    String::from_utf8(output.stdout).unwrap() + &result
}

/// The first word after the last `label`, as a number.
fn number_after(label: &str, text: &str) -> Option<i64> {
    let word = text.rsplit_once(label)?.1.split_whitespace().next()?;
    Some(word.parse::<f64>().unwrap().round() as i64)
}

/// The value by the export's own line `value = A + B`, given a competition solver's output.
fn competition_value(export: &str, output: &str) -> Option<i64> {
    if output.contains("\ns UNSATISFIABLE") {
        return None;
    }
    assert!(output.contains("\ns OPTIMUM FOUND") || output.contains("\ns SATISFIABLE"), "{output}");
    let formula = export.lines().find(|line| line[1..].starts_with(" value = ")).unwrap();
    let sign = if formula.contains(" - ") { -1 } else { 1 };
    Some(
        number_after("value = ", formula).unwrap()
            + sign * number_after("\no ", output).unwrap_or(0),
    )
}

#[test]
fn clasp_finds_the_value_in_opb_and_wcnf() {
    for format in ["opb", "wcnf"].into_iter().filter(|_| has_tool("clasp")) {
        for case in CASES {
            let export = case.export(&format!("--to {format}"));
            let output = read_with(&format!("clasp board.{format}"), format, &export);
            assert_eq!(competition_value(&export, &output), case.value, "{export}{output}");
        }
    }
}

#[test]
fn ilp_solvers_find_the_value_in_lp() {
    let readers = [
        (
            "glpsol --lp board.lp -o result",
            "Objective:  value =",
            "INTEGER OPTIMAL",
            "INTEGER EMPTY",
        ),
        ("cbc board.lp solve solution result", "objective value", "Optimal - ", "nfeasible - "),
        ("highs board.lp --solution_file result", "\nObjective", "\nOptimal\n", "\nInfeasible\n"),
    ];
    for (command, label, optimal, infeasible) in readers {
        if !has_tool(command.split(' ').next().unwrap()) {
            continue;
        }
        for case in CASES {
            let export = case.export("--to lp");
            let output = read_with(command, "lp", &export);
            let is_right = match case.value {
                Some(_) => output.contains(optimal) && number_after(label, &output) == case.value,
                None => output.contains(infeasible),
            };
            assert!(is_right, "{export}{output}");
        }
    }
}

#[test]
fn scip_finds_the_objective_in_opb() {
    let cases = CASES.iter().flat_map(|case| [(case, "--to opb"), (case, "--to opb2024")]);
    for (case, format) in cases.filter(|_| has_tool("scip")) {
        let export = case.export(format);
        let output = read_with("scip -f board.opb", "opb", &export);
        let sign = if export.contains(" - objective") { -1 } else { 1 };
        let value = number_after("objective value:", &output).map(|objective| sign * objective);
        assert!(output.contains("problem is solved") && value == case.value, "{export}{output}");
    }
}

#[test]
fn cnf_is_satisfiable_up_to_the_optimum_and_no_further() {
    if !has_tool("cadical") {
        return;
    }
    for case in CASES {
        let is_satisfiable = |bound: &str| {
            let output = read_with(
                "cadical -q board.cnf",
                "cnf",
                &case.export(&format!("--to cnf {bound}")),
            );
            assert!(output.contains("SATISFIABLE"), "{}: {output}", case.model);
            !output.contains("UNSATISFIABLE")
        };
        if case.model.ends_with("satisfy") {
            assert!(is_satisfiable(""));
            continue;
        }
        let maximises = ["firenet", "snake", "maximize"].iter().any(|it| case.model.contains(it));
        let step = if maximises { 1 } else { -1 };
        let value = case.value.unwrap_or(-100 * step);
        assert_eq!(is_satisfiable(&format!("--bound {value}")), case.value.is_some());
        assert!(!is_satisfiable(&format!("--bound {}", value + step)), "{}", case.model);
    }
}

#[test]
fn the_two_forms_of_wcnf_differ_only_in_how_they_mark_hard_clauses() {
    let old = CASES[0].export("--to wcnf");
    let header = old.lines().find(|line| line.starts_with("p wcnf")).unwrap();
    let top = header.rsplit(' ').next().unwrap();
    let new = old.replace(&format!("{header}\n"), "").replace(&format!("\n{top} "), "\nh ");
    assert_eq!(CASES[0].export("--to wcnf2022"), new);
}

#[test]
fn the_first_line_of_opb_counts_equalities_and_bits() {
    // The largest line is `7 x1 + 7 x2 + 7 x3 + 11 x4`, or 32, with the constant as a variable.
    let rules = r#"rule "a" count(p) == 2 minimize 7 * count(p) + 11"#;
    let export = |format| case(rules, "...", Some(25)).export(&format!("--to {format}"));
    let exact = export("opb2024");
    assert!(exact.starts_with("* #variable= 4 #constraint= 2 #equal= 1 intsize= 6\n"), "{exact}");
    assert_eq!(export("opb"), exact.replace("#equal=", "* #equal="));
}

#[test]
fn names_lead_back_to_the_board() {
    let street = case("firenet", "X./X.", Some(1));
    let rule = "no blockhouse can shoot another";
    for (format, variable, row) in [
        ("opb", "* x2: blockhouse_r2_c2\n", rule),
        ("wcnf", "c variable 2: blockhouse_r2_c2\n", rule),
        ("lp", " x2_blockhouse_r2_c2\n", &rule.replace(' ', "_")),
    ] {
        let export = street.export(&format!("--to {format}"));
        assert!(export.contains(variable) && export.contains(row), "{export}");
    }
}

#[test]
fn the_variables_that_stand_for_connectivity_are_named_after_the_placements() {
    let pair = case("connected-domination", "..", Some(1));
    let (opb, lp) = (pair.export("--to opb"), pair.export("--to lp"));
    assert!(opb.contains("* x2: guard_r1_c2\n* x3: tree1_n1_depth0\n"), "{opb}");
    assert!(opb.contains("* graph 1 has its trees\n"), "{opb}");
    assert!(lp.contains("_tree1_n2_deeper_n1\n"), "{lp}");
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    run("export firenet --size 3 --to cnf", "").assert_refused("--bound");
    let boards = "..\n..\n\n.\n";
    run("export firenet --to opb", boards).assert_refused("--board N");
    run("export firenet --to opb --board 3", boards).assert_refused("the input has 2");
    assert!(run("export firenet --to opb --board 2", boards).out.starts_with("* #variable= 2 "));
}
