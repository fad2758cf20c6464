//! The sizes at which the native family changes method, and how it shares out its effort.
//!
//! None of them can change an answer, only its time and memory. Work is counted in elementary steps, such as a visit to
//! a term. Step sizes and tolerances of one numerical method stand beside it.

mod search;

pub(crate) use search::*;

/// Thresholds above the size of any program that can be enumerated. They are passed in, so that tests can also lower them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Onsets {
    /// Whether subsolvers and their late techniques wait until the others have done the work that they cost to start.
    pub has_debts: bool,
    /// The states of a table in the first stage. More saves stages on easy parts, and makes joins before any bound prunes.
    pub first_room: usize,
    /// A part with this many variables gets the linear-time bound. Smaller ones have a better one within moments.
    pub cost_splitting_vars: usize,
    /// A part that plain search settles with this work is proved so, as tables take lines for each variable. More is wasted on the rest.
    pub plainly_proved_work: u64,
    /// A part with this many variables gets large neighbourhood search. On smaller ones it delays a search that may finish.
    pub regions_vars: usize,
    /// The work of the tables between two checkpoints. Less loses less to a stop, and writes more files.
    pub checkpoint_work: u64,
    /// The garbage that the way back to a solution may gather. Less saves memory, and is collected more often.
    pub uncollected_links: usize,
}

pub(crate) const ONSETS: Onsets = Onsets {
    has_debts: true,
    first_room: 128,
    cost_splitting_vars: 10_000,
    plainly_proved_work: 30_000,
    regions_vars: 600,
    checkpoint_work: 50_000_000,
    uncollected_links: 1 << 23,
};

// The scheduler

/// A step is this share of the work so far. More follow the shares more closely, and keep the caches less warm.
pub(crate) const STEPS_PER_RUN: u64 = 32;
/// What a subsolver without progress keeps of its share. Higher slows the others, and is sooner right where it wins after all.
pub(crate) const LEAST_PROGRESS: f64 = 0.125;
/// A heuristic makes progress until it has done this many times the work of its latest improvement.
pub(crate) const PATIENCE: u64 = 4;

// Choosing a method

/// With more terms for each variable, tables do not stay small. Higher tries tables on more parts, mostly in vain.
pub(crate) const DP_TERMS_PER_VAR: usize = 11;
/// Up to this width, dynamic programming gets all the time. Higher saves searches, and risks waiting on large tables.
pub(crate) const NARROW_WIDTH: u32 = 20;
/// The same where variables are fields, whose tables grow more slowly than their width says.
pub(crate) const WIDE_TABULATED_WIDTH: u32 = 57;
/// In single precision, further steps of the gradient method gain nothing.
pub(crate) const LAST_RELAXATION_STEP: u64 = 200_000;

/// The conditions of a longer clause share no counts, which keeps the search for those near linear time.
pub(crate) const LONGEST_SHARING_CLAUSE: usize = 32;

// Pricing linking rows

/// A shorter row harms the tables less than solving once for each price costs.
pub(crate) const SHORTEST_PRICED_ROW: usize = 48;
/// A budget allows at most one in this many of its variables. Lower also prices rows that seldom bind.
pub(crate) const BUDGET_SCARCITY: i64 = 8;
/// More such rows are no few links but the problem itself, and their counters would fill the keys.
pub(crate) const MOST_PRICED_ROWS: usize = 4;
/// After this many solutions that break a dropped row, all rows are put back. Higher solves more, but easier, problems.
pub(crate) const RELAXED_ATTEMPTS: usize = 2;

// Dynamic programming

/// The beam is this much narrower than the next stage's tables. Lower finds better solutions, and costs more of a stage.
pub(crate) const ROOM_PER_BEAM: usize = 12;
/// Beams that find nothing better are halved so often. More saves work where the solution is optimal, and misses it more.
pub(crate) const MOST_BEAM_HALVINGS: u32 = 3;
/// Work on a better order of joins. Higher gives narrower tables, ever less so, and delays each late stage.
pub(crate) const MOST_PLANNING_PER_JOIN: usize = 2_000_000;
/// Few joins have few orders, which this much finds the best of.
pub(crate) const PLANNING_PER_PAIR_OF_JOINS: usize = 20_000;
/// The work of a join for each state that it may keep. Lower postpones more joins to a stage with a better bound.
pub(crate) const JOIN_WORK_PER_STATE: u64 = 500;
/// Up to this many states are scanned, which saves setting up a hash table but is quadratic.
pub(crate) const STATES_WITHOUT_HASHING: usize = 12;
/// A row with more variables is counted in a field. Higher gives more rows narrow tables, of up to twice the states each.
pub(crate) const LONGEST_TABULATED_ROW: usize = 12;
/// With more for each variable, the short rows are tabulated without a plan that counts them. Higher plans more in vain.
pub(crate) const MOST_COUNTED_BITS_PER_VAR: usize = 6;
/// The states of the larger table in one bucket of a join. More outgrow the cache, and fewer repeat more joins of partitions.
pub(crate) const STATES_PER_BUCKET: usize = 2048;
/// Fewer share out less evenly among threads, and tell later whether a join will fit.
pub(crate) const FEWEST_BUCKETS: usize = 64;
/// A step starts threads after this much work. Lower starts them for steps that are soon done.
pub(crate) const STEP_WORK_BEFORE_THREADS: u64 = 100_000;
/// Up to this many states are sorted sooner than a thread could help.
pub(crate) const STATES_SORTED_ALONE: usize = 8192;
/// A join of fewer pairs is not worth setting up a sieve for.
pub(crate) const FEWEST_SIFTED_PAIRS: usize = 256;
/// A table that took this much for each state is searched for dominated ones, as the next join will be as dear.
pub(crate) const DEAR_STATE_WORK: u64 = 600;
/// What finding one dominated state may take. Higher keeps tables smaller, at more than their joins would have cost.
pub(crate) const WORK_PER_REMOVAL: u64 = 2000;
/// Fewer partners of one class are not worth sifting for dominated ones.
pub(crate) const FEWEST_SIFTED_PARTNERS: usize = 16;
/// States in a leaf of the trie for dominance. Larger leaves are quicker to build and slower to ask.
pub(crate) const TRIE_LEAF_STATES: usize = 12;
/// With more states, prices are looked up byte by byte, in tables that fewer states would not repay.
pub(crate) const STATES_WITH_PRICE_TABLES: usize = 96;
/// A row in more tables stays open to the end and steers no order. Higher may close it sooner, and slows planning.
pub(crate) const MOST_TABLES_PER_ROW: usize = 80;
/// With more open rows no join can be made, so they are not ranked. Higher only slows planning.
pub(crate) const HOPELESS_BOUNDARY: usize = 128;

// Large neighbourhoods

/// The variables in a region that is solved anew, for one sweep each. Larger regions gain more, and take longer.
pub(crate) const REGION_SIZES: [usize; 4] = [80, 320, 900, 1800];
/// What a random region may take at first. More solves larger regions, and fewer of them.
pub(crate) const LEAST_REGION_EFFORT: u64 = 2_000_000;
/// A region does not spread along a longer row. Higher frees more distant variables, and makes regions wider.
pub(crate) const LONGEST_ROW_IN_REGION: usize = 40;

// Writing proofs

/// How much more a search's own time counts than the checker's, when trees are tried for a proof. Higher ends the trial sooner, with a dearer proof.
pub(crate) const TRIAL_WEIGHT: u64 = 8;
/// The checker's nanoseconds that symmetry may take beyond the search's own, before a tree that uses it only nearer the root is tried too. Less tries more trees.
pub(crate) const SPARE_SYMMETRY_CHECKING: u64 = 1_000_000_000;
/// A proof needs a whole group, and has this many times a search's room for it. More takes memory, and prunes more by a large group.
pub(crate) const GROUP_ROOM_FACTOR: usize = 16;
/// A table's cost is restated in binary once it has this many more terms than bits. More saves definitions, and lengthens each state.
pub(crate) const SPARE_COST_TERMS: usize = 4;
