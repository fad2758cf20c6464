//! How large an input may be. Past one of these, it is refused before memory is spent on it.

pub use gridproof_puzzle::limits::{
    MAX_CELLS, MAX_GROUNDING_STEPS, MAX_KINDS, MAX_LINE_BYTES, MAX_MAGNITUDE, MAX_NESTING,
    MAX_OFFSET, MAX_ROWS, MAX_SIDE, MAX_TERMS, MAX_TEXT_BYTES, MAX_VARIABLES,
};
