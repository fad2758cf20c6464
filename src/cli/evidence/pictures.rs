//! `--svg DIR`, `--plain` and `--tikz DIR`.

use std::fs;
use std::path::PathBuf;

use gridproof_host::files::write_whole;
use gridproof_puzzle::text::printable;

use crate::cli::pipeline::Printed;
use crate::cli::{Exit, Refusal};
use crate::draw::Drawing;
use crate::render::Place;
use crate::render::figure::Highlight;
use crate::{Error, Solved};

#[derive(clap::Args)]
pub(crate) struct PictureArgs {
    /// Draw each board into this folder, as board-N.svg
    #[arg(long, value_name = "DIR")]
    svg: Option<PathBuf>,

    /// Draw the SVG for a paper: without title, legend or rays
    #[arg(long, requires = "svg")]
    plain: bool,

    /// Draw each board for LaTeX into this folder, as board-N.tex, in the plain style
    #[arg(long, value_name = "DIR")]
    tikz: Option<PathBuf>,
}

impl PictureArgs {
    /// One of the flags that ask for a picture, if any is given.
    pub fn flag(&self) -> Option<&'static str> {
        self.svg.as_ref().map(|_| "--svg").or(self.tikz.as_ref().map(|_| "--tikz"))
    }

    pub fn open(&self) -> Result<Vec<PictureFolder>, Refusal> {
        let style = if self.plain { Style::PlainSvg } else { Style::Svg };
        let mut folders = Vec::new();
        for (path, style) in [(&self.svg, style), (&self.tikz, Style::Tikz)] {
            folders
                .extend(PictureFolder::open(path.clone())?.map(|it| PictureFolder { style, ..it }));
        }
        Ok(folders)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Svg,
    PlainSvg,
    Tikz,
}

/// A folder that takes one picture for each board.
pub(crate) struct PictureFolder {
    path: PathBuf,
    style: Style,
}

impl PictureFolder {
    pub fn open(folder: Option<PathBuf>) -> Result<Option<Self>, Refusal> {
        let Some(folder) = folder else { return Ok(None) };
        fs::create_dir_all(&folder)
            .map_err(|cause| format!("cannot make the folder {}: {cause}", folder.display()))?;
        Ok(Some(Self { path: folder, style: Style::Svg }))
    }

    pub fn draw(&self, place: &Place, solved: &Solved<'_>, printed: &mut Printed) {
        let picture = match self.style {
            Style::Svg => solved.svg(),
            Style::PlainSvg => solved.plain_svg(),
            Style::Tikz => solved.tikz(),
        };
        self.add(place, picture, printed);
    }

    /// Draws any placements. `suffix` tells a board's further pictures from its first.
    pub fn draw_as(
        &self,
        (place, suffix): (&Place, &str),
        drawing: Drawing<'_>,
        highlights: &[Highlight],
        printed: &mut Printed,
    ) {
        let picture = match self.style {
            Style::Svg => drawing.svg(None, highlights),
            Style::PlainSvg => drawing.plain_svg(),
            Style::Tikz => drawing.tikz(),
        };
        self.write((place, suffix), picture, printed);
    }

    pub fn add(&self, place: &Place, picture: Result<String, Error>, printed: &mut Printed) {
        self.write((place, ""), picture, printed);
    }

    fn write(
        &self,
        (place, suffix): (&Place, &str),
        picture: Result<String, Error>,
        printed: &mut Printed,
    ) {
        let extension = if self.style == Style::Tikz { "tex" } else { "svg" };
        let path = self.path.join(format!("board-{}{suffix}.{extension}", place.board));
        match picture.map(|text| write_whole(&path, text)) {
            Ok(Ok(())) => {}
            Ok(Err(cause)) => {
                let path = printable(&path.to_string_lossy());
                printed.fail(Exit::BadInput, format!("cannot write {path}: {cause}"));
            }
            Err(cause) => printed.messages.push(format!("warning: {place}: {cause}")),
        }
    }
}
