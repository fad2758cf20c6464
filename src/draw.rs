//! A solved board as a picture.

use std::time::{Duration, Instant};

use gridproof_program::Sense;
use gridproof_program::meter::GRACE;
use gridproof_puzzle::limits::grouped;

use crate::explain::Explainer;
use crate::render::figure::{LONGEST_FINE_SIDE, MOST_CELLS, Scene};
use crate::render::{Paint, Picture, symmetric};
use crate::{Error, ErrorKind, Explanation, Solved, Status};

/// How long a picture waits for the conflict of an infeasible board.
const CONFLICT_TIME: Duration = Duration::from_millis(900);

impl Solved<'_> {
    /// The board with its best solution drawn in, as `gridproof solve` prints it.
    pub fn draw(&self) -> String {
        let picture = Picture::new(self.model(), Paint { has_colour: false });
        picture.draw(self.board(), self.solution().unwrap_or_default())
    }

    /// The board with its best solution as an SVG document. An infeasible board shows a conflict, if a minimal one is
    /// found within a second. A board of more than a million cells is [`ErrorKind::TooLarge`].
    pub fn svg(&self) -> Result<String, Error> {
        self.require_board("drawn")?;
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
        let scene @ Scene { model, board, .. } = self.scene()?;
        let verdict = match (self.verdict().status, self.value()) {
            (Status::Optimal, _) if model.sense() == Sense::Satisfy => "solved".into(),
            (Status::Optimal, Some(value)) => format!("{value}, optimal"),
            (_, Some(value)) => format!("{value}, not proved optimal"),
            (status, None) => status.name().into(),
        };
        let title = model.title().unwrap_or("Board");
        let among = symmetric(model.symmetries()).map(|words| format!(" among {words} solutions"));
        let caption = &format!(
            "{title}, {}×{}: {verdict}{}",
            board.rows(),
            board.cols(),
            among.unwrap_or_default()
        );
        let highlights = &explanation.map(|it| it.highlights(board)).unwrap_or_default();
        Ok(Scene { highlights, caption, ..scene }.svg())
    }

    /// As [`svg`](Self::svg), for a paper: the board and its pieces alone, without title, legend, rays or conflict.
    pub fn plain_svg(&self) -> Result<String, Error> {
        Ok(self.scene()?.plain_svg())
    }

    /// The [plain](Self::plain_svg) picture as a `tikzpicture` for LaTeX. A board of more than 150 cells a side is
    /// [`ErrorKind::TooLarge`].
    pub fn tikz(&self) -> Result<String, Error> {
        let scene = self.scene()?;
        if scene.board.rows().max(scene.board.cols()) > LONGEST_FINE_SIDE {
            let cause = format!("no TikZ picture past {LONGEST_FINE_SIDE} cells a side");
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        Ok(scene.tikz())
    }

    fn scene(&self) -> Result<Scene<'_>, Error> {
        self.require_board("drawn")?;
        if self.board().num_cells() > MOST_CELLS {
            let cause = format!("no picture past {} cells", grouped(MOST_CELLS));
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        let placements = self.solution().unwrap_or_default();
        Ok(Scene {
            model: self.model(),
            board: self.board(),
            placements,
            highlights: &[],
            caption: "",
        })
    }
}
