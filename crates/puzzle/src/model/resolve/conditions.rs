//! Conditions, and what a rule demands.

use gridproof_program::Relation;

use super::numbers::uncompared_product;
use super::types::Type;
use super::{Function, Scope};
use crate::model::error::Parsed;
use crate::model::parser::Parser;
use crate::model::rules::*;
use crate::model::syntax::{self, Call, Node, Syntax};
use crate::model::visit::Part;

fn not(condition: Condition) -> Condition {
    match condition {
        Condition::Not(inner) => *inner,
        other => Condition::Not(Box::new(other)),
    }
}

fn compare(left: Expr, relation: Relation, right: Expr) -> Condition {
    Condition::Compare(Comparison { left, relation, right })
}

impl<'a> Parser<'a> {
    pub(in crate::model) fn demand(
        &mut self,
        loops: &syntax::Loops<'a>,
        node: &Node<'a>,
    ) -> Parsed<(Loops, Demand)> {
        let (over, scope) = self.enter_loops(loops, &Scope::default())?;
        let (node, scope) = &self.expanded(node, &scope, Type::Condition)?;
        let demand = match &*node.syntax {
            Syntax::Call(call)
                if let Function::Builtin(word @ ("connected" | "acyclic")) =
                    self.function(call.name.text) =>
            {
                if over.has_count() {
                    let help = "the rule's `for` or `if` depends on the placements, which makes it an implication";
                    return Err(node
                        .fault(format!("`{word}` must hold as a whole rule"))
                        .help(help));
                }
                self.graph_demand(call, scope)?
            }
            _ => Demand::Holds(self.condition(node, scope)?),
        };
        Ok((over, demand))
    }

    pub(super) fn condition(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Condition> {
        self.written_out((node, scope), Type::Condition, |this, node, scope, wanted| {
            let condition = match &*node.syntax {
                Syntax::Prefix("not", inner) => Some(not(this.condition(inner, scope)?)),
                Syntax::Prefix("has", inner) => Some(this.has(inner, scope)?),
                Syntax::Chain("and", parts) => Some(Condition::And(this.in_turn(parts, scope)?)),
                Syntax::Chain("or", parts) => Some(Condition::Or(this.in_turn(parts, scope)?)),
                Syntax::Binary("implies", both) => {
                    this.in_turn(both, scope)?.try_into().ok().map(Condition::Implies)
                }
                Syntax::Binary("iff", both) => {
                    this.in_turn(both, scope)?.try_into().ok().map(Condition::Iff)
                }
                Syntax::Binary(word @ ("at" | "in" | "reaching" | "within"), both) => {
                    Some(this.presence(word, both, scope)?)
                }
                Syntax::Binary("<=", both) => Some(this.ordered(Relation::AtMost, both, scope)?),
                Syntax::Binary(">=", both) => Some(this.ordered(Relation::AtLeast, both, scope)?),
                Syntax::Binary(">", both) => {
                    Some(not(this.ordered(Relation::AtMost, both, scope)?))
                }
                Syntax::Binary("<", both) => {
                    Some(not(this.ordered(Relation::AtLeast, both, scope)?))
                }
                Syntax::Binary("==", both) => Some(this.equal(both, scope)?),
                Syntax::Binary("!=", both) => Some(not(this.equal(both, scope)?)),
                Syntax::Choice(parts) => {
                    let (holds, [first, second]) =
                        *this.choice_of(parts, scope, Self::condition)?;
                    let again = this.condition(&parts[0], scope)?;
                    let cases = [not(holds), again].into_iter().zip([first, second]);
                    Some(Condition::And(
                        cases.map(|(excuse, case)| Condition::Or(vec![excuse, case])).collect(),
                    ))
                }
                Syntax::Call(call) => {
                    let site = this.site(node, scope);
                    this.called_condition(call, scope)?.map(|it| site.condition(it))
                }
                _ => None,
            };
            condition.ok_or_else(|| this.misplaced(node, scope, wanted))
        })
    }

    /// Conditions of which each may guard what the later ones read.
    fn in_turn(&mut self, parts: &[Node<'a>], scope: &Scope<'a>) -> Parsed<Vec<Condition>> {
        let (guards, mut conditions) = (self.guards, Vec::new());
        for part in parts {
            conditions.push(self.condition(part, scope)?);
            self.guards = guards + 1;
        }
        self.guards = guards;
        Ok(conditions)
    }

    fn has(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Condition> {
        let (node, scope) = &self.expanded(node, scope, Type::Number)?;
        self.guards += 1;
        let entry = match &*node.syntax {
            Syntax::Call(call) => self.entry(call, scope)?,
            Syntax::Name(_) if let Expr::Param(param) = self.number(node, scope)? => {
                Some(Entry::Param(param))
            }
            _ => None,
        };
        self.guards -= 1;
        self.type_of(node, scope, Type::Number)?;
        let fault = || {
            node.fault("`has` asks for a parameter, a field, a `value` or an entry of a margin's line, as in `has top(k)`")
        };
        entry.map(Condition::Has).ok_or_else(fault)
    }

    /// `c in CELLS`, or some placement of a piece at, in, reaching or within cells.
    fn presence(
        &mut self,
        word: &str,
        [left, right]: &[Node<'a>; 2],
        scope: &Scope<'a>,
    ) -> Parsed<Condition> {
        if word == "in" && self.type_of(left, scope, Type::Cell)? != Type::Pieces {
            return Ok(Condition::Among(
                self.point(left, scope)?,
                self.cells_or_group(right, scope)?.0,
            ));
        }
        let pieces = self.pieces(std::slice::from_ref(left), scope)?;
        let count = Count { pieces, place: Some(self.place(word, right, scope)?) };
        Ok(compare(Expr::Count(count), Relation::AtLeast, Expr::Integer(1)))
    }

    fn ordered(
        &mut self,
        relation: Relation,
        [left, right]: &[Node<'a>; 2],
        scope: &Scope<'a>,
    ) -> Parsed<Condition> {
        if relation != Relation::Equal && self.is_cell(left, scope) {
            let [left, right] = [self.point(left, scope)?, self.point(right, scope)?];
            let along = |axis, relation| {
                compare(
                    Expr::Position(axis, left.clone()),
                    relation,
                    Expr::Position(axis, right.clone()),
                )
            };
            let in_row = Condition::Or(vec![not(along(0, Relation::Equal)), along(1, relation)]);
            return Ok(Condition::And(vec![along(0, relation), in_row]));
        }
        let sides = [self.side(left, scope)?, self.side(right, scope)?];
        let is_open = |side| Part::Number(side).has_count();
        let product = sides.iter().position(|it| matches!(it, Expr::ProductOver(_)) && is_open(it));
        if let Some(at) = product.filter(|at| is_open(&sides[1 - at])) {
            return Err(uncompared_product([left, right][at]));
        }
        let [left, right] = sides;
        Ok(compare(left, relation, right))
    }

    /// A name that is a number too is not.
    fn is_cell(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> bool {
        let expressions = self.expressions;
        let is_cell = matches!(self.type_of(node, scope, Type::Number), Ok(Type::Cell));
        self.expressions = expressions;
        is_cell
    }

    fn side(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Expr> {
        let (node, scope) = self.expanded(node, scope, Type::Number)?;
        self.compared_product = Some(node.clone());
        let side = self.number(&node, &scope);
        self.compared_product = None;
        side
    }

    fn equal(
        &mut self,
        both @ [left, right]: &[Node<'a>; 2],
        scope: &Scope<'a>,
    ) -> Parsed<Condition> {
        Ok(match self.type_of(left, scope, Type::Number)? {
            Type::Runs => self.runs(left, right, scope)?,
            Type::List => self.runs(right, left, scope)?,
            Type::Cell => {
                let other = Cells::Shifted(self.point(right, scope)?, Shape::Fixed(vec![(0, 0)]));
                Condition::Among(self.point(left, scope)?, other)
            }
            Type::Offset => {
                let pairs = self.step(left, scope)?.into_iter().zip(self.step(right, scope)?);
                Condition::And(
                    pairs.map(|(left, right)| compare(left, Relation::Equal, right)).collect(),
                )
            }
            _ => match self.ordered(Relation::Equal, both, scope)? {
                Condition::Compare(Comparison {
                    left: Expr::Read(Entry::Layer(layer, cell)),
                    right: Expr::Read(Entry::Layer(other_layer, other)),
                    ..
                }) => Condition::SameLabel([(layer, cell), (other_layer, other)]),
                numbers => numbers,
            },
        })
    }

    fn runs(&mut self, runs: &Node<'a>, list: &Node<'a>, scope: &Scope<'a>) -> Parsed<Condition> {
        let (runs, inner) = &self.expanded(runs, scope, Type::Runs)?;
        let count = match &*runs.syntax {
            Syntax::Call(call) if call.name.text == "runs" => self.count(call, inner)?,
            _ => return Err(self.misplaced(runs, inner, Type::Runs)),
        };
        let Count { pieces, place: Some((Contact::At, line)) } = count else {
            return Err(runs.fault("expected `runs(PIECE in LINE)`"));
        };
        let (list, scope) = &self.expanded(list, scope, Type::List)?;
        let lengths = match &*list.syntax {
            Syntax::List(lengths) => List::Written(
                lengths.iter().map(|it| self.known(it, scope)).collect::<Parsed<_>>()?,
            ),
            Syntax::Call(call)
                if let Function::Margin(at) = self.function(call.name.text)
                    && self.margins[at].1.has_lists =>
            {
                List::Margin(at, self.margin_index(at, call, scope)?)
            }
            _ => return Err(self.misplaced(list, scope, Type::List)),
        };
        Ok(Condition::Runs(Box::new(Runs { pieces, line, lengths })))
    }

    fn called_condition(
        &mut self,
        call: &Call<'a>,
        scope: &Scope<'a>,
    ) -> Parsed<Option<Condition>> {
        Ok(Some(match self.function(call.name.text) {
            Function::Builtin("all") => {
                Condition::All(Box::new(self.over_loops(call, scope, Self::condition)?))
            }
            Function::Builtin("any") => {
                let (loops, condition) = self.over_loops(call, scope, Self::condition)?;
                not(Condition::All(Box::new((loops, not(condition)))))
            }
            Function::Builtin("distinct") => {
                let count = self.count(call, scope)?;
                let is_bare = |piece: usize| self.model.pieces[piece].numbers.is_none();
                if self.model.named_pieces(&count.pieces).any(is_bare) {
                    return Err(call.name.fault("`distinct` takes only pieces with numbers"));
                }
                Condition::Distinct(count)
            }
            _ => return Ok(None),
        }))
    }
}
