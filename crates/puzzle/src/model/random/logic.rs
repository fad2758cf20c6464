//! Random uses of conditions, computed cells, numbered pieces, connectivity and the parts of a file. Whatever a
//! board may lack is asked for before it is read.

use super::{Author, Holds, ONE_CELL, TILES};

pub(super) const RELATIONS: [&str; 6] = ["<=", ">=", "==", "<", ">", "!="];

impl Author {
    /// True once in so many times, in a model that draws on this file.
    pub fn extends(&mut self, times: usize) -> bool {
        self.has_logic && self.dice.one_in(times)
    }

    pub fn definitions(&mut self) -> Vec<String> {
        self.scope.push(Holds::Cell);
        // An argument may be off the board, where a layer has nothing to read.
        let has_parts = std::mem::take(&mut self.has_parts);
        let (condition, count) = (self.condition(1), self.count());
        self.has_parts = has_parts;
        self.scope.clear();
        self.has_definitions = true;
        vec![format!("let test(v0) = {condition}"), format!("let tally(v0) = {count}")]
    }

    pub fn layers_and_margins(&mut self, (rows, cols): (usize, usize), grid: &str) -> String {
        let mut line = |entries: &[&str]| {
            (0..cols).map(|_| self.dice.pick(entries)).collect::<Vec<_>>().join(" ") + "\n"
        };
        let top = line(&["-", "0", "1", "2"]);
        let rooms: String = (0..rows).map(|_| line(&["a", "a", "b", "7"])).collect();
        let lists: String =
            (0..rows).map(|_| self.dice.pick(&["0\n", "1\n", "1\n", "2\n", "1 1\n"])).collect();
        format!("{rows} {cols}\n{top}{grid}{rooms}{lists}")
    }

    pub fn rule_with_logic(&mut self) -> String {
        if self.goes_further(5) {
            let header =
                if self.dice.one_in(3) { self.decided_loop() + ": " } else { String::new() };
            return format!(
                "{header}{}({})",
                self.dice.pick(&["connected", "acyclic"]),
                self.graph_of_cells()
            );
        }
        let mut header = if self.dice.one_in(4) { String::new() } else { self.enter_loops() };
        let is_connectivity = self.dice.one_in(3) && !self.has_groups;
        if self.dice.one_in(4) {
            header +=
                &format!(" if {}", if is_connectivity { self.fact() } else { self.condition(1) });
        }
        let demand = if is_connectivity { self.connectivity() } else { self.condition(2) };
        if header.is_empty() { demand } else { format!("{header}: {demand}") }
    }

    fn connectivity(&mut self) -> String {
        if self.dice.one_in(3) {
            return format!("connected({})", self.pieces());
        }
        let (cells, name) =
            (if self.dice.one_in(4) { self.cells() } else { "cells".into() }, self.scope.len());
        self.scope.push(Holds::Cell);
        let filter = match self.dice.below(4) {
            0 => self.condition(1),
            1 => format!("not {} at v{name}", self.piece_name()),
            _ => format!("{} at v{name}", self.piece_name()),
        };
        let outside =
            if !self.lattice.contains("wraps") && self.dice.one_in(3) { ", outside" } else { "" };
        format!("connected(v{name} in {cells} if {filter}{outside})")
    }

    fn enter_loops(&mut self) -> String {
        let first = self.enter_loop();
        if self.dice.one_in(3) {
            format!("{first},{}", &self.enter_loop()["for".len()..])
        } else {
            first
        }
    }

    pub fn further_family(&mut self) -> (String, Holds) {
        match self.dice.below(7) {
            0 => (
                self.dice.pick(&["1..2", "0..k", "1..rows", "-1..1", "2..1"]).into(),
                Holds::Number,
            ),
            1 => (self.shape(), Holds::Offset),
            2 if !self.lattice.contains("wraps") => {
                (format!("lines({})", self.dice.pick(&TILES)), Holds::Cells)
            }
            3 if !self.is_hexagonal() => (
                format!("blocks({}, {})", 1 + self.dice.below(2), 1 + self.dice.below(3)),
                Holds::Cells,
            ),
            4 if self.has_parts => ("regions(room)".into(), Holds::Cells),
            5 => (format!("windows({})", self.shape()), Holds::Cells),
            6 if self.has_parts => ("left(1)".into(), Holds::Number),
            _ => ("cells".into(), Holds::Cell),
        }
    }

    fn offset(&mut self) -> String {
        match (self.dice.below(3), self.variable(&[Holds::Offset]), self.variable(&[Holds::Number]))
        {
            (0, Some(offset), _) => format!("(-{offset})"),
            (1, Some(offset), _) => offset,
            (0, _, Some(number)) => format!("({number}, 1 - {number})"),
            _ => self.dice.pick(&["(0,1)", "(1,0)", "(-1,1)", "(0,k - 2)"]).into(),
        }
    }

    fn shape(&mut self) -> String {
        if self.dice.one_in(2) {
            self.offsets()
        } else {
            format!("({} | {})", self.offset(), self.offset())
        }
    }

    /// It may be off the board.
    pub fn point(&mut self) -> String {
        match (self.dice.below(4), self.variable(ONE_CELL)) {
            (0, Some(cell)) => {
                format!("({cell} {} {})", self.dice.pick(&["+", "-"]), self.offset())
            }
            (1.., Some(cell)) => cell,
            _ => format!("cell({}, {})", 1 + self.dice.below(2), self.dice.below(4)),
        }
    }

    pub fn further_cells(&mut self) -> String {
        match (self.dice.below(6), self.variable(ONE_CELL)) {
            (0, _) => format!("(({}) | {})", self.cells(), self.point()),
            (1, _) => format!("between({}, {})", self.point(), self.point()),
            (2, Some(cell)) if self.has_parts => format!("region(room, {cell})"),
            (3, _) => format!("({} + rays({}) through cells)", self.point(), self.shape()),
            (4, _) => format!("({} + {})", self.point(), self.shape()),
            _ => self.point(),
        }
    }

    pub fn further_number(&mut self) -> String {
        match (self.dice.below(6), self.variable(&[Holds::Number])) {
            (0..3, Some(number)) => number,
            (0, _) => format!("{}({})", self.dice.pick(&["row", "col"]), self.point()),
            (1, _) => format!("size({})", self.cells()),
            (2, _) => self.dice.pick(&["rows", "cols"]).into(),
            _ => format!(
                "(({} - 2) {} {})",
                self.number(),
                self.dice.pick(&["/", "%"]),
                self.dice.pick(&["2", "3", "-2"])
            ),
        }
    }

    fn numbered_piece(&mut self) -> Option<String> {
        let numbered: Vec<_> = (0..self.num_pieces).filter(|&at| self.is_numbered[at]).collect();
        (!numbered.is_empty()).then(|| format!("p{}", self.dice.pick(&numbered)))
    }

    pub fn piece_name(&mut self) -> String {
        match self.numbered_piece().filter(|_| self.dice.one_in(2)) {
            Some(piece) => format!("{piece}[{}]", self.number()),
            None => self
                .variable(&[Holds::Piece])
                .unwrap_or_else(|| format!("p{}", self.dice.below(self.num_pieces))),
        }
    }

    pub fn further_count(&mut self) -> String {
        match (self.dice.below(4), self.numbered_piece()) {
            (0 | 1, Some(piece)) => format!("{piece}({})", self.point()),
            (0, _) if self.has_definitions => format!("tally({})", self.point()),
            (2, _) => format!("count({} within {})", self.piece_name(), self.cells()),
            _ => format!("count({} at {})", self.piece_name(), self.point()),
        }
    }

    /// A condition that the board decides.
    fn fact(&mut self) -> String {
        let (point, other) = (self.point(), self.point());
        match self.dice.below(6) {
            0 if self.has_parts => format!(
                "({point} in cells and {other} in cells and room({point}) != room({other}))"
            ),
            1 if self.has_patterns => format!("(has m({point}) and m({point}) > n({point}))"),
            2 => format!("{point} in {}", self.cells()),
            3 => format!("({point} in clue implies value({point} + (0,0)) >= 1)"),
            _ => format!("{} {} {}", self.number(), self.dice.pick(&RELATIONS), self.number()),
        }
    }

    pub fn condition(&mut self, depth: usize) -> String {
        let Some(inner) = depth.checked_sub(1) else { return self.simple_condition() };
        match self.dice.below(9) {
            0 => format!("(not {})", self.condition(inner)),
            1..5 => {
                let word = self.dice.pick(&["and", "or", "or", "implies", "iff"]);
                format!("({} {word} {})", self.condition(inner), self.condition(inner))
            }
            5 | 6 => {
                let outer = self.scope.len();
                let (header, body) = (self.enter_loops(), self.condition(inner));
                let filter = if self.dice.one_in(2) {
                    format!(" if {}", self.condition(0))
                } else {
                    String::new()
                };
                self.scope.truncate(outer);
                format!("{}({body} {header}{filter})", self.dice.pick(&["all", "any"]))
            }
            _ => self.simple_condition(),
        }
    }

    fn simple_condition(&mut self) -> String {
        let relation = self.dice.pick(&RELATIONS);
        match (self.dice.below(12), self.numbered_piece()) {
            _ if self.depth < 2 && self.goes_further(2) => self.computed_condition(),
            (0, _) => self.fact(),
            (1, Some(piece)) => format!("distinct({piece} in {})", self.cells()),
            (2 | 3, Some(piece)) => {
                format!("{piece}({}) {relation} {piece}({})", self.point(), self.point())
            }
            (4, _) => {
                let list =
                    self.dice.pick(&["[]", "[1]", "[2]", "[1, 1]", "[k]", "[1, 2]", "[1, 1, 1]"]);
                let list = if self.has_parts && self.dice.one_in(2) { "left(1)" } else { list };
                format!("runs({} in {}) == {list}", self.piece_name(), self.cells())
            }
            (5, _) if self.has_parts => {
                let point = self.point();
                format!("(has top({point}) implies {} {relation} top({point}))", self.count())
            }
            (6, _) if self.has_definitions => format!("test({})", self.point()),
            (7..10, _) => format!("{} at {}", self.piece_name(), self.point()),
            _ => format!("{} {relation} {}", self.sum(0), self.number()),
        }
    }
}
