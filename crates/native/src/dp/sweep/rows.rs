//! What one step does to the fields of the rows and the variables.

use super::bits::Field;

/// What a variable's field holds. It is 0 while the variable is free.
const TRUE: u64 = 1;
const FALSE: u64 = 2;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct RowStep {
    /// Those that it decides come first. The others are forced by its rows, or were decided earlier for a graph.
    pub variables: Vec<Variable>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Variable {
    pub before: Field,
    pub after: Field,
    pub decision: Option<Decision>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Decision {
    pub cost: i64,
    pub is_distinguishing: bool,
    /// Each with its row, and the value at which it has its weight.
    pub terms: Vec<(usize, bool, i64)>,
}

/// A row's field holds the weight that it still lacks, less the least that this can be.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub before: (Field, i64),
    /// The most that it may lack afterwards.
    pub most: i64,
    pub after: Rest,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Rest {
    Nothing,
    /// One variable is left, which gets this value if the row lacks anything. Rows thus share its field.
    Forces(usize, bool),
    Lacks(Field, i64),
}

/// One way to decide a step's variables.
#[derive(Clone, Copy, Default)]
pub(super) struct Choice {
    pub cost: i64,
    /// A bit for each of the first 64 variables that is true.
    pub values: u64,
    /// Those of them that tell solutions apart.
    pub label: u64,
}

/// The choices in states that agree on a step's fields, each with the words that those fields then make.
#[derive(Default)]
pub(super) struct Choices {
    pub all: Vec<Choice>,
    pub words: Vec<u64>,
}

struct Search<'a> {
    step: &'a RowStep,
    words: usize,
    fields: Vec<u64>,
    /// For each row, what it lacks if all its undecided terms in this step hold.
    lacks: Vec<i64>,
    found: &'a mut Choices,
}

impl RowStep {
    /// Adds the choices in this state, for keys of so many words.
    pub fn choose(&self, key: &[u64], words: usize, found: &mut Choices) {
        let fields = Vec::from_iter(self.variables.iter().map(|it| it.before.get(key)));
        let lack = |row: &Row| row.before.0.get(key) as i64 + row.before.1;
        let mut lacks = Vec::from_iter(self.rows.iter().map(lack));
        for decision in self.variables.iter().flat_map(|it| &it.decision) {
            decision.terms.iter().for_each(|&(row, _, weight)| lacks[row] -= weight);
        }
        if lacks.iter().zip(&self.rows).all(|(&lack, row)| lack <= row.most) {
            Search { step: self, words, fields, lacks, found }.decide(0);
        }
    }

    pub fn fields_read(&self) -> impl Iterator<Item = Field> {
        let rows = self.rows.iter().map(|row| row.before.0);
        rows.chain(self.variables.iter().map(|variable| variable.before))
    }
}

impl Search<'_> {
    fn decide(&mut self, at: usize) {
        let step = self.step;
        let Some(decision) = step.variables.get(at).and_then(|it| it.decision.as_ref()) else {
            return self.record();
        };
        let forced = self.fields[at];
        for (value, field) in [(false, FALSE), (true, TRUE)] {
            let lost = || decision.terms.iter().filter(|term| term.1 != value);
            let fits = |&(row, _, weight): &(usize, bool, i64)| {
                self.lacks[row] + weight <= step.rows[row].most
            };
            if forced | field == field && lost().all(fits) {
                lost().for_each(|&(row, _, weight)| self.lacks[row] += weight);
                self.fields[at] = field;
                self.decide(at + 1);
                lost().for_each(|&(row, _, weight)| self.lacks[row] -= weight);
            }
        }
        self.fields[at] = forced;
    }

    fn record(&mut self) {
        let (mut fields, mut key) = (self.fields.clone(), vec![0; self.words]);
        for (row, &lack) in self.step.rows.iter().zip(&self.lacks) {
            match row.after {
                Rest::Forces(at, value) if lack > 0 => {
                    fields[at] |= if value { TRUE } else { FALSE }
                }
                Rest::Lacks(field, least) => field.put(&mut key, (lack.max(0) - least) as u64),
                _ => {}
            }
        }
        if fields.contains(&(TRUE | FALSE)) {
            return;
        }
        let mut choice = Choice::default();
        for (at, (variable, &field)) in (0..).zip(self.step.variables.iter().zip(&fields)) {
            variable.after.put(&mut key, field);
            let bit = u64::from(field == TRUE).unbounded_shl(at);
            choice.values |= bit;
            if let Some(decision) = variable.decision.as_ref().filter(|_| field == TRUE) {
                choice.cost += decision.cost;
                choice.label |= if decision.is_distinguishing { bit } else { 0 };
            }
        }
        self.found.all.push(choice);
        self.found.words.extend(key);
    }
}
