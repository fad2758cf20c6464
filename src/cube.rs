//! A subproblem: a program with some of its variables fixed.

use gridproof_program::{Assignment, Literal, Program, Relation, Var};
use serde::{Deserialize, Serialize};

/// The fixed variables, in the order of their choice. They count from 1, and a negative one is false.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Cube(pub Vec<i32>);

impl Cube {
    pub fn of(literals: impl IntoIterator<Item = Literal>) -> Self {
        let number = |it: Literal| (it.var.index() as i32 + 1) * if it.value { 1 } else { -1 };
        Self(literals.into_iter().map(number).collect())
    }

    /// It must [fit](Self::fits) some program.
    pub fn literals(&self) -> impl Iterator<Item = Literal> + '_ {
        let var = |number: i32| Var::new(number.unsigned_abs() as usize - 1);
        self.0.iter().map(move |&number| Literal { var: var(number), value: number > 0 })
    }

    /// Whether a program has its variables.
    pub fn fits(&self, program: &Program) -> bool {
        self.0.iter().all(|it| (1..=program.num_vars()).contains(&(it.unsigned_abs() as usize)))
    }

    pub fn is_whole(&self) -> bool {
        self.0.is_empty()
    }

    pub fn and(&self, more: &Self) -> Self {
        Self([&self.0[..], &more.0].concat())
    }

    pub fn holds(&self, solution: &Assignment) -> bool {
        self.literals().all(|it| solution[it.var] == it.value)
    }
}

/// The program with a row for each fixed variable, and then one that admits only costs `below` some amount.
pub(crate) fn restrict(program: &Program, cube: &Cube, below: Option<i64>) -> Program {
    let mut part = program.clone();
    cube.literals().for_each(|literal| _ = part.add_clause(&[literal]));
    if let Some(below) = below {
        let costs = (0..).map(Var::new).zip(program.costs().iter().copied());
        let costs: Vec<_> = costs.filter(|&(_, cost)| cost != 0).collect();
        part.add_row(&costs, Relation::AtMost, below - 1);
    }
    part
}

/// What no assignment costs less than. A solution of this cost settles the whole program.
pub(crate) fn floor(program: &Program) -> i64 {
    program.costs().iter().map(|&cost| cost.min(0)).sum()
}
