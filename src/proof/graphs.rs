//! A program's graphs in a certificate's record, so that the folder can be checked without grounding the board.

use gridproof_program::{Demand, Graph, Node, Program, Question, Var};
use serde::{Deserialize, Serialize, Serializer};

/// A stored format. Variables go by their numbers in the formula.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Shape {
    /// So many of the formula's first variables and rows are the program's. The rest stand in for its graphs.
    pub variables: usize,
    rows: usize,
    #[serde(serialize_with = "on_one_line")]
    graphs: Vec<StoredGraph>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredGraph {
    /// The literal of each, or 0 for one that is always present.
    nodes: Vec<i64>,
    neighbours: Vec<Vec<u32>>,
    #[serde(default, skip_serializing_if = "is_connected")]
    demand: Demand,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    weights: Vec<i64>,
    /// Each is a literal, a question, two nodes and a number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gates: Vec<(i64, Question, u32, u32, i64)>,
}

fn is_connected(demand: &Demand) -> bool {
    *demand == Demand::Connected
}

impl Shape {
    pub fn has_graphs(&self) -> bool {
        !self.graphs.is_empty()
    }

    /// `places` has the place of each variable in the formula.
    pub fn of(program: &Program, places: impl Fn(Var) -> Var) -> Self {
        let number = |var| places(var).index() as i64 + 1;
        let literal =
            |item: &Node| item.map_or(0, |it| number(it.var) * if it.value { 1 } else { -1 });
        let stored = |graph: &Graph| StoredGraph {
            nodes: graph.nodes().iter().map(literal).collect(),
            demand: graph.demand(),
            weights: graph.weights().to_vec(),
            gates: (graph.gates())
                .map(|(item, it)| {
                    (
                        literal(&graph.items()[item as usize]),
                        it.question,
                        it.node,
                        it.other,
                        it.number,
                    )
                })
                .collect(),
            neighbours: (0..graph.nodes().len() as u32)
                .map(|node| graph.neighbours(node).to_vec())
                .collect(),
        };
        let variables =
            (0..program.num_vars()).map(|var| number(Var::new(var))).max().unwrap_or(0) as usize;
        Self {
            variables,
            rows: program.num_rows(),
            graphs: program.graphs().iter().map(stored).collect(),
        }
    }
}

/// In a record that is laid out for people, a line for each number would bury the rest.
pub(super) fn on_one_line<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    serde_json::value::to_raw_value(value).map_err(serde::ser::Error::custom)?.serialize(to)
}
