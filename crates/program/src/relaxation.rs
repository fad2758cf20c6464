//! What a proof's formula has in place of a program's graphs. Every solution can be extended to meet it, so a lower bound of
//! the formula is one of the program.

use crate::elimination::{Elimination, Linking};
use crate::{Limit, Literal, Meter, Program};

#[derive(Clone, Debug, Default)]
pub struct Relaxation {
    pub eliminations: Vec<Elimination>,
    /// The clauses of cuts, which follow those of the eliminations.
    pub cuts: Vec<Vec<Literal>>,
}

impl Relaxation {
    /// Adds its variables and clauses to the program, whose graphs its eliminations [suit](Elimination::suits).
    pub fn add_to(&self, program: &mut Program, meter: &mut Meter<'_>) -> Result<(), Limit> {
        for elimination in &self.eliminations {
            let graph = &program.graphs()[elimination.graph];
            let linking = Linking::new(graph, elimination, program.num_vars(), meter)?;
            program.add_vars(linking.num_vars());
            linking.clauses.iter().for_each(|clause| _ = program.add_clause(clause));
        }
        self.cuts.iter().for_each(|cut| _ = program.add_clause(cut));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.eliminations.is_empty() && self.cuts.is_empty()
    }
}
