//! Cells, offsets, and the families that variables range over.

use super::graphs::misused_group;
use super::numbers::negated;
use super::types::Type;
use super::{Function, Meaning, Scope, Variable as Local, arguments};
use crate::limits::{MAX_OFFSET, grouped};
use crate::model::error::Parsed;
use crate::model::parser::Parser;
use crate::model::rules::*;
use crate::model::syntax::{self, Call, Node, Syntax};
use crate::model::visit::Part;

const GROUPINGS: [(&str, Grouping); 5] = [
    ("segments", Grouping::Segments),
    ("diagonals", Grouping::Diagonals),
    ("rows", Grouping::Rows),
    ("cols", Grouping::Cols),
    ("regions", Grouping::Regions),
];

/// A set of cells, and the tiles that they are known to lie on.
type OnTiles = (Cells, Option<TilesId>);

fn added([a, b]: Step, [c, d]: Step) -> Step {
    [Expr::Add(vec![a, c]), Expr::Add(vec![b, d])]
}

impl<'a> Parser<'a> {
    /// The variable that a node stands for, if it is one.
    pub(super) fn variable(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Option<Local>> {
        self.written_out((node, scope), Type::Cell, |this, node, scope, wanted| {
            let Syntax::Name(name) = *node.syntax else { return Ok(None) };
            Ok(if let Meaning::Variable(it) = this.meaning(name, scope, wanted)? {
                Some(it)
            } else {
                None
            })
        })
    }

    pub(super) fn point(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Point> {
        self.written_out((node, scope), Type::Cell, |this, node, scope, wanted| {
            match &*node.syntax {
                Syntax::Name(_)
                    if let Some(it) =
                        this.variable(node, scope)?.filter(|it| it.holds == wanted) =>
                {
                    Ok(Point::of(it.binding))
                }
                Syntax::Call(call)
                    if let Function::Builtin("cell") = this.function(call.name.text) =>
                {
                    let from_first = added(
                        *this.known_pair(arguments(call)?, scope)?,
                        [-1, -1].map(Expr::Integer),
                    );
                    Ok(Point { origin: None, step: Some(Box::new(from_first)) })
                }
                Syntax::Chain("+", terms) => this.moved_point(terms, scope),
                _ => Err(this.misplaced(node, scope, wanted)),
            }
        })
    }

    /// A cell and the offsets that are added to it.
    fn moved_point(&mut self, terms: &[Node<'a>], scope: &Scope<'a>) -> Parsed<Point> {
        let Point { origin, step } = self.point(&terms[0], scope)?;
        let mut steps = Vec::from_iter(step.map(|step| *step));
        for term in &terms[1..] {
            steps.push(self.step(term, scope)?);
        }
        let (down, right): (Vec<_>, _) =
            steps.into_iter().map(|[down, right]| (down, right)).unzip();
        Ok(Point {
            origin,
            step: (!down.is_empty()).then(|| Box::new([Expr::Add(down), Expr::Add(right)])),
        })
    }

    pub(super) fn step(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Step> {
        let only: Result<[Step; 1], _> = self.steps(node, scope)?.try_into();
        only.map(|[only]| only)
            .map_err(|_| node.fault("expected one offset, found a shape of several"))
    }

    fn steps(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Vec<Step>> {
        self.written_out((node, scope), Type::Shape, |this, node, scope, wanted| {
            Ok(match &*node.syntax {
                Syntax::Offsets(pairs) => pairs
                    .iter()
                    .map(|pair| Ok(*this.known_pair(pair, scope)?))
                    .collect::<Parsed<_>>()?,
                Syntax::Name(name) => match this.meaning(*name, scope, wanted)? {
                    Meaning::Shape(at) => {
                        let offsets = this.shapes[at].1.iter();
                        offsets
                            .map(|&(down, right)| [down, right].map(|it| Expr::Integer(it.into())))
                            .collect()
                    }
                    Meaning::Variable(it) if it.holds == Type::Offset => {
                        vec![[0, 1].map(|axis| Expr::Held(it.binding, axis))]
                    }
                    _ => return Err(this.misplaced(node, scope, wanted)),
                },
                Syntax::Prefix("-", inner) => {
                    this.steps(inner, scope)?.into_iter().map(|it| it.map(negated)).collect()
                }
                Syntax::Chain("|", parts) => parts
                    .iter()
                    .map(|part| this.steps(part, scope))
                    .collect::<Parsed<Vec<_>>>()?
                    .concat(),
                Syntax::Chain(operator @ ("+" | "*"), parts) => {
                    this.combined_steps(node, operator, parts, scope)?
                }
                _ => return Err(this.misplaced(node, scope, wanted)),
            })
        })
    }

    /// A shape with offsets added to it, or multiplied by numbers.
    fn combined_steps(
        &mut self,
        node: &Node<'a>,
        operator: &str,
        parts: &[Node<'a>],
        scope: &Scope<'a>,
    ) -> Parsed<Vec<Step>> {
        let types = parts
            .iter()
            .map(|part| self.type_of(part, scope, Type::Shape))
            .collect::<Parsed<Vec<_>>>()?;
        let find = |wanted| types.iter().rposition(|&found| found == wanted);
        let Some(main) = find(Type::Shape).or(find(Type::Offset)) else {
            return Err(self.misplaced(node, scope, Type::Shape));
        };
        let mut steps = self.steps(&parts[main], scope)?;
        for step in &mut steps {
            for (axis, along) in step.iter_mut().enumerate() {
                let mut operands = vec![std::mem::take(along)];
                for other in parts[..main].iter().chain(&parts[main + 1..]) {
                    operands.push(match operator {
                        "+" => std::mem::take(&mut self.step(other, scope)?[axis]),
                        _ => self.known(other, scope)?,
                    });
                }
                *along =
                    if operator == "+" { Expr::Add(operands) } else { Expr::Product(operands) };
            }
        }
        Ok(steps)
    }

    fn computed_shape(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Shape> {
        let (steps, mut offsets) = (self.steps(node, scope)?, Vec::new());
        for step in &steps {
            let [Expr::Integer(down), Expr::Integer(right)] = *step else {
                return Ok(Shape::Computed(steps));
            };
            if down.abs().max(right.abs()) > MAX_OFFSET {
                return Err(
                    node.fault(format!("this offset is past the limit of {}", grouped(MAX_OFFSET)))
                );
            }
            offsets.push((down as i32, right as i32));
        }
        offsets.sort_unstable();
        offsets.dedup();
        Ok(Shape::Fixed(offsets))
    }

    /// Cells that the board decides.
    pub(super) fn cells(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<OnTiles> {
        Some(self.cells_or_group(node, scope)?)
            .filter(|it| !it.0.is_group())
            .ok_or_else(|| misused_group(node))
    }

    /// What a piece `fills`, with its loops.
    pub(in crate::model) fn chosen_cells(
        &mut self,
        set: &Node<'a>,
        written: &syntax::Loops<'a>,
    ) -> Parsed<(Loops, Cells)> {
        let (loops, scope) = self.enter_loops(written, &Scope::default())?;
        if loops.has_count() || loops.variables.iter().any(|it| matches!(it.family, Family::Pieces))
        {
            return Err(written
                .filter
                .as_ref()
                .unwrap_or(set)
                .fault("the board must decide what a piece fills"));
        }
        Ok((loops, self.cells(set, &scope)?.0))
    }

    /// `A & B`, of which one may be a group.
    fn common(&mut self, both: &[Node<'a>; 2], scope: &Scope<'a>) -> Parsed<OnTiles> {
        if let Some(condition) = both.iter().find(|it| {
            matches!(self.type_of(it, scope, Type::Cells), Ok(Type::Number | Type::Condition))
        }) {
            return Err(condition
                .fault("`&` takes cells")
                .help("conditions are joined with `and`, `or` and `not`"));
        }
        let [(one, ours), (other, theirs)] =
            [self.cells_or_group(&both[0], scope)?, self.cells_or_group(&both[1], scope)?];
        let tiles =
            ours.zip(theirs).map(|(ours, theirs)| self.shared(ours, theirs)).or(ours).or(theirs);
        Ok(match (one, other) {
            (Cells::Tiles(_), Cells::Tiles(_)) if let Some(tiles) = tiles => {
                (Cells::Tiles(tiles), Some(tiles))
            }
            (one, other) if one.is_group() && other.is_group() => {
                return Err(misused_group(&both[1]));
            }
            (one, other) if other.is_group() => (Cells::Both(Box::new([other, one])), tiles),
            (one, other) => (Cells::Both(Box::new([one, other])), tiles),
        })
    }

    fn filtered(
        &mut self,
        node: &Node<'a>,
        written: &syntax::Loops<'a>,
        scope: &Scope<'a>,
    ) -> Parsed<OnTiles> {
        let (guards, tiles) = (self.guards, self.cells(&written.variables[0].1, scope)?.1);
        let (loops, _) = self.enter_loops(written, scope)?;
        self.guards = guards;
        if loops.has_count() {
            let fault = node
                .fault("the board must decide this condition, but it depends on the placements");
            return Err(
                fault.help("`sum(1 for … if …)` counts such cells, and `groups(…)` joins them")
            );
        }
        Ok((Cells::Filtered(Box::new(loops)), tiles))
    }

    pub(super) fn cells_or_group(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<OnTiles> {
        self.written_out((node, scope), Type::Cells, |this, node, scope, wanted| {
            let cells = match &*node.syntax {
                Syntax::Name(name) => match this.meaning(*name, scope, wanted)? {
                    Meaning::Tiles(tiles) => return Ok((Cells::Tiles(tiles), Some(tiles))),
                    Meaning::Variable(it) if it.is_group => Some(Cells::Component(it.binding)),
                    Meaning::Variable(it) if it.holds.may_stand_for(wanted) => {
                        return Ok((Cells::Bound(it.binding), it.tiles));
                    }
                    _ => None,
                },
                Syntax::Chain("|", parts) => return this.union(parts, scope),
                Syntax::Chain("+", terms) => return this.around(terms, scope),
                Syntax::Binary("&", both) => return this.common(both, scope),
                Syntax::Binary("without", [kept, dropped]) => {
                    let ((kept, tiles), dropped) =
                        (this.cells(kept, scope)?, this.cells(dropped, scope)?.0);
                    return Ok((Cells::Without(Box::new([kept, dropped])), tiles));
                }
                Syntax::Filtered(written) => return this.filtered(node, written, scope),
                Syntax::Choice(parts) => {
                    let choice = this.choice_of(parts, scope, |this, node, scope| {
                        Ok(this.cells(node, scope)?.0)
                    })?;
                    if Part::Condition(&choice.0).has_count() {
                        return Err(parts[0].fault("the board must decide a choice between cells"));
                    }
                    Some(Cells::Choice(choice))
                }
                Syntax::Call(call) => this.called_cells(node, call, scope)?,
                _ => None,
            };
            Ok((cells.ok_or_else(|| this.misplaced(node, scope, wanted))?, None))
        })
    }

    fn called_cells(
        &mut self,
        node: &Node<'a>,
        call: &Call<'a>,
        scope: &Scope<'a>,
    ) -> Parsed<Option<Cells>> {
        Ok(Some(match self.function(call.name.text) {
            Function::Builtin("cell") => {
                Cells::Shifted(self.point(node, scope)?, Shape::Fixed(vec![(0, 0)]))
            }
            Function::Builtin("group") => self.group(call, scope)?,
            Function::Builtin("between") => {
                let [from, to] = arguments(call)?;
                Cells::Between(self.point(from, scope)?, self.point(to, scope)?)
            }
            Function::Builtin("region") => {
                let [layer, cell] = arguments(call)?;
                let help = "add `grid NAME` to the `judge` statement";
                let layer = self
                    .layer(layer, scope)?
                    .ok_or_else(|| layer.fault("this is no layer").help(help))?;
                Cells::Region(layer, self.point(cell, scope)?)
            }
            _ => return Ok(None),
        }))
    }

    fn layer(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<Option<usize>> {
        let (node, _) = self.expanded(node, scope, Type::Cells)?;
        Ok(if let Syntax::Name(name) = *node.syntax { self.find("layer", name.text) } else { None })
    }

    /// `c + SHAPE` or `c + rays(SHAPE) through TILES`
    fn around(&mut self, terms: &[Node<'a>], scope: &Scope<'a>) -> Parsed<OnTiles> {
        let (origin, last) = terms.split_at(terms.len() - 1);
        let origin = self.moved_point(origin, scope)?;
        let (last, scope) = self.expanded(&last[0], scope, Type::Shape)?;
        let Syntax::Rays([shape, through]) = &*last.syntax else {
            return Ok((Cells::Shifted(origin, self.computed_shape(&last, &scope)?), None));
        };
        let (shape, tiles) = (self.computed_shape(shape, &scope)?, self.tiles_of(through, &scope)?);
        Ok((Cells::Rays(origin, shape, tiles), Some(tiles)))
    }

    fn union(&mut self, parts: &[Node<'a>], scope: &Scope<'a>) -> Parsed<OnTiles> {
        let (mut sets, mut tiles) = (Vec::new(), Some(Vec::new()));
        for part in parts {
            // After a tile, a tile's name is that tile, whatever variable has the name too.
            let tile =
                self.named_tile(part).filter(|_| matches!(sets.last(), Some(Cells::Tiles(_))));
            let (set, on) = match tile {
                Some(tile) => (Cells::Tiles(tile), Some(tile)),
                None => self.cells(part, scope)?,
            };
            sets.push(set);
            tiles = tiles.zip(on).map(|(all, on)| [all, vec![on]].concat());
        }
        Ok(match tiles.map(|all| self.united(&all)) {
            Some(all) if sets.iter().all(|set| matches!(set, Cells::Tiles(_))) => {
                (Cells::Tiles(all), Some(all))
            }
            tiles => (Cells::Union(sets), tiles),
        })
    }

    fn named_tile(&self, node: &Node<'a>) -> Option<TilesId> {
        let Syntax::Name(name) = *node.syntax else { return None };
        Some(self.model.tiles[self.find("tile", name.text)?].1)
    }

    fn tiles_of(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Parsed<TilesId> {
        let parts = if let Syntax::Chain("|", parts) = &*node.syntax {
            &parts[..]
        } else {
            std::slice::from_ref(node)
        };
        let mut all = Vec::new();
        for part in parts {
            let is_argument = |name: &str| {
                scope
                    .locals()
                    .any(|it| it.name == name && matches!(it.meaning, Meaning::Written(..)))
            };
            let tile = self
                .named_tile(part)
                .filter(|_| !matches!(*part.syntax, Syntax::Name(name) if is_argument(name.text)));
            all.push(match tile {
                Some(tile) => tile,
                None if let (Cells::Tiles(tiles), _) = self.cells(part, scope)? => tiles,
                None => {
                    let help = "after `through`, `|` joins tiles; put brackets around `c + rays(…) through …`";
                    let fault = part.fault("expected tiles, found other cells");
                    return Err(if parts.len() > 1 { fault.help(help) } else { fault });
                }
            });
        }
        Ok(self.united(&all))
    }

    /// A family, what its variable holds, and the tiles that it is known to lie on.
    pub(super) fn family(
        &mut self,
        node: &Node<'a>,
        scope: &Scope<'a>,
    ) -> Parsed<(Family, Type, Option<TilesId>)> {
        if matches!(*node.syntax, Syntax::Name(name) if name.text == "pieces" && self.declared("pieces", Type::Cells).is_none())
        {
            return Ok((Family::Pieces, Type::Pieces, None));
        }
        let (node, scope) = &self.expanded(node, scope, Type::Cells)?;
        Ok(match (self.type_of(node, scope, Type::Cells)?, &*node.syntax) {
            (Type::Range, Syntax::Binary(_, ends)) => {
                (Family::Range(self.known_pair(ends, scope)?), Type::Number, None)
            }
            (Type::List, Syntax::Call(call))
                if let Function::Margin(at) = self.function(call.name.text) =>
            {
                (
                    Family::List(at, Box::new(self.margin_index(at, call, scope)?)),
                    Type::Number,
                    None,
                )
            }
            (Type::Offset | Type::Shape, _) => {
                (Family::Offsets(self.computed_shape(node, scope)?), Type::Offset, None)
            }
            (Type::Groups, Syntax::Call(call)) => {
                let family = match call.name.text {
                    "groups" => Family::Components(self.grouped(node, scope)?),
                    _ => self.groups(call, scope)?,
                };
                let tiles = if let Family::Groups(_, tiles) | Family::Lines(tiles) = family {
                    Some(tiles)
                } else {
                    None
                };
                (family, Type::Cells, tiles)
            }
            _ => {
                let (cells, tiles) = self.cells_or_group(node, scope)?;
                (Family::Cells(cells), Type::Cell, tiles)
            }
        })
    }

    fn groups(&mut self, call: &Call<'a>, scope: &Scope<'a>) -> Parsed<Family> {
        let (name, lattice) = (call.name.text, self.model.lattice);
        if lattice.is_hexagonal && ["diagonals", "blocks", "rectangles"].contains(&name) {
            return Err(call.name.fault(format!("a hexagonal board has no `{name}`")));
        } else if name == "blocks" {
            return Ok(Family::Blocks(self.known_pair(arguments(call)?, scope)?));
        } else if name == "rectangles" {
            if lattice.has_seam() {
                return Err(call.name.fault("a board that wraps has no `rectangles`"));
            }
            let (cell, area) = match arguments(call) {
                Ok([cell]) => (cell, None),
                Err(_) => arguments(call).map(|[cell, area]| (cell, Some(area)))?,
            };
            let area = area.map(|area| self.known(area, scope).map(Box::new)).transpose()?;
            return Ok(Family::Rectangles(self.point(cell, scope)?, area));
        }
        let [argument] = arguments(call)?;
        Ok(match GROUPINGS.iter().find(|(name, _)| *name == call.name.text) {
            Some((_, Grouping::Regions))
                if self.named_tile(argument).is_none()
                    && let Some(layer) = self.layer(argument, scope)? =>
            {
                Family::Regions(layer)
            }
            Some(&(_, grouping)) => Family::Groups(grouping, self.tiles_of(argument, scope)?),
            None if call.name.text == "windows" => {
                let turns = call
                    .orientations
                    .iter()
                    .map(|&(turn, mirrored)| lattice.orientation(turn, mirrored));
                Family::Windows(self.computed_shape(argument, scope)?, turns.collect())
            }
            None if lattice.has_seam() => {
                return Err(call.name.fault("a board that wraps has no straight `lines`"));
            }
            None => Family::Lines(self.tiles_of(argument, scope)?),
        })
    }
}
