//! Seeded boards of all embedded models and of random ones, each grown until `auto` has some work with it.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use gridproof::{Board, BoardSpec, Model, Settings, Solver, engine};
use gridproof_puzzle::model::random::random_puzzle;

use crate::Case;

const BOARDS: usize = 300;
/// What grounding and solving take.
const SECONDS: RangeInclusive<f64> = 0.05..=1.0;
/// One board in so many is of a random model.
const RANDOM_EVERY: usize = 5;

pub fn cases(folder: &Path, seed: u64) -> impl Iterator<Item = Case> {
    let (mut rng, mut names) =
        (Rng::with_seed(seed), Vec::from_iter(Model::embedded_names()).into_iter().cycle());
    (0..BOARDS).map(move |number| {
        loop {
            let seed = rng.u64(..1_000_000);
            let (name, model) = match number % RANDOM_EVERY {
                0 => (format!("random model {seed}"), Model::parse(&random_puzzle(seed).model)),
                _ => names.next().map(|name| (name.to_owned(), Model::embedded(name))).unwrap(),
            };
            let model = model.unwrap();
            let Some((spec, board, seconds)) = grow(&model, &mut Rng::with_seed(seed)) else { continue };
            let [model_file, board_file] = ["model.gp", "board.txt"].map(|name| folder.join(name));
            fs::write(&model_file, model.source()).unwrap();
            fs::write(&board_file, board.to_string()).unwrap();
            let BoardSpec { size: (side, _), density, seed, planted, .. } = spec;
            let planted = if planted { " --planted" } else { "" };
            let name = format!("{name} --size {side} --density {density} --seed {seed}{planted}, solved in {seconds:.2} s");
            let mut case = Case::new(name, &model_file, &board_file);
            case.puzzle.push("--input=grid".into());
            return case;
        }
    })
}

/// The first board to take a time that is drawn from the range, or else the last within the range.
fn grow(model: &Model, rng: &mut Rng) -> Option<(BoardSpec, Board, f64)> {
    let wanted = SECONDS.start() * (SECONDS.end() / SECONDS.start()).powf(rng.f64());
    let mut settings = Settings::with_engines(vec![engine::by_name("auto").unwrap()]);
    settings.time_limit = Some(Duration::from_secs_f64(*SECONDS.end()));
    let (mut solver, mut spec, mut found) =
        (Solver::new(model.clone(), settings), BoardSpec::new(model, 4, 4), None);
    spec.density = if spec.density > 0.0 { f64::from(rng.u8(0..=5)) / 10.0 } else { 0.0 };
    (spec.seed, spec.planted) = (rng.u64(..1000), rng.usize(..3) == 0);
    loop {
        let side = spec.size.0 + (spec.size.0 / 7).max(1);
        spec.size = (side, side);
        let Ok(board) = spec.generate(model) else { return found };
        let started = Instant::now();
        let is_proved = solver.solve(&board).is_ok_and(|answer| answer.status.is_proved());
        let seconds = started.elapsed().as_secs_f64();
        if is_proved && SECONDS.contains(&seconds) {
            found = Some((spec, board, seconds));
        }
        if !is_proved || seconds >= wanted {
            return found;
        }
    }
}
