//! `--program`, as a user runs it.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::common::{Ended, Scratch, command, finish, has_tool, quoted, root, run};

const KNAPSACK: &str = "--program examples/programs/knapsack.opb";
const PETERSEN: &str = "--program examples/programs/petersen.gr";
const TRIANGLE: &str = "--program examples/programs/triangle.wcnf";
const FROM_X0: &str = "min: 3 x0 2 x1 2 x2;\n1 x0 1 x1 >= 1;\n1 x0 1 x2 >= 1;\n";

#[test]
fn judge_prints_what_each_competition_expects() {
    let judged = |text| run("solve --program - --format judge", text).out;
    let opb = "min: +2 x1 +3 ~x2 ;\n+1 x1 +1 ~x2 >= 1 ;\n";
    assert_eq!(judged(opb), "o 2\ns OPTIMUM FOUND\nv x1 x2\n");
    assert_eq!(judged("+1 ~x1 +1 x2 = 2 ;"), "s SATISFIABLE\nv -x1 x2\n");
    assert_eq!(judged("+1 x1 >= 2 ;"), "s UNSATISFIABLE\n");
    assert_eq!(judged("h 1 2 0\n3 -1 0\n2 -2 0\n"), "o 2\ns OPTIMUM FOUND\nv 01\n");
    assert_eq!(
        judged("p cnf 3 4\n1 2 0\n-1 3 0\n-2 3 0\n-3 -1 0\n"),
        "s SATISFIABLE\nv -1 2 3 0\n"
    );
    assert_eq!(judged("p cnf 1 2\n1 0\n-1 0\n"), "s UNSATISFIABLE\n");
    assert_eq!(judged(FROM_X0), "o 3\ns OPTIMUM FOUND\nv x0 -x1 -x2\n");
    assert_eq!(judged("p ds 4 2\n1 2\n2 3\n"), "2\n2\n4\n");
    assert_eq!(judged("p hs 3 2\n1 3\n2 3\n"), "1\n3\n");
}

#[test]
fn without_a_proof_nothing_is_called_optimal() {
    for (program, output) in [(KNAPSACK, "s UNKNOWN\n"), (PETERSEN, "")] {
        let ended = run(&format!("solve {program} --format judge --engine matching"), "");
        assert_eq!((ended.code, &ended.out[..]), (3, output), "{ended:?}");
    }
    let ended = run(&format!("solve {TRIANGLE} --format judge --engine sat --require agreed"), "");
    assert!(ended.code != 0 && !ended.out.contains("OPTIMUM"), "{ended:?}");
}

#[test]
fn json_has_the_true_variables() {
    let answer = run(&format!("solve {TRIANGLE} --format json"), "").json().remove(0);
    let fields = ["status", "value", "bound", "true_variables", "crosscheck"].map(|it| &answer[it]);
    assert_eq!(json!(fields), json!(["optimal", 2, 2, [1, 2], "agreed"]));
    let listed = run(&format!("count {TRIANGLE} --list --format json"), "").json();
    assert_eq!((&listed[0]["true_variables"], &listed[1]["count"]), (&json!([1, 2]), &json!("1")));
    let common = run(&format!("count {TRIANGLE} --common --format json"), "").json().remove(0);
    assert_eq!(common["common"], json!({ "always": [1, 2], "never": [3] }));
}

#[test]
fn the_petersen_graph_has_ten_least_dominating_sets() {
    assert_eq!(run(&format!("count {PETERSEN} --format judge"), "").out, "10\n");
}

fn verify(program: &str, solution: &str) -> Ended {
    run(&format!("verify {program} --solution -"), solution)
}

#[test]
fn verify_says_what_is_wrong_with_a_solution() {
    for (program, solution, code, words) in [
        (PETERSEN, "c ours\r\n3\r\n2\r\n5\r\n6", 0, "legal and optimal: 3"),
        (PETERSEN, "2\n2\n5\n", 1, "vertex 8 is not dominated"),
        (PETERSEN, "4\n2\n5\n6\n6\n", 1, "6 stands twice"),
        (PETERSEN, "4\n2\n5\n6\n11\n", 1, "no vertex 11"),
        (PETERSEN, "2\n5\n6\n7\n", 2, "its first number"),
        (KNAPSACK, "v x1 x2 -x3\nv -x4 -x5", 1, "the constraint on line 6 is broken"),
        (KNAPSACK, "v x1 -x2 -x3 -x4", 1, "gives variable x5 no value"),
        (KNAPSACK, "v x1 -x1", 2, "contradicts"),
        (KNAPSACK, "v x6", 2, "no literal"),
        (KNAPSACK, "s UNSATISFIABLE", 1, "wrong: the program has a solution"),
        (KNAPSACK, "s UNKNOWN", 2, "no `v` line"),
        (TRIANGLE, "o 4\nv 101\no 2\nv 1 2 -3 0\ns OPTIMUM FOUND", 0, "legal and optimal: 2"),
        (TRIANGLE, "s OPTIMUM FOUND\nv 101", 1, "claims to be optimal"),
        (TRIANGLE, "o 1\nv 110", 1, "claims the value 1"),
        (TRIANGLE, "v 1100", 2, "4 bits"),
    ] {
        let ended = verify(program, solution);
        let is_said = ended.out.contains(words) || ended.err.contains(words);
        assert!(ended.code == code && is_said, "{solution:?}: {ended:?}");
    }
}

#[test]
fn bits_and_literals_are_told_apart() {
    let (spaced, cnf) =
        ("h 1 2 0\nh 2 3 0\n2 -1 0\n5 -2 0\n2 -3 0\n", "p cnf 3 2\n1 2 0\n1 -3 0\n");
    for (program, solution, code, words) in [
        (spaced, "o 4\ns OPTIMUM FOUND\nv 1 0 1", 0, "legal and optimal: 4"),
        (spaced, "v 0 1\nv 0", 0, "true: 2\n"),
        (spaced, "v 1 1 1", 0, "true: 1 2 3\n"),
        (spaced, "v 1 0", 1, "variable 3 no value"),
        (spaced, "v 1 0 1 0", 2, "4 bits"),
        ("h 1 0\n", "v 1 0", 0, "true: 1\n"),
        ("h 1 10 11 0\n", "v 1 10 11 0", 0, "true: 1 10 11\n"),
        ("p wcnf 3 1 9\n9 -1 0\n", "v 01", 0, "true: 2\n"),
        ("p cnf 10 1\n1 10 0\n", "v 10", 2, "as bits and as literals"),
        (cnf, "s SATISFIABLE\nv -1 2\nv -3 0", 0, "true: 2\n"),
        (cnf, "s SATISFIABLE\nv 1 0", 0, "true: 1\n"),
        (cnf, "s SATISFIABLE\nv -1 2 0", 1, "variable 3 no value"),
        (cnf, "s SATISFIABLE\nv -1 2 3 0", 1, "the clause on line 3 is broken"),
    ] {
        let program = Scratch::new(program);
        let ended = verify(&format!("--program {program}"), solution);
        let is_said = ended.out.contains(words) || ended.err.contains(words);
        assert!(ended.code == code && is_said, "{solution:?}: {ended:?}");
    }
}

#[test]
fn a_files_own_names_go_in_and_out() {
    let file = Scratch::new(FROM_X0);
    let call = |arguments: &str, input: &str| run(&format!("{arguments} --program {file}"), input);
    for arguments in ["solve --format json", "count --list --format json"] {
        assert_eq!(call(arguments, "").json()[0]["true_variables"], json!(["x0"]));
    }
    let common = call("count --common --format json", "").json().remove(0);
    assert_eq!(common["common"], json!({ "always": ["x0"], "never": ["x1", "x2"] }));
    assert!(call("verify --solution -", "v -x0 x1 x2").out.contains("true: x1 x2"));
    assert!(call("verify --solution -", "v x1 x2").out.contains("variable x0 no value"));
    call("verify --solution -", "v 1 -2 -3").assert_refused("`1` is no literal");
    call("verify --solution -", r#"{"true_variables": [1]}"#).assert_refused("have names");
    let start = Scratch::new(r#"{"true_variables": ["x1", "x2"]}"#);
    assert_eq!(call(&format!("solve --start {start} --format json"), "").json()[0]["start"], 4);
}

#[test]
fn names_that_veripb_cannot_read_have_stand_ins() {
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        format!("solve --program - --require certified --proof {}", quoted(folder.path()));
    let ended = run(&arguments, "min: 3 a 2 q(1,2) 2 x1;\n1 a 1 q(1,2) >= 1;\n1 a 1 x1 >= 1;\n");
    assert!(ended.code == 0 && ended.out.contains("true: a\n"), "{ended:?}");
    let formula = fs::read_to_string(folder.path().join("board-1.opb")).unwrap();
    assert!(
        formula.contains("min: +3 x_1 +2 x_2 +2 x1 ;") && formula.contains("* x_2: q(1,2)"),
        "{formula}"
    );
}

#[test]
fn packed_files_read_as_the_plain_ones() {
    let folder = tempfile::tempdir().unwrap();
    for (packer, ending) in [("gzip", "gz"), ("xz", "xz")].into_iter().filter(|it| has_tool(it.0)) {
        let pack = |example: &str| {
            Command::new(packer)
                .arg("-c")
                .arg(root().join("examples").join(example))
                .output()
                .unwrap()
                .stdout
        };
        let saved = |name: &str, bytes: &[u8]| {
            let path = folder.path().join(format!("{name}.{ending}"));
            fs::write(&path, bytes).unwrap();
            quoted(&path)
        };
        let (graph, solution) = (pack("programs/petersen.gr"), pack("programs/petersen.solution"));
        let ended =
            run(&format!("verify --program {} --solution -", saved("a.gr", &graph)), solution);
        assert!(ended.out.contains("legal and optimal: 3"), "{ended:?}");
        run(&format!("solve --program {}", saved("a.opb", &graph)), "")
            .assert_refused("expected a term");
        run("solve --program -", &graph[..graph.len() - 1]).assert_refused("archive is cut short");
        assert_eq!(run("solve firenet --format judge", pack("firenet.in")).out, "5\n1\n5\n2\n4\n");
    }
}

#[test]
fn a_certificate_holds_only_for_its_own_program() {
    for (text, other) in [
        ("min: +2 x1 +3 ~x2 ;\n+1 x1 +1 ~x2 >= 1 ;\n", "min: +2 x1 +3 ~x2 ;\n+1 x1 +1 x2 >= 1 ;\n"),
        ("h 1 2 0\n3 -1 -3 0\n2 -2 0\n", "h 1 2 0\n3 -1 3 0\n2 -2 0\n"),
        ("p cnf 1 2\n1 0\n-1 0\n", "p cnf 1 2\n1 0\n1 0\n"),
        ("min: +2 ab +3 cd ;\n+1 ab >= 1 ;\n", "min: +2 ab +3 ce ;\n+1 ab >= 1 ;\n"),
        ("p ds 3 2\n1 2\n2 3\n", "p ds 3 2\n1 2\n1 3\n"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let call = |verb, text: &str| {
            run(&format!("{verb} --program - --proof {}", quoted(folder.path())), text)
        };
        assert_eq!(call("solve", text).code, 0);
        assert_eq!(call("verify", &text.replace('\n', "\r\n\r\n")).code, 0, "{text}");
        let refused = call("verify", other);
        assert!(refused.code == 1 && refused.err.contains("another program"), "{refused:?}");
    }
}

#[test]
fn bad_files_and_options_for_boards_are_refused() {
    let product = Scratch::new("min: +1 x1 ;\n+1 x1 x2 >= 1 ;\n");
    run(&format!("solve --program {product}"), "").assert_refused(":2: `x2` makes a product");
    run("solve --program -", "p ds 50000001 0").assert_refused("<stdin>:1: the program is past");
    run("solve --program -", "+600000000000000000 ~x1 >= 0 ;")
        .assert_refused("line 1: the numbers");
    run("solve --program missing.opb", "").assert_refused("cannot read missing.opb");
    run("solve --program packed.opb.bz2", "").assert_refused("unpack it first");
    run("solve", "").assert_refused("MODEL");
    for arguments in
        ["explain", "ground", "solve --svg out", "solve --format grid", "count --distinct"]
    {
        run(&format!("{arguments} {KNAPSACK}"), "").assert_refused("is for boards");
    }
    for arguments in ["queens", "--size 3", "--set a=1", "--given file"] {
        run(&format!("solve {arguments} {KNAPSACK}"), "").assert_refused("cannot be used with");
    }
}

#[test]
fn an_experiment_runs_programs() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["knapsack.opb", "triangle.wcnf", "petersen.gr", "fano.hgr", "pigeons.cnf"]
        .map(|name| root().join("examples/programs").join(name));
    let paths = json!(paths);
    let file = format!("engines = ['sat']\ncertify = true\n[[boards]]\nprograms = {paths}\n");
    fs::write(folder.path().join("e.toml"), &file).unwrap();
    let call = |arguments| finish(command(arguments).current_dir(&folder), "");
    for arguments in ["experiment run e.toml --out out", "experiment report out"] {
        let ended = call(arguments);
        assert_eq!(ended.code, 0, "{ended:?}");
    }
    let results = fs::read_to_string(folder.path().join("out/results.jsonl")).unwrap();
    let records = Ended { code: 0, out: results, err: String::new() }.json();
    let values = records.iter().filter(|it| it["engine"] == "sat").map(|it| it["value"].clone());
    assert_eq!(values.collect::<Vec<_>>(), [11, 2, 3, 3, 0]);
    assert!(records.iter().all(|it| it["outcome"] == "solved"), "{records:?}");

    fs::write(folder.path().join("e.toml"), file + "sizes = [3]\n").unwrap();
    call("experiment run e.toml --out out").assert_refused("line 4: `programs` go only with");
}

#[test]
fn the_commands_of_the_manual_succeed() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root().join("examples"), folder.path().join("examples")).unwrap();
    let page = fs::read_to_string(root().join("docs/programs.md")).unwrap();
    let commands = page.lines().filter_map(|line| line.strip_prefix("gridproof "));
    for arguments in commands {
        let ended = finish(command(arguments).current_dir(&folder), "");
        assert!(ended.code == 0 && !ended.out.is_empty(), "{arguments}: {ended:?}");
    }
}
