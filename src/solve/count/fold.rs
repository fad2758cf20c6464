//! Programs whose solutions are some of another's, at the same costs.

use gridproof_program::{Limit, Literal, Meter, Program, Relation, Var};
use rustc_hash::FxHashSet;

use super::symmetry::Image;

type Terms = Vec<(Var, i64)>;

/// A variable's names, its cost, and the copies of that.
const BYTES_PER_VARIABLE: usize = 64;
const BYTES_PER_ROW: usize = 128;
/// In the program, and among the rows seen.
const BYTES_PER_TERM: usize = 32;

/// Gathers rows without repeats.
struct Builder<'a> {
    meter: Meter<'a>,
    program: Program,
    seen: FxHashSet<(Terms, Relation, i64)>,
}

impl<'a> Builder<'a> {
    fn new(like: &Program, num_vars: usize, meter: Meter<'a>) -> Self {
        let mut program = Program::default();
        program.set_objective(like.objective().sense, like.objective().offset);
        program.add_vars(num_vars);
        Self { meter, program, seen: FxHashSet::default() }
    }

    /// Adds the constraints of `source` with each variable renamed, or set to 0 where it has no new name.
    fn add_rows(&mut self, source: &Program, names: &[Option<Var>]) -> Result<(), Limit> {
        for graph in source.graphs() {
            self.meter.take(graph.bytes())?;
            let zero = self.program.add_vars(1);
            self.add(vec![(zero, 1)], Relation::AtMost, 0)?;
            self.program.add_graph(graph.renamed(|var| names[var.index()].unwrap_or(zero)));
        }
        source
            .rows()
            .try_for_each(|row| self.add(renamed(row.terms(), names), row.relation(), row.rhs()))
    }

    fn add(&mut self, terms: Terms, relation: Relation, rhs: i64) -> Result<(), Limit> {
        self.meter.spend(8 * terms.len())?;
        self.seen.try_reserve(1).map_err(|_| Limit::Memory)?;
        if self.seen.insert((terms.clone(), relation, rhs)) {
            self.meter.take(BYTES_PER_ROW + terms.len() * BYTES_PER_TERM)?;
            self.program.try_reserve(1, terms.len()).map_err(|_| Limit::Memory)?;
            self.program.add_row(&terms, relation, rhs);
        }
        Ok(())
    }

    fn distinguish_like(&mut self, source: &Program, names: &[Option<Var>]) {
        let rename = |vars: &[Var]| {
            renamed(vars.iter().map(|&var| (var, 1)), names).iter().map(|term| term.0).collect()
        };
        self.program.set_distinguishing(source.distinguishing().map(rename));
    }

    fn charge(&mut self, costs: &[(Var, i64)]) {
        costs.iter().for_each(|&(var, cost)| self.program.costs_mut()[var.index()] = cost);
    }
}

fn renamed(terms: impl Iterator<Item = (Var, i64)>, names: &[Option<Var>]) -> Terms {
    let mut terms: Terms =
        terms.filter_map(|(var, weight)| Some((names[var.index()]?, weight))).collect();
    terms.sort_unstable();
    let merged =
        terms.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|it| it.1).sum()));
    merged.filter(|&(_, weight)| weight != 0).collect()
}

fn costs(program: &Program, names: &[Option<Var>]) -> Terms {
    renamed((0..).map(Var::new).zip(program.costs().iter().copied()), names)
}

/// The solutions that a motion leaves unchanged, with one variable for each cycle of placements.
pub(super) fn unchanged(
    program: &Program,
    images: &[Image],
    mut meter: Meter<'_>,
) -> Result<Program, Limit> {
    meter.take(images.len() * BYTES_PER_VARIABLE)?;
    let (mut names, mut num_vars) = (vec![None; images.len()], 0);
    let mut is_seen = vec![false; images.len()];
    for start in 0..images.len() {
        meter.spend(4)?;
        let (mut walk, mut at) = (Vec::new(), Some(start));
        while let Some(here) = at.filter(|&here| !std::mem::replace(&mut is_seen[here], true)) {
            walk.push(here);
            at = match images[here] {
                Image::At(next) => Some(next.index()),
                Image::Auxiliary => Some(here),
                Image::Lost => None,
            };
        }
        if !walk.is_empty() && at == Some(start) {
            walk.iter().for_each(|&here| names[here] = Some(Var::new(num_vars)));
            num_vars += 1;
        }
    }
    let mut builder = Builder::new(program, num_vars, meter);
    builder.add_rows(program, &names)?;
    builder.charge(&costs(program, &names));
    builder.distinguish_like(program, &names);
    Ok(builder.program)
}

/// The solutions whose image is an optimal solution, or none where the motion plainly keeps them all.
pub(super) fn with_image(
    program: &Program,
    images: &[Image],
    optimum: i64,
    mut meter: Meter<'_>,
) -> Result<Option<Program>, Limit> {
    meter.take(images.len() * BYTES_PER_VARIABLE)?;
    let same: Vec<_> = (0..images.len()).map(|at| Some(Var::new(at))).collect();
    let (mut sources, mut lost, mut num_vars) =
        (vec![None; images.len()], Vec::new(), images.len());
    for (at, image) in images.iter().enumerate() {
        match image {
            Image::At(to) => sources[to.index()] = Some(Var::new(at)),
            Image::Lost => lost.push((Var::new(at), 1)),
            Image::Auxiliary => (sources[at], num_vars) = (Some(Var::new(num_vars)), num_vars + 1),
        }
    }
    let mut builder = Builder::new(program, num_vars, meter);
    let (own_costs, image_costs) = (costs(program, &same), costs(program, &sources));
    builder.charge(&own_costs);
    builder.distinguish_like(program, &same);
    builder.add_rows(program, &same)?;
    let own_rows = builder.program.num_rows();
    builder.add_rows(program, &sources)?;
    lost.into_iter().try_for_each(|term| builder.add(vec![term], Relation::AtMost, 0))?;
    if image_costs != own_costs {
        builder.add(image_costs, Relation::AtMost, optimum)?;
    }
    Ok((builder.program.num_rows() > own_rows).then_some(builder.program))
}

/// The solutions in which some of these literals are false.
pub(super) fn without(
    program: &Program,
    all: &[Literal],
    mut meter: Meter<'_>,
) -> Result<Program, Limit> {
    meter.take(program.bytes() + all.len() * BYTES_PER_TERM)?;
    let (mut others, mut any) =
        (program.clone(), Vec::from_iter(all.iter().map(|&literal| !literal)));
    any.sort_unstable();
    others.add_clause(&any);
    Ok(others)
}
