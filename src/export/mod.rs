//! A program in other solvers' formats.
