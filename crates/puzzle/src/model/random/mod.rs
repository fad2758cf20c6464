//! Random models in the whole language, with tiny boards, for holding the parts against each other.

mod groups;
mod logic;

use crate::dice::Dice;

const TILES: [&str; 7] =
    ["open", "open", "open | clue", "open | wall", "clue", "wall", "open | wall | clue"];
const GROUPINGS: [&str; 5] = ["segments", "diagonals", "rows", "cols", "regions"];
const LATTICES: [&str; 5] = [
    "board wraps rows",
    "board wraps cols",
    "board hexagonal",
    "board hexagonal, outline triangle",
    "board hexagonal, outline hexagon",
];
const WEIGHTS: [i64; 8] = [2, 3, -1, -2, 5, 0, 10_000_000, -10_000_000];

/// A model's text and a board for it.
pub struct RandomPuzzle {
    pub model: String,
    /// At most four rows and columns: a bare grid, or a file if the model has layers and margins.
    pub board: String,
}

/// The same puzzle for a seed on every machine. An even seed gives one of sums and comparisons alone, and
/// every other odd one draws on groups and arithmetic.
pub fn random_puzzle(seed: u64) -> RandomPuzzle {
    let mut author = Author::new(Dice::new(seed), seed % 2 == 1, seed % 4 == 3);
    RandomPuzzle { model: author.model(), board: author.board() }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Cell,
    Clue,
    Cells,
    Piece,
    Number,
    Offset,
    Group,
    /// It is out of view.
    Nothing,
}

const ONE_CELL: &[Holds] = &[Holds::Cell, Holds::Clue];

struct Author {
    dice: Dice,
    num_pieces: usize,
    has_numbers: bool,
    has_logic: bool,
    has_parts: bool,
    has_patterns: bool,
    has_definitions: bool,
    has_groups: bool,
    has_named_groups: bool,
    /// Whether the board must decide the members of the next loop.
    is_decided: bool,
    /// How deep the arithmetic is nested here.
    depth: usize,
    /// The `board` statement, if there is one.
    lattice: &'static str,
    is_numbered: [bool; 3],
    /// The variable at position `n` is called `vn`.
    scope: Vec<Holds>,
}

impl Author {
    fn new(mut dice: Dice, has_logic: bool, has_groups: bool) -> Self {
        let (num_pieces, has_numbers) = (dice.pick(&[1, 1, 2, 2, 3]), dice.one_in(5));
        let mut extends = |times| has_logic && dice.one_in(times);
        let (has_parts, has_patterns, is_numbered) = (extends(4), extends(6), [3; 3].map(extends));
        let (has_definitions, scope) = (false, Vec::new());
        Self {
            dice,
            num_pieces,
            has_numbers,
            has_logic,
            has_parts,
            has_patterns,
            has_definitions,
            has_groups,
            has_named_groups: false,
            is_decided: false,
            depth: 0,
            lattice: "",
            is_numbered,
            scope,
        }
    }

    fn board(&mut self) -> String {
        let (rows, cols) = (1 + self.dice.below(4), 1 + self.dice.below(4));
        let widths = match self.lattice.rsplit(' ').next() {
            Some("triangle") => Vec::from_iter(1..=rows),
            Some("hexagon") => vec![2, 3, 2],
            _ => vec![cols; rows],
        };
        let large = if self.has_numbers { "12" } else { "2" };
        let [some, other] = if self.has_patterns { ["1w", "0w2"] } else { ["X"; 2] };
        let cells = [".", ".", ".", ".", ".", some, other, "0", "1", large];
        let separator = if self.has_numbers || self.has_patterns { " " } else { "" };
        let mut row =
            |width| (0..width).map(|_| self.dice.pick(&cells)).collect::<Vec<_>>().join(separator);
        let grid: String = widths.into_iter().map(|width| row(width) + "\n").collect();
        if self.has_parts { self.layers_and_margins((rows, cols), &grid) } else { grid }
    }

    fn model(&mut self) -> String {
        let clue = if self.has_numbers { "numbers" } else { "\"012\"" };
        let mut lines = vec![
            format!("tile open \".\"\ntile wall \"X\"\ntile clue {clue}"),
            match self.dice.below(4) {
                3 if self.has_logic => {
                    "param absent param k = sum(1 for c in open if not has absent) % 4".into()
                }
                default => format!("param k = {default}"),
            },
            format!("shape near = {}", self.offsets()),
        ];
        self.lattice = if self.dice.one_in(4) { "board wraps" } else { "" };
        if self.goes_further(2) {
            self.lattice = self.dice.pick(&LATTICES[..if self.has_parts { 3 } else { 5 }]);
        }
        let further = [
            (!self.lattice.is_empty(), self.lattice),
            (self.has_patterns, "tile arrow like \"{n}w{m?}\""),
            (
                self.has_parts,
                "judge header rows cols, line top per col, grid, grid room, lists left per row",
            ),
        ];
        lines.extend(further.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        let has_helper = self.num_pieces > 1 && self.extends(2);
        for piece in 0..self.num_pieces {
            lines.push(self.piece(piece) + if has_helper && piece == 1 { " helper" } else { "" });
        }
        if self.has_groups {
            lines.push(format!("let parts = groups({})", self.graph()));
            self.has_named_groups = true;
        }
        if self.extends(3) {
            lines.extend(self.definitions());
        }
        for rule in 0..1 + self.dice.below(3 - usize::from(self.has_logic)) {
            if self.has_logic {
                lines.push(format!("rule \"rule {rule}\" {}", self.rule_with_logic()));
                self.scope.clear();
                continue;
            }
            let header = if self.dice.one_in(5) { String::new() } else { self.enter_loop() + ": " };
            let premise =
                if self.dice.one_in(3) { self.comparison(1) + " implies " } else { String::new() };
            lines.push(format!("rule \"rule {rule}\" {header}{premise}{}", self.comparison(1)));
            self.scope.clear();
        }
        lines.push(
            match self.dice.pick(&["maximize", "maximize", "minimize", "minimize", "satisfy"]) {
                "satisfy" => "satisfy".into(),
                sense if has_helper => format!("{sense} count(p0 in {})", self.cells()),
                sense => format!("{sense} {}", self.sum(2)),
            },
        );
        lines.join("\n") + "\n"
    }

    fn piece(&mut self, number: usize) -> String {
        let numbers = if self.is_numbered[number] {
            self.dice.pick(&[" 1..2", " 1..3", " 0..k", " -1..1"])
        } else {
            ""
        };
        let mut text = format!("piece p{number}{numbers} on {}", self.dice.pick(&TILES[..4]));
        if self.dice.one_in(4) {
            return text;
        }
        if self.goes_further(5) {
            return text + " fills " + &self.chosen_cells();
        }
        text += &format!(" {} {}", self.dice.pick(&["reaches", "reaches", "fills"]), self.reach());
        text += self.turns();
        text + if self.dice.one_in(6) { " mirrored" } else { "" }
    }

    fn offsets(&mut self) -> String {
        let steps = [0, 0, 0, 1, 1, -1, -1, 2, -2];
        let count = 1 + self.dice.below(3);
        let mut offset = || format!("({},{})", self.dice.pick(&steps), self.dice.pick(&steps));
        (0..count).map(|_| offset()).collect::<Vec<_>>().join(" ")
    }

    fn reach(&mut self) -> String {
        let shape = if self.dice.one_in(3) { "near".into() } else { self.offsets() };
        if self.dice.one_in(3) {
            format!("rays({shape}) through {}", self.dice.pick(&TILES))
        } else {
            shape
        }
    }

    fn variable(&mut self, wanted: &[Holds]) -> Option<String> {
        let fitting: Vec<_> =
            (0..self.scope.len()).filter(|&at| wanted.contains(&self.scope[at])).collect();
        (!fitting.is_empty()).then(|| format!("v{}", self.dice.pick(&fitting)))
    }

    fn cells(&mut self) -> String {
        if self.goes_further(8) {
            return self.combined_cells();
        } else if self.extends(3) {
            return self.further_cells();
        }
        let near = match self.dice.below(6) {
            0 => None,
            1 | 2 => self.variable(ONE_CELL).map(|cell| format!("{cell} + {}", self.reach())),
            _ => self.variable(&[Holds::Cell, Holds::Clue, Holds::Cells]),
        };
        near.unwrap_or_else(|| self.dice.pick(&TILES).into())
    }

    fn enter_loop(&mut self) -> String {
        let (family, holds) = match self.dice.below(9) {
            _ if self.goes_further(2) => self.family_of_groups(),
            _ if self.extends(2) => self.further_family(),
            0 => ("pieces".into(), Holds::Piece),
            1 => ("clue".into(), Holds::Clue),
            2..5 => {
                let word = self.dice.pick(&GROUPINGS);
                let word =
                    if word == "diagonals" && self.is_hexagonal() { "segments" } else { word };
                (format!("{word}({})", self.dice.pick(&TILES)), Holds::Cells)
            }
            _ => (self.cells(), Holds::Cell),
        };
        self.scope.push(holds);
        format!("for v{} in {family}", self.scope.len() - 1)
    }

    fn pieces(&mut self) -> String {
        let (first, second) = (self.dice.below(self.num_pieces), self.dice.below(self.num_pieces));
        match (self.dice.below(4), self.variable(&[Holds::Piece])) {
            (0, Some(piece)) => format!("{piece}, p{first}"),
            (_, Some(piece)) => piece,
            (0, None) => "pieces".into(),
            (1, None) => format!("p{first}, p{second}"),
            (_, None) => format!("p{first}"),
        }
    }

    fn count(&mut self) -> String {
        if self.depth < 3 && self.goes_further(3) {
            return self.computed_count();
        } else if self.extends(3) {
            return self.further_count();
        }
        let pieces = self.pieces();
        match (self.dice.below(7), self.variable(ONE_CELL)) {
            (0, _) => format!("count({pieces})"),
            (1 | 2, Some(cell)) => format!("count({pieces} at {cell})"),
            (1..5, _) => format!("count({pieces} in {})", self.cells()),
            _ => format!("count({pieces} reaching {})", self.cells()),
        }
    }

    fn number(&mut self) -> String {
        match (self.dice.below(6), self.variable(&[Holds::Clue])) {
            _ if self.extends(4) => self.further_number(),
            (0..3, Some(clue)) => format!("value({clue})"),
            (0, None) => "k".into(),
            _ => self.dice.pick(&[0, 1, 1, 1, 1, 2, 2, 3]).to_string(),
        }
    }

    /// A sum in which others are nested at most `depth` deep.
    fn sum(&mut self, depth: usize) -> String {
        let mut text = self.term(depth);
        while self.dice.one_in(3) {
            text += &format!(" {} {}", self.dice.pick(&["+", "+", "-"]), self.term(depth));
        }
        text
    }

    fn term(&mut self, depth: usize) -> String {
        match self.dice.below(12) {
            0 => self.number(),
            1 => format!("{} * {}", self.count(), self.number()),
            2 | 3 => format!("{} * {}", self.dice.pick(&WEIGHTS), self.count()),
            4 if depth > 0 => format!("-({})", self.sum(depth - 1)),
            5 | 6 if depth > 0 => {
                let (header, term) = (self.enter_loop(), self.sum(depth - 1));
                let condition = if self.dice.one_in(3) {
                    String::new()
                } else if self.has_logic {
                    format!(" if {}", self.condition(depth - 1))
                } else {
                    format!(" if {}", self.comparison(depth - 1))
                };
                self.scope.pop();
                format!("sum({term} {header}{condition})")
            }
            _ => self.count(),
        }
    }

    fn comparison(&mut self, depth: usize) -> String {
        let left = if self.dice.one_in(2) { self.count() } else { self.sum(depth) };
        let right = if self.dice.one_in(5) { self.sum(0) } else { self.number() };
        format!("{left} {} {right}", self.dice.pick(&["<=", "<=", "<=", ">=", ">=", "=="]))
    }
}
