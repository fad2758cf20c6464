//! Whether a certificate's formula is a board's program, up to the order of variables, terms and rows.
//!
//! The comments only suggest which variable is which: under any one-to-one match, equal formulas have equal
//! optima. The reader takes just the plain lines that it is sure VeriPB reads in the same way.

use std::path::Path;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::legend::{Legend, identity};
use super::{Failure, Subject};
use crate::export::Labels;
use crate::program::{Relation, RowId, Var};
use crate::text::{excerpt, printable};

/// `Σ weight·variable >= rhs`, with the variables in ascending order.
type Inequality = (Vec<(Var, i64)>, i64);

pub(super) fn compare(path: &Path, subject: Subject<'_>) -> Result<(), Failure> {
    let text = std::fs::read_to_string(path).map_err(|cause| Failure::unread(path, cause))?;
    let legend = Legend::new(subject);
    let mut comparison = Comparison::new(subject, &legend);
    let refuse = |place: String, cause: String| {
        Failure::Refused(format!("{}{place}: {}", path.display(), printable(&cause)))
    };
    for (at, line) in text.lines().enumerate() {
        comparison.read(line).map_err(|cause| refuse(format!(":{}", at + 1), cause))?;
    }
    comparison.finish(&legend).map_err(|cause| refuse(String::new(), cause))
}

struct Comparison<'a> {
    costs: &'a [i64],
    /// The program's variables that no comment has named yet, last first.
    unnamed: FxHashMap<String, SmallVec<[Var; 1]>>,
    named: FxHashMap<&'a str, Var>,
    /// The program's inequalities, each with a row that it comes from and whether the file has had it.
    expected: FxHashMap<Inequality, (RowId, bool)>,
    has_objective: bool,
}

impl<'a> Comparison<'a> {
    fn new(subject: Subject<'a>, legend: &Legend<'_>) -> Self {
        let program = subject.ground.program();
        let mut comparison = Self {
            costs: program.costs(),
            unnamed: FxHashMap::default(),
            named: FxHashMap::default(),
            expected: FxHashMap::default(),
            has_objective: false,
        };
        let mut label = String::new();
        for var in (0..program.num_vars()).rev().map(Var::new) {
            label.clear();
            legend.variable(var, &mut label);
            comparison.unnamed.entry(identity(&label).to_owned()).or_default().push(var);
        }
        for (id, row) in program.rows().enumerate() {
            let halves = inequalities(row.terms().collect(), row.relation(), row.rhs());
            comparison.expected.extend(halves.map(|half| (half, (RowId::new(id), false))));
        }
        comparison
    }

    fn read(&mut self, line: &'a str) -> Result<(), String> {
        if line.bytes().any(|byte| byte.is_ascii_control()) {
            return Err("the line holds a control character".into());
        }
        if let Some(comment) = line.strip_prefix('*') {
            let named = comment.trim_start().split_once(": ").filter(|(name, _)| is_variable(name));
            return named.map_or(Ok(()), |(name, label)| self.name(name, label));
        }
        match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            [] => Ok(()),
            ["min:", ref terms @ .., ";"] => self.objective(terms),
            [ref terms @ .., ">=", rhs, ";"] => self.row(terms, Relation::AtLeast, rhs),
            [ref terms @ .., "=", rhs, ";"] => self.row(terms, Relation::Equal, rhs),
            _ => Err("the line is no comment, objective or row".into()),
        }
    }

    fn name(&mut self, name: &'a str, label: &str) -> Result<(), String> {
        let var = self.unnamed.get_mut(identity(label)).and_then(|vars| vars.pop());
        let var = var.ok_or_else(|| format!("the board has no variable `{}`", excerpt(label)))?;
        match self.named.insert(name, var) {
            Some(_) => Err(format!("`{name}` is named twice")),
            None => Ok(()),
        }
    }

    fn objective(&mut self, words: &[&str]) -> Result<(), String> {
        let costs = self.costs.iter().enumerate().filter(|&(_, &cost)| cost != 0);
        let is_same = costs.map(|(var, &cost)| (Var::new(var), cost)).eq(self.terms(words)?);
        match (std::mem::replace(&mut self.has_objective, true), is_same) {
            (true, _) => Err("there is a second objective".into()),
            (_, false) => Err("the objective is not the board's".into()),
            _ => Ok(()),
        }
    }

    fn row(&mut self, words: &[&str], relation: Relation, rhs: &str) -> Result<(), String> {
        for half in inequalities(self.terms(words)?, relation, number(rhs)?) {
            self.expected.get_mut(&half).ok_or("the board has no such row")?.1 = true;
        }
        Ok(())
    }

    fn terms(&self, words: &[&str]) -> Result<Vec<(Var, i64)>, String> {
        let (pairs, []) = words.as_chunks() else {
            return Err("a term is not a number and a variable".into());
        };
        let term = |[weight, name]: &[&str; 2]| {
            let var = self.named.get(name);
            let var = var.ok_or_else(|| format!("no comment names `{}`", excerpt(name)))?;
            Ok((*var, number(weight)?))
        };
        let mut terms = pairs.iter().map(term).collect::<Result<Vec<_>, String>>()?;
        terms.sort_unstable();
        Ok(terms)
    }

    fn finish(self, legend: &Legend<'_>) -> Result<(), String> {
        let mut lacking = String::new();
        if let Some(&var) = self.unnamed.values().flatten().min() {
            lacking += "the variable ";
            legend.variable(var, &mut lacking);
        } else if let Some((row, _)) = self.expected.values().filter(|(_, seen)| !seen).min() {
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
