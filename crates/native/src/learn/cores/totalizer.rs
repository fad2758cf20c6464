//! Counts a core's true literals, as far as is asked (Bailleux and Boufkhad's totalizer, built lazily).

use crate::learn::Learner;
use crate::problem::Lit;
use crate::search::journal::Event;

/// A literal that is true if so many are. In a proof it has two rows, of which the first says what it implies.
#[derive(Clone, Copy)]
pub(super) struct Output {
    pub lit: Lit,
    pub definition: Option<u32>,
}

pub(super) struct Totalizer {
    pub lits: Box<[Lit]>,
    /// From a count of 1 on.
    outputs: Vec<Option<Output>>,
    halves: Option<Box<[Self; 2]>>,
}

impl Totalizer {
    pub fn new(lits: &[Lit]) -> Self {
        Self { lits: lits.into(), outputs: Vec::new(), halves: None }
    }

    /// That for a count from 1 up to the number of literals. `rows` counts the rows of a proof.
    pub fn output(&mut self, count: usize, learner: &mut Learner, rows: &mut u32) -> Output {
        if let [lit] = *self.lits {
            return Output { lit, definition: None };
        }
        self.outputs.resize(self.outputs.len().max(count), None);
        if let Some(output) = self.outputs[count - 1] {
            return output;
        }
        let (left, right) = self.lits.split_at(self.lits.len() / 2);
        let halves = self.halves.get_or_insert_with(|| [left, right].map(Self::new).into());
        let mut ways = Vec::new();
        for of_left in count.saturating_sub(right.len())..=count.min(left.len()) {
            let counts = halves.iter_mut().zip([of_left, count - of_left]).filter(|it| it.1 > 0);
            ways.push(Vec::from_iter(
                counts.map(|(half, count)| half.output(count, learner, rows)),
            ));
        }
        let (lit, definition) = (learner.add_var(), *rows);
        learner.trail.journal.note(|| Event::Defined(self.lits.clone(), count));
        *rows += 2;
        for way in ways {
            for row in way.iter().filter_map(|it| it.definition).chain([definition + 1]) {
                learner.trail.journal.note(|| Event::Row(row, 1));
            }
            learner.trail.journal.note(|| Event::Sum(0));
            learner.add_clause(&Vec::from_iter(way.iter().map(|it| !it.lit).chain([lit])));
        }
        *self.outputs[count - 1].insert(Output { lit, definition: Some(definition) })
    }
}
