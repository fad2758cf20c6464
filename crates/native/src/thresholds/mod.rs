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
/// What is likely to win gets this many times the work of its alternative.
pub(crate) const FAVOUR: u64 = 4;
/// What makes no progress still gets one part in this many. Lower slows the others, and is sooner right where it wins after all.
pub(crate) const MOST_DISFAVOUR: u64 = 8;
/// A heuristic makes progress until it has done this many times the work of its latest improvement.
pub(crate) const PATIENCE: u64 = 4;

// Rows

/// A longer row links distant variables. It may be priced, and it neither guides a region nor has its pairs listed.
pub(crate) const LONG_ROW: usize = 48;
/// A row up to this length may be read whole at each change. Higher prunes and scores more by longer rows, and takes longer.
pub(crate) const LONGEST_REREAD_ROW: usize = 256;

// Choosing a method

/// With more terms for each variable, tables do not stay small. Higher tries tables on more parts, mostly in vain.
pub(crate) const DP_TERMS_PER_VAR: usize = 11;
/// Up to this width, dynamic programming gets all the time. Higher saves searches, and risks waiting on large tables.
pub(crate) const NARROW_WIDTH: u32 = 20;
/// The same where variables are fields, whose tables grow more slowly than their width says.
pub(crate) const WIDE_TABULATED_WIDTH: u32 = 57;

// Pricing linking rows

/// A budget allows at most one in this many of its variables. Lower also prices rows that seldom bind.
pub(crate) const BUDGET_SCARCITY: i64 = 8;
/// More such rows are no few links but the problem itself, and their counters would fill the keys.
pub(crate) const MOST_PRICED_ROWS: usize = 4;
/// After this many solutions that break a dropped row, all rows are put back. Higher solves more, but easier, problems.
pub(crate) const RELAXED_ATTEMPTS: usize = 2;

// Dynamic programming

/// The beam is this much narrower than the next stage's tables. Lower finds better solutions, and costs more of a stage.
pub(crate) const ROOM_PER_BEAM: usize = 12;
/// The work of a join for each state that it may keep. Lower postpones more joins to a stage with a better bound.
pub(crate) const JOIN_WORK_PER_STATE: u64 = 500;
/// So few states are scanned, which saves setting up a hash table, a trie or a sieve, but is quadratic.
pub(crate) const FEW_STATES: usize = 14;
/// A row with more variables is counted in a field. Higher gives more rows narrow tables, of up to twice the states each.
pub(crate) const LONGEST_TABULATED_ROW: usize = 12;
/// With more for each variable, the short rows are tabulated without a plan that counts them. Higher plans more in vain.
pub(crate) const MOST_COUNTED_BITS_PER_VAR: usize = 6;
/// The states of the larger table in one bucket of a join. More outgrow the cache, and fewer repeat more joins of partitions.
pub(crate) const STATES_PER_BUCKET: usize = 2048;
/// Fewer share out less evenly among threads, and tell later whether a join will fit.
pub(crate) const FEWEST_BUCKETS: usize = 64;
/// What finding one dominated state may take. Higher keeps tables smaller, at more than their joins would have cost.
pub(crate) const WORK_PER_REMOVAL: u64 = 2000;
/// With more states, prices are looked up byte by byte, in tables that fewer states would not repay.
pub(crate) const STATES_WITH_PRICE_TABLES: usize = 96;
/// A row in more tables stays open to the end and steers no order. Higher may close it sooner, and slows planning.
pub(crate) const MOST_TABLES_PER_ROW: usize = 80;

// Large neighbourhoods

/// The variables in a region that is solved anew, for one sweep each. Larger regions gain more, and take longer.
pub(crate) const REGION_SIZES: [usize; 4] = [80, 320, 900, 1800];
/// What a random region may take at first. More solves larger regions, and fewer of them.
pub(crate) const LEAST_REGION_EFFORT: u64 = 2_000_000;

// Writing proofs

/// How much more a search's own time counts than the checker's, when trees are tried for a proof. Higher ends the trial sooner, with a dearer proof.
pub(crate) const TRIAL_WEIGHT: u64 = 8;
/// The checker's nanoseconds that symmetry may take beyond the search's own, before a tree that uses it only nearer the root is tried too. Less tries more trees.
pub(crate) const SPARE_SYMMETRY_CHECKING: u64 = 1_000_000_000;
