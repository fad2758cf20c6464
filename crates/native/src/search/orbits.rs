//! Orbital branching as clauses that hold without loss of generality.
//!
//! Take a node, with its decisions true and the branches before it on its path false. If a solution has the image of the
//! next branch, a symmetry that fixes the decisions turns it into one that has the branch itself. That keeps the earlier
//! clauses, because the orbits of those earlier branches are wholly false.

use super::journal::Event;
use crate::problem::Lit;
use crate::symmetry::Symmetries;

/// A clause, and the symmetry that repairs a solution which breaks it.
pub(crate) type Breaker<'a> = (Vec<Lit>, &'a [u32]);

/// Follows a search, and collects the clauses that its skipped branches need.
#[derive(Clone)]
pub(crate) struct Orbits<'a> {
    pub clauses: Vec<Breaker<'a>>,
    /// The most decisions of a node that has a clause.
    pub deepest: usize,
    /// As the search's stabiliser has it.
    depth: usize,
    /// For each node of the path: the symmetries that fix its decisions, and the length of `elsewhere` before it.
    path: Vec<(Vec<&'a [u32]>, usize)>,
    /// The literals of which one is true outside the current node.
    elsewhere: Vec<Lit>,
}

impl<'a> Orbits<'a> {
    pub fn new(symmetries: &'a Symmetries, depth: usize) -> Self {
        let path = vec![(symmetries.0.iter().map(Vec::as_slice).collect(), 0)];
        Self { clauses: Vec::new(), deepest: 0, depth, path, elsewhere: Vec::new() }
    }

    pub fn follow(&mut self, event: &Event) {
        match *event {
            Event::Decided(lit) => self.decide(lit),
            Event::Refuted => {
                let Some((_, before)) = self.path.pop() else { return };
                self.elsewhere.truncate(before + 1);
                if let Some(branch) = self.elsewhere.last_mut() {
                    *branch = !*branch;
                }
            }
            _ => {}
        }
    }

    fn decide(&mut self, lit: Lit) {
        let (depth, mut fixing, mut images) = (self.path.len() - 1, Vec::new(), Vec::new());
        for &symmetry in &self.path[depth].0 {
            let image = Lit::new(symmetry[lit.var()] as usize, lit.is_positive());
            if image == lit {
                fixing.extend((depth + 1 < self.depth).then_some(symmetry));
            } else if !images.contains(&image) {
                images.push(image);
                self.clauses.push(([&self.elsewhere[..], &[lit, !image]].concat(), symmetry));
                self.deepest = self.deepest.max(depth);
            }
        }
        self.path.push((fixing, self.elsewhere.len()));
        self.elsewhere.push(!lit);
    }
}
