//! A figure as a `tikzpicture`, which needs no TikZ library.

use std::collections::BTreeSet;

use gridproof_puzzle::text::printable;

use super::TEXT;
use super::shapes::{Colour, Figure, Form, Ink, Shape};

/// In points. It makes a cell 5.6 mm wide.
const LARGEST_UNIT: f64 = 0.4;
/// In points: about the width of the text in an article.
const LONGEST_SIDE: f64 = 340.0;
/// Letters are set at this size and then scaled, as TeX's own fonts come in few sizes.
const FONT_POINTS: f64 = 10.0;

struct Writer {
    /// The points to one unit of the figure.
    unit: f64,
    colours: BTreeSet<String>,
}

impl Figure {
    pub(super) fn tikz(&self) -> String {
        let (wide, high) = self.size();
        let unit = LARGEST_UNIT.min(LONGEST_SIDE / wide.max(high) as f64);
        let mut writer = Writer { unit, colours: BTreeSet::new() };
        let commands: String = self.shapes.iter().map(|shape| writer.command(shape)).collect();
        let define = |hex| format!("\\definecolor{{gp{hex}}}{{HTML}}{{{hex}}}\n");
        let colours: String = writer.colours.iter().map(define).collect();
        let font = format!(
            "\\normalfont\\sffamily\\fontsize{{{FONT_POINTS}}}{{{FONT_POINTS}}}\\selectfont"
        );
        format!(
            "\\begin{{tikzpicture}}[x={unit:.4}pt, y=-{unit:.4}pt, line width={unit:.4}pt, inner sep=0pt, \
             font={font}]\n{colours}{commands}\\end{{tikzpicture}}%\n"
        )
    }
}

impl Writer {
    fn command(&mut self, Shape { form, style }: &Shape) -> String {
        let is_text = matches!(form, Form::Text(..));
        let first = is_text.then(|| format!("anchor=base west, text={}", self.colour(TEXT)));
        let options = style.iter().filter_map(|&ink| self.option(ink, is_text));
        let options = Vec::from_iter(first.into_iter().chain(options)).join(", ");
        match form {
            Form::Path(steps) => format!("\\path[{options}]{};\n", path(steps)),
            Form::Circle((x, y), radius) => {
                format!("\\path[{options}] ({x},{y}) circle[radius={}];\n", self.length(*radius))
            }
            Form::Text((x, y), words) => {
                let weight = if style.contains(&Ink::Bold(true)) { "\\bfseries " } else { "" };
                format!("\\node[{options}] at ({x},{y}) {{{weight}{}}};\n", escaped(words))
            }
        }
    }

    fn option(&mut self, ink: Ink, is_text: bool) -> Option<String> {
        Some(match ink {
            Ink::Class(_) | Ink::Hollow | Ink::Bold(_) => return None,
            Ink::Fill(colour) if is_text => format!("text={}", self.colour(colour)),
            Ink::Fill(colour) => format!("fill={}", self.colour(colour)),
            Ink::Stroke(colour) => format!("draw={}", self.colour(colour)),
            Ink::Width(width) => format!("line width={}", self.length(width)),
            Ink::Cap(cap) => format!("line cap={}", if cap == "square" { "rect" } else { cap }),
            Ink::Dashes(dash, gap) => {
                format!("dash pattern=on {} off {}", self.length(dash), self.length(gap))
            }
            Ink::Opacity(percent) => format!("opacity={}", f64::from(percent) / 100.0),
            Ink::Turned(turn, (x, y)) => format!("shift={{({x},{y})}}, rotate=-{turn}"),
            Ink::FontSize(size) => {
                format!("scale={:.3}", size.max(1) as f64 * self.unit / FONT_POINTS)
            }
            Ink::Centred => "anchor=base".into(),
            Ink::FlushRight => "anchor=base east".into(),
            Ink::Halo => "fill=white".into(),
        })
    }

    fn length(&self, units: i64) -> String {
        format!("{:.3}pt", units as f64 * self.unit)
    }

    fn colour(&mut self, colour: Colour) -> String {
        let mut hex = colour[1..].to_uppercase();
        if hex.len() == 3 {
            hex = hex.chars().flat_map(|digit| [digit; 2]).collect();
        }
        let name = format!("gp{hex}");
        self.colours.insert(hex);
        name
    }
}

/// Each part of a path has a line of its own, since TeX cannot read very long ones.
fn path(steps: &str) -> String {
    let (mut text, (mut x, mut y)) = (String::new(), (0, 0));
    let operands = steps.split(char::is_alphabetic).skip(1);
    for (step, operands) in steps.matches(char::is_alphabetic).zip(operands) {
        let spaced = operands.replace('-', " -");
        let numbers: Vec<i64> =
            spaced.split_whitespace().filter_map(|it| it.parse().ok()).collect();
        if step == "z" {
            text += " -- cycle";
        }
        for numbers in numbers.chunks(2) {
            (x, y) = match (step, numbers) {
                ("M" | "L", &[x, y]) => (x, y),
                ("l", &[right, down]) => (x + right, y + down),
                ("H", &[x]) => (x, y),
                ("h", &[right]) => (x + right, y),
                ("v", &[down]) => (x, y + down),
                _ => unreachable!("the painters take no step `{step}{operands}`"),
            };
            text += &format!("{} ({x},{y})", if step == "M" { "\n " } else { " --" });
        }
    }
    text
}

/// A user's words as text. Characters beyond ASCII stay as they are, but for signs that pdfLaTeX has only by name.
pub(crate) fn escaped(words: &str) -> String {
    let escape = |character| {
        let name = match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => return format!("\\{character}"),
            // These would join the next character, or are active under babel.
            '-' | '`' | '\'' | '!' | '?' | ':' | ';' => return format!("{{\\string{character}}}"),
            '"' => return "\\texttt{\\char34}".into(),
            '^' | '~' => return format!("\\{character}{{}}"),
            '<' | '>' | '|' => return format!("${character}$"),
            '\\' => "backslash",
            '←' => "leftarrow",
            '↑' => "uparrow",
            '→' => "rightarrow",
            '↓' => "downarrow",
            '▲' | '△' => "bigtriangleup",
            '▼' | '▽' => "bigtriangledown",
            '★' | '☆' => "star",
            '●' | '•' => "bullet",
            '○' => "circ",
            '◆' | '◇' => "diamond",
            '×' => "times",
            _ => return character.to_string(),
        };
        format!("$\\{name}$")
    };
    printable(words).chars().map(escape).collect()
}
