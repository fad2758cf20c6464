//! Engines that lie or break, beside an honest one: `solve` must say so, and print no wrong answer.

use std::sync::Arc;

use gridproof_program::{Assignment, Claim, Limit, Outcome, Program, RowId, Witness};

use super::Exit;
use super::boards::Boards;
use super::solve::{Format, Job};
use crate::engine::{self, Engine, Family, Request};
use crate::render::Paint;
use crate::{Answer, Crosscheck, Model, Settings, Status, Until};

struct Scripted(fn(&Request<'_>) -> Outcome);

impl Engine for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn family(&self) -> Family {
        Family::Native
    }

    fn solve(&self, _: &Program, request: &Request<'_>) -> Outcome {
        self.0(request)
    }
}

/// Blockhouses on the three open cells of `.X/..`. The best is `101`.
fn chosen(bits: &str) -> Assignment {
    bits.bytes().map(|bit| bit == b'1').collect::<Vec<_>>().into()
}

fn stopped(best: Option<&str>, bound: Option<i64>) -> Outcome {
    Claim::Stopped { limit: Limit::Time, best: best.map(chosen), bound }.into()
}

fn print(script: Scripted, others: &[&str], until: Until, format: Format) -> (Exit, Vec<u8>) {
    let model = Arc::new(Model::embedded("firenet").unwrap());
    let boards = Boards::single(model.clone(), model.board([".X", ".."]).unwrap());
    let mut engines: Vec<Arc<dyn Engine>> = vec![Arc::new(script)];
    engines.extend(others.iter().map(|name| engine::by_name(name).unwrap()));
    let settings = Settings { until, ..Settings::with_engines(engines) };
    let job = Job {
        model,
        settings,
        format,
        policy: Default::default(),
        pictures: Vec::new(),
        starts: Vec::new(),
        paint: Paint { has_colour: false },
    };
    let mut out = Vec::new();
    (job.run(boards, None, &mut out), out)
}

fn answer(script: Scripted, others: &[&str], until: Until) -> (Exit, Answer) {
    let (exit, out) = print(script, others, until, Format::Json);
    (exit, serde_json::from_slice(&out).unwrap())
}

#[track_caller]
fn assert_caught(script: fn(&Request<'_>) -> Outcome, others: &[&str], cause: &str) {
    let (exit, answer) = answer(Scripted(script), others, Until::AllFinish);
    assert_eq!((exit, answer.crosscheck), (Exit::CheckFailed, Crosscheck::Disagreed));
    assert_eq!((answer.status, answer.value, answer.bound), (Status::Unknown, None, None));
    assert!(answer.placements.is_empty() && answer.disagreements[0].contains(cause), "{answer:?}");
    assert_eq!(
        print(Scripted(script), others, Until::AllFinish, Format::Judge),
        (Exit::CheckFailed, vec![])
    );
}

#[test]
fn an_illegal_solution_is_refused_even_alone() {
    assert_caught(|_| Claim::Optimal(chosen("110")).into(), &[], "is broken from (1,1) to (2,1)");
    assert_caught(|_| stopped(Some("111"), None), &["sat", "ilp"], "is broken");
    assert_caught(|_| Claim::Optimal(chosen("1")).into(), &[], "has 1 variables");
}

#[test]
fn a_worse_value_called_optimal_is_caught() {
    assert_caught(|_| Claim::Optimal(chosen("010")).into(), &["sat"], "none is better than 1");
}

#[test]
fn a_false_infeasible_is_caught() {
    assert_caught(|_| Claim::Infeasible.into(), &["ilp"], "there is none");
}

#[test]
fn a_false_bound_is_caught() {
    assert_caught(|_| stopped(None, Some(-1)), &["sat"], "none is better than 1");
    assert_caught(|_| stopped(Some("101"), Some(0)), &[], "none is better than 0");
}

#[test]
fn a_false_witness_is_caught_even_alone() {
    fn with_witness(claim: Claim) -> Outcome {
        let witness = Witness::new(vec![(RowId::new(0), -1), (RowId::new(1), -1)], 1);
        let mut outcome = Outcome::from(claim);
        outcome.witness = Some(witness);
        outcome
    }
    assert_caught(|_| with_witness(Claim::Optimal(chosen("010"))), &[], "witness");
    assert_caught(|_| with_witness(Claim::Infeasible), &[], "witness");
    let honest = Scripted(|_| with_witness(Claim::Optimal(chosen("101"))));
    assert_eq!(answer(honest, &[], Until::AllFinish).0, Exit::Done);
}

#[test]
fn a_panic_is_that_engines_failure() {
    let (exit, with_others) =
        answer(Scripted(|_| panic!("on purpose")), &["sat", "ilp"], Until::AllFinish);
    assert_eq!(
        (exit, with_others.value, with_others.crosscheck),
        (Exit::Done, Some(2), Crosscheck::Agreed)
    );
    let (exit, alone) = answer(Scripted(|_| panic!("on purpose")), &[], Until::AllFinish);
    assert_eq!(
        (exit, alone.status, alone.engines[0].status),
        (Exit::Unproved, Status::Unknown, Status::Failed)
    );
    assert_eq!(alone.engines[0].message.as_deref(), Some("it panicked: on purpose"));
}

#[test]
fn an_engine_that_never_finishes_is_stopped_by_patience_or_agreement() {
    for until in [Until::Patience(Some(std::time::Duration::ZERO)), Until::Agreed] {
        let endless = Scripted(|request| {
            while !request.should_stop() {
                std::thread::yield_now();
            }
            stopped(Some("010"), None)
        });
        let (exit, answer) = answer(endless, &["sat", "ilp"], until);
        assert_eq!(
            (exit, answer.value, answer.engines[0].status),
            (Exit::Done, Some(2), Status::Feasible)
        );
    }
}
