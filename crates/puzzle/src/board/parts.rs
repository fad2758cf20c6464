//! What a board has beyond one symbol and one number for each cell: words, layers and margins.

use std::fmt;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::notation::{is_formatted_number, is_number, not_plain, parse_number};
use super::{Alphabet, Board, Cell, FilePart, Layout, Margin};
use crate::text::{counted, excerpt};

/// Splits the lines of layers and margins, in which no tile claims a separator.
static PLAIN: LazyLock<Alphabet> = LazyLock::new(|| {
    let mut alphabet = Alphabet::default();
    alphabet.add_numbers();
    alphabet
});

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Parts {
    /// Where the board has layers or margins.
    pub layout: Option<Arc<Layout>>,
    /// The labels of the layers and the cells that match patterns, each once. A number is in its plain form.
    words: Vec<String>,
    places: FxHashMap<String, u32>,
    /// For each cell, the place of its label among the words.
    layers: Vec<Vec<u32>>,
    /// For each row or column, a list. One of a line has one number or none.
    margins: Vec<Vec<Vec<i64>>>,
}

impl Parts {
    pub fn intern(&mut self, word: &str) -> u32 {
        self.places.get(word).copied().unwrap_or_else(|| {
            self.words.push(word.to_owned());
            self.places.insert(word.to_owned(), self.words.len() as u32 - 1);
            self.words.len() as u32 - 1
        })
    }

    /// Takes out a row, a column or both, whose cells are those that do not stay.
    pub fn remove(&mut self, removed: [Option<usize>; 2], stays: impl Fn(Cell) -> bool) {
        for layer in &mut self.layers {
            let mut cells = (0..).map(Cell);
            layer.retain(|_| cells.next().is_some_and(&stays));
        }
        let parts = self.layout.iter().flat_map(|layout| &layout.parts);
        let axes = parts.filter_map(|part| {
            if let FilePart::Margin(_, margin) = part { Some(margin.axis) } else { None }
        });
        for (axis, margin) in axes.zip(&mut self.margins) {
            if let Some(at) = removed[axis] {
                margin.remove(at);
            }
        }
    }
}

fn whole_number(word: &str) -> Result<i64, String> {
    match () {
        () if is_number(word) => parse_number(word),
        () if is_formatted_number(word) => Err(not_plain(word)),
        () => Err(format!("`{}` is not a whole number", excerpt(word))),
    }
}

/// The `count` entries of a line, which may run together if each is one character.
fn entries<'a>(line: &'a str, count: usize, noun: &str) -> Result<Vec<&'a str>, String> {
    let (mut words, _) = PLAIN.split(line)?;
    if let [only] = words[..]
        && only.chars().count() == count
    {
        words = only.split_inclusive(|_| true).collect();
    }
    if words.len() == count {
        Ok(words)
    } else {
        Err(format!("this line has {}", counted(words.len(), noun)))
    }
}

impl FilePart {
    /// For messages: what its line `at`, from 0, holds.
    pub(super) fn describe(&self, at: usize, size: [usize; 2]) -> String {
        const LINES: [&str; 2] = ["row", "column"];
        match self {
            Self::Tiles => format!("row {} of the grid, with {}", at + 1, counted(size[1], "cell")),
            Self::Layer(name) => {
                format!("row {} of the layer `{name}`, with {}", at + 1, counted(size[1], "label"))
            }
            Self::Margin(name, Margin { axis, has_lists: true }) => {
                format!("the list `{name}` of {} {}, or `0` for an empty one", LINES[*axis], at + 1)
            }
            Self::Margin(name, Margin { axis, .. }) => {
                format!(
                    "the line `{name}`, with a number or `-` for each of {}",
                    counted(size[*axis], LINES[*axis])
                )
            }
        }
    }
}

impl Board {
    pub(super) fn parts_mut(&mut self) -> &mut Parts {
        self.parts.get_or_insert_default()
    }

    pub(super) fn size(&self) -> [usize; 2] {
        [self.rows(), self.cols()]
    }

    /// Takes a line of a layer or a margin, which `begins` it or goes on with it.
    pub(super) fn push_part(
        &mut self,
        part: &FilePart,
        begins: bool,
        line: &str,
    ) -> Result<(), String> {
        if line.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            return Err(
                "this is not text; save the file as UTF-8, or UTF-16 with a byte-order mark".into(),
            );
        }
        let (size, parts) = (self.size(), self.parts_mut());
        let FilePart::Margin(_, margin) = part else {
            parts.layers.extend(begins.then(Vec::new));
            for word in entries(line, size[1], "label")? {
                let number = (is_number(word) || is_formatted_number(word))
                    .then(|| whole_number(word))
                    .transpose()?;
                let label = parts
                    .intern(&number.map_or_else(|| word.to_owned(), |number| number.to_string()));
                parts.layers.last_mut().into_iter().for_each(|layer| layer.push(label));
            }
            return Ok(());
        };
        let lists = if margin.has_lists {
            let numbers = PLAIN
                .split(line)?
                .0
                .into_iter()
                .map(whole_number)
                .collect::<Result<Vec<_>, _>>()?;
            if numbers != [0] && numbers.iter().any(|&number| number < 1) {
                return Err("a list holds numbers from 1 up".into());
            }
            vec![if numbers == [0] { Vec::new() } else { numbers }]
        } else {
            let entry = |word| {
                if word == "-" || word == "." {
                    Ok(Vec::new())
                } else {
                    whole_number(word).map(|it| vec![it])
                }
            };
            entries(line, size[margin.axis], "value")?
                .into_iter()
                .map(entry)
                .collect::<Result<_, _>>()?
        };
        parts.margins.extend(begins.then(Vec::new));
        parts.margins.last_mut().into_iter().for_each(|all| all.extend_from_slice(&lists));
        Ok(())
    }

    /// A word by its place, as a layer or a cell that matches a pattern holds it.
    #[doc(hidden)]
    pub fn word(&self, place: u32) -> &str {
        self.parts.as_ref().map_or("", |parts| &parts.words[place as usize])
    }

    /// Each cell's label in a layer, as its place among the words.
    #[doc(hidden)]
    pub fn layer(&self, layer: usize) -> Option<&[u32]> {
        Some(self.parts.as_ref()?.layers.get(layer)?)
    }

    /// A margin's list for each row or column.
    #[doc(hidden)]
    pub fn margin(&self, margin: usize) -> Option<&[Vec<i64>]> {
        Some(self.parts.as_ref()?.margins.get(margin)?)
    }

    /// The number that a cell has in a field of its pattern.
    #[doc(hidden)]
    pub fn field(&self, cell: Cell, field: usize) -> Option<i64> {
        let (_, pattern) =
            self.alphabet.patterns().find(|&(symbol, _)| symbol == self.symbol(cell))?;
        let fields = pattern.read(self.word(self.value(cell) as u32))?;
        fields.into_iter().find(|&(known, _)| known == field).map(|(_, number)| number)
    }

    /// The layout of its file, where it has layers or margins.
    #[doc(hidden)]
    pub fn layout(&self) -> Option<&Layout> {
        self.parts.as_ref()?.layout.as_deref()
    }

    /// Writes all that follows its header.
    pub(super) fn write_parts(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        let parts = self.layout().map_or(&[FilePart::Tiles][..], |layout| &layout.parts);
        let separator = if self.alphabet.is_spaced() { " " } else { "" };
        let (mut layers, mut margins) =
            ((0..).map_while(|at| self.layer(at)), (0..).map_while(|at| self.margin(at)));
        let joined = |list: &[i64], none: &str| match list {
            [] => none.to_owned(),
            _ => list.iter().map(i64::to_string).collect::<Vec<_>>().join(" "),
        };
        for part in parts {
            match part {
                FilePart::Tiles => (0..self.rows()).try_for_each(|row| {
                    let cells = Vec::from_iter(self.row(row).map(|cell| self.text(cell)));
                    writeln!(out, "{}", cells.join(separator))
                })?,
                FilePart::Layer(_) => {
                    layers.next().unwrap_or_default().chunks(self.cols()).try_for_each(|row| {
                        writeln!(
                            out,
                            "{}",
                            row.iter().map(|&label| self.word(label)).collect::<Vec<_>>().join(" ")
                        )
                    })?
                }
                FilePart::Margin(_, margin) => {
                    let (none, separator) = if margin.has_lists { ("0", "\n") } else { ("-", " ") };
                    let lists =
                        margins.next().unwrap_or_default().iter().map(|list| joined(list, none));
                    writeln!(out, "{}", lists.collect::<Vec<_>>().join(separator))?;
                }
            }
        }
        Ok(())
    }
}
