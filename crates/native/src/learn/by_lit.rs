//! A list for each literal, made once and stored end to end.

use crate::problem::Lit;

pub(super) struct ByLit<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> ByLit<T> {
    /// Each list keeps the order of its entries.
    pub fn new(num_vars: usize, entries: impl Iterator<Item = (Lit, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; 2 * num_vars + 2];
        entries.clone().for_each(|(lit, _)| starts[lit.index() + 2] += 1);
        for at in 2..starts.len() {
            starts[at] += starts[at - 1];
        }
        let mut items = vec![T::default(); starts[starts.len() - 1] as usize];
        entries.for_each(|(lit, item)| {
            let next = &mut starts[lit.index() + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        Self { starts, items }
    }

    /// Its lists are empty.
    pub fn add_var(&mut self) {
        self.starts.extend([self.items.len() as u32; 2]);
    }

    #[inline(always)]
    pub fn of(&self, lit: Lit) -> &[T] {
        &self.items[self.starts[lit.index()] as usize..self.starts[lit.index() + 1] as usize]
    }
}
