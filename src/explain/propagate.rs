//! Contradictions that follow from forced values alone. They are the shortest to tell, and take linear
//! time to find.

use std::collections::VecDeque;

use gridproof_program::{Cut, Demand, Graph, Limit, Meter, Program, Relation, RowId, Var};

/// One direction of a row, as `sign * sum <= sign * rhs`.
struct Side {
    row: RowId,
    sign: i64,
    /// How much the sum may still exceed its least possible value.
    slack: i64,
    /// No open variable weighs more.
    heaviest: i64,
}

#[derive(Clone, Copy)]
struct Forced {
    value: bool,
    by: usize,
    step: usize,
}

/// Rows that cannot hold together, or not with a graph that they cut in two.
pub(super) struct Contradiction {
    pub rows: Vec<RowId>,
    pub cut: Option<Cut>,
}

/// One that propagation shows, if there is any.
pub(super) fn contradiction(
    program: &Program,
    mut meter: Meter<'_>,
) -> Result<Option<Contradiction>, Limit> {
    let per_var = size_of::<Option<Forced>>() + size_of::<usize>();
    meter.take(program.num_vars() * per_var + program.num_rows() * 2 * size_of::<Side>())?;
    // The uses of each variable begin where those of the one before it end.
    let (mut sides, mut ends) = (Vec::new(), vec![0; program.num_vars() + 1]);
    for (at, row) in program.rows().enumerate() {
        let signs: &[i64] = match row.relation() {
            Relation::AtMost => &[1],
            Relation::AtLeast => &[-1],
            Relation::Equal => &[1, -1],
        };
        for &sign in signs {
            let least: i64 = row.terms().map(|(_, weight)| (sign * weight).min(0)).sum();
            let heaviest = row.terms().map(|(_, weight)| weight.abs()).max().unwrap_or(0);
            meter.spend(row.vars().len())?;
            row.vars().iter().for_each(|var| ends[var.index() + 1] += 1);
            sides.push(Side {
                row: RowId::new(at),
                sign,
                slack: sign * row.rhs() - least,
                heaviest,
            });
        }
    }
    if let Some(broken) = sides.iter().find(|side| side.slack < 0) {
        return Ok(Some(Contradiction { rows: vec![broken.row], cut: None }));
    }
    let mut total = 0;
    for end in &mut ends {
        (*end, total) = (total, total + *end);
    }
    meter.take(total * size_of::<(u32, i64)>())?;
    let mut uses = vec![(0, 0); total];
    for (at, &Side { row, sign, .. }) in sides.iter().enumerate() {
        meter.spend(program.row(row).vars().len())?;
        for (var, weight) in program.row(row).terms() {
            uses[ends[var.index() + 1]] = (at as u32, sign * weight);
            ends[var.index() + 1] += 1;
        }
    }

    let (mut forced, mut step) = (vec![None; program.num_vars()], 0);
    let mut queue: VecDeque<_> = (0..sides.len()).collect();
    while let Some(at) = queue.pop_front() {
        let Side { row, sign, slack, heaviest } = sides[at];
        if heaviest <= slack {
            continue;
        }
        sides[at].heaviest = slack;
        for (var, weight) in program.row(row).terms() {
            if weight.abs() <= slack || forced[var.index()].is_some() {
                continue;
            }
            let value = sign * weight < 0;
            (forced[var.index()], step) = (Some(Forced { value, by: at, step }), step + 1);
            let own = &uses[ends[var.index()]..ends[var.index() + 1]];
            meter.spend(own.len())?;
            for &(other, weight) in own.iter().filter(|it| (it.1 > 0) == value) {
                let side = &mut sides[other as usize];
                side.slack -= weight.abs();
                if side.slack < 0 {
                    let rows = trace(program, &sides, &forced, vec![(other as usize, usize::MAX)]);
                    return Ok(Some(Contradiction { rows, cut: None }));
                }
                queue.extend((side.heaviest > side.slack).then_some(other as usize));
            }
        }
    }
    for (at, graph) in
        program.graphs().iter().enumerate().filter(|it| it.1.demand() == Demand::Connected)
    {
        meter.spend(graph.bytes())?;
        if let Some(cut) = forced_cut(at, graph, |var| forced[var.index()].map(|it| it.value)) {
            let literals = cut
                .failing
                .iter()
                .chain(&cut.holding)
                .filter_map(|&node| graph.nodes()[node as usize]);
            let reasons =
                literals.filter_map(|it| forced[it.var.index()]).map(|it| (it.by, it.step));
            return Ok(Some(Contradiction {
                rows: trace(program, &sides, &forced, reasons.collect()),
                cut: Some(cut),
            }));
        }
    }
    Ok(None)
}

/// Two nodes that must be present, and absent ones that lie between them.
fn forced_cut(at: usize, graph: &Graph, value: impl Fn(Var) -> Option<bool>) -> Option<Cut> {
    let presence = |node: u32| {
        graph.nodes()[node as usize].map_or(Some(true), |it| Some(value(it.var)? == it.value))
    };
    let present = || (0..graph.nodes().len() as u32).filter(|&node| presence(node) == Some(true));
    // What is reached from a node, and the barred nodes at its border.
    let flood = |from: u32, is_barred: &dyn Fn(u32) -> bool| {
        let (mut is_seen, mut open, mut border) =
            (vec![false; graph.nodes().len()], vec![from], Vec::new());
        while let Some(node) = open.pop() {
            match std::mem::replace(&mut is_seen[node as usize], true) {
                false if is_barred(node) => border.push(node),
                false => open.extend(graph.neighbours(node)),
                true => {}
            }
        }
        border.sort_unstable();
        (is_seen, border)
    };
    let from = present().next()?;
    let (is_reached, border) = flood(from, &|node| presence(node) == Some(false));
    let to = present().find(|&node| !is_reached[node as usize])?;
    let (_, separator) = flood(to, &|node| border.binary_search(&node).is_ok());
    Some(Cut { graph: at, holding: vec![from, to], failing: separator })
}

/// The rows of some sides, and those that forced the values that each saw before its step.
fn trace(
    program: &Program,
    sides: &[Side],
    forced: &[Option<Forced>],
    mut open: Vec<(usize, usize)>,
) -> Vec<RowId> {
    let mut rows = Vec::new();
    let mut is_traced = vec![false; forced.len()];
    while let Some((at, before)) = open.pop() {
        let Side { row, sign, .. } = sides[at];
        rows.push(row);
        for (var, weight) in program.row(row).terms() {
            if let Some(Forced { value, by, step }) = forced[var.index()]
                && step < before
                && (sign * weight > 0) == value
                && !std::mem::replace(&mut is_traced[var.index()], true)
            {
                open.push((by, step));
            }
        }
    }
    rows
}
