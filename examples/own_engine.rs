//! Adds an engine of one's own, and has it cross-checked by a built-in one.
//!
//! Run it with `cargo run --example own_engine`.

use std::sync::Arc;

use gridproof::engine::{self, Engine, Family, Request};
use gridproof::program::{Assignment, Claim, Limit, Outcome, Program};
use gridproof::{Model, Settings, Solver};

/// Tries every assignment.
struct Exhaustive;

impl Engine for Exhaustive {
    fn name(&self) -> &str {
        "exhaustive"
    }

    fn family(&self) -> Family {
        Family::Native
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        if program.num_vars() > 24 {
            return Claim::Declined("there are too many assignments".into()).into();
        }
        let mut best: Option<Assignment> = None;
        for bits in 0..1_u32 << program.num_vars() {
            if request.should_stop() {
                return Claim::Stopped { limit: Limit::Time, best, bound: None }.into();
            }
            let values: Vec<_> = (0..program.num_vars()).map(|at| bits >> at & 1 == 1).collect();
            let candidate = Assignment::from(values);
            let is_cheaper = |best| program.cost(&candidate) < program.cost(best);
            if program.accepts(&candidate) && best.as_ref().is_none_or(is_cheaper) {
                best = Some(candidate);
            }
        }
        best.map_or(Claim::Infeasible, Claim::Optimal).into()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::embedded("firenet")?;
    let board = model.board([".X..", "....", "XX..", "...."])?;
    let settings = Settings::with_engines(vec![Arc::new(Exhaustive), engine::by_name("sat")?]);
    let answer = Solver::new(model, settings).solve(&board)?;
    println!("{:?}, {:?}", answer.status, answer.crosscheck);
    for piece in &answer.placements {
        println!("{} in row {}, column {}", piece.piece, piece.row, piece.col);
    }
    Ok(())
}
