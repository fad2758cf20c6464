//! Graphs, and the groups that depend on the placements.

use super::types::Type;
use super::{Function, Scope, arguments};
use crate::model::error::{Fault, Parsed};
use crate::model::parser::Parser;
use crate::model::rules::*;
use crate::model::syntax::{self, Call, Node, Syntax};
use crate::model::visit::Part;

pub(super) fn misused_group(node: &Node<'_>) -> Fault {
    node.fault("a group depends on the placements, and cannot stand here").help(
        "it may stand in `size(g)`, `d in g`, `count(PIECES in g)` and `g & CELLS`, and after the `in` of a `for`",
    )
}

impl<'a> Parser<'a> {
    /// `connected(…)` or `acyclic(…)`
    pub(super) fn graph_demand(&mut self, call: &Call<'a>, scope: &Scope<'a>) -> Parsed<Demand> {
        let is_outside =
            |node: &&Node<'_>| matches!(*node.syntax, Syntax::Name(it) if it.text == "outside");
        let is_of_cells = matches!(*call.arguments[0].syntax, Syntax::Binary("in", _));
        if call.name.text == "connected" {
            let outside = call.arguments.last().filter(is_outside).filter(|_| is_of_cells);
            if let Some(outside) = outside.filter(|_| self.model.lattice.has_seam()) {
                return Err(outside.fault("a board that wraps has no outside"));
            }
            let graph = self.graph(call, outside.is_some(), scope)?;
            return Ok(Demand::Connected { graph, has_outside: outside.is_some() });
        }
        let graph = self.graph(call, false, scope)?;
        if let Nodes::Pieces(pieces) = &graph.nodes {
            let mut pieces = self.model.named_pieces(pieces).map(|at| &self.model.pieces[at]);
            if let Some(piece) = pieces.find(|piece| !self.model.may_fill_two(piece)) {
                let cause = format!(
                    "`acyclic` takes pieces that fill two cells, which `{}` does not",
                    piece.name
                );
                return Err(call.name.fault(cause).help("or write `acyclic(c in CELLS if COND)`"));
            }
        }
        Ok(Demand::Acyclic(graph))
    }

    fn graph(&mut self, call: &Call<'a>, has_outside: bool, scope: &Scope<'a>) -> Parsed<Graph> {
        let word = call.name.text;
        let Syntax::Binary("in", [variable, cells]) = &*call.arguments[0].syntax else {
            if call.loops.is_written() || call.joined.is_some() {
                return Err(call
                    .name
                    .fault(format!("expected `{word}(c in CELLS if COND)` or `{word}(PIECES)`")));
            }
            return Ok(Graph::new(Nodes::Pieces(self.pieces(&call.arguments, scope)?)));
        };
        let (Syntax::Name(name), []) = (&*variable.syntax, &call.loops.variables[..]) else {
            return Err(variable.fault(format!("expected `{word}(c in CELLS if COND)`")));
        };
        if call.loops.filter.is_none() && self.find("piece", name.text).is_some() {
            let help = format!("write `{word}(c in CELLS if {} at c)`", name.text);
            return Err(variable.fault("a variable stands here, not a piece").help(help));
        }
        if let [.., last] = &call.arguments[1..call.arguments.len() - usize::from(has_outside)] {
            let others = if word == "connected" { "`outside` or " } else { "" };
            return Err(last.fault(format!("only {others}`joined d in CELLS` may follow")));
        }
        let (guards, filter) = (self.guards, call.loops.filter.clone());
        let (members, inner) = self
            .cell_loop(&syntax::Loops { variables: vec![(*name, cells.clone())], filter }, scope)?;
        let joined = call.joined.as_ref().map(|it| self.cell_loop(it, &inner)).transpose()?;
        self.guards = guards;
        let graph = Graph::new(Nodes::Cells {
            members: members.into(),
            joined: joined.map(|it| it.0.into()),
        });
        if graph.contains(
            |part| matches!(part, Part::Cells(Cells::Component(it)) if graph.inputs.contains(it)),
        ) {
            return Err(misused_group(&call.arguments[0]));
        }
        Ok(graph)
    }

    /// A loop of one variable, over cells that the board decides.
    pub(super) fn cell_loop(
        &mut self,
        written: &syntax::Loops<'a>,
        scope: &Scope<'a>,
    ) -> Parsed<(Loops, Scope<'a>)> {
        self.cells(&written.variables[0].1, scope)?;
        self.enter_loops(written, scope)
    }

    /// The graph of a `groups(…)`.
    pub(super) fn grouped(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Box<Graph>> {
        let (node, scope) = &self.expanded(node, scope, Type::Groups)?;
        match &*node.syntax {
            Syntax::Call(call)
                if let Function::Builtin("groups") = self.function(call.name.text) =>
            {
                self.graph(call, false, scope).map(Box::new)
            }
            _ => {
                self.type_of(node, scope, Type::Groups)?;
                Err(node.fault("expected `groups(…)`, or a name for it"))
            }
        }
    }

    /// `group(GROUPS, c)`
    pub(super) fn group(&mut self, call: &Call<'a>, scope: &Scope<'a>) -> Parsed<Cells> {
        let [groups, cell] = arguments(call)?;
        Ok(Cells::Group(self.grouped(groups, scope)?, self.point(cell, scope)?))
    }
}
