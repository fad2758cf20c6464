//! Programs in the competitions' formats, through the library and against a brute force.

use std::process::Command;

use gridproof::{
    Board, ErrorKind, ExportFormat, Model, ProgramFormat, Question, Settings, Solver, Status,
};
use serde_json::json;

use crate::common::{ENGINES, has_tool, solver};
use crate::program_cases::{Case, NAMES};

fn read(text: impl AsRef<[u8]>) -> (Model, Board) {
    let model = Model::read_program(text.as_ref()).unwrap();
    let board = model.program_board().unwrap();
    (model, board)
}

#[test]
fn every_family_finds_the_optimum_and_the_count() {
    for seed in 0..600 {
        let case = Case::new(seed);
        let (model, board) = read(&case.text);
        for engine in ENGINES.into_iter().chain(["auto"]) {
            let solved = solver(&model, engine).decide(&board).unwrap();
            let (answer, context) = (solved.answer(), format!("{engine} on\n{}", case.text));
            assert!(answer.status.is_proved(), "{context}{answer:?}");
            assert_eq!(answer.value, case.optimum(), "{context}");
            assert_eq!(case.value_of(&answer.true_variables()), answer.value, "{context}");
            assert_eq!(solved.count(Question::All).count, Some(case.count().into()), "{context}");
        }
    }
}

#[test]
fn the_referee_values_each_assignment_as_the_file_does() {
    for seed in 0..120 {
        let case = Case::new(seed);
        let (model, board) = read(&case.text);
        let solution = |set: usize| {
            let variable = |at: usize| {
                if case.text.contains(NAMES[0]) { json!(NAMES[at]) } else { json!(at + 1) }
            };
            let chosen: Vec<_> =
                (0..board.cols()).filter(|at| set >> at & 1 == 1).map(variable).collect();
            json!({ "board": 1, "true_variables": chosen }).to_string()
        };
        let all: String = (0..case.values.len()).map(solution).collect();
        let judged = solver(&model, "auto").verify_solutions(&board, all.as_bytes()).unwrap();
        assert!(judged.iter().map(|it| it.value).eq(case.values), "{}", case.text);
    }
}

#[test]
fn a_competitions_output_reads_back_as_optimal() {
    for seed in 0..120 {
        let case = Case::new(seed);
        let (model, board) = read(&case.text);
        let mut solver = solver(&model, "auto");
        let output = solver.decide(&board).unwrap().competition_output().unwrap();
        let judged = solver.verify_solutions(&board, output.as_bytes()).unwrap().remove(0);
        assert_eq!((judged.value, judged.optimal), (case.optimum(), Some(true)), "{output}");
        assert!(judged.false_claims.is_empty(), "{output}");
    }
}

/// The case's model with a bound beside its optimum, and the value that this leaves.
fn bounded(case: &Case, seed: u64) -> Option<(Model, Option<i64>)> {
    let (mut model, optimum) = (read(&case.text).0, case.optimum()?);
    let slack = (seed / 8 % 3) as i64 - 1;
    model.bound(if case.maximizes { optimum - slack } else { optimum + slack }).ok()?;
    Some((model, (slack >= 0).then_some(optimum)))
}

#[test]
fn a_bound_admits_only_values_as_good() {
    for seed in 0..180 {
        let case = Case::new(seed);
        let Some((model, value)) = bounded(&case, seed) else { continue };
        let answer = solver(&model, "auto").solve(&model.program_board().unwrap()).unwrap();
        assert!(answer.status.is_proved() && answer.value == value, "{}", case.text);
    }
}

#[test]
fn an_export_has_the_same_optimum() {
    for seed in 0..120 {
        let case = Case::new(seed);
        let ((model, board), mut text) = (read(&case.text), Vec::new());
        solver(&model, "auto").export(&board, ExportFormat::Opb, &mut text).unwrap();
        let (exported, board) = read(&text);
        let expected = case.optimum().map(|value| if case.maximizes { -value } else { value });
        assert_eq!(
            solver(&exported, "auto").solve(&board).unwrap().value,
            expected,
            "{}",
            case.text
        );
    }
}

#[test]
fn veripb_accepts_each_certificate_and_that_of_opb_against_the_file_itself() {
    if !has_tool("veripb") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let certify = |model: &Model, text: &str, value| {
        let (board, mut solver) = (model.program_board().unwrap(), solver(model, "auto"));
        let certificate = solver.decide(&board).unwrap().write_certificate(&folder, 1).unwrap();
        let proved = solver.verify_certificate(&board, &certificate);
        assert_eq!(proved.map_err(|cause| cause.to_string()), Ok(value), "{text}");
        certificate
    };
    let without_variables = ["* #variable= 0 #constraint= 0\n", "min: ;\n", "p ds 0 0\n"];
    for text in without_variables {
        certify(&read(text).0, text, Some(0));
    }
    for seed in 0..150 {
        let case = Case::new(seed);
        let (model, _) = read(&case.text);
        let certificate = certify(&model, &case.text, case.optimum());
        if model.program_format() == Some(ProgramFormat::Opb) {
            let own = folder.path().join("own.opb");
            std::fs::write(&own, &case.text).unwrap();
            let ended = Command::new("veripb").arg(own).arg(certificate.proof).output().unwrap();
            let said = String::from_utf8(ended.stdout).unwrap();
            assert!(ended.status.success() && said.contains("s VERIFIED"), "{}{said}", case.text);
        }
        if let Some((model, value)) = bounded(&case, seed).filter(|_| seed < 72) {
            certify(&model, &case.text, value);
        }
    }
}

#[test]
fn what_only_a_board_has_is_refused() {
    let (mut model, board) = read("p ds 3 2\n1 2\n2 3\n");
    assert!(model.give("place x 1 1").is_err() && model.add_to_tile("variable", "o").is_err());
    let other = model.blank_board(2, 2).unwrap();
    let mut solver = Solver::new(model, Settings::default());
    assert_eq!(solver.solve(&other).unwrap_err().kind(), ErrorKind::BadInput);
    let solved = solver.decide(&board).unwrap();
    assert_eq!(solved.answer().status, Status::Optimal);
    assert_eq!(solved.explain().unwrap_err().kind(), ErrorKind::BadInput);
    assert_eq!(solved.svg().unwrap_err().kind(), ErrorKind::BadInput);

    let (model, board) = read("p hs 2 1\n1 2\n");
    let tally = Solver::new(model, Settings::default()).count(&board, Question::Distinct).unwrap();
    assert_eq!(tally.count, Some(2_u8.into()));
}
