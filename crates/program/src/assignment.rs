//! A value for each variable.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::Var;

/// True or false for each variable of a program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Assignment(Vec<bool>);

impl Assignment {
    /// All of `num_vars` variables false.
    #[inline]
    pub fn all_false(num_vars: usize) -> Self {
        Self(vec![false; num_vars])
    }

    /// The number of variables.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no variables.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The values, in the order of the variables.
    #[inline]
    pub fn values(&self) -> &[bool] {
        &self.0
    }

    /// The variables that are true, in ascending order.
    #[inline]
    pub fn true_vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.0.iter().enumerate().filter(|&(_, &value)| value).map(|(at, _)| Var::new(at))
    }
}

impl From<Vec<bool>> for Assignment {
    #[inline]
    fn from(values: Vec<bool>) -> Self {
        Self(values)
    }
}

impl Index<Var> for Assignment {
    type Output = bool;

    #[inline]
    fn index(&self, var: Var) -> &bool {
        &self.0[var.index()]
    }
}

impl IndexMut<Var> for Assignment {
    #[inline]
    fn index_mut(&mut self, var: Var) -> &mut bool {
        &mut self.0[var.index()]
    }
}
