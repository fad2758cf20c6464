//! What a picture is made of, whichever language it is then written in.

/// `#rgb` or `#rrggbb`.
pub(super) type Colour = &'static str;

/// A colour, and what it stands for.
pub(super) type Key = (Colour, String);

/// A board as it is painted.
pub(super) struct Figure {
    /// From the bottom up.
    pub shapes: Vec<Shape>,
    /// The board's width and height.
    pub extent: (i64, i64),
    /// How far the margins stand out above, at the right, below and at the left.
    pub margins: [i64; 4],
    pub keys: Vec<Key>,
}

pub(super) struct Shape {
    pub form: Form,
    pub style: Vec<Ink>,
}

/// Points are to the right and down from the board's top left.
pub(super) enum Form {
    /// SVG's steps `M`, `L`, `l`, `H`, `h`, `v` and `z`, with whole numbers.
    Path(String),
    /// A point on the baseline, and the words.
    Text((i64, i64), String),
    /// The centre and the radius.
    Circle((i64, i64), i64),
}

/// One property of a shape's look.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ink {
    /// What the shape stands for, so that a reader can restyle it.
    Class(&'static str),
    Fill(Colour),
    Hollow,
    Stroke(Colour),
    Width(i64),
    /// `round` or `square`.
    Cap(&'static str),
    /// The length of a dash, and that of a gap.
    Dashes(i64, i64),
    /// In percent.
    Opacity(u8),
    /// Turned clockwise by so many degrees, and then moved to this point.
    Turned(u16, (i64, i64)),
    FontSize(i64),
    Centred,
    FlushRight,
    Bold(bool),
    /// Keeps small letters legible on any ground.
    Halo,
}

impl Figure {
    /// Its width and height, margins included.
    pub fn size(&self) -> (i64, i64) {
        let [above, right, below, left] = self.margins;
        (left + self.extent.0 + right, above + self.extent.1 + below)
    }
}
