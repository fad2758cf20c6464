//! How a model's files are laid out.

/// The line above each board of a contest file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// One number gives both rows and columns.
    pub is_square: bool,
    /// The names of the numbers that follow the size.
    pub settings: Vec<String>,
}

impl Header {
    fn size_numbers(&self) -> usize {
        if self.is_square { 1 } else { 2 }
    }

    pub(super) fn numbers(&self) -> usize {
        self.size_numbers() + self.settings.len()
    }

    pub(super) fn line(&self, board: &super::Board, settings: &[i64]) -> String {
        let size = [board.rows() as i64, board.cols() as i64];
        let numbers = size[usize::from(self.is_square)..].iter().chain(settings);
        numbers.map(i64::to_string).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn describe(&self) -> String {
        let size = if self.is_square { "size" } else { "rows cols" };
        self.settings.iter().fold(size.to_owned(), |all, name| all + " " + name)
    }
}

/// Numbers beside a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Margin {
    /// 0 where it has an entry for each row, and 1 for each column.
    pub axis: usize,
    /// Each entry is a list, on a line of its own.
    pub has_lists: bool,
}

/// One of the parts that follow a header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FilePart {
    Tiles,
    Layer(String),
    Margin(String, Margin),
}

impl FilePart {
    pub fn num_lines(&self, size: [usize; 2]) -> usize {
        match self {
            Self::Tiles | Self::Layer(_) => size[0],
            Self::Margin(_, margin) if margin.has_lists => size[margin.axis],
            Self::Margin(..) => 1,
        }
    }
}

/// How a contest file is laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub header: Header,
    pub parts: Vec<FilePart>,
    /// What the cells hold where no part gives the tiles.
    pub blank: super::Symbol,
    /// The line after the last board.
    pub ends: Option<String>,
    /// The first line gives the number of boards.
    pub is_counted: bool,
}

impl Layout {
    /// Whether it has layers or margins.
    #[inline]
    pub fn has_parts(&self) -> bool {
        !matches!(self.parts[..], [FilePart::Tiles])
    }

    /// The names of the layers, or with `of_margins` of the margins.
    pub fn names(&self, of_margins: bool) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(move |part| match part {
            FilePart::Layer(name) if !of_margins => Some(name.as_str()),
            FilePart::Margin(name, _) if of_margins => Some(name),
            _ => None,
        })
    }

    /// Whether the file is made to hold many boards.
    pub fn is_contest(&self) -> bool {
        self.is_counted || self.ends.is_some()
    }
}

/// What a key of a keyed file stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// The board's extent along an axis.
    Side(usize),
    /// A place in [`Layout::parts`].
    Part(usize),
}

/// The layouts that a model's `layout` statement adds to bare grids and to its header.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layouts {
    /// A run of digits is a cell for each.
    pub is_packed: bool,
    /// Bars and rules stand between boxes.
    pub is_ruled: bool,
    /// Boards are square, and one may stand on a line.
    pub has_lines: bool,
    /// What a spreadsheet's empty field holds.
    pub empty_field: Option<super::Symbol>,
    /// In small letters.
    pub keys: Vec<(String, Key)>,
    /// The symbols of the first tile, which a solution beside a board fills in.
    pub blanks: Vec<super::Symbol>,
}
