//! What a Rust caller can ask beyond the answer, and how it tells the failures apart.

use std::io;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use gridproof::engine::{self, Isolation};
use gridproof::program::Limit;
use gridproof::{
    Board, BoardSpec, Certificate, ErrorKind, ExplanationKind, ExportFormat, Model, Phase,
    Progress, Question, Settings, Solver, Status,
};

use crate::common::{has_tool, run};

fn puzzle(name: &str, side: usize) -> (Solver, Board) {
    let model = Model::embedded(name).unwrap();
    let board = model.blank_board(side, side).unwrap();
    (Solver::new(model, Settings::default()), board)
}

#[test]
fn a_result_outlives_its_solver_and_later_boards() {
    let model = Model::embedded("queens").unwrap();
    let mut solver = Solver::new(model.clone(), Settings::default());
    let results: Vec<_> = (4..=7)
        .map(|side| solver.decide(&model.blank_board(side, side).unwrap()).unwrap().into_owned())
        .collect();
    drop(solver);
    let counts = std::thread::spawn(move || {
        Vec::from_iter(results.iter().map(|solved| solved.count(Question::All).count.unwrap()))
    });
    // OEIS A000170.
    assert_eq!(counts.join().unwrap(), [2_u8, 10, 4, 40].map(Into::into));
}

#[test]
fn the_library_explains_draws_exports_and_generates_as_the_command_line_does() {
    let (mut solver, board) = puzzle("firenet", 3);
    let solved = solver.decide(&board).unwrap();
    let explanation = solved.explain().unwrap();
    assert!(matches!(explanation.kind, ExplanationKind::Witness { scale: 1, .. }));
    assert_eq!(explanation.members.len(), 3, "three rows, or three columns, hold all cells");
    assert_eq!(solved.draw().matches('.').count(), 9 - 3, "{}", solved.draw());
    assert_ne!(solved.svg().unwrap(), solved.svg_with(Some(&explanation)).unwrap());

    let mut opb = Vec::new();
    solver.export(&board, ExportFormat::Opb, &mut opb).unwrap();
    assert_eq!(opb, run("export firenet --size 3 --to opb", "").out.as_bytes());
    let model = Model::embedded("firenet").unwrap();
    let generated = BoardSpec::new(&model, 6, 9).generate(&model).unwrap();
    assert_eq!(generated.to_string(), run("generate firenet --size 6x9", "").out);
}

#[test]
fn a_certificate_holds_for_its_board_alone() {
    if !has_tool("veripb") {
        return;
    }
    let ((mut solver, board), (_, other)) = (puzzle("kings", 5), puzzle("kings", 6));
    let folder = tempfile::tempdir().unwrap();
    let mut solved = solver.decide(&board).unwrap();
    assert!(!solved.answer().certified);
    let certificate = solved.certify(folder.path().join("new"), 1).unwrap();
    assert!(solved.answer().certified);
    assert_eq!(solver.verify_certificate(&board, &certificate).unwrap(), Some(9));
    for (board, certificate) in [(&other, certificate), (&board, Certificate::of_board(&folder, 2))]
    {
        let refusal = solver.verify_certificate(board, &certificate).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Refuted, "{refusal}");
    }
}

#[test]
fn a_listener_hears_of_each_phase_in_turn() {
    if !has_tool("veripb") {
        return;
    }
    let (model, (tell, heard)) = (Model::embedded("grid-domination").unwrap(), mpsc::channel());
    let (board, mut settings) = (
        model.blank_board(9, 9).unwrap(),
        Settings::with_engines(vec![engine::by_name("dp").unwrap()]),
    );
    settings.listener =
        Some(Arc::new(move |it: Progress| tell.send((it.phase, it.proof_bytes)).unwrap()));
    let mut solved = Solver::new(model, settings).decide(&board).unwrap();
    solved.check().unwrap();
    assert!(solved.answer().certified);
    let mut steps = Vec::from_iter(heard.try_iter());
    assert!(steps.is_sorted() && steps[steps.len() - 1].1 == steps[steps.len() - 2].1, "{steps:?}");
    steps.dedup_by_key(|step| step.0);
    assert_eq!(
        Vec::from_iter(steps.iter().map(|step| step.0)),
        [Phase::Solving, Phase::Writing, Phase::Checking]
    );
}

#[test]
fn placements_are_refereed() {
    let (mut solver, board) = puzzle("kings", 3);
    let mut kings = solver.solve(&board).unwrap().placements;
    let best = solver.verify_placements(&board, &kings).unwrap();
    assert_eq!((best.legal, best.value, best.optimal), (Some(true), Some(4), Some(true)));
    (kings[0].row, kings[0].col) = (2, 2);
    let crowded = solver.verify_placements(&board, &kings).unwrap();
    assert_eq!(crowded.legal, Some(false));
    assert_eq!(crowded.broken[0].rule.as_deref(), Some("no king attacks another"));
    kings[0].row = usize::MAX;
    assert!(
        solver.verify_placements(&board, &kings).unwrap().broken[0]
            .message
            .contains("off the board")
    );
}

#[test]
fn failures_are_told_apart_by_their_kind() {
    let ((mut solver, board), (_, foreign)) = (puzzle("kings", 3), puzzle("firenet", 3));
    assert_eq!(solver.solve(&foreign).unwrap_err().kind(), ErrorKind::BadInput);
    assert_eq!(solver.verify_placements(&foreign, &[]).unwrap_err().kind(), ErrorKind::BadInput);
    assert_eq!(solver.verify_solutions(&board, &b"{"[..]).unwrap_err().kind(), ErrorKind::BadInput);
    let export = |format, room: &mut [u8]| solver.export(&board, format, room).unwrap_err().kind();
    assert_eq!(export(ExportFormat::Cnf, &mut [0; 9999]), ErrorKind::BadInput);
    assert_eq!(export(ExportFormat::Lp, &mut [0; 9]), ErrorKind::Io(io::ErrorKind::WriteZero));

    let model = Model::embedded("kings").unwrap();
    let huge = BoardSpec::new(&model, 100_000, 100_000).generate(&model);
    assert_eq!(huge.unwrap_err().kind(), ErrorKind::TooLarge);
    let (large, mut settings) = (model.blank_board(400, 400).unwrap(), Settings::default());
    settings.time_limit = Some(Duration::ZERO);
    let mut hurried = Solver::new(model, settings);
    let stopped = hurried.export(&large, ExportFormat::Opb, io::sink()).unwrap_err();
    assert_eq!(stopped.kind(), ErrorKind::Stopped(Limit::Time));
    assert_eq!(hurried.decide(&large).unwrap().explain().unwrap_err().kind(), ErrorKind::Unproved);
}

#[test]
fn a_large_program_goes_to_the_worker_that_is_named() {
    let model = Model::embedded("kings").unwrap();
    let board = model.blank_board(2, 2000).unwrap();
    let status = |engine| {
        let settings = Settings::with_engines(vec![engine]);
        Solver::new(model.clone(), settings).solve(&board).unwrap().engines[0].status
    };
    let through = |program| Isolation::through(program).by_name("sat").unwrap();
    assert_eq!(status(engine::by_name("sat").unwrap()), Status::Optimal);
    assert_eq!(status(through(env!("CARGO_BIN_EXE_gridproof"))), Status::Optimal);
    assert_eq!(status(through("false")), Status::Failed);
}
