//! What the facts of a journal come to together.

use std::collections::BTreeSet;
use std::sync::Arc;

use gridproof_program::{Assignment, Family, Program};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::fact::{Claim, Fact, NO_SOLUTION, Piece, Symmetries, WHOLE_SHARE};
use super::{Cube, WorkReport};
use crate::cube::floor;
use crate::proof::Part;

/// What it takes to finish a subproblem.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Goal {
    /// The least cost, if its solutions are to be counted. Otherwise it is to be found.
    pub counts_at: Option<i64>,
    pub families: usize,
    pub needs_proof: bool,
}

impl Goal {
    /// Whether a claim leaves nothing to do, given the cost of the best solution.
    pub fn is_met_by(self, claim: &Claim, best: Option<i64>) -> bool {
        match self.counts_at {
            _ if claim.refusal.is_some() => false,
            Some(_) => claim.count.is_some(),
            None => claim.bound >= Some(best.unwrap_or(NO_SOLUTION)),
        }
    }

    pub fn families_in(self, claims: &[Claim], best: Option<i64>) -> BTreeSet<Family> {
        claims.iter().filter(|it| self.is_met_by(it, best)).map(|it| it.family).collect()
    }
}

#[derive(Default)]
pub(super) struct Node {
    pub claims: Vec<Claim>,
    /// The first split stands.
    pub pieces: Vec<Piece>,
    pub proof: Option<Part>,
    pub micros: u64,
    pub longest_micros: u64,
    pub has_run_out: bool,
}

/// A subproblem that is finished, or not split.
#[derive(Clone)]
pub(super) struct Leaf {
    pub cube: Cube,
    /// The splits above it.
    pub depth: u32,
    pub share: f64,
    pub is_finished: bool,
}

pub(super) struct Tree {
    program: Arc<Program>,
    floor: i64,
    pub nodes: FxHashMap<Cube, Node>,
    /// Each with its cost, the best one last.
    solutions: Vec<(i64, Assignment)>,
    /// Those that the splits rest on.
    pub symmetries: Vec<Symmetries>,
    pub disagreements: Vec<String>,
    pub micros: u64,
}

impl Tree {
    pub fn new(program: Arc<Program>) -> Self {
        let (floor, nodes) = (floor(&program), FxHashMap::default());
        Self {
            program,
            floor,
            nodes,
            solutions: Vec::new(),
            symmetries: Vec::new(),
            disagreements: Vec::new(),
            micros: 0,
        }
    }

    pub fn best(&self) -> Option<&(i64, Assignment)> {
        self.solutions.last()
    }

    pub fn best_cost(&self) -> Option<i64> {
        self.best().map(|best| best.0)
    }

    /// Whether the best solution is its own proof.
    pub fn is_at_floor(&self) -> bool {
        self.best_cost() == Some(self.floor)
    }

    /// Takes a fact in, and holds it against the others. Fails for one that is not about this program.
    pub fn absorb(&mut self, fact: Fact) -> Result<(), &'static str> {
        let Fact { cube, micros, claims, solution, pieces, symmetries, proof, ran_out, .. } = fact;
        let is_split = |piece: &Piece| !piece.fixes.is_whole() && piece.fixes.fits(&self.program);
        if !cube.fits(&self.program) || !pieces.iter().all(is_split) {
            return Err("it fixes a variable that the board lacks");
        }
        if claims.iter().flat_map(|it| &it.count).any(|it| it.parse::<BigUint>().is_err()) {
            return Err("its count is no number");
        }
        if let Some(solution) = solution {
            let solution = solution.as_solution(&self.program).ok_or("its solution is illegal")?;
            self.add_solution(solution);
        }
        for claim in claims {
            if claim.cost == Some(self.floor) && claim.count.is_none() && !cube.is_whole() {
                let whole = Claim { bound: Some(self.floor), micros: 0, ..claim.clone() };
                self.add_claim(&Cube::default(), whole);
            }
            self.add_claim(&cube, claim);
        }
        let node = self.nodes.entry(cube).or_default();
        (node.micros, node.longest_micros) =
            (node.micros.saturating_add(micros), node.longest_micros.max(micros));
        self.micros = self.micros.saturating_add(micros);
        node.has_run_out |= ran_out;
        node.proof = proof.or(node.proof.take());
        if node.pieces.is_empty() {
            node.pieces = pieces;
            self.symmetries.extend(symmetries);
        }
        Ok(())
    }

    fn add_solution(&mut self, solution: Assignment) {
        let found = (self.program.cost(&solution), solution);
        for (cube, node) in &self.nodes {
            let denials =
                node.claims.iter().filter_map(|it| denial(&self.program, cube, it, &found));
            self.disagreements.extend(denials);
        }
        let place = self.solutions.partition_point(|known| known.0 > found.0);
        self.solutions.insert(place, found);
    }

    fn add_claim(&mut self, cube: &Cube, claim: Claim) {
        let (engine, claims) =
            (&claim.engine, &mut self.nodes.entry(cube.clone()).or_default().claims);
        let refusal = claim.refusal.iter().map(|why| format!("{engine}: {why}"));
        let denied = self.solutions.iter().find_map(|it| denial(&self.program, cube, &claim, it));
        let miscount = claims.iter().find_map(|other| {
            let (one, two) = other.count.as_ref().zip(claim.count.as_ref())?;
            let other = &other.engine;
            (one != two)
                .then(|| format!("in a subproblem {other} counts {one}, but {engine} counts {two}"))
        });
        self.disagreements.extend(refusal.chain(denied).chain(miscount));
        claims.push(claim);
    }

    pub fn is_finished(&self, cube: &Cube, goal: Goal) -> bool {
        let (best, Some(node)) = (self.best_cost(), self.nodes.get(cube)) else { return false };
        let is_proved = || node.proof.as_ref().is_some_and(|proof| proof.excludes_below(best));
        goal.families_in(&node.claims, best).len() >= goal.families
            && (!goal.needs_proof || self.is_at_floor() || is_proved())
    }

    /// The leaves at and below a subproblem, in the order of their splits.
    pub fn leaves_of(&self, top: Leaf, goal: Goal) -> Vec<Leaf> {
        let (mut leaves, mut open) = (Vec::new(), vec![top]);
        while let Some(leaf) = open.pop() {
            let is_finished = self.is_finished(&leaf.cube, goal);
            let pieces = self.nodes.get(&leaf.cube).map_or(&[][..], |node| &node.pieces);
            if is_finished || pieces.is_empty() {
                leaves.push(Leaf { is_finished, ..leaf });
                continue;
            }
            open.extend(pieces.iter().rev().map(|piece| Leaf {
                cube: leaf.cube.and(&piece.fixes),
                depth: leaf.depth + 1,
                share: leaf.share * f64::from(piece.share) / WHOLE_SHARE,
                is_finished: false,
            }));
        }
        leaves
    }

    pub fn leaves(&self, goal: Goal) -> Vec<Leaf> {
        self.leaves_of(Leaf::whole(), goal)
    }

    /// No solution in a subproblem costs less, by the claims that are `heeded`. Those about its pieces count only if
    /// these are known to cover it.
    pub fn bound(
        &self,
        cube: &Cube,
        is_covered: bool,
        heeded: &impl Fn(&Claim) -> bool,
    ) -> Option<i64> {
        let node = self.nodes.get(cube)?;
        let own = node.claims.iter().filter(|it| heeded(it)).filter_map(|it| it.bound).max();
        let pieces = node.pieces.iter().filter(|_| is_covered);
        let below = pieces.map(|piece| self.bound(&cube.and(&piece.fixes), true, heeded));
        own.max(below.min().flatten()).map(|it| it.min(self.best_cost().unwrap_or(NO_SOLUTION)))
    }

    pub fn report(&self, leaves: &[Leaf]) -> WorkReport {
        let finished = || leaves.iter().filter(|leaf| leaf.is_finished);
        let share = |sum: f64, leaf: &Leaf| sum + leaf.share;
        let all = leaves.iter().fold(0.0, share).max(f64::MIN_POSITIVE);
        WorkReport {
            subproblems: leaves.len(),
            finished: finished().count(),
            share_done: finished().fold(0.0, share) / all,
            seconds: self.micros as f64 / 1e6,
        }
    }
}

impl Leaf {
    pub fn whole() -> Self {
        Self { cube: Cube::default(), depth: 0, share: 1.0, is_finished: false }
    }
}

/// How a claim about a subproblem contradicts a solution, if it does.
fn denial(
    program: &Program,
    cube: &Cube,
    claim: &Claim,
    (cost, solution): &(i64, Assignment),
) -> Option<String> {
    (claim.bound > Some(*cost) && cube.holds(solution)).then(|| {
        let (value, engine) = (program.objective().value(*cost), &claim.engine);
        format!("a subproblem has a solution of value {value}, but {engine} says that it has none as good")
    })
}
