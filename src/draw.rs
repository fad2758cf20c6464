//! A solved board as a picture.

use std::time::{Duration, Instant};

use gridproof_program::Sense;
use gridproof_program::meter::GRACE;
use gridproof_puzzle::limits::grouped;
use gridproof_puzzle::model::Placement;

use crate::explain::Explainer;
use crate::render::figure::{Highlight, LONGEST_FINE_SIDE, MOST_CELLS, Scene};
use crate::render::{Paint, Picture, symmetric};
use crate::subject::require_board;
use crate::{Board, Error, ErrorKind, Explanation, Model, Solved, Status};

/// How long a picture waits for the conflict of an infeasible board.
const CONFLICT_TIME: Duration = Duration::from_millis(900);

impl Solved<'_> {
    /// The board with its best solution drawn in, as `gridproof solve` prints it.
    pub fn draw(&self) -> String {
        self.drawing().text()
    }

    /// The board with its best solution as an SVG document. An infeasible board shows a conflict, if a minimal one is
    /// found within a second. A board of more than a million cells is [`ErrorKind::TooLarge`].
    pub fn svg(&self) -> Result<String, Error> {
        require_board(self.model(), "drawn")?;
        let mut explainer = Explainer::of(self);
        let deadline = &mut explainer.meter.request.deadline;
        let latest = deadline.map(|deadline| deadline + GRACE);
        *deadline = latest.into_iter().chain([Instant::now() + CONFLICT_TIME]).min();
        let has_conflict =
            self.verdict().status == Status::Infeasible && self.board().num_cells() <= MOST_CELLS;
        let conflict = has_conflict.then(|| explainer.conflict(None).ok()).flatten();
        self.svg_with(conflict.filter(|conflict| !conflict.is_cut_short).as_ref())
    }

    /// As [`svg`](Self::svg), with the members of this explanation marked and of no other.
    pub fn svg_with(&self, explanation: Option<&Explanation>) -> Result<String, Error> {
        let highlights = explanation.map(|it| it.highlights(self.board())).unwrap_or_default();
        self.drawing().svg(Some((self.verdict().status, self.value())), &highlights)
    }

    /// As [`svg`](Self::svg), for a paper: the board and its pieces alone, without title, legend, rays or conflict.
    pub fn plain_svg(&self) -> Result<String, Error> {
        self.drawing().plain_svg()
    }

    /// The [plain](Self::plain_svg) picture as a `tikzpicture` for LaTeX. A board of more than 150 cells a side is
    /// [`ErrorKind::TooLarge`].
    pub fn tikz(&self) -> Result<String, Error> {
        self.drawing().tikz()
    }

    fn drawing(&self) -> Drawing<'_> {
        Drawing {
            model: self.model(),
            board: self.board(),
            placements: self.solution().unwrap_or_default(),
        }
    }
}

/// A board with pieces on it, wherever they come from.
#[derive(Clone, Copy)]
pub(crate) struct Drawing<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub placements: &'a [Placement],
}

impl<'a> Drawing<'a> {
    pub fn text(self) -> String {
        Picture::new(self.model, Paint { has_colour: false }).draw(self.board, self.placements)
    }

    /// The caption has the status and the value, if they are given.
    pub fn svg(
        self,
        verdict: Option<(Status, Option<i64>)>,
        highlights: &[Highlight],
    ) -> Result<String, Error> {
        let scene @ Scene { model, board, .. } = self.scene()?;
        let verdict = match verdict {
            Some((Status::Optimal, _)) if model.sense() == Sense::Satisfy => ": solved".into(),
            Some((Status::Optimal, Some(value))) => format!(": {value}, optimal"),
            Some((_, Some(value))) => format!(": {value}, not proved optimal"),
            Some((status, None)) => format!(": {}", status.name()),
            None => String::new(),
        };
        let title = model.title().unwrap_or("Board");
        let among = symmetric(model.symmetries()).map(|words| format!(" among {words} solutions"));
        let caption = &format!(
            "{title}, {}×{}{verdict}{}",
            board.rows(),
            board.cols(),
            among.unwrap_or_default()
        );
        Ok(Scene { highlights, caption, ..scene }.svg())
    }

    pub fn plain_svg(self) -> Result<String, Error> {
        Ok(self.scene()?.plain_svg())
    }

    pub fn tikz(self) -> Result<String, Error> {
        let scene = self.scene()?;
        if scene.board.rows().max(scene.board.cols()) > LONGEST_FINE_SIDE {
            let cause = format!("no TikZ picture past {LONGEST_FINE_SIDE} cells a side");
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        Ok(scene.tikz())
    }

    fn scene(self) -> Result<Scene<'a>, Error> {
        let Self { model, board, placements } = self;
        require_board(model, "drawn")?;
        if board.num_cells() > MOST_CELLS {
            let cause = format!("no picture past {} cells", grouped(MOST_CELLS));
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        Ok(Scene { model, board, placements, highlights: &[], caption: "" })
    }
}
