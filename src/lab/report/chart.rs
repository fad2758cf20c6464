//! A plot as SVG: its title, axes and legend, laid out so that no text meets another.

use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::lettering::{self, FONT, LINE, wrap};
use super::marks::{Area, Drawn, Line, Pixel, draw_dots, draw_limit, draw_marker};
use super::scale::{Scale, seconds};

/// Narrow enough to be read on a telephone, which is why the legend stands below.
const WIDTH: i32 = 480;
const MARGIN: i32 = 10;
/// The room for a line of text.
const ROOM: i32 = WIDTH - 2 * MARGIN;
const TICK_LABELS: i32 = 28;
/// The room for the sample before a name in the legend.
const SAMPLE: i32 = 33;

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

/// What an entry of the legend explains.
enum Sample<'a> {
    Line(&'a Line),
    Hollow,
    Limit,
}

struct Entry<'a> {
    sample: Sample<'a>,
    text: Vec<String>,
    /// From the legend's corner.
    at: Pixel,
}

impl Chart {
    fn lines(&self) -> &[Line] {
        if let Marks::Lines(lines) = &self.marks { lines } else { &[] }
    }

    /// The entries, side by side where they fit, and their height.
    fn legend(&self) -> (Vec<Entry<'_>>, i32) {
        let mut samples: Vec<_> =
            self.lines().iter().map(|line| (Sample::Line(line), line.name.clone())).collect();
        if self.lines().iter().any(|line| (0..line.points.len()).any(|at| line.is_hollow(at))) {
            samples.push((Sample::Hollow, "some runs unsolved".into()));
        }
        if !self.y.limits.is_empty() {
            let limits: Vec<_> = self.y.limits.iter().copied().map(seconds).collect();
            samples.push((Sample::Limit, format!("time limit {}", limits.join(", "))));
        }
        let (mut entries, mut at, mut bottom) = (Vec::new(), (0, 0), 0);
        for (sample, name) in samples {
            let text = wrap(&name, ROOM - SAMPLE);
            let width = if let [line] = &text[..] { SAMPLE + lettering::width(line) } else { ROOM };
            if at.0 + width > ROOM {
                at = (0, bottom);
            }
            bottom = at.1 + LINE * text.len() as i32;
            entries.push(Entry { sample, text, at });
            at.0 += width + 12;
        }
        (entries, bottom)
    }

    pub fn svg(&self, title: &str) -> Drawn<String> {
        // Bold letters are a sixth wider.
        let title = wrap(title, ROOM * 6 / 7);
        let [x_label, y_label] = [("→", &self.x), ("↑", &self.y)]
            .map(|(arrow, scale)| wrap(&format!("{arrow} {}", scale.label), ROOM));
        let (legend, legend_height) = self.legend();
        let overhang = self.x.widest_label() / 2;
        let (left, right) = ((self.y.widest_label() + 10).max(overhang), overhang + MARGIN);
        let inner =
            (WIDTH - MARGIN - left - right, if self.lines().is_empty() { 300 } else { 260 });
        let top = MARGIN + LINE * (title.len() + y_label.len()) as i32 + 12;
        let below = top + inner.1 + TICK_LABELS;
        let legend_top = below + LINE * x_label.len() as i32 + 6;
        let height = legend_top + legend_height + MARGIN;

        let mut svg = String::new();
        let area =
            SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
        area.fill(&WHITE)?;
        let bold = FontDesc::from(FONT).style(FontStyle::Bold);
        draw_text(&area, &title, bold, HPos::Left, (MARGIN, MARGIN))?;
        draw_text(
            &area,
            &y_label,
            FONT.into(),
            HPos::Left,
            (MARGIN, MARGIN + LINE * title.len() as i32),
        )?;
        draw_text(&area, &x_label, FONT.into(), HPos::Right, (WIDTH - MARGIN, below))?;
        let x = self.x.fitted(inner.0, |label| lettering::width(label) + 8);
        let mut chart = ChartBuilder::on(&area)
            .margin_top(top)
            .margin_left(MARGIN)
            .margin_right(right)
            .margin_bottom(height - below)
            .x_label_area_size(TICK_LABELS)
            .y_label_area_size(left)
            .build_cartesian_2d(x, self.y.fitted(inner.1, |_| LINE))?;
        chart.configure_mesh().bold_line_style(RGBColor(228, 228, 228)).label_style(FONT).draw()?;
        self.draw_marks(&area, |point| chart.backend_coord(point))?;
        legend.iter().try_for_each(|entry| entry.draw(&area, legend_top))?;
        area.present()?;
        drop(chart);
        drop(area);
        Ok(svg)
    }

    fn draw_marks(&self, area: &Area<'_>, pixel: impl Fn(&(f64, f64)) -> Pixel) -> Drawn<()> {
        let (x, y) = (self.x.range(), self.y.range());
        let across = |level: f64| [(x.start, level), (x.end, level)].map(|end| pixel(&end));
        let upright = |level: f64| [(level, y.start), (level, y.end)].map(|end| pixel(&end));
        let mut guides: Vec<_> =
            self.y.unsolved.map(across).into_iter().chain(self.x.unsolved.map(upright)).collect();
        if let Marks::Dots(points) = &self.marks {
            guides.push([pixel(&(x.start, y.start)), pixel(&(x.end, y.end))]);
            draw_dots(area, points.iter().map(&pixel).collect())?;
        }
        for guide in guides {
            area.draw(&PathElement::new(guide, BLACK.mix(0.45)))?;
        }
        let limits = self.y.limits.iter().copied().map(across);
        limits
            .chain(self.x.limits.iter().copied().map(upright))
            .try_for_each(|ends| draw_limit(area, ends))?;

        // Lines that reach "unsolved" get a lane each there, so that none hides another.
        let reaches = |line: &&Line| line.points.iter().any(|point| point.1.is_infinite());
        let lanes = self.lines().iter().filter(reaches).count() as i32;
        let (pitch, mut lane) = ((26 / lanes.max(1)).min(7), 0);
        for line in self.lines() {
            let shift = pitch * (2 * lane + 1 - lanes) / 2;
            let place = |point: &(f64, f64)| {
                let (x, y) = pixel(point);
                (x, if point.1.is_infinite() { y + shift } else { y })
            };
            line.draw(area, line.points.iter().map(place).collect())?;
            lane += i32::from(reaches(&line));
        }
        Ok(())
    }
}

impl Entry<'_> {
    fn draw(&self, area: &Area<'_>, top: i32) -> Drawn<()> {
        let (x, y) = (MARGIN + self.at.0, top + self.at.1);
        let [from, middle, to] = [0, 13, 26].map(|along| (x + along, y + LINE / 2));
        match self.sample {
            Sample::Line(line) => {
                area.draw(&PathElement::new([from, to], line.stroke()))?;
                line.look
                    .map_or(Ok(()), |look| draw_marker(area, look, line.colour(), false, middle))?;
            }
            Sample::Hollow => draw_marker(area, 0, BLACK, true, middle)?,
            Sample::Limit => draw_limit(area, [from, to])?,
        }
        draw_text(area, &self.text, FONT.into(), HPos::Left, (x + SAMPLE, y))
    }
}

fn draw_text(
    area: &Area<'_>,
    lines: &[String],
    font: FontDesc<'_>,
    side: HPos,
    (x, top): Pixel,
) -> Drawn<()> {
    let style = TextStyle::from(font).pos(Pos::new(side, VPos::Center));
    for (row, line) in (0..).zip(lines) {
        area.draw_text(line, &style, (x, top + LINE * row + LINE / 2))?;
    }
    Ok(())
}
