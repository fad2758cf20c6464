//! Whether a certificate's formula is a board's program, up to the order of variables, terms and rows, and to
//! any number of cuts.
//!
//! The comments only suggest which variable is which: under any one-to-one match, equal formulas have equal
//! optima. The reader takes just the plain lines that it is sure VeriPB reads in the same way.

use std::ops::Range;
use std::path::Path;

use gridproof_host::export::Labels;
use gridproof_program::limits::MAX_VARIABLES;
use gridproof_program::{Limit, Meter, Program, Relation, RowId, Var};
use gridproof_puzzle::text::{excerpt, printable};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::certificate::unread;
use super::legend::{Legend, identity};
use super::{Subject, connectivity};
use crate::Error;

/// `Σ weight·variable >= rhs`, with the variables in ascending order.
type Inequality = (Vec<(Var, i64)>, i64);

/// A variable's entries in the tables of labels and names, and its term in the objective.
const BYTES_PER_VARIABLE: usize = 160;
const BYTES_PER_INEQUALITY: usize = 96;
/// What the words and terms of a line take, for each of its bytes.
const BYTES_PER_BYTE: usize = 8;

/// `program` is the subject's, with any eliminations. Returns the variable that each name stands for, where the program has
/// graphs or the caller `needs_names`.
pub(super) fn compare(
    path: &Path,
    (subject, program): (Subject<'_>, &Program),
    needs_names: bool,
    mut meter: Meter<'_>,
) -> Result<FxHashMap<String, Var>, Error> {
    let limits = meter;
    let stopped = |limit| Error::stopped(&limits, limit);
    let size = std::fs::metadata(path).map_err(|cause| unread(path, cause))?.len();
    meter.take(size as usize).map_err(stopped)?;
    let legend = Legend::new(subject);
    let expected = Expected::new(program, &legend, &mut meter).map_err(stopped)?;
    let text = std::fs::read_to_string(path).map_err(|cause| unread(path, cause))?;
    let mut comparison = Comparison::new(program, &expected, &mut meter).map_err(stopped)?;
    let refuse = |place: String, cause: String| {
        Error::refuted(format!("{}{place}: {}", path.display(), printable(&cause)))
    };
    for (at, line) in text.lines().enumerate() {
        meter
            .spend(line.len())
            .and({ meter }.take(line.len() * BYTES_PER_BYTE))
            .map_err(stopped)?;
        let read = comparison.read(line, &mut meter);
        read.map_err(|cause| match meter.check() {
            Ok(()) => refuse(format!(":{}", at + 1), cause),
            Err(limit) => stopped(limit),
        })?;
    }
    comparison.finish(&legend).map_err(|cause| refuse(String::new(), cause))?;
    let mut names = FxHashMap::default();
    if needs_names || !comparison.program.graphs().is_empty() {
        names.extend(comparison.named.iter().map(|(&name, &var)| (name.to_owned(), var)));
    }
    Ok(names)
}

/// The place in the formula of each variable that has a name.
pub(super) fn places(names: &FxHashMap<String, Var>) -> Option<Vec<Var>> {
    let mut places = vec![Var::new(0); names.len()];
    for (name, var) in names {
        let number: usize = name[1..]
            .parse()
            .ok()
            .filter(|&it| (1..=MAX_VARIABLES).contains(&it) && !name.starts_with("x0"))?;
        places[var.index()] = Var::new(number - 1);
    }
    Some(places)
}

/// The program's labels and inequalities, end to end: millions of small allocations take seconds to free.
#[derive(Default)]
struct Expected {
    labels: String,
    label_ends: Vec<usize>,
    terms: Vec<(Var, i64)>,
    /// For each inequality its terms, its right-hand side and its row.
    inequalities: Vec<(Range<usize>, i64, RowId)>,
}

impl Expected {
    fn new(program: &Program, legend: &Legend<'_>, meter: &mut Meter<'_>) -> Result<Self, Limit> {
        let (mut expected, mut label) = (Self::default(), String::new());
        meter.take(program.num_vars() * BYTES_PER_VARIABLE)?;
        expected.label_ends.push(0);
        for var in (0..program.num_vars()).map(Var::new) {
            label.clear();
            legend.variable(var, &mut label);
            meter.spend(label.len()).and(meter.take(identity(&label).len()))?;
            expected.labels += identity(&label);
            expected.label_ends.push(expected.labels.len());
        }
        for (id, row) in program.rows().enumerate() {
            for (terms, rhs) in inequalities(row.terms().collect(), row.relation(), row.rhs()) {
                meter
                    .spend(terms.len())
                    .and(meter.take(BYTES_PER_INEQUALITY + size_of_val(&terms[..])))?;
                let start = expected.terms.len();
                expected.terms.extend(terms);
                expected.inequalities.push((start..expected.terms.len(), rhs, RowId::new(id)));
            }
        }
        Ok(expected)
    }
}

/// Terms, and the least that they add up to.
type InequalityRef<'a> = (&'a [(Var, i64)], i64);

struct Comparison<'a> {
    program: &'a Program,
    /// For each label, the first of its variables that no comment has named yet.
    unnamed: FxHashMap<&'a str, Option<Var>>,
    /// For each variable, the next with the same label.
    namesakes: Vec<Option<Var>>,
    named: FxHashMap<&'a str, Var>,
    /// The program's inequalities, each with its place in `missing`.
    expected: FxHashMap<InequalityRef<'a>, usize>,
    /// A row that each comes from, until the file has had it.
    missing: Vec<Option<RowId>>,
    has_objective: bool,
}

impl<'a> Comparison<'a> {
    fn new(
        program: &'a Program,
        expected: &'a Expected,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Limit> {
        let mut comparison = Self {
            program,
            unnamed: FxHashMap::with_capacity_and_hasher(program.num_vars(), FxBuildHasher),
            namesakes: vec![None; program.num_vars()],
            named: FxHashMap::with_capacity_and_hasher(program.num_vars(), FxBuildHasher),
            expected: FxHashMap::with_capacity_and_hasher(
                expected.inequalities.len(),
                FxBuildHasher,
            ),
            missing: Vec::new(),
            has_objective: false,
        };
        for (var, ends) in expected.label_ends.windows(2).enumerate().rev() {
            meter.spend(16)?;
            let label = &expected.labels[ends[0]..ends[1]];
            comparison.namesakes[var] =
                comparison.unnamed.insert(label, Some(Var::new(var))).flatten();
        }
        for (terms, rhs, row) in &expected.inequalities {
            meter.spend(16 + terms.len())?;
            comparison.expected.entry((&expected.terms[terms.clone()], *rhs)).or_insert_with(
                || {
                    comparison.missing.push(Some(*row));
                    comparison.missing.len() - 1
                },
            );
        }
        Ok(comparison)
    }

    fn read(&mut self, line: &'a str, meter: &mut Meter<'_>) -> Result<(), String> {
        if line.bytes().any(|byte| byte.is_ascii_control()) {
            return Err("the line holds a control character".into());
        }
        if let Some(comment) = line.strip_prefix('*') {
            let named = comment.trim_start().split_once(": ").filter(|(name, _)| is_variable(name));
            return named.map_or(Ok(()), |(name, label)| self.name(name, label));
        }
        match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            [] => Ok(()),
            ["min:", ref terms @ .., ";"] => self.objective(self.terms(terms, meter)?),
            [ref terms @ .., ">=", rhs, ";"] => {
                self.row(self.terms(terms, meter)?, Relation::AtLeast, rhs, meter)
            }
            [ref terms @ .., "=", rhs, ";"] => {
                self.row(self.terms(terms, meter)?, Relation::Equal, rhs, meter)
            }
            _ => Err("the line is no comment, objective or row".into()),
        }
    }

    fn name(&mut self, name: &'a str, label: &str) -> Result<(), String> {
        let first = self.unnamed.get_mut(identity(label));
        let var =
            first.and_then(|first| std::mem::replace(first, self.namesakes[(*first)?.index()]));
        let var = var.ok_or_else(|| format!("the board has no variable `{}`", excerpt(label)))?;
        match self.named.insert(name, var) {
            Some(_) => Err(format!("`{name}` is named twice")),
            None => Ok(()),
        }
    }

    fn objective(&mut self, terms: Vec<(Var, i64)>) -> Result<(), String> {
        let costs = self.program.costs().iter().enumerate().filter(|&(_, &cost)| cost != 0);
        let is_same = costs.map(|(var, &cost)| (Var::new(var), cost)).eq(terms);
        match (std::mem::replace(&mut self.has_objective, true), is_same) {
            (true, _) => Err("there is a second objective".into()),
            (_, false) => Err("the objective is not the board's".into()),
            _ => Ok(()),
        }
    }

    fn row(
        &mut self,
        terms: Vec<(Var, i64)>,
        relation: Relation,
        rhs: &str,
        meter: &mut Meter<'_>,
    ) -> Result<(), String> {
        for (terms, rhs) in inequalities(terms, relation, number(rhs)?) {
            match self.expected.get(&(&terms[..], rhs)).copied() {
                Some(at) => self.missing[at] = None,
                None if self.program.graphs().is_empty() => {
                    return Err("the board has no such row".into());
                }
                None if connectivity::is_cut(self.program, (&terms, rhs), meter) == Ok(true) => {}
                None => {
                    return Err(
                        "the board has no such row, and it is no cut of what must be connected"
                            .into(),
                    );
                }
            }
        }
        Ok(())
    }

    fn terms(&self, words: &[&str], meter: &mut Meter<'_>) -> Result<Vec<(Var, i64)>, String> {
        let (pairs, []) = words.as_chunks() else {
            return Err("a term is not a number and a variable".into());
        };
        let term = |[weight, name]: &[&str; 2]| {
            meter.spend(16).map_err(|_| "it was not read to its end")?;
            let var = self.named.get(name);
            let var = var.ok_or_else(|| format!("no comment names `{}`", excerpt(name)))?;
            Ok((*var, number(weight)?))
        };
        let mut terms = pairs.iter().map(term).collect::<Result<Vec<_>, String>>()?;
        terms.sort_unstable();
        Ok(terms)
    }

    fn finish(&self, legend: &Legend<'_>) -> Result<(), String> {
        let mut lacking = String::new();
        if let Some(&var) = self.unnamed.values().flatten().min() {
            lacking += "the variable ";
            legend.variable(var, &mut lacking);
        } else if let Some(row) = self.missing.iter().flatten().min() {
            lacking += "a row of the ";
            legend.row(*row, &mut lacking);
        } else if !self.has_objective {
            lacking += "the objective";
        }
        if lacking.is_empty() { Ok(()) } else { Err(format!("it lacks {lacking}")) }
    }
}

/// A row as none, one or two inequalities, without those that always hold.
fn inequalities(
    terms: Vec<(Var, i64)>,
    relation: Relation,
    rhs: i64,
) -> impl Iterator<Item = Inequality> {
    let negated = || (terms.iter().map(|&(var, weight)| (var, -weight)).collect(), -rhs);
    let at_most = (relation != Relation::AtLeast).then(negated);
    let at_least = (relation != Relation::AtMost).then_some((terms, rhs));
    at_least.into_iter().chain(at_most).filter(|(terms, rhs): &Inequality| {
        terms.iter().map(|&(_, weight)| i128::from(weight.min(0))).sum::<i128>() < i128::from(*rhs)
    })
}

fn is_variable(word: &str) -> bool {
    let digits = word.strip_prefix('x').unwrap_or_default();
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(word: &str) -> Result<i64, String> {
    let number = word.parse().ok().filter(|&number| number != i64::MIN);
    number.ok_or_else(|| format!("`{}` is not a number within the limits", excerpt(word)))
}
