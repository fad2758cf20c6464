//! Which instance of which rule each row and graph comes from.

use gridproof_program::{RowId, Var};

use super::budget::{Grounded, Table};
use super::groups::{group_key, run};
use super::scope::{Held, Member};
use super::{Geometry, Ground, Pass};
use crate::board::{Board, Cell};
use crate::model::{Family, Grouping, Model, Rule, Variable};

/// What the variables held, in those instances that a [`Member`] is too small for. The member of such an instance is
/// the place of its first variable here.
#[derive(Debug, Default)]
pub(super) struct Records {
    pub held: Vec<Held>,
    pub cells: Vec<Cell>,
}

/// Whether one member tells an instance of the rule.
pub(super) fn fits_member(rule: &Rule) -> bool {
    matches!(
        &rule.over.variables[..],
        [] | [Variable {
            family: Family::Pieces | Family::Cells(_) | Family::Groups(..) | Family::Components(_),
            ..
        }]
    )
}

impl Pass<'_> {
    /// What a rule's variables hold just now, in words.
    pub fn instance_in_scope(&self, rule: &Rule) -> Option<String> {
        let scope = &self.tables.scope;
        let records = &Records { held: Vec::new(), cells: scope.cells.clone() };
        let origin = Origin { rule_index: 0, member: Member::NONE, records };
        let words =
            |it: &Variable| origin.words(it, scope.held[it.binding.0], self.model, self.board);
        rule.over.variables.iter().map(words).reduce(|earlier, next| format!("{earlier}, {next}"))
    }

    /// Has `write` write an instance, and records it if anything came of that.
    pub fn recorded(&mut self, rule: &Rule, write: impl FnOnce(&mut Self) -> Grounded) -> Grounded {
        let size = |pass: &Self| pass.program.num_rows() + pass.program.graphs().len();
        let before = size(self);
        self.member = Member(self.tables.records.held.len() as u32);
        write(self)?;
        if size(self) == before {
            return Ok(());
        }
        let (scope, Records { held, cells }) = (&self.tables.scope, &mut self.tables.records);
        for &Variable { binding, .. } in &rule.over.variables {
            let start = cells.len() as u32;
            cells.extend_from_slice(scope.cells(binding));
            held.push(Held { span: (start, cells.len() as u32), ..scope.held[binding.0] });
        }
        self.budget.hold(Table::Records, 2 * (size_of_val(&held[..]) + size_of_val(&cells[..])))
    }
}

/// One instance of a rule. Rows with equal origins come from the same instance.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// The position in the model's rules, their number for the objective, or one more for the groups.
    pub rule_index: usize,
    member: Member,
    records: &'a Records,
}

impl PartialEq for Origin<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.rule_index, self.member) == (other.rule_index, other.member)
    }
}

impl Origin<'_> {
    /// None for the objective and the groups.
    pub fn rule(self, model: &Model) -> Option<&Rule> {
        model.rules.get(self.rule_index)
    }

    pub fn rule_name(self, model: &Model) -> &str {
        let other =
            if self.rule_index == model.rules.len() { "the objective" } else { "the groups" };
        self.rule(model).map_or(other, |rule| &rule.name)
    }

    /// The cells that the rule's variables hold, each variable's in the order of their run or else of the board.
    pub fn cells(self, model: &Model, board: &Board) -> Vec<Cell> {
        let Some(rule) = self.rule(model) else { return Vec::new() };
        let (mut cells, first) = (Vec::new(), self.member.cell());
        match rule.over.variables.first().map(|variable| &variable.family) {
            _ if !fits_member(rule) => {
                self.held(rule)
                    .for_each(|held| cells.extend_from_slice(held.cells_in(&self.records.cells)));
            }
            Some(Family::Cells(_) | Family::Components(_)) => cells.push(first),
            Some(&Family::Groups(grouping @ (Grouping::Segments | Grouping::Diagonals), tiles)) => {
                run(
                    Geometry::new(model, board),
                    grouping,
                    model.tile_set(tiles),
                    self.member,
                    &mut cells,
                );
            }
            Some(&Family::Groups(grouping, tiles)) => {
                let ((row, col), key) = (board.position(first), group_key(board, grouping, first));
                let is_in = |&cell: &Cell| {
                    board.is_on(cell, model.tile_set(tiles))
                        && group_key(board, grouping, cell) == key
                };
                match grouping {
                    Grouping::Rows => cells
                        .extend((0..board.cols()).map(|col| board.cell(row, col)).filter(is_in)),
                    Grouping::Cols => cells
                        .extend((0..board.rows()).map(|row| board.cell(row, col)).filter(is_in)),
                    _ => cells.extend(board.cells().filter(is_in)),
                }
            }
            _ => {}
        }
        cells
    }

    /// What the variables hold in words, such as `row 3, v = 2`, or nothing where the rule has no `for`.
    pub fn instance(self, model: &Model, board: &Board) -> Option<String> {
        let rule = self.rule(model)?;
        let all = rule.over.variables.iter().zip(self.held(rule));
        let words = all.map(|(variable, held)| self.words(variable, held, model, board));
        words.reduce(|earlier, next| format!("{earlier}, {next}"))
    }

    fn held(self, rule: &Rule) -> impl Iterator<Item = Held> {
        let is_recorded = !fits_member(rule);
        (0..rule.over.variables.len()).map(move |at| match is_recorded {
            true => self.records.held[self.member.index() + at],
            false => Held { member: self.member, ..Held::default() },
        })
    }

    fn words(
        self,
        Variable { name, family, .. }: &Variable,
        held: Held,
        model: &Model,
        board: &Board,
    ) -> String {
        let (first, [down, right]) = (held.member.cell(), held.numbers);
        match *family {
            Family::Pieces => format!("piece {}", model.pieces[held.member.index()].name),
            Family::Range(_) | Family::List(..) => format!("{name} = {down}"),
            Family::Offsets(_) => format!("{name} = ({down},{right})"),
            Family::Cells(_) => format!("cell {}", board.cell_name(first)),
            Family::Blocks(_) => format!("block at {}", board.cell_name(first)),
            Family::Windows(..) => format!("window at {}", board.cell_name(first)),
            Family::Components(_) => format!("group at {}", board.cell_name(first)),
            Family::Lines(_) | Family::Rectangles(..) => {
                let noun = if matches!(family, Family::Lines(_)) { "line" } else { "rectangle" };
                let last = held.cells_in(&self.records.cells).last().copied().unwrap_or(first);
                format!("{noun} from {} to {}", board.cell_name(first), board.cell_name(last))
            }
            Family::Regions(layer) => {
                let label =
                    board.layer(layer).map_or("", |labels| board.word(labels[first.index()]));
                format!("{} {label}", model.part_name(false, layer))
            }
            Family::Groups(Grouping::Rows, _) => format!("row {}", board.position(first).0 + 1),
            Family::Groups(Grouping::Cols, _) => format!("column {}", board.position(first).1 + 1),
            Family::Groups(Grouping::Regions, _) => format!("region {}", board.text(first)),
            Family::Groups(grouping, _) => {
                let heading = match model.lattice.axes(grouping)[held.member.axis()] {
                    (0, _) => "right",
                    (_, 0) => "down",
                    (_, 1) => "down and right",
                    _ => "down and left",
                };
                format!("from {} {heading}", board.cell_name(first))
            }
        }
    }
}

impl Ground {
    /// The first instance that asked for a row.
    pub fn origin(&self, row: RowId) -> Origin<'_> {
        let rules_begun =
            self.tables.first_rows.partition_point(|&first| first as usize <= row.index());
        let (member, records) = (self.tables.members[row.index()], &self.tables.records);
        Origin { rule_index: rules_begun - 1, member, records }
    }

    /// The instance that asked for a graph, given its place in the program.
    pub fn graph_origin(&self, graph: usize) -> Origin<'_> {
        let origin = &self.tables.graphs[graph];
        Origin {
            rule_index: origin.rule_index,
            member: origin.member,
            records: &self.tables.records,
        }
    }

    /// The cell of a graph's node, or of its placement. The board's surround has none.
    pub fn node_cell(&self, graph: usize, node: u32) -> Option<Cell> {
        self.tables.graphs[graph].cells.get(node as usize).copied()
    }

    /// The auxiliary variable that a row helps to define. Such rows forbid no set of placements, and
    /// other rules may rely on them.
    pub fn defined_by(&self, row: RowId) -> Option<Var> {
        let definitions = &self.tables.definitions;
        let at = definitions.partition_point(|rows| rows.end as usize <= row.index());
        let is_inside = definitions.get(at)?.contains(&(row.index() as u32));
        is_inside.then(|| Var::new(self.placements().len() + at))
    }
}
