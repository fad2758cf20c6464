//! What the exact searches have in common: they can pause, resume and give work away.

pub(crate) mod journal;
pub(crate) mod orbits;
mod replay;
mod searcher;
pub(crate) mod writer;

use journal::Journal;
pub(crate) use replay::{advance, with_cliques, write_all};
pub(crate) use searcher::Searcher;

/// Why a search returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// It wrote a solution of this cost, and goes on from there when it is called again.
    Found(i64),
    Paused,
    Exhausted,
}

/// What a search is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchMode {
    /// If there is a solution below the limit, one of the cheapest.
    Optimum,
    /// Each solution once, where none costs less than the limit minus 1.
    Every,
}

pub(crate) trait Search: Send {
    /// Looks for solutions that cost less than `limit`, until its work reaches `until`. The limit
    /// never rises between two restarts.
    fn advance(&mut self, limit: i64, until: u64, values: &mut Vec<bool>) -> Step;

    /// The work so far, in units of about a nanosecond.
    fn work(&self) -> u64;

    /// The nodes visited since this was last asked.
    fn take_nodes(&mut self) -> u64;

    fn journal(&mut self) -> &mut Journal;
}

/// A depth-first search with its own stack.
pub(crate) trait Tree<'a>: Search {
    /// Goes back to the root, with the whole tree ahead.
    fn restart(&mut self);

    /// No solution costs less than both this and the limit.
    fn root_bound(&self) -> i64 {
        0
    }

    /// Gives away the untried branches that are nearest to the root.
    fn split(&mut self) -> Option<AnyTree<'a>>;
}

pub(crate) type AnyTree<'a> = Box<dyn Tree<'a> + 'a>;
