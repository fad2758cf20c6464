//! What the report calls programs, boards without an objective, and files of one name.

use serde_json::json;

use crate::Desk;
use crate::browser::in_windows;
use crate::common::has_tool;
use crate::report::{save, spreadsheet};

const PROGRAMS: &str = "engines = ['sat']\n[[boards]]\nname = 'p'\nprograms = ['in/a/x.opb', 'in/b/x.opb', 'in/path.gr']";

/// Each program has one optimal solution.
fn desk_with_programs(experiment: &str) -> Desk {
    let desk = Desk::with_experiment(experiment);
    for folder in ["in/a", "in/b"] {
        std::fs::create_dir_all(desk.path(folder)).unwrap();
    }
    desk.write("in/a/x.opb", "min: +2 x1 +1 x2 ;\n+1 x1 +1 x2 >= 1 ;\n");
    desk.write(
        "in/b/x.opb",
        "+1 x1 +1 x10 >= 2 ;\n+1 x2 +1 x3 +1 x4 +1 x5 +1 x6 +1 x7 +1 x8 +1 x9 = 0 ;\n",
    );
    desk.write("in/path.gr", "p ds 3 2\n1 2\n2 3\n");
    desk
}

fn files(desk: &Desk) -> Vec<String> {
    assert_eq!(desk.run("experiment report out").code, 0);
    spreadsheet(desk).into_iter().map(|run| run["file"].clone()).collect()
}

#[test]
fn programs_are_measured_in_variables_and_show_their_solutions() {
    let desk = desk_with_programs(PROGRAMS);
    desk.experiment(0);
    let said = desk.run("experiment report out").out;
    assert!(said.contains("3 programs, 2 to 10 variables, limit 10 s."), "{said}");
    assert!(desk.read("out/plots/p-time-by-size.svg").contains("size (variables)"));
    if has_tool("chromium") {
        let script = "[0, 1, 2].map((row) => opened(row, '#detail-title, #verdict, #solution'))";
        let expected = json!([
            ["a/x.opb", "optimal, value 1", "true: x2"],
            ["b/x.opb", "solved", "true: x1 x10"],
            ["path.gr", "optimal, value 1", "chosen: 2"],
        ]);
        assert_eq!(in_windows(&desk, &[1300], script)[0], expected);
    }
}

#[test]
fn cells_and_variables_share_no_axis() {
    let boards = "[[boards]]\nname = 'p'\nmodel = 'queens'\nsizes = [4, 5]\ndensities = [0]";
    let desk = desk_with_programs(&format!("{PROGRAMS}\n{boards}"));
    desk.experiment(0);
    let said = desk.run("experiment report out").out;
    assert!(
        said.contains("2 boards, 4x4 to 5x5, density 0, 3 programs, 2 to 10 variables"),
        "{said}"
    );
    assert!(desk.read("out/plots/p-time-by-size.svg").contains("side of the board"));
    assert!(desk.read("out/plots/p-time-by-variables.svg").contains("size (variables)"));
}

#[test]
fn files_of_one_name_are_told_apart_even_in_results_without_paths() {
    let boards = "[[boards]]\nmodel = 'firenet'\nfiles = ['in/a/city', 'in/b/city']";
    let desk = desk_with_programs(&format!("{PROGRAMS}\n{boards}"));
    desk.write("in/a/city", "..\n");
    desk.write("in/b/city", ".X\n");
    let mut records = desk.experiment(0);
    let with_paths = ["a/x.opb", "b/x.opb", "path.gr", "a/city", "b/city"];
    assert_eq!(files(&desk), with_paths);

    for run in &mut records {
        run.as_object_mut().unwrap().remove("path").unwrap();
    }
    save(&desk, &records);
    assert_eq!(files(&desk), with_paths, "the plan has them");
    std::fs::remove_file(desk.path("out/plan.json")).unwrap();
    for (run, file) in records.iter().zip(files(&desk)) {
        let (name, hash) = (run["file"].as_str().unwrap(), run["board_hash"].as_str().unwrap());
        assert_eq!(
            file,
            if name == "path.gr" { name.into() } else { format!("{name} ({hash:.8})") }
        );
    }
}

#[test]
fn models_of_one_name_are_told_apart() {
    if !has_tool("chromium") {
        return;
    }
    let table = |model| format!("[[boards]]\nmodel = '{model}'\nsizes = [2]\ndensities = [0]\n");
    let tables = ["in/a/m.gp", "in/b/m.gp", "kings"].map(table).concat();
    let desk = desk_with_programs(&format!("engines = ['sat']\n{tables}"));
    desk.write("in/a/m.gp", "tile a \".\" piece p on a maximize count(p)");
    desk.write("in/b/m.gp", "tile a \".\" piece p on a minimize count(p)");
    let records = desk.experiment(0);
    desk.run("experiment report out");
    let [most, least] = [4, 0].map(|value| {
        let run = records.iter().find(|run| run["value"] == value).unwrap();
        format!("m ({:.8})", run["model_hash"].as_str().unwrap())
    });
    assert_eq!(in_windows(&desk, &[1300], "column('model')")[0], json!([most, least, ""]));
}

#[test]
fn a_board_without_an_objective_is_solved_or_infeasible() {
    let desk = Desk::with_experiment(
        "engines = ['sat', 'liar']\n[[boards]]\nmodel = 'pair.gp'\nsizes = [1, 2]\ndensities = [0]",
    );
    desk.write("pair.gp", "tile a \".\" piece p on a rule \"two\" count(p) == 2 satisfy");
    desk.add_solver("liar", "echo s UNSATISFIABLE");
    desk.experiment(1);
    let said = desk.run("experiment report out").out;
    assert!(said.contains("  liar: infeasible\n  sat: solved\n"), "{said}");

    desk.write("e.toml", desk.read("e.toml").replace(", 'liar'", ""));
    desk.experiment(0);
    desk.run("experiment report out");
    if has_tool("chromium") {
        let script = "[column('status'), texts('#cases th').includes('value'),
            opened(1, '#verdict, dialog td:nth-child(5), dialog a')]";
        let opened = ["solved", "The board's file", "The solution's file", "solved"];
        assert_eq!(
            in_windows(&desk, &[1300], script)[0],
            json!([["infeasible", "solved"], false, opened])
        );
    }
}
