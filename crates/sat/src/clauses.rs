//! The family's encoding of rows, for SAT solvers that read a file.

use std::io;

use gridproof_program::Row;
use rustsat::types::Lit;

use super::context::Halt;
use super::encode::{AtMostOne, Encoder, Sink};
use super::problem::Constraint;

/// Clauses of DIMACS literals, none of them empty.
pub struct Clauses(Encoder<Dimacs>);

/// Each clause ends with a 0.
struct Dimacs(Vec<i32>);

impl Sink for Dimacs {
    fn add(&mut self, clause: &[Lit]) {
        self.0.extend(clause.iter().map(|lit| lit.to_ipasir()).chain([0]));
    }
}

impl Clauses {
    pub fn new(num_vars: usize, memory_limit: usize) -> Self {
        Self(Encoder::new(Dimacs(Vec::new()), num_vars, AtMostOne::Auto, memory_limit))
    }

    pub fn add_row(&mut self, row: Row<'_>) -> io::Result<()> {
        let mut constraints = Constraint::all_of(row);
        constraints.try_for_each(|each| self.0.constraint(&each)).map_err(|halt| match halt {
            Halt::Limit(_) => io::Error::new(io::ErrorKind::OutOfMemory, "too many clauses"),
            Halt::Broken(cause) => io::Error::other(cause),
        })
    }

    pub fn num_clauses(&self) -> usize {
        self.0.out.clauses
    }

    pub fn num_vars(&self) -> usize {
        self.0.num_vars()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[i32]> {
        self.0.out.sink.0.split(|&literal| literal == 0).take(self.num_clauses())
    }
}
