//! One engine's outcome before the referee.

use gridproof_program::{Assignment, Claim, Outcome, Program, Sense, Var, witnessed_bound};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::{Finding, Referee, Status};
use gridproof_puzzle::ground::{Ground, PlacementList};
use gridproof_puzzle::model::{Model, Placement};

use super::shuffle::Shuffled;
use crate::engine::Family;

/// The program that the engines saw, and the way from it to the board.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub program: &'a Program,
    pub placements: &'a PlacementList,
    /// Each placement's variable, where the program was shuffled.
    pub moved: Option<&'a [Var]>,
}

impl<'a> Case<'a> {
    pub fn new(
        (model, board): (&'a Model, &'a Board),
        ground: &'a Ground,
        shuffled: Option<&'a Shuffled>,
    ) -> Self {
        let program = shuffled.map_or(ground.program(), |(program, _)| program);
        Self {
            model,
            board,
            program,
            placements: ground.placements(),
            moved: shuffled.map(|(_, moved)| &moved[..]),
        }
    }

    /// The variable of the placement at a position.
    pub fn var(self, position: usize) -> Var {
        self.moved.map_or(Var::new(position), |moved| moved[position])
    }

    /// What an outcome claims, and why that is refused if it is. Its placements are left in `chosen`.
    pub fn review(
        self,
        family: Family,
        outcome: &Outcome,
        referee: &mut Referee,
        chosen: &mut Vec<Placement>,
    ) -> (Finding, Option<String>) {
        let mut finding =
            Finding { family, status: Status::Unknown, cost: None, bound: None, is_refused: false };
        let mut solution = None;
        match &outcome.claim {
            Claim::Optimal(best) => (finding.status, solution) = (Status::Optimal, Some(best)),
            Claim::Stopped { best, bound, .. } => {
                (finding.bound, solution) = (*bound, best.as_ref())
            }
            Claim::Infeasible => finding.status = Status::Infeasible,
            Claim::Declined(_) => finding.status = Status::Declined,
            _ => finding.status = Status::Failed,
        }
        let mut refusal = None;
        chosen.clear();
        if let Some(solution) = solution {
            refusal = self.judge(solution, referee, chosen, &mut finding.cost).err();
            if finding.status == Status::Optimal || self.model.sense() == Sense::Satisfy {
                finding.bound = finding.bound.max(finding.cost);
            }
            if finding.status != Status::Optimal {
                finding.status =
                    if finding.bound == finding.cost { Status::Optimal } else { Status::Feasible };
            }
        }
        if let Some(witness) = &outcome.witness {
            let claimed = match finding.status {
                Status::Infeasible => {
                    let dearest =
                        self.program.costs().iter().filter(|&&cost| cost > 0).sum::<i64>();
                    let most = self.program.cutoff().map_or(dearest, |cutoff| cutoff.most);
                    Some(dearest.min(most) + 1)
                }
                _ => finding.bound,
            };
            if witnessed_bound(self.program, witness) < claimed.map(i128::from) {
                refusal.get_or_insert_with(|| "its witness does not prove its bound".into());
            }
        }
        finding.is_refused = refusal.is_some();
        (finding, refusal)
    }

    /// Has the referee approve a solution, whose placements are appended to `chosen`.
    pub fn judge(
        self,
        solution: &Assignment,
        referee: &mut Referee,
        chosen: &mut Vec<Placement>,
        cost: &mut Option<i64>,
    ) -> Result<(), String> {
        let (values, wanted) = (solution.values(), self.program.num_vars());
        if values.len() != wanted {
            return Err(format!(
                "its solution has {} variables, and the program {wanted}",
                values.len()
            ));
        }
        let total = self.program.cost(solution);
        *cost = Some(total);
        match self.moved {
            Some(moved) => {
                let pairs = self.placements.iter().zip(moved);
                chosen.extend(
                    pairs.filter(|&(_, &var)| solution[var]).map(|(placement, _)| placement),
                );
            }
            None => keep_chosen(self.placements, values, chosen),
        }
        let value = referee.judge(self.model, self.board, chosen).map_err(|breach| {
            format!("the referee refused its solution: {}", breach.describe(self.model, self.board))
        })?;
        match self.program.objective().value(total) {
            claimed if claimed == value => Ok(()),
            claimed => Err(format!("the referee values its solution at {value}, not {claimed}")),
        }
    }
}

/// Takes the values 64 at a time, as they follow no pattern that a branch could learn.
fn keep_chosen(placements: &PlacementList, values: &[bool], chosen: &mut Vec<Placement>) {
    let values = &values[..placements.len()];
    chosen.reserve(values.iter().filter(|&&value| value).count());
    for (first, some) in (0..).step_by(64).zip(values.chunks(64)) {
        let mut mask = some.iter().rev().fold(0, |mask, &value| mask << 1 | u64::from(value));
        while mask != 0 {
            chosen.push(placements.at(first + mask.trailing_zeros() as usize));
            mask &= mask - 1;
        }
    }
}
