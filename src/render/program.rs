//! A board's program under the names of its rules, as text and as JSON.

use std::io::{self, Write};

use gridproof_program::{Demand, Gate, Node, Relation, RowId, Sense, Var};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::{counted, printable};
use serde::{Serialize, Serializer};

use super::{Place, headline, json_line};
use crate::solve::PlacedPiece;

const FORMAT_VERSION: u32 = 1;
/// A reader of version 1 would miss the graphs.
const VERSION_WITH_GRAPHS: u32 = 2;
/// A reader of version 2 would take every graph for one that must be connected.
const VERSION_WITH_DEMANDS: u32 = 3;

fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::AtMost => "<=",
        Relation::AtLeast => ">=",
        Relation::Equal => "==",
    }
}

/// The objective's terms as the model states them, and not as costs.
fn objective_terms(ground: &Ground) -> impl Iterator<Item = (Var, i64)> + Clone + '_ {
    let sign = ground.program().objective().sign();
    let costs = ground.program().costs().iter().enumerate();
    costs.filter(|&(_, &cost)| cost != 0).map(move |(at, &cost)| (Var::new(at), sign * cost))
}

pub(crate) fn write_text(
    model: &Model,
    board: &Board,
    ground: &Ground,
    place: &Place,
    out: &mut impl Write,
) -> io::Result<()> {
    let program = ground.program();
    let (vars, rows) =
        (counted(program.num_vars(), "variable"), counted(program.num_rows(), "row"));
    let graphs = Some(program.graphs().len()).filter(|&count| count > 0);
    let graphs = graphs.map(|count| format!(", {}", counted(count, "graph"))).unwrap_or_default();
    writeln!(out, "{}: {vars}, {rows}{graphs}\n", headline(model, board, place))?;
    let sum = ground.sum_text(model, board, objective_terms(ground));
    let offset = match program.objective().offset {
        0 => String::new(),
        offset => format!(" {} {}", if offset < 0 { '-' } else { '+' }, offset.abs()),
    };
    match model.sense() {
        Sense::Maximize => writeln!(out, "maximize {sum}{offset}")?,
        Sense::Minimize => writeln!(out, "minimize {sum}{offset}")?,
        Sense::Satisfy => writeln!(out, "satisfy")?,
    }

    let mut ids = (0..program.num_rows()).map(RowId::new).peekable();
    let mut graphs = (0..program.graphs().len()).peekable();
    for rule_index in 0..model.rules.len() + 2 {
        match model.rules.get(rule_index) {
            Some(rule) => writeln!(out, "\nrule \"{}\"", printable(&rule.name))?,
            None if rule_index > model.rules.len()
                && (ids.peek().is_some() || graphs.peek().is_some()) =>
            {
                writeln!(out, "\nthe groups, and what follows for them from the rules")?
            }
            None if ids.peek().is_some_and(|&id| ground.origin(id).rule_index == rule_index) => {
                writeln!(out, "\nconditions of the objective")?
            }
            None => continue,
        }
        let mut is_empty = true;
        while let Some(id) = ids.next_if(|&id| ground.origin(id).rule_index == rule_index) {
            let (row, instance) = (program.row(id), ground.origin(id).instance(model, board));
            let label = instance.map(|instance| instance + ": ").unwrap_or_default();
            let sum = ground.sum_text(model, board, row.terms());
            writeln!(out, "  {label}{sum} {} {}", sign(row.relation()), row.rhs())?;
            is_empty = false;
        }
        while let Some(at) = graphs.next_if(|&at| ground.graph_origin(at).rule_index == rule_index)
        {
            write_graph(model, board, ground, at, out)?;
            is_empty = false;
        }
        if is_empty {
            writeln!(out, "  (adds no row on this board)")?;
        }
    }
    let meaning_of = ground.auxiliary_meanings(model, board);
    for at in 0..program.num_vars() - ground.placements().len() {
        let meaning = meaning_of(at);
        let name = ground.var_name(model, board, Var::new(ground.placements().len() + at));
        writeln!(
            out,
            "{}  {name} is 1 exactly when {meaning}",
            if at == 0 { "\nwhere\n" } else { "" }
        )?;
    }
    Ok(())
}

fn write_graph(
    model: &Model,
    board: &Board,
    ground: &Ground,
    at: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    let (graph, instance) =
        (&ground.program().graphs()[at], ground.graph_origin(at).instance(model, board));
    let label = instance.map(|instance| instance + ": ").unwrap_or_default();
    let demand = match graph.demand() {
        Demand::Connected => "are one group".into(),
        Demand::Acyclic => "hold no cycle".into(),
        Demand::Gates => {
            format!("form the groups behind {}", counted(graph.gates().len(), "variable"))
        }
    };
    writeln!(out, "  {label}the nodes that are present {demand}")?;
    for (node, presence) in (0..).zip(graph.nodes()) {
        let place =
            ground.node_cell(at, node).map_or("outside".into(), |cell| board.cell_name(cell));
        let presence = presence.map_or("always".into(), |it| {
            format!(
                "if {}{}",
                if it.value { "" } else { "not " },
                ground.var_name(model, board, it.var)
            )
        });
        let weight = graph.weights().get(node as usize).filter(|&&weight| weight > 0);
        let presence =
            presence + &weight.map(|weight| format!(", weighs {weight}")).unwrap_or_default();
        let others: String =
            graph.neighbours(node).iter().map(|other| format!(" {other}")).collect();
        writeln!(
            out,
            "    {node} {place} {presence}, beside{}",
            if others.is_empty() { " none" } else { &others }
        )?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Document<'a, Vars, Terms, Rows> {
    format: u32,
    rows: usize,
    cols: usize,
    variables: Vars,
    objective: ObjectiveJson<Terms>,
    constraints: Rows,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    graphs: Vec<GraphJson<'a>>,
}

#[derive(Serialize)]
struct GraphJson<'a> {
    rule: &'a str,
    instance: Option<String>,
    nodes: &'a [Node],
    edges: Vec<(u32, u32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    demand: Option<Demand>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    weights: &'a [i64],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gates: Vec<GateJson>,
}

#[derive(Serialize)]
struct GateJson {
    literal: Node,
    #[serde(flatten)]
    gate: Gate,
}

#[derive(Serialize)]
struct Variable {
    name: String,
    #[serde(flatten)]
    placement: Option<PlacedPiece>,
    #[serde(skip_serializing_if = "Option::is_none")]
    means: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    helper: bool,
}

#[derive(Serialize)]
struct ObjectiveJson<Terms> {
    sense: Sense,
    terms: Terms,
    constant: i64,
}

#[derive(Serialize)]
struct Constraint<'a, Terms> {
    rule: &'a str,
    instance: Option<String>,
    terms: Terms,
    relation: &'static str,
    rhs: i64,
}

#[derive(Serialize)]
struct Term {
    var: Var,
    weight: i64,
}

/// A list that is written as it is made.
struct Streamed<Make>(Make);

impl<Make: Fn() -> Items, Items: Iterator<Item: Serialize>> Serialize for Streamed<Make> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0())
    }
}

pub(crate) fn write_json(
    model: &Model,
    board: &Board,
    ground: &Ground,
    place: &Place,
    out: &mut impl Write,
) -> io::Result<()> {
    let (program, meanings) = (ground.program(), ground.auxiliary_meanings(model, board));
    let term = |(var, weight)| Term { var, weight };
    let variable = |at: usize| Variable {
        name: ground.var_name(model, board, Var::new(at)),
        placement: ground
            .placements()
            .get(at)
            .map(|placement| PlacedPiece::new(model, board, placement)),
        means: at.checked_sub(ground.placements().len()).map(&meanings),
        helper: ground.placements().get(at).is_some_and(|placement| model.is_helper(placement)),
    };
    let constraint = |at: usize| {
        let (row, origin) = (program.row(RowId::new(at)), ground.origin(RowId::new(at)));
        Constraint {
            rule: origin.rule_name(model),
            instance: origin.instance(model, board),
            terms: Streamed(move || row.terms().map(term)),
            relation: sign(row.relation()),
            rhs: row.rhs(),
        }
    };
    let graph = |at: usize| GraphJson {
        rule: ground.graph_origin(at).rule_name(model),
        instance: ground.graph_origin(at).instance(model, board),
        nodes: program.graphs()[at].nodes(),
        edges: program.graphs()[at].edges().collect(),
        demand: Some(program.graphs()[at].demand()).filter(|&it| it != Demand::Connected),
        weights: program.graphs()[at].weights(),
        gates: (program.graphs()[at].gates())
            .map(|(item, gate)| GateJson {
                literal: program.graphs()[at].items()[item as usize],
                gate,
            })
            .collect(),
    };
    let terms = Streamed(|| objective_terms(ground).map(term));
    let document = Document {
        format: match program.graphs() {
            [] => FORMAT_VERSION,
            graphs if graphs.iter().all(|it| it.demand() == Demand::Connected) => {
                VERSION_WITH_GRAPHS
            }
            _ => VERSION_WITH_DEMANDS,
        },
        rows: board.rows(),
        cols: board.cols(),
        variables: Streamed(|| (0..program.num_vars()).map(variable)),
        objective: ObjectiveJson {
            sense: model.sense(),
            terms,
            constant: program.objective().offset,
        },
        constraints: Streamed(|| (0..program.num_rows()).map(constraint)),
        graphs: (0..program.graphs().len()).map(graph).collect(),
    };
    json_line(place, &document, out)
}
