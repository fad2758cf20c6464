//! The revised simplex along a tree's path. A second branch starts from its parent's vertex, and a node that has lost much of
//! its problem gets a smaller simplex for all that lies below it.

use crate::problem::Lit;
use crate::simplex::{Simplex, Status, Vertex};
use crate::thresholds::WORK_PER_SLICE;
use crate::tree::state::State;

/// A simplex is made anew where no more than this share of it is needed.
const SHRINKS_TO: f64 = 0.6;

#[derive(Clone)]
pub(super) struct Bases {
    /// Each simplex with the depth from which it serves. The first is the whole problem's.
    levels: Vec<(usize, Simplex)>,
    root: Vertex,
    /// That of each node on the path, before its decision.
    vertices: Vec<Vertex>,
    /// The depth that the search has gone back to.
    resumes_at: Option<usize>,
    /// The work so far, less that of shrinking, which thus takes no more than half.
    credit: u64,
}

impl Bases {
    pub fn new(mut whole: Simplex) -> Self {
        let mut root = Vertex::default();
        whole.save(&mut root);
        Self { credit: 0, levels: vec![(0, whole)], root, vertices: Vec::new(), resumes_at: None }
    }

    pub fn simplex(&mut self) -> &mut Simplex {
        &mut self.levels.last_mut().expect("the first stays").1
    }

    pub fn restart(&mut self) {
        self.levels.truncate(1);
        self.levels[0].1.restore(&self.root);
        self.resumes_at = None;
    }

    pub fn descend(&mut self, depth: usize) {
        self.vertices.resize_with(self.vertices.len().max(depth + 1), Vertex::default);
        let last = self.levels.len() - 1;
        self.levels[last].1.save(&mut self.vertices[depth]);
    }

    pub fn backtrack(&mut self, depth: usize) {
        self.resumes_at = Some(depth);
    }

    /// Takes over the state's fixed variables.
    pub fn follow(&mut self, state: &mut State<'_>, depth: usize) {
        if let Some(depth) = self.resumes_at.take() {
            self.levels.truncate(self.levels.partition_point(|level| level.0 <= depth));
            let last = self.levels.len() - 1;
            self.levels[last].1.restore(&self.vertices[depth]);
        }
        let (value, is_open) = (|var| state.value(Lit::new(var, true)), |id| state.is_open(id));
        let (credit, simplex) = (self.credit, self.simplex());
        let cost = simplex.size() + 3 * state.index.size();
        if (credit >= cost || depth == 0) && simplex.needed_share(value, is_open) <= SHRINKS_TO {
            let (mut smaller, work) = (
                simplex.carried(state.index.problem, value, is_open, |id| id),
                simplex.take_work(),
            );
            self.credit = credit.saturating_sub(cost);
            state.work += work + smaller.take_work();
            self.levels.push((depth, smaller));
        } else {
            simplex.follow(value);
        }
    }

    pub fn optimise(&mut self, state: &mut State<'_>, target: f64, pivots: u64) -> Status {
        let status = self.simplex().optimise(target, pivots, 20 * WORK_PER_SLICE);
        let work = self.simplex().take_work();
        (state.work, self.credit) = (state.work + work, self.credit + work);
        status
    }
}
