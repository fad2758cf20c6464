//! Finds the loops in a `let` that the board alone decides, and what each takes from the variables around it.

use super::{Meaning, Scope};
use crate::model::parser::Parser;
use crate::model::rules::*;
use crate::model::syntax::Node;
use crate::model::visit::Part;

/// The place of a call that is about to be resolved.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// Its [`Memo::id`], if it is in a `let`.
    id: Option<[usize; 2]>,
    /// Variables from this one on are the call's own.
    first_inner: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn site(&self, node: &Node<'a>, scope: &Scope<'a>) -> Site {
        // An argument may be tiles or a shape, which no input shows. Then each use has an id of its own.
        let has_arguments = scope.locals().any(|it| matches!(it.meaning, Meaning::Written(..)));
        let id = [node.span.start, if has_arguments { self.expressions } else { 0 }];
        Site { id: (!scope.callers.is_empty()).then_some(id), first_inner: self.bindings }
    }
}

impl Site {
    pub fn number(self, number: Expr) -> Expr {
        let is_loop = match &number {
            Expr::Size(set) => !matches!(set, Cells::Bound(_) | Cells::Shifted(..)),
            other => {
                matches!(other, Expr::Sum(_) | Expr::ProductOver(_))
                    || matches!(other, Expr::Extreme(_, members) if members.len() == 1)
            }
        };
        match is_loop.then(|| self.memo(Part::Number(&number))).flatten() {
            Some(memo) => Expr::Memoized(Box::new((memo, number))),
            None => number,
        }
    }

    pub fn condition(self, condition: Condition) -> Condition {
        match condition {
            Condition::Not(inner) => Condition::Not(Box::new(self.condition(*inner))),
            Condition::All(_) if let Some(memo) = self.memo(Part::Condition(&condition)) => {
                Condition::Memoized(Box::new((memo, condition)))
            }
            other => other,
        }
    }

    /// The inputs are as large as they can be, so that `f(row(c))` is the same for a whole row.
    fn memo(self, whole: Part<'_>) -> Option<Memo> {
        let id = self.id.filter(|_| !whole.has_count())?;
        let (mut memo, mut parts_to_skip) =
            (Memo { id, numbers: Vec::new(), groups: Vec::new() }, 0);
        let positions = |point: &Point| [0, 1].map(|axis| Expr::Position(axis, point.clone()));
        whole.visit(&mut |part| {
            if parts_to_skip == 0 {
                match part {
                    Part::Number(number) if self.is_input(part) => {
                        memo.numbers.push(number.clone())
                    }
                    Part::Point(point) if self.is_input(part) => {
                        memo.numbers.extend(positions(point))
                    }
                    Part::Point(&Point { origin: Some(origin), .. }) if self.is_outer(origin) => {
                        return memo.numbers.extend(positions(&Point::of(origin)));
                    }
                    Part::Cells(&Cells::Bound(group)) if self.is_outer(group) => {
                        return memo.groups.push(group);
                    }
                    _ => return,
                }
                part.visit(&mut |_| parts_to_skip += 1);
            }
            parts_to_skip -= 1;
        });
        Some(memo)
    }

    fn is_outer(self, binding: Binding) -> bool {
        binding.0 < self.first_inner
    }

    /// Whether it is quickly worked out, from outer variables and no others.
    fn is_input(self, whole: Part<'_>) -> bool {
        let variable = |part| match part {
            Part::Number(&Expr::Held(binding, _)) => Some(binding),
            Part::Point(point) => point.origin,
            _ => None,
        };
        let is_obstacle = |part| {
            matches!(part, Part::Family(_) | Part::Cells(_))
                || variable(part).is_some_and(|it| !self.is_outer(it))
        };
        whole.contains(|part| variable(part).is_some()) && !whole.contains(is_obstacle)
    }
}
