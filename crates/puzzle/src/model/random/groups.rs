//! Random uses of groups, of arithmetic on the placements, of further sets of cells, and of boards that are no rectangles.

use super::logic::RELATIONS;
use super::{Author, Holds, TILES};

impl Author {
    /// True once in so many times, in a model that draws on this file.
    pub fn goes_further(&mut self, times: usize) -> bool {
        self.has_groups && self.dice.one_in(times)
    }

    pub fn is_hexagonal(&self) -> bool {
        self.lattice.contains("hexagonal")
    }

    pub fn turns(&mut self) -> &'static str {
        match self.is_hexagonal() {
            true => {
                self.dice.pick(&["", " turned 60", " turned 0 120", " turned 0 60 120 180 240 300"])
            }
            false => self.dice.pick(&[
                "",
                "",
                "",
                " turned 90",
                " turned 0 90",
                " turned 180 270",
                " turned 0 90 180 270",
            ]),
        }
    }

    pub fn chosen_cells(&mut self) -> String {
        match self.dice.below(3) {
            0 if self.lattice.is_empty() => {
                format!("v0 for v1 in clue, v0 in rectangles(v1{})", self.dice.pick(&["", ", 2"]))
            }
            1 => format!("v0 for v0 in segments({}) if size(v0) > 1", self.dice.pick(&TILES)),
            _ => format!("v0 + {} for v0 in cells", self.offsets()),
        }
    }

    /// It depends on no variable that holds a group.
    pub fn graph(&mut self) -> String {
        let hidden =
            Vec::from_iter((0..self.scope.len()).filter(|&at| self.scope[at] == Holds::Group));
        hidden.iter().for_each(|&at| self.scope[at] = Holds::Nothing);
        let (outer, has_groups) = (self.scope.len(), std::mem::take(&mut self.has_groups));
        let graph = if self.dice.one_in(4) { self.pieces() } else { self.graph_of_cells() };
        self.scope.truncate(outer);
        self.has_groups = has_groups;
        hidden.iter().for_each(|&at| self.scope[at] = Holds::Group);
        graph
    }

    pub fn graph_of_cells(&mut self) -> String {
        let (at, not, piece) = (self.scope.len(), self.dice.pick(&["", "not "]), self.piece_name());
        let filter =
            if self.dice.one_in(4) { String::new() } else { format!(" if {not}{piece} at v{at}") };
        let to = at + 1;
        let joined = match self.dice.below(5) {
            0 => format!(", joined v{to} in v{at} + {}", self.offsets()),
            1 => format!(
                ", joined v{to} in v{at} + (0,1) (1,0) (0,-1) if {piece} within v{at} | v{to}"
            ),
            2 => format!(", joined v{to} in v{at} + (0,1) (1,0) (1,1) if not {piece} at v{to}"),
            _ => String::new(),
        };
        format!("v{at} in {}{filter}{joined}", self.dice.pick(&["cells", "cells", "open | clue"]))
    }

    fn groups(&mut self) -> String {
        if self.has_named_groups && !self.dice.one_in(4) {
            "parts".into()
        } else {
            format!("groups({})", self.graph())
        }
    }

    fn group(&mut self) -> String {
        let group = match self.variable(&[Holds::Group]).filter(|_| !self.dice.one_in(5)) {
            Some(variable) => variable,
            None => format!("group({}, {})", self.groups(), self.point()),
        };
        if self.dice.one_in(5) { format!("({group} & ({}))", self.cells()) } else { group }
    }

    pub fn family_of_groups(&mut self) -> (String, Holds) {
        match self.dice.below(6) {
            0 => (format!("windows({}{} mirrored)", self.offsets(), self.turns()), Holds::Cells),
            1 if self.lattice.is_empty() => {
                (format!("rectangles({}, k)", self.point()), Holds::Cells)
            }
            _ if self.is_decided => ("cells".into(), Holds::Cell),
            2.. if !self.scope.contains(&Holds::Group) && !self.dice.one_in(4) => {
                (self.groups(), Holds::Group)
            }
            _ => (self.group(), Holds::Cell),
        }
    }

    pub fn combined_cells(&mut self) -> String {
        let (one, other) = (self.cells(), self.cells());
        match self.dice.below(4) {
            0 => format!("(({one}) & ({other}))"),
            1 => format!("(({one}) without ({other}))"),
            2 => format!("(if k > 1 then {one} else {other})"),
            _ => format!("(v{0} in ({one}) if v{0} >= {1})", self.scope.len(), self.point()),
        }
    }

    /// Loops whose members the board decides.
    pub fn decided_loop(&mut self) -> String {
        let was_decided = std::mem::replace(&mut self.is_decided, true);
        let header = self.enter_loop();
        self.is_decided = was_decided;
        header
    }

    pub fn computed_count(&mut self) -> String {
        self.depth += 1;
        let text = match self.dice.below(if self.depth > 2 { 5 } else { 13 }) {
            0..4 => format!("size({})", self.group()),
            4 => format!("count({} in {})", self.pieces(), self.group()),
            5 => format!("abs({} - {})", self.count(), self.count()),
            6 => format!("{}({}, {})", self.dice.pick(&["min", "max"]), self.sum(0), self.sum(0)),
            7 => {
                let (word, name) = (self.dice.pick(&["min", "max"]), self.scope.len());
                self.scope.push(Holds::Cell);
                let member = self.count();
                self.scope.pop();
                format!(
                    "{word}({member} for v{name} in cell(1, 1) | (open & cell(2, 1)) | (cells & cell(rows, cols)))"
                )
            }
            8 | 9 => format!(
                "(({}) {} {})",
                self.sum(0),
                self.dice.pick(&["/", "%"]),
                self.dice.pick(&["2", "3", "-2"])
            ),
            10 => format!("(if {} then {} else {})", self.condition(0), self.sum(0), self.number()),
            _ => {
                let (family, holds) = self.family_of_groups();
                let name = self.scope.len();
                self.scope.push(holds);
                let (term, filter) = (self.dice.one_in(2).then(|| self.count()), self.condition(0));
                self.scope.pop();
                format!("sum({} for v{name} in {family} if {filter})", term.unwrap_or("1".into()))
            }
        };
        self.depth -= 1;
        text
    }

    pub fn computed_condition(&mut self) -> String {
        let relation = self.dice.pick(&RELATIONS);
        match self.dice.below(8) {
            0 | 1 => format!("{} in {}", self.point(), self.group()),
            2 => format!(
                "size({}) {relation} size({}) + {}",
                self.group(),
                self.group(),
                self.dice.below(2)
            ),
            3 => {
                let (header, factor) = (self.enter_loop(), self.count());
                self.scope.pop();
                format!(
                    "product({factor} % 5 + {} {header}) {relation} {}",
                    self.dice.pick(&[1, 1, -1]),
                    self.number()
                )
            }
            _ => format!("{} {relation} {}", self.computed_count(), self.number()),
        }
    }
}
