//! The constraint that conflict analysis builds. Each operation is one of the proof system, and is written as such.

use crate::problem::Lit;
use crate::proof::{Id, Log};

/// The proof that is being written, with its name for each variable.
pub(super) struct Scribe<'l, 'a> {
    pub log: &'l mut Log<'a>,
    pub names: &'l [Lit],
}

pub(super) type Proof<'p, 'l, 'a> = &'p mut Option<Scribe<'l, 'a>>;

/// `Σ weight·literal >= degree`, spread out over the variables.
pub(super) struct Sum {
    /// Negative for a negated variable.
    weights: Vec<i64>,
    is_listed: Vec<bool>,
    vars: Vec<usize>,
    pub degree: i64,
}

impl Sum {
    pub fn new(num_vars: usize) -> Self {
        let (weights, is_listed) = (vec![0; num_vars], vec![false; num_vars]);
        Self { weights, is_listed, vars: Vec::new(), degree: 0 }
    }

    pub fn weight(&self, lit: Lit) -> i64 {
        let weight = self.weights[lit.var()];
        (if lit.is_positive() { weight } else { -weight }).max(0)
    }

    pub fn terms(&self) -> impl Iterator<Item = (Lit, i64)> + Clone + '_ {
        let weighted = self.vars.iter().map(|&var| (var, self.weights[var]));
        weighted.filter(|it| it.1 != 0).map(|(var, it)| (Lit::new(var, it > 0), it.abs()))
    }

    pub fn len(&self) -> usize {
        self.vars.len()
    }

    /// Starts over with a constraint, which goes on top of the proof's stack.
    pub fn load(&mut self, terms: &[(Lit, i64)], degree: i64, id: Id, proof: Proof<'_, '_, '_>) {
        for var in self.vars.drain(..) {
            (self.weights[var], self.is_listed[var]) = (0, false);
        }
        self.degree = degree;
        terms.iter().for_each(|&(lit, weight)| self.add_term(lit, weight));
        if let Some(scribe) = proof {
            scribe.log.id(id);
        }
    }

    /// Opposite literals cancel, at the degree's expense.
    fn add_term(&mut self, lit: Lit, weight: i64) {
        let var = lit.var();
        self.degree -= self.weight(!lit).min(weight);
        self.weights[var] += if lit.is_positive() { weight } else { -weight };
        if !std::mem::replace(&mut self.is_listed[var], true) {
            self.vars.push(var);
        }
    }

    /// Adds a multiple of the constraint on top of the proof's stack, and saturates.
    pub fn add(&mut self, other: &Self, factor: i64, proof: Proof<'_, '_, '_>) {
        self.degree += factor * other.degree;
        other.terms().for_each(|(lit, weight)| self.add_term(lit, factor * weight));
        let Self { weights, is_listed, vars, degree } = self;
        vars.retain(|&var| {
            weights[var] = weights[var].clamp(-*degree, *degree);
            is_listed[var] = weights[var] != 0;
            is_listed[var]
        });
        if let Some(scribe) = proof {
            scribe.log.times(factor.into()).word(" + s");
        }
    }

    /// Takes out each variable that a unit fixes. `unit` gives its true literal, and the constraint that says so.
    pub fn drop_fixed(
        &mut self,
        unit: impl Fn(usize) -> Option<(Lit, Id)>,
        proof: Proof<'_, '_, '_>,
    ) {
        for &var in &self.vars {
            let Some((lit, id)) = unit(var).filter(|_| self.weights[var] != 0) else { continue };
            let (helping, lacking) = (self.weight(lit), self.weight(!lit));
            (self.weights[var], self.degree) = (0, self.degree - helping);
            match proof {
                Some(it) if helping > 0 => _ = it.log.weaken(it.names[var]),
                Some(it) => _ = it.log.id(id).times(lacking.into()).word(" +"),
                None => {}
            }
        }
    }

    /// Divides and rounds up. Literals that are not false first lose their remainders, so the slack stays below 1 or 0.
    pub fn divide(
        &mut self,
        divisor: i64,
        is_false: impl Fn(Lit) -> bool,
        proof: Proof<'_, '_, '_>,
    ) {
        if divisor == 1 {
            return;
        }
        let remainder = |lit, weight: i64| if is_false(lit) { 0 } else { weight % divisor };
        if let Some(Scribe { log, names }) = proof {
            let lost = self.terms().map(|(lit, weight)| (lit, remainder(lit, weight)));
            let lost = lost.filter(|it| it.1 > 0);
            log.add_literals(lost.map(|it| (!crate::proof::named(names, it.0), it.1.into())));
            log.divide(divisor);
        }
        for &var in &self.vars {
            let weight = self.weights[var];
            let lost = remainder(Lit::new(var, weight > 0), weight.abs());
            self.degree -= lost;
            self.weights[var] = weight.signum() * ((weight.abs() - lost + divisor - 1) / divisor);
        }
        self.degree = (self.degree + divisor - 1) / divisor;
    }
}
