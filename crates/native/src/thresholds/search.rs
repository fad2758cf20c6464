//! The thresholds of the tree searches, the learner and the local search.

// Search

/// With so few choices to make, trying them on bitsets is quicker than any relaxation, whose nodes are dear.
pub(crate) const FEW_CHOICES: i64 = 7;
/// With more, the bitsets' counting bound is too weak to be worth an estimate against the relaxation's.
pub(crate) const MANY_CHOICES: i64 = 20;
/// About an hour. A bitset tree that looks larger is dropped; higher spends more on comparing it with the relaxation.
pub(crate) const HOPELESS_WORK: f64 = 4e12;
/// Up to this size a part is listed by the plain search, which takes least to set up and prunes least.
pub(crate) const PLAINLY_LISTED_VARS: usize = 16;
/// The work for each item that a listing gets for a first solution, where a second is wanted too. More delays the scheduler on hard parts.
pub(crate) const LISTING_BEFORE_SOLVING: u64 = 10_000;
/// Higher finds the symmetries of larger parts, and loses more time where there are none.
pub(crate) const MOST_SYMMETRY_EFFORT: u64 = 20_000_000;
/// A tree is shared once it has taken this much work. Lower starts threads for trees that are soon done.
pub(crate) const WORK_BEFORE_THREADS: u64 = 1_000_000;
/// The work between two looks at the clock and at other threads. Lower answers sooner, and is interrupted more.
pub(crate) const WORK_PER_SLICE: u64 = 100_000;
/// With more, no cliques are merged, which gives up a stronger bound to save the graph's memory and time.
pub(crate) const MOST_CONFLICTS: usize = 4_000_000;
/// With more entries a pivot costs more than an exact bound is worth, and the gradient method's looser one is taken.
pub(crate) const LARGEST_TABLEAU: usize = 250_000;
/// The symmetries that are listed, times the variables. More skip more branches, and slow each node near the root.
pub(crate) const LISTED_IMAGES: usize = 400_000;
/// The longest path in the search for symmetries, and its recursion. Higher finds more of a large group.
pub(crate) const DEEPEST_SYMMETRY_PATH: usize = 40;
/// A node reads all open rows, which is quicker than keeping counts only while they are few.
pub(crate) const MOST_EXACT_COVER_BITS: usize = 1 << 21;

// Clause learning

/// A clause with no more glue is kept for ever. Higher keeps more, and slows propagation.
pub(crate) const LASTING_GLUE: u32 = 2;
/// A clause with no more glue outlasts two rounds of forgetting after each use, and any other one.
pub(crate) const USEFUL_GLUE: u32 = 6;
/// The conflicts before the first round of forgetting, and in the first focused and stable stretches. Fewer disturb more easy parts.
pub(crate) const CONFLICTS_PER_STRETCH: u64 = 1000;
/// The learner starts again with counters of the cost after this much work. Lower loses what it learned on more easy parts.
pub(crate) const WORK_BEFORE_COUNTERS: u64 = 10_000_000;
/// More give larger parts shorter refutations, and slow each step of the search.
pub(crate) const MOST_COUNTER_CLAUSES: usize = 100_000;
/// Sweeps of a graph may take this many times the rest of the work. Higher finds its conflicts sooner, and more slowly.
pub(crate) const SWEEPING_PER_WORK: u64 = 2;

// Finding solutions

/// The candidates that local search compares. More make each move better, and slower.
pub(crate) const SAMPLED_MOVES: usize = 48;

// Searches beside the tree

/// Greedy passes for a packing. More find more rows that must be exact, and delay the search and each listing.
pub(crate) const PACKING_ATTEMPTS: u8 = 4;
/// The quotients that are open at a time. More try more kinds of symmetry, each more slowly.
pub(crate) const MOST_QUOTIENTS: usize = 6;
/// A hard part's search for symmetries gets this much more. Higher finds those of parts with a larger diameter.
pub(crate) const SYMMETRY_EFFORT_PER_ITEM: u64 = 200;
/// The learner's work before it looks for symmetries and eliminates variables. Lower loses what it learned on more easy parts.
pub(crate) const WORK_BEFORE_SIMPLIFYING_PER_ITEM: u64 = 2000;
/// Of a group this large only the generators get clauses. Higher cuts off more, and slows propagation.
pub(crate) const LARGEST_GROUP_BROKEN_WHOLE: usize = 32;
/// The variables in which a solution is compared with its image. More cut off ever less.
pub(crate) const LONGEST_LEX_COMPARISON: usize = 100;
/// The fewest conflicts between restarts in a stable stretch. More stay longer in a poor branch.
pub(crate) const STABLE_RESTART_UNIT: u64 = 256;
/// An at-most-one row no longer than this counts as its pairs in an elimination. Higher lets more variables go, and makes more clauses.
pub(crate) const LONGEST_ROW_AS_PAIRS: usize = 4;
/// A variable stays if it would leave a longer clause, which propagates less.
pub(crate) const LONGEST_RESOLVENT: usize = 16;
/// The rows other than conflicts that the search by quotas takes. It checks them at each node, and infers little from them.
pub(crate) const MOST_COUNTING_ROWS: usize = 8;
/// The learner probes after so many conflicts. Fewer probe more parts that are as good as solved.
pub(crate) const CONFLICTS_BEFORE_PROBING: u64 = 4;
/// What probing earns by a fixed variable. More keeps it going where failed literals are rare.
pub(crate) const PROBING_PER_FIXED_VAR: u64 = 5000;
