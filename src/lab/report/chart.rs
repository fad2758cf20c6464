//! A plot as SVG. Lines differ in marker as well as colour, so they survive printing in grey.

use std::collections::HashSet;
use std::error::Error;

use plotters::coord::Shift;
use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::scale::Scale;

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
const FONT: (&str, u32) = ("sans-serif", 19);
const LEGEND_LINE: i32 = 22;

type Pixel = (i32, i32);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn<T> = Result<T, Box<dyn Error>>;

pub(super) struct Line {
    pub name: String,
    /// Picks the colour and the marker. None is plain black.
    pub look: Option<usize>,
    pub points: Vec<(f64, f64)>,
}

pub(super) enum Marks {
    Lines(Vec<Line>),
    /// Beside the diagonal.
    Dots(Vec<(f64, f64)>),
}

pub(super) struct Chart {
    pub x: Scale,
    pub y: Scale,
    pub marks: Marks,
}

impl Chart {
    pub fn svg(&self) -> Drawn<String> {
        let (width, lines) = match &self.marks {
            Marks::Lines(lines) => (540, &lines[..]),
            Marks::Dots(_) => (450, &[][..]),
        };
        let longest = lines.iter().map(|line| line.name.chars().count() as i32).max();
        let legend = longest.map_or(0, |longest| 40 + 17 * longest / 2);
        let height =
            (LEGEND_LINE * lines.len() as i32 + 30).max(if lines.is_empty() { 400 } else { 350 });
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, ((width + legend) as u32, height as u32))
            .into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .margin_right(legend + 22)
            .x_label_area_size(48)
            .y_label_area_size(98)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        chart
            .configure_mesh()
            .bold_line_style(RGBColor(228, 228, 228))
            .label_style(FONT)
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .draw()?;

        let pixels = |points: &[(f64, f64)]| -> Vec<_> {
            points.iter().map(|point| chart.backend_coord(point)).collect()
        };
        let (x, y) = (self.x.range(), self.y.range());
        let mut guides = Vec::new();
        guides.extend(self.y.unsolved.map(|level| [(x.start, level), (x.end, level)]));
        guides.extend(self.x.unsolved.map(|level| [(level, y.start), (level, y.end)]));
        if let Marks::Dots(points) = &self.marks {
            guides.push([(x.start, y.start), (x.end, y.end)]);
            draw_dots(&area, pixels(points))?;
        }
        for guide in guides {
            area.draw(&PathElement::new(pixels(&guide), BLACK.mix(0.45)))?;
        }
        for (row, line) in (0..).zip(lines) {
            draw_line(&area, line, pixels(&line.points))?;
            draw_legend_entry(&area, line, (width - 6, 24 + LEGEND_LINE * row))?;
        }
        area.present()?;
        drop(chart);
        drop(area);
        Ok(svg)
    }
}

impl Line {
    fn colour(&self) -> RGBColor {
        self.look.map_or(BLACK, |look| COLOURS[look % COLOURS.len()])
    }

    fn stroke(&self) -> ShapeStyle {
        self.colour().stroke_width(if self.look.is_some() { 2 } else { 1 })
    }
}

fn draw_dots(area: &Area<'_>, pixels: Vec<Pixel>) -> Drawn<()> {
    // Dots that hide one another would only make the file larger.
    let mut taken = HashSet::new();
    for pixel in pixels.into_iter().filter(|(x, y)| taken.insert((x / 3, y / 3))) {
        area.draw(&Circle::new(pixel, 3, COLOURS[0].mix(0.55).filled()))?;
    }
    Ok(())
}

fn draw_line(area: &Area<'_>, line: &Line, mut pixels: Vec<Pixel>) -> Drawn<()> {
    pixels.dedup();
    let stride = pixels.len().div_ceil(MOST_MARKERS).max(1);
    pixels.iter().rev().step_by(stride).try_for_each(|&pixel| draw_marker(area, line, pixel))?;
    Ok(area.draw(&PathElement::new(pixels, line.stroke()))?)
}

fn draw_marker(area: &Area<'_>, line: &Line, (x, y): Pixel) -> Drawn<()> {
    let Some(look) = line.look else { return Ok(()) };
    let corners: Vec<_> =
        MARKERS[look % MARKERS.len()].iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
    Ok(area.draw(&Polygon::new(corners, line.colour().filled()))?)
}

fn draw_legend_entry(area: &Area<'_>, line: &Line, (x, y): Pixel) -> Drawn<()> {
    area.draw(&PathElement::new([(x, y), (x + 26, y)], line.stroke()))?;
    draw_marker(area, line, (x + 13, y))?;
    let style = TextStyle::from(FONT).pos(Pos::new(HPos::Left, VPos::Center));
    Ok(area.draw_text(&crate::text::printable(&line.name), &style, (x + 33, y))?)
}
