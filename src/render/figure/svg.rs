//! A figure as an SVG document that needs no other file.

use gridproof_puzzle::text::printable;

use super::TEXT;
use super::canvas::CELL;
use super::shapes::{Figure, Form, Ink, Shape};

/// The board is scaled to at most this many pixels a side, and a cell to at most `CELL`.
const LONGEST_SIDE: f64 = 1000.0;
const LEAST_WIDTH: f64 = 300.0;
const MARGIN: f64 = 16.0;
const LINE_HEIGHT: f64 = 20.0;
/// A generous guess, since the reader's font is not known.
const LETTER_WIDTH: f64 = 7.4;
/// Room for the half of the board's edge that lies outside it.
const RIM: i64 = 4;

/// A user's words as the text of an element. XML allows neither control characters nor these two.
fn escaped(words: &str) -> String {
    html_escape::encode_text(&printable(words)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn attributes(ink: Ink) -> String {
    match ink {
        Ink::Class(name) => format!(r#" class="{name}""#),
        Ink::Fill(colour) => format!(r#" fill="{colour}""#),
        Ink::Hollow => r#" fill="none""#.into(),
        Ink::Stroke(colour) => format!(r#" stroke="{colour}""#),
        Ink::Width(width) => format!(r#" stroke-width="{width}""#),
        Ink::Cap(cap) => format!(r#" stroke-linecap="{cap}""#),
        Ink::Dashes(dash, gap) => format!(r#" stroke-dasharray="{dash} {gap}""#),
        Ink::Opacity(percent) => {
            let share = (f64::from(percent) / 100.0).to_string();
            format!(r#" opacity="{}""#, share.trim_start_matches('0'))
        }
        Ink::Turned(turn, (x, y)) => format!(r#" transform="translate({x} {y}) rotate({turn})""#),
        Ink::FontSize(size) => format!(r#" font-size="{size}""#),
        Ink::Centred => r#" text-anchor="middle""#.into(),
        Ink::FlushRight => r#" text-anchor="end""#.into(),
        Ink::Bold(is_bold) => {
            format!(r#" font-weight="{}""#, if is_bold { "bold" } else { "normal" })
        }
        Ink::Halo => r##" stroke="#fff" stroke-width="3" paint-order="stroke""##.into(),
    }
}

fn element(Shape { form, style }: &Shape) -> String {
    let style: String = style.iter().copied().map(attributes).collect();
    match form {
        Form::Path(steps) => format!("<path{style} d=\"{steps}\"/>\n"),
        Form::Text((x, y), words) => {
            format!("<text x=\"{x}\" y=\"{y}\"{style}>{}</text>\n", escaped(words))
        }
        Form::Circle((x, y), radius) => {
            format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"{style}/>\n")
        }
    }
}

impl Figure {
    fn elements(&self) -> String {
        self.shapes.iter().map(element).collect()
    }

    /// The board with its margins, cut close.
    pub(super) fn bare_svg(&self) -> String {
        let ((wide, high), [above, _, _, left]) = (self.size(), self.margins);
        let (left, top, wide, high) = (-left - RIM, -above - RIM, wide + 2 * RIM, high + 2 * RIM);
        let scale = (LONGEST_SIDE / wide.max(high) as f64).min(1.0);
        let [width, height] = [wide, high].map(|side| (side as f64 * scale).ceil());
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{left} {top} {wide} {high}" font-family="sans-serif" font-size="13" fill="{TEXT}">
{}</svg>
"#,
            self.elements()
        )
    }

    /// The board with its margins, between the caption and the legend.
    pub(super) fn captioned_svg(&self, caption: &str) -> String {
        let (drawing, keys) = (self.elements(), &self.keys);
        let [above, right, below, left] = self.margins.map(|margin| margin as f64 / CELL as f64);
        let wide = left + self.extent.0 as f64 / CELL as f64 + right;
        let high = above + self.extent.1 as f64 / CELL as f64 + below;
        let cell = (LONGEST_SIDE / wide.max(high)).min(CELL as f64);
        let text_width = |text: &str| text.chars().count() as f64 * LETTER_WIDTH;
        let texts = keys.iter().map(|(_, words)| text_width(words) + LINE_HEIGHT);
        let inner = texts.fold((wide * cell).max(LEAST_WIDTH).max(text_width(caption)), f64::max);

        let top = MARGIN + LINE_HEIGHT + 4.0;
        let (mut x, mut y, mut legend) = (0.0, top + (high * cell).ceil() + 12.0, String::new());
        for (colour, words) in keys {
            let length = text_width(words) + LINE_HEIGHT;
            if x + length > inner {
                (x, y) = (0.0, y + LINE_HEIGHT);
            }
            legend += &format!(
                r##"<g transform="translate({:.0} {y})"><rect width="13" height="13" fill="{colour}" stroke="#888"/><text x="18" y="11">{}</text></g>"##,
                MARGIN + x,
                escaped(words)
            );
            x += length + 10.0;
        }
        let (width, height) = ((inner + 2.0 * MARGIN).ceil(), y + LINE_HEIGHT + 8.0);
        let (caption, scale) = (escaped(caption), cell / CELL as f64);
        let (left, top) = (MARGIN + (left * cell).round(), top + (above * cell).round());
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="13" fill="{TEXT}">
<title>{caption}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
<text x="{MARGIN}" y="{}">{caption}</text>
<g transform="translate({left} {top}) scale({scale})">
{drawing}</g>
{legend}
</svg>
"##,
            MARGIN + 12.0
        )
    }
}
