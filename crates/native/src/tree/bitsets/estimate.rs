//! Knuth's estimate of a tree's size: walk down at random, and take each node for all its siblings.

use fastrand::Rng;

use crate::search::{AnyTree, Tree};

/// A tree that can be walked at random.
pub(crate) trait Walkable<'a>: Tree<'a> {
    /// One walk's estimate of the work of searching below `limit`. It leaves the tree restarted.
    fn walk(&mut self, limit: i64, rng: &mut Rng) -> f64;

    fn fork(&self) -> AnyTree<'a>;
}

/// The mean of the walks so far, under one limit.
pub(crate) struct Estimate {
    limit: i64,
    rng: Rng,
    walks: u32,
    total: f64,
    /// What the walks took.
    pub work: u64,
}

impl Estimate {
    pub fn new(limit: i64) -> Self {
        Self { limit, rng: Rng::with_seed(0), walks: 0, total: 0.0, work: 0 }
    }

    /// The estimate, after enough walks to bring their own work up to `work`.
    pub fn refine(&mut self, tree: &mut dyn Walkable<'_>, work: u64) -> f64 {
        while self.walks < 3 || self.walks < 200 && self.work < work {
            let before = tree.work();
            self.total += tree.walk(self.limit, &mut self.rng);
            self.work += tree.work() - before;
            self.walks += 1;
        }
        self.total / f64::from(self.walks)
    }
}
