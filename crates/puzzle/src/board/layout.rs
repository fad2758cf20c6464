//! How a contest's file is laid out.

/// The line above each board of a contest file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// One number gives both rows and columns.
    pub is_square: bool,
    /// The names of the numbers that follow the size.
    pub settings: Vec<String>,
}

impl Header {
    pub(super) fn size_numbers(&self) -> usize {
        if self.is_square { 1 } else { 2 }
    }

    pub(super) fn numbers(&self) -> usize {
        self.size_numbers() + self.settings.len()
    }

    pub(super) fn describe(&self) -> String {
        let size = if self.is_square { "size" } else { "rows cols" };
        self.settings.iter().fold(size.to_owned(), |all, name| all + " " + name)
    }
}

/// How a contest file is laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub header: Header,
    /// The line after the last board.
    pub ends: Option<String>,
    /// The first line gives the number of boards.
    pub is_counted: bool,
    /// A header's numbers may stand on several lines.
    pub is_loose: bool,
}

impl Layout {
    /// The other ways in which collections write this header, the likeliest first: without its settings,
    /// or with one number for a square. A contest, which counts or ends its boards, has only one way.
    pub(super) fn loosened(&self) -> impl Iterator<Item = Self> {
        let Header { is_square, settings } = &self.header;
        let mut headers = Vec::new();
        for (is_square, settings) in
            [(*is_square, &[][..]), (true, settings), (*is_square, settings), (true, &[])]
        {
            let header = Header { is_square, settings: settings.to_vec() };
            if !self.is_contest() && !headers.contains(&header) {
                headers.push(header);
            }
        }
        headers.into_iter().map(|header| Self { header, is_loose: true, ..self.clone() })
    }

    /// Whether the file is made to hold many boards.
    pub fn is_contest(&self) -> bool {
        self.is_counted || self.ends.is_some()
    }
}
