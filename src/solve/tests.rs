//! What follows an answer does not wait for the slower engines.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use gridproof_program::{Claim, Engine, Limit, Outcome, Program, Request};

use super::engine_run::EngineRun;
use super::*;
use crate::Crosscheck;
use crate::engine::{self, Family};

/// Works until it is stopped the first time, and then claims this.
struct Late(Claim, AtomicUsize);

impl Engine for Late {
    fn name(&self) -> &str {
        "late"
    }

    fn family(&self) -> Family {
        Family::Sat
    }

    fn solve(&self, _: &Program, request: &Request<'_>) -> Outcome {
        if self.1.fetch_add(1, Ordering::Relaxed) > 0 {
            return self.0.clone().into();
        }
        while !request.should_stop() {
            std::thread::sleep(Duration::from_millis(1));
        }
        EngineRun::stopped(Limit::Time).outcome
    }
}

fn count_beside(claim: Claim) -> Tally {
    let model = Model::embedded("queens").unwrap();
    let board = model.blank_board(6, 6).unwrap();
    let engines =
        vec![engine::by_name("auto").unwrap(), Arc::new(Late(claim, AtomicUsize::new(0)))];
    let time_limit = Some(Duration::from_secs(600));
    let settings = Settings { time_limit, ..Settings::with_engines(engines) };
    Solver::new(model, settings).count(&board, Question::All).unwrap()
}

#[test]
fn a_count_comes_before_the_wait_for_a_second_family() {
    assert_eq!(count_beside(Claim::Declined("no".into())).count, Some(4_u8.into()));
}

#[test]
fn the_second_family_can_still_contradict_the_optimum() {
    let tally = count_beside(Claim::Infeasible);
    assert_eq!((tally.count, tally.crosscheck), (None, Crosscheck::Disagreed));
}
