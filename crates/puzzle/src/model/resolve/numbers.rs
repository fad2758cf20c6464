//! Numbers, and the loops that sums run over.

use std::rc::Rc;

use super::types::Type;
use super::{Function, Meaning, Scope, Variable as Local, arguments};
use crate::model::error::{Fault, Parsed};
use crate::model::parser::Parser;
use crate::model::rules::*;
use crate::model::syntax::{self, Call, Node, Syntax};
use crate::model::visit::Part;

pub(super) fn negated(expr: Expr) -> Expr {
    match expr {
        Expr::Integer(number) => Expr::Integer(-number),
        other => Expr::Product(vec![Expr::Integer(-1), other]),
    }
}

pub(super) fn uncompared_product(node: &Node<'_>) -> Fault {
    node.fault("a `product` that depends on the placements can only be compared with a number that the board gives")
}

impl<'a> Parser<'a> {
    pub(in crate::model) fn number(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Expr> {
        self.written_out((node, scope), Type::Number, |this, node, scope, wanted| {
            Ok(match &*node.syntax {
                Syntax::Integer(number) => Expr::Integer(*number),
                Syntax::Name(name) => match this.meaning(*name, scope, wanted)? {
                    Meaning::Param(param) => Expr::Param(param),
                    Meaning::Side(axis) => Expr::Side(axis),
                    Meaning::Variable(it) if it.holds == wanted => Expr::Held(it.binding, 0),
                    _ => return Err(this.misplaced(node, scope, wanted)),
                },
                Syntax::Prefix("-", inner) => negated(this.number(inner, scope)?),
                Syntax::Chain("+", terms) => Expr::Add(this.numbers(terms, scope)?),
                Syntax::Chain("*", factors) => {
                    let mut factors = this.numbers(factors, scope)?;
                    factors.sort_by_cached_key(|factor| Part::Number(factor).has_count());
                    if Part::Number(&factors[factors.len() - 2]).has_count() {
                        return Err(node.fault("a product has at most one count in it"));
                    }
                    Expr::Product(factors)
                }
                Syntax::Binary(sign @ ("/" | "%"), [dividend, divisor]) => {
                    let both =
                        Box::new([this.number(dividend, scope)?, this.known(divisor, scope)?]);
                    if *sign == "/" { Expr::Quotient(both) } else { Expr::Remainder(both) }
                }
                Syntax::Choice(parts) => {
                    Expr::Choice(this.choice_of(parts, scope, Self::number)?)
                }
                Syntax::Call(call) => {
                    let site = this.site(node, scope);
                    site.number(this.called_number(node, call, scope)?)
                }
                _ => return Err(this.misplaced(node, scope, wanted)),
            })
        })
    }

    /// The condition may guard what the branches read.
    pub(super) fn choice_of<T>(
        &mut self,
        [condition, first, second]: &[Node<'a>; 3],
        scope: &Scope<'a>,
        branch: fn(&mut Self, &Node<'a>, &Scope<'a>) -> Parsed<T>,
    ) -> Parsed<Box<(Condition, [T; 2])>> {
        let condition = self.condition(condition, scope)?;
        self.guards += 1;
        let branches = [branch(self, first, scope)?, branch(self, second, scope)?];
        self.guards -= 1;
        Ok(Box::new((condition, branches)))
    }

    /// `min` or `max`, of its arguments or over its loops.
    fn extreme(&mut self, call: &Call<'a>, scope: &Scope<'a>) -> Parsed<Expr> {
        let name = call.name.text;
        let members = if call.loops.is_written() {
            vec![self.over_loops(call, scope, Self::number)?]
        } else if call.arguments.len() > 1 {
            self.numbers(&call.arguments, scope)?
                .into_iter()
                .map(|it| (Loops::default(), it))
                .collect()
        } else {
            return Err(call
                .name
                .fault(format!("expected `{name}(A, B)` or `{name}(NUMBER for NAME in FAMILY)`")));
        };
        if members[0].0.has_count() {
            let fault =
                call.name.fault(format!("the board must decide the members of `{name}(…)`"));
            return Err(
                fault.help("`all(…)` and `any(…)` take members that depend on the placements")
            );
        }
        Ok(Expr::Extreme(name == "max", members))
    }

    fn product(&mut self, node: &Node<'a>, call: &Call<'a>, scope: &Scope<'a>) -> Parsed<Expr> {
        let is_compared =
            self.compared_product.take().is_some_and(|it| Rc::ptr_eq(&it.syntax, &node.syntax));
        let product = Expr::ProductOver(Box::new(self.over_loops(call, scope, Self::number)?));
        if !is_compared && Part::Number(&product).has_count() {
            return Err(uncompared_product(node));
        }
        Ok(product)
    }

    fn numbers(&mut self, nodes: &[Node<'a>], scope: &Scope<'a>) -> Parsed<Vec<Expr>> {
        nodes.iter().map(|node| self.number(node, scope)).collect()
    }

    /// A number that the board alone decides.
    pub(in crate::model) fn known(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Expr> {
        let number = self.number(node, scope)?;
        if Part::Number(&number).has_count() {
            let fault = node
                .fault("this number must be known from the board, but depends on the placements");
            return Err(
                fault.help("loop over its values with `for k in A..B`, and compare it with `k`")
            );
        }
        Ok(number)
    }

    pub(in crate::model) fn known_pair(
        &mut self,
        [first, second]: &[Node<'a>; 2],
        scope: &Scope<'a>,
    ) -> Parsed<Box<[Expr; 2]>> {
        Ok(Box::new([self.known(first, scope)?, self.known(second, scope)?]))
    }

    fn called_number(
        &mut self,
        node: &Node<'a>,
        call: &Call<'a>,
        scope: &Scope<'a>,
    ) -> Parsed<Expr> {
        Ok(match self.function(call.name.text) {
            Function::Builtin("count") => Expr::Count(self.count_in_any(call, scope)?),
            Function::Builtin("abs") => {
                Expr::Abs(Box::new(self.number(&arguments::<1>(call)?[0], scope)?))
            }
            Function::Builtin("min" | "max") => self.extreme(call, scope)?,
            Function::Builtin("product") => self.product(node, call, scope)?,
            Function::Builtin("sum") => {
                Expr::Sum(Box::new(self.over_loops(call, scope, Self::number)?))
            }
            Function::Builtin("size") => {
                Expr::Size(self.cells_or_group(&arguments::<1>(call)?[0], scope)?.0)
            }
            Function::Builtin("row") => self.position(0, &arguments::<1>(call)?[0], scope)?,
            Function::Builtin("col") => self.position(1, &arguments::<1>(call)?[0], scope)?,
            Function::Piece(piece) => {
                let place = Some((Contact::At, self.cells(&arguments::<1>(call)?[0], scope)?.0));
                let kinds = self.model.pieces[piece].kind_ids().collect();
                Expr::Numbers(Count { pieces: self.piece_list(kinds, Vec::new()), place })
            }
            _ => match self.entry(call, scope)? {
                Some(entry) => Expr::Read(entry),
                None => return Err(self.misplaced(node, scope, Type::Number)),
            },
        })
    }

    /// What a call reads from the board, if it is one that does.
    pub(super) fn entry(&mut self, call: &Call<'a>, scope: &Scope<'a>) -> Parsed<Option<Entry>> {
        let argument = || arguments(call).map(|[only]| only);
        Ok(Some(match self.function(call.name.text) {
            Function::Builtin("value") => {
                self.check_value(argument()?, scope)?;
                Entry::Value(self.point(argument()?, scope)?)
            }
            Function::Field(field) => Entry::Field(field, self.point(argument()?, scope)?),
            Function::Layer(layer) => Entry::Layer(layer, self.point(argument()?, scope)?),
            Function::Margin(at) if !self.margins[at].1.has_lists => {
                Entry::Margin(at, Box::new(self.margin_index(at, call, scope)?))
            }
            _ => return Ok(None),
        }))
    }

    /// Refuses the value of a variable that may have none, unless a condition comes first that may see to it.
    fn check_value(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<()> {
        let Some(Local { holds: Type::Cell, tiles, .. }) = self.variable(node, scope)? else {
            return Ok(());
        };
        let tiles = tiles.unwrap_or_else(|| self.all_tiles());
        let tiles = self.model.tile_set(tiles);
        if tiles.is_numeric() || self.guards > 0 && tiles.symbols().any(|it| it.is_ascii_digit()) {
            return Ok(());
        }
        let name = if let Syntax::Name(name) = *node.syntax { name.text } else { "this" };
        let fault = node.fault(format!("`{name}` may be a cell without a number"));
        Err(fault.help(
            "let it range over a tile of digits only, or of `numbers`, or ask `if … in TILE` first",
        ))
    }

    pub(super) fn margin_index(
        &mut self,
        margin: usize,
        call: &Call<'a>,
        scope: &Scope<'a>,
    ) -> Parsed<Expr> {
        let [argument] = arguments(call)?;
        match self.type_of(argument, scope, Type::Cell)? {
            Type::Number => self.known(argument, scope),
            _ => self.position(self.margins[margin].1.axis, argument, scope),
        }
    }

    fn position(&mut self, axis: usize, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Expr> {
        match self.variable(node, scope)? {
            Some(line) if line.axis == Some(axis) => {
                Ok(Expr::Position(axis, Point::of(line.binding)))
            }
            Some(Local { holds: Type::Cells, .. }) => {
                let family = ["rows", "cols"][axis];
                Err(node.fault(format!(
                    "expected a cell or a member of `{family}(…)`, found other cells"
                )))
            }
            _ => Ok(Expr::Position(axis, self.point(node, scope)?)),
        }
    }

    /// `NAME(BODY for …)`
    pub(super) fn over_loops<T>(
        &mut self,
        call: &Call<'a>,
        scope: &Scope<'a>,
        body: fn(&mut Self, &Node<'a>, &Scope<'a>) -> Parsed<T>,
    ) -> Parsed<(Loops, T)> {
        if call.loops.variables.is_empty() || call.arguments.len() > 1 {
            return Err(call
                .name
                .fault(format!("expected `for NAME in FAMILY` inside `{}(…)`", call.name.text)));
        }
        let guards = self.guards;
        let (loops, scope) = self.enter_loops(&call.loops, scope)?;
        let body = body(self, &call.arguments[0], &scope)?;
        self.guards = guards;
        Ok((loops, body))
    }

    /// The loops, and the scope inside them.
    pub(super) fn enter_loops(
        &mut self,
        written: &syntax::Loops<'a>,
        scope: &Scope<'a>,
    ) -> Parsed<(Loops, Scope<'a>)> {
        let (mut loops, mut scope) = (Loops::default(), scope.clone());
        for (name, family) in &written.variables {
            let (family, holds, tiles) = self.family(family, &scope)?;
            let axis = match family {
                Family::Groups(Grouping::Rows, _) => Some(0),
                Family::Groups(Grouping::Cols, _) => Some(1),
                _ => None,
            };
            let (binding, is_group) = (self.new_binding(), matches!(family, Family::Components(_)));
            scope = scope.with(
                name.text,
                Meaning::Variable(Local { binding, holds, tiles, axis, is_group }),
            );
            loops.variables.push(Variable { name: name.text.to_owned(), binding, family });
        }
        if let Some(filter) = &written.filter {
            loops.filter = Some(self.condition(filter, &scope)?);
            self.guards += 1;
        }
        Ok((loops, scope))
    }

    pub(in crate::model) fn new_binding(&mut self) -> Binding {
        self.bindings += 1;
        self.model.num_bindings = self.model.num_bindings.max(self.bindings);
        Binding(self.bindings - 1)
    }
}
