//! Why a board has no solution, or no better one.
