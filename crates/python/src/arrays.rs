//! A program as the arrays that a Python engine gets.

use gridproof::program::{Program, Relation};
use pyo3::prelude::*;

/// A program's columns, each as the bytes of 64-bit integers.
#[derive(IntoPyObject)]
pub struct Arrays {
    columns: Vec<(&'static str, Vec<u8>)>,
    /// Each graph's nodes, and the two ends of each of its edges.
    graphs: Vec<(Vec<u8>, Vec<u8>)>,
}

fn bytes(numbers: impl Iterator<Item = i64>) -> Vec<u8> {
    numbers.flat_map(i64::to_ne_bytes).collect()
}

impl Arrays {
    pub fn of(program: &Program) -> Self {
        let terms = || program.rows().flat_map(|row| row.terms());
        let ends = program.rows().scan(0, |end, row| {
            *end += row.vars().len() as i64;
            Some(*end)
        });
        let relation = |relation| match relation {
            Relation::AtMost => -1,
            Relation::Equal => 0,
            Relation::AtLeast => 1,
        };
        let columns = vec![
            ("costs", bytes(program.costs().iter().copied())),
            ("starts", bytes([0].into_iter().chain(ends))),
            ("variables", bytes(terms().map(|(var, _)| var.index() as i64))),
            ("weights", bytes(terms().map(|(_, weight)| weight))),
            ("relations", bytes(program.rows().map(|row| relation(row.relation())))),
            ("rhs", bytes(program.rows().map(|row| row.rhs()))),
        ];
        let graphs = program.graphs().iter().map(|graph| {
            let nodes = graph.nodes().iter().map(|node| {
                node.map_or(0, |it| (it.var.index() as i64 + 1) * if it.value { 1 } else { -1 })
            });
            (bytes(nodes), bytes(graph.edges().flat_map(|(from, to)| [from.into(), to.into()])))
        });
        Self { columns, graphs: graphs.collect() }
    }
}
