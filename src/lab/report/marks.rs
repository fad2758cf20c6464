//! Lines, markers and dots. Lines differ in marker as well as colour, so they survive printing in grey.

use std::collections::HashSet;
use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;

/// Okabe and Ito's colours, which the colour-blind can tell apart, less their yellow.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(120, 120, 120),
];
const MARKERS: [&[Pixel]; 6] = [
    &[(-4, -2), (-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 4), (-5, 4)],
    &[(0, -6), (5, 0), (0, 6), (-5, 0)],
    &[(0, 6), (5, -4), (-5, -4)],
    &[(6, 0), (-4, 5), (-4, -5)],
];
const MOST_MARKERS: usize = 12;

pub(super) type Pixel = (i32, i32);
pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn<T> = Result<T, Box<dyn Error>>;

pub(super) struct Line {
    pub name: String,
    /// Picks the colour and the marker. None is plain black.
    pub look: Option<usize>,
    pub points: Vec<(f64, f64)>,
    /// The places in `points`, in ascending order, that have an unsolved run behind them.
    pub with_unsolved: Vec<usize>,
}

impl Line {
    pub fn colour(&self) -> RGBColor {
        self.look.map_or(BLACK, |look| COLOURS[look % COLOURS.len()])
    }

    /// A point at "unsolved" says so by its place.
    pub fn is_hollow(&self, at: usize) -> bool {
        self.with_unsolved.binary_search(&at).is_ok() && self.points[at].1.is_finite()
    }

    pub fn stroke(&self) -> ShapeStyle {
        self.colour().stroke_width(if self.look.is_some() { 2 } else { 1 })
    }

    pub fn draw(&self, area: &Area<'_>, pixels: Vec<Pixel>) -> Drawn<()> {
        let mut path = pixels.clone();
        path.dedup();
        area.draw(&PathElement::new(path, self.stroke()))?;
        let Some(look) = self.look else { return Ok(()) };
        let stride = pixels.len().div_ceil(MOST_MARKERS);
        for (at, &pixel) in pixels.iter().enumerate() {
            let is_hollow = self.is_hollow(at);
            if is_hollow || (pixels.len() - 1 - at).is_multiple_of(stride) {
                draw_marker(area, look, self.colour(), is_hollow, pixel)?;
            }
        }
        Ok(())
    }
}

pub(super) fn draw_limit(area: &Area<'_>, ends: [Pixel; 2]) -> Drawn<()> {
    Ok(area.draw(&plotters::element::DashedPathElement::new(ends, 10, 6, RGBColor(166, 30, 30)))?)
}

pub(super) fn draw_dots(area: &Area<'_>, pixels: Vec<Pixel>) -> Drawn<()> {
    // Dots that hide one another would only make the file larger.
    let mut taken = HashSet::new();
    for pixel in pixels.into_iter().filter(|(x, y)| taken.insert((x / 3, y / 3))) {
        area.draw(&Circle::new(pixel, 3, COLOURS[0].mix(0.55).filled()))?;
    }
    Ok(())
}

pub(super) fn draw_marker(
    area: &Area<'_>,
    look: usize,
    colour: RGBColor,
    is_hollow: bool,
    (x, y): Pixel,
) -> Drawn<()> {
    let corners = |quarters: i32| -> Vec<_> {
        let shape = MARKERS[look % MARKERS.len()].iter();
        shape.map(|(dx, dy)| (x + dx * quarters / 4, y + dy * quarters / 4)).collect()
    };
    area.draw(&Polygon::new(corners(if is_hollow { 7 } else { 4 }), colour.filled()))?;
    if is_hollow {
        area.draw(&Polygon::new(corners(4), WHITE.filled()))?;
    }
    Ok(())
}
