//! What a run has come to, once its cover is checked, and each engine's part in that.

use std::sync::Arc;
use std::time::Duration;

use gridproof_program::{self as program, Engine, Limit, Meter, Unfinished};

use super::Cube;
use super::attempt::Workshop;
use super::cover::{Cover, Unconfirmed};
use super::fact::{Claim, NO_SOLUTION};
use super::tree::{Goal, Leaf, Tree};
use crate::proof::Evidence;
use crate::solve::engine_run::EngineRun;

pub(super) struct Conclusion {
    pub tree: Tree,
    pub leaves: Vec<Leaf>,
    /// A limit may have come before the check of that.
    is_covered: bool,
    pub is_finished: bool,
    pub is_agreed: bool,
    workshop: Arc<Workshop>,
}

impl Conclusion {
    /// Nothing counts as finished, or as agreed, unless the subproblems that are so cover the program.
    pub fn new(
        mut tree: Tree,
        mut cover: Cover,
        workshop: Arc<Workshop>,
        mut meter: Meter<'_>,
    ) -> Self {
        let Workshop { program, brief, .. } = &*workshop;
        let leaves_for = |families| tree.leaves(Goal { families, ..brief.goal });
        let are_finished = |leaves: &[Leaf]| leaves.iter().all(|leaf| leaf.is_finished);
        let agreed = Some(leaves_for(2)).filter(|leaves| are_finished(leaves));
        let (has_two_families, leaves) =
            (agreed.is_some(), agreed.unwrap_or_else(|| leaves_for(1)));
        let cubes: Vec<_> = leaves.iter().map(|leaf| &leaf.cube.0[..]).collect();
        let is_covered = match cover.check(program, &cubes, &tree.symmetries, &mut meter) {
            Ok(()) => true,
            Err(Unconfirmed::Stopped) => false,
            Err(Unconfirmed::Wrong(cause)) => {
                tree.disagreements.push(cause);
                false
            }
        };
        tree.disagreements.dedup();
        let is_finished = (is_covered || matches!(cubes[..], [[]]))
            && tree.disagreements.is_empty()
            && are_finished(&leaves);
        let is_agreed = is_finished && has_two_families;
        Self { tree, leaves, is_covered, is_finished, is_agreed, workshop }
    }

    /// No solution costs less, by the claims that are `heeded`.
    pub fn bound(&self, heeded: &impl Fn(&Claim) -> bool) -> Option<i64> {
        self.tree.bound(&Cube::default(), self.is_covered, heeded)
    }

    /// What kept an engine from the first subproblem that it has not finished. An open one goes first.
    pub fn obstacle(&self, engine: &str) -> Option<Unfinished> {
        let (open, finished): (Vec<_>, Vec<_>) = self.leaves.iter().partition(|it| !it.is_finished);
        let nodes = open.into_iter().chain(finished).filter_map(|it| self.tree.nodes.get(&it.cube));
        let mut latest =
            nodes.filter_map(|node| node.claims.iter().rfind(|it| it.engine == engine));
        latest.find_map(|claim| claim.unfinished.clone())
    }

    /// How many of the subproblems an engine has finished.
    fn finished_by(&self, engine: &str) -> usize {
        let (goal, best) = (self.workshop.brief.goal, self.tree.best_cost());
        let finishes = |claim: &Claim| claim.engine == engine && goal.is_met_by(claim, best);
        let nodes = self.leaves.iter().filter_map(|leaf| self.tree.nodes.get(&leaf.cube));
        nodes.filter(|node| node.claims.iter().any(finishes)).count()
    }

    /// The best solution is everybody's.
    pub fn claim(&self, bound: Option<i64>, limit: Option<Limit>) -> program::Claim {
        match self.tree.best().cloned() {
            Some((cost, best)) if bound == Some(cost) => program::Claim::Optimal(best),
            None if bound == Some(NO_SOLUTION) => program::Claim::Infeasible,
            best => program::Claim::Stopped {
                limit: limit.unwrap_or(Limit::Time),
                best: best.map(|it| it.1),
                bound,
            },
        }
    }

    pub fn run_of(&self, engine: &Arc<dyn Engine>) -> EngineRun {
        let is_own = |claim: &Claim| claim.engine == engine.name();
        let (bound, finished) = (self.bound(&is_own), self.finished_by(engine.name()));
        let claim = match self.obstacle(engine.name()) {
            Some(Unfinished::Declined(why)) if finished < self.leaves.len() => {
                program::Claim::Declined(why)
            }
            Some(Unfinished::Failed(why)) => program::Claim::Failed(why),
            Some(Unfinished::Stopped(limit)) => self.claim(bound, Some(limit)),
            _ => self.claim(bound, None),
        };
        let claims = self.tree.nodes.values().flat_map(|node| &node.claims).filter(|it| is_own(it));
        let time =
            Duration::from_micros(claims.map(|claim| claim.micros).fold(0, u64::saturating_add));
        let mut run = EngineRun { time, ..claim.into() };
        run.outcome.stats.add("subproblems", finished as u64);
        run
    }

    pub fn evidence(&self) -> Evidence {
        let solution = self.tree.best().map(|best| best.1.clone());
        let proof = |cube| self.tree.nodes.get(cube)?.proof.clone();
        match (solution, self.leaves.iter().map(|leaf| proof(&leaf.cube)).collect()) {
            (Some(solution), _) if self.tree.is_at_floor() => Evidence::Cheapest(solution),
            (solution, Some(parts)) if self.is_finished => {
                Evidence::Parts { solution, parts, folder: self.workshop.proof_folder() }
            }
            _ => Evidence::Incomplete,
        }
    }
}
