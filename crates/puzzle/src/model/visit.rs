//! A look at each part of a rule.

use super::Model;
use super::rules::*;

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Number(&'a Expr),
    Condition(&'a Condition),
    Cells(&'a Cells),
    Point(&'a Point),
    Family(&'a Family),
    Pieces(&'a PieceList),
    /// A loop inside it has this variable.
    Declared(Binding),
}

type Look<'l, 'a> = &'l mut dyn FnMut(Part<'a>);

impl<'a> Part<'a> {
    /// Shows `look` this part and all those inside it.
    pub fn visit(self, look: Look<'_, 'a>) {
        look(self);
        match self {
            Self::Number(expr) => number(expr, look),
            Self::Condition(it) => condition(it, look),
            Self::Cells(it) => cells(it, look),
            Self::Point(it) => numbers(it.step.as_deref().into_iter().flatten(), look),
            Self::Family(Family::Cells(set)) => Self::Cells(set).visit(look),
            Self::Family(Family::Blocks(both) | Family::Range(both)) => numbers(&**both, look),
            Self::Family(Family::List(_, index)) => numbers([&**index], look),
            Self::Family(Family::Windows(it, _) | Family::Offsets(it)) => shape(it, look),
            Self::Family(Family::Components(graph)) => graph.visit(look),
            Self::Family(Family::Rectangles(cell, area)) => {
                point(cell, look);
                numbers(area.as_deref(), look);
            }
            Self::Pieces(PieceList::Some { selected, .. }) => {
                numbers(selected.iter().flat_map(|it| &it.number), look);
            }
            Self::Family(_) | Self::Pieces(PieceList::All) | Self::Declared(_) => {}
        }
    }

    pub fn contains(self, is_wanted: impl Fn(Part<'a>) -> bool) -> bool {
        is_shown(|look| self.visit(look), is_wanted)
    }

    /// Whether it depends on the placements.
    pub fn has_count(self) -> bool {
        self.contains(Self::is_open)
    }

    /// Whether it depends on the placements by itself.
    pub fn is_open(self) -> bool {
        match self {
            Self::Cells(set) => set.is_group(),
            Self::Family(family) => family.is_open(),
            other => matches!(other, Self::Pieces(_)),
        }
    }

    /// The variables that the parts which `visit` shows use, and do not declare.
    pub fn free_variables(visit: impl FnOnce(Look<'_, 'a>)) -> Vec<Binding> {
        let (mut used, mut declared) = (Vec::new(), Vec::new());
        visit(&mut |part| match part {
            Self::Declared(binding) => declared.push(binding),
            Self::Number(&Expr::Held(binding, _))
            | Self::Point(&Point { origin: Some(binding), .. })
            | Self::Cells(&(Cells::Bound(binding) | Cells::Component(binding))) => {
                used.push(binding)
            }
            Self::Pieces(PieceList::Some { selected, .. }) => {
                let held = |it: &Selector| {
                    if let PieceRef::Bound(it) = it.piece { Some(it) } else { None }
                };
                used.extend(selected.iter().filter_map(held));
            }
            _ => {}
        });
        used.retain(|binding| !declared.contains(binding));
        used.sort_unstable_by_key(|binding| binding.0);
        used.dedup();
        used
    }
}

impl Graph {
    pub(super) fn new(nodes: Nodes) -> Self {
        let mut graph = Self { nodes, inputs: Vec::new() };
        graph.inputs = Part::free_variables(|look| graph.visit(look));
        graph
    }

    pub(super) fn contains<'a>(&'a self, is_wanted: impl Fn(Part<'a>) -> bool) -> bool {
        is_shown(|look| self.visit(look), is_wanted)
    }

    fn visit<'a>(&'a self, look: Look<'_, 'a>) {
        match &self.nodes {
            Nodes::Cells { members, joined } => {
                std::iter::once(&**members).chain(joined.as_deref()).for_each(|it| loops(it, look))
            }
            Nodes::Pieces(pieces) => Part::Pieces(pieces).visit(look),
        }
    }
}

impl Loops {
    /// Whether its members or its `if` depend on the placements.
    pub(super) fn has_count(&self) -> bool {
        is_shown(|look| loops(self, look), Part::is_open)
    }
}

/// Whether `visit` shows a part that `is_wanted`.
fn is_shown<'a>(visit: impl FnOnce(Look<'_, 'a>), is_wanted: impl Fn(Part<'a>) -> bool) -> bool {
    let mut found = false;
    visit(&mut |part| found |= is_wanted(part));
    found
}

impl Rule {
    pub fn contains<'a>(&'a self, is_wanted: impl Fn(Part<'a>) -> bool) -> bool {
        is_shown(|look| self.visit(look), is_wanted)
    }

    /// The same, with the families of the rule's own variables.
    pub(crate) fn mentions<'a>(&'a self, is_wanted: impl Fn(Part<'a>) -> bool + Copy) -> bool {
        self.contains(is_wanted)
            || self.over.variables.iter().any(|it| Part::Family(&it.family).contains(is_wanted))
    }

    /// Shows `look` all but the families of the rule's own variables.
    pub fn visit<'a>(&'a self, look: Look<'_, 'a>) {
        conditions(&self.over.filter, look);
        match &self.demand {
            Demand::Holds(condition) => Part::Condition(condition).visit(look),
            Demand::Connected { graph, .. } | Demand::Acyclic(graph) => graph.visit(look),
        }
    }
}

impl Model {
    #[doc(hidden)]
    pub fn contains<'a>(&'a self, is_wanted: impl Fn(Part<'a>) -> bool) -> bool {
        is_shown(|look| self.visit(look), is_wanted)
    }

    /// Shows `look` each part of the rules and of the objective.
    #[doc(hidden)]
    pub fn visit<'a>(&'a self, look: Look<'_, 'a>) {
        for rule in &self.rules {
            rule.over
                .variables
                .iter()
                .for_each(|variable| Part::Family(&variable.family).visit(look));
            rule.visit(look);
        }
        for (over, set) in self.pieces.iter().filter_map(|piece| piece.choices.as_deref()) {
            loops(over, look);
            Part::Cells(set).visit(look);
        }
        numbers(
            self.pieces
                .iter()
                .flat_map(|piece| piece.numbers.as_deref())
                .flatten()
                .chain([&self.objective]),
            look,
        );
    }

    /// Whether only grounding can tell that the rules have a meaning on a board, and loops that end in time.
    #[doc(hidden)]
    pub fn needs_grounding(&self) -> bool {
        self.has_parts()
            || self.pieces.iter().any(|piece| piece.choices.is_some())
            || self.rules.iter().any(|rule| matches!(rule.demand, Demand::Acyclic(_)))
            || self.params.iter().any(|param| param.is_optional || param.constant().is_none())
            || self.rules.iter().any(|rule| rule.over.variables.len() > 1)
            || self.contains(|part| match part {
                Part::Number(Expr::Sum(sum)) => sum.0.variables.len() > 1,
                Part::Number(expr) => {
                    matches!(
                        expr,
                        Expr::Read(_)
                            | Expr::Quotient(_)
                            | Expr::Remainder(_)
                            | Expr::Extreme(..)
                            | Expr::ProductOver(_)
                    )
                }
                Part::Condition(condition) => matches!(condition, Condition::All(_)),
                Part::Family(family) => {
                    matches!(
                        family,
                        Family::Range(_)
                            | Family::Blocks(_)
                            | Family::Lines(_)
                            | Family::Rectangles(..)
                    )
                }
                Part::Cells(_) | Part::Point(_) | Part::Pieces(_) | Part::Declared(_) => false,
            })
    }
}

fn number<'a>(expr: &'a Expr, look: Look<'_, 'a>) {
    match expr {
        Expr::Integer(_) | Expr::Param(_) | Expr::Held(..) | Expr::Side(_) => {}
        Expr::Read(it) => entry(it, look),
        Expr::Count(it) | Expr::Numbers(it) => count(it, look),
        Expr::Add(parts) | Expr::Product(parts) => numbers(parts, look),
        Expr::Quotient(both) | Expr::Remainder(both) => numbers(&**both, look),
        Expr::Memoized(it) => numbers([&it.1], look),
        Expr::Position(_, it) => point(it, look),
        Expr::Size(set) => Part::Cells(set).visit(look),
        Expr::Abs(inner) => numbers([&**inner], look),
        Expr::Extreme(_, members) => members.iter().for_each(|(over, member)| {
            loops(over, look);
            numbers([member], look);
        }),
        Expr::Choice(choice) => {
            conditions([&choice.0], look);
            numbers(&choice.1, look);
        }
        Expr::Sum(sum) | Expr::ProductOver(sum) => {
            loops(&sum.0, look);
            numbers([&sum.1], look);
        }
    }
}

fn condition<'a>(condition: &'a Condition, look: Look<'_, 'a>) {
    match condition {
        Condition::Compare(Comparison { left, right, .. }) => numbers([left, right], look),
        Condition::Not(inner) => conditions([&**inner], look),
        Condition::And(parts) | Condition::Or(parts) => conditions(parts, look),
        Condition::Implies(both) | Condition::Iff(both) => conditions(&**both, look),
        Condition::Memoized(it) => conditions([&it.1], look),
        Condition::Has(it) => entry(it, look),
        Condition::SameLabel(both) => both.iter().for_each(|(_, it)| point(it, look)),
        Condition::Distinct(it) => count(it, look),
        Condition::All(all) => {
            loops(&all.0, look);
            conditions([&all.1], look);
        }
        Condition::Among(it, set) => {
            point(it, look);
            Part::Cells(set).visit(look);
        }
        Condition::Runs(runs) => {
            Part::Pieces(&runs.pieces).visit(look);
            Part::Cells(&runs.line).visit(look);
            match &runs.lengths {
                List::Written(lengths) => numbers(lengths, look),
                List::Margin(_, index) => numbers([index], look),
            }
        }
    }
}

fn cells<'a>(cells: &'a Cells, look: Look<'_, 'a>) {
    match cells {
        Cells::Bound(_) | Cells::Tiles(_) | Cells::Fixed(..) | Cells::Component(_) => {}
        Cells::Both(parts) | Cells::Without(parts) => {
            parts.iter().for_each(|part| Part::Cells(part).visit(look))
        }
        Cells::Moved(moved) => {
            look(Part::Declared(moved.1));
            [&moved.0, &moved.2].into_iter().for_each(|part| Part::Cells(part).visit(look));
        }
        Cells::Filtered(over) => loops(over, look),
        Cells::Choice(choice) => {
            conditions([&choice.0], look);
            choice.1.iter().for_each(|part| Part::Cells(part).visit(look));
        }
        Cells::Group(graph, cell) => {
            graph.visit(look);
            point(cell, look);
        }
        Cells::Union(parts) => parts.iter().for_each(|part| Part::Cells(part).visit(look)),
        Cells::Between(from, to) => [from, to].into_iter().for_each(|it| point(it, look)),
        Cells::Region(_, it) => point(it, look),
        Cells::Shifted(origin, offsets) | Cells::Rays(origin, offsets, _) => {
            point(origin, look);
            shape(offsets, look);
        }
    }
}

fn loops<'a>(loops: &'a Loops, look: Look<'_, 'a>) {
    for variable in &loops.variables {
        look(Part::Declared(variable.binding));
        Part::Family(&variable.family).visit(look);
    }
    conditions(&loops.filter, look);
}

fn count<'a>(count: &'a Count, look: Look<'_, 'a>) {
    Part::Pieces(&count.pieces).visit(look);
    count.place.iter().for_each(|(_, set)| Part::Cells(set).visit(look));
}

fn entry<'a>(entry: &'a Entry, look: Look<'_, 'a>) {
    match entry {
        Entry::Value(it) | Entry::Field(_, it) | Entry::Layer(_, it) => point(it, look),
        Entry::Margin(_, index) => numbers([&**index], look),
        Entry::Param(_) => {}
    }
}

fn point<'a>(point: &'a Point, look: Look<'_, 'a>) {
    Part::Point(point).visit(look);
}

fn shape<'a>(shape: &'a Shape, look: Look<'_, 'a>) {
    if let Shape::Computed(steps) = shape {
        numbers(steps.iter().flatten(), look);
    }
}

fn numbers<'a>(all: impl IntoIterator<Item = &'a Expr>, look: Look<'_, 'a>) {
    all.into_iter().for_each(|expr| Part::Number(expr).visit(look));
}

fn conditions<'a>(all: impl IntoIterator<Item = &'a Condition>, look: Look<'_, 'a>) {
    all.into_iter().for_each(|condition| Part::Condition(condition).visit(look));
}
