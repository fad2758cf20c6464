//! `--require` for a Rust caller.

use std::time::Duration;

use gridproof::Requirement::{Agreed, Certified, Checked};
use gridproof::{
    Board, CheckedSolver, Checks, Crosscheck, Error, ErrorKind, Faults, Model, Question, Settings,
    Work, WorkProofs, engine,
};

use crate::common::has_tool;

fn only(name: &str) -> Settings {
    Settings::with_engines(vec![engine::by_name(name).unwrap()])
}

fn queens(settings: Settings, checks: Checks) -> Result<(CheckedSolver, Board), Error> {
    let model = Model::embedded("queens").unwrap();
    let board = model.blank_board(6, 6).unwrap();
    Ok((CheckedSolver::new(model, settings, checks)?, board))
}

fn kinds(faults: &Faults) -> Vec<ErrorKind> {
    faults.errors.iter().map(Error::kind).collect()
}

#[test]
fn auto_alone_is_joined_by_other_families_only_where_they_must_agree() {
    for (required, crosscheck) in
        [(Some(Agreed), Crosscheck::Agreed), (None, Crosscheck::Unconfirmed)]
    {
        let (mut solver, board) = queens(only("auto"), Checks::requiring(required)).unwrap();
        let solved = solver.solve(&board, 1).unwrap();
        assert_eq!((solved.answer.crosscheck, kinds(&solved.faults)), (crosscheck, vec![]));
        let counted = solver.count(&board, 1, Question::All).unwrap();
        assert_eq!(
            (counted.tally.unwrap().crosscheck, kinds(&counted.faults)),
            (crosscheck, vec![])
        );
    }
}

#[test]
fn one_family_fails_the_check_of_a_count_and_of_a_term() {
    let (mut solver, board) = queens(only("sat"), Checks::requiring([Agreed])).unwrap();
    let counted = solver.count(&board, 1, Question::All).unwrap();
    assert_eq!(kinds(&counted.faults), [ErrorKind::Refuted]);
    assert_eq!(counted.tally.unwrap().count, Some(4_u8.into()));
    let (term, faults) = solver.term(&"4..5".parse().unwrap(), (5, 5), None).unwrap();
    assert_eq!((term.value, kinds(&faults)), (Some(5), vec![ErrorKind::Refuted]));
}

#[test]
fn a_limit_fails_a_check_only_if_one_is_required() {
    for (required, kind) in [(Some(Agreed), ErrorKind::Refuted), (None, ErrorKind::Unproved)] {
        let mut settings = Settings::default();
        settings.time_limit = Some(Duration::ZERO);
        let (mut solver, board) = queens(settings, Checks::requiring(required)).unwrap();
        assert_eq!(kinds(&solver.solve(&board, 1).unwrap().faults), [kind]);
        assert_eq!(kinds(&solver.count(&board, 1, Question::All).unwrap().faults), [kind]);
    }
}

#[test]
fn a_start_serves_only_its_own_call() {
    let (mut solver, board) = queens(only("auto"), Checks::default()).unwrap();
    let known = solver.solve(&board, 1).unwrap().answer.placements;
    assert_eq!(solver.solve_from(&board, 1, &known).unwrap().answer.start, Some(6));
    assert_eq!(solver.solve(&board, 1).unwrap().answer.start, None);
}

#[test]
fn a_certificate_and_the_work_are_kept_under_the_number_of_their_board() {
    if !has_tool("veripb") {
        return;
    }
    let (folder, mut checks) = (tempfile::tempdir().unwrap(), Checks::requiring([Certified]));
    checks.proofs = Some(folder.path().join("proofs"));
    checks.work = Some(Work::new(folder.path()));
    let (mut solver, board) = queens(only("auto"), checks).unwrap();
    let solved = solver.solve(&board, 7).unwrap();
    assert_eq!((solved.answer.certified, kinds(&solved.faults)), (true, vec![]));
    let certificate = solved.certificate.unwrap();
    assert!(certificate.record.ends_with("proofs/board-7.json"));
    assert_eq!(solver.solver().verify_certificate(&board, &certificate).unwrap(), Some(6));
    assert!(folder.path().join("board-7/work.json").exists());
}

#[test]
fn checks_that_cannot_be_made_are_refused() {
    let refusal = |settings, checks| queens(settings, checks).err().map(|error| error.kind());
    assert_eq!(refusal(only("sat"), Checks::requiring([Certified])), Some(ErrorKind::BadInput));
    let mut discarding = Checks::default();
    discarding.work.insert(Work::new("unused")).proofs = WorkProofs::Discard;
    assert_eq!(refusal(only("auto"), discarding), Some(ErrorKind::BadInput));
    let (mut solver, board) = queens(only("auto"), Checks::requiring([Checked])).unwrap();
    assert_eq!(solver.count(&board, 1, Question::All).unwrap_err().kind(), ErrorKind::BadInput);
}
