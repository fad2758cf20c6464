//! A board with its program, and the grounding that makes it under the limits.

use std::sync::Arc;
use std::time::Instant;

use gridproof_program::{Limit, Meter, Request};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::Model;

use crate::{Error, ErrorKind, Settings, SolveError};

/// A board with its program.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub ground: &'a Ground,
}

/// Grounds a board for work that needs no engine, and holds both to the limits.
pub(crate) fn with_program<T>(
    (model, board): (&Model, &Board),
    settings: &Settings,
    work: impl FnOnce(Subject<'_>, Meter<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let request = settings.request(Instant::now()).with_cancel(Some(&settings.cancel));
    let mut ground = Ground::default();
    let stopped = ground_board(&mut ground, model, board, &request)?;
    let meter = Meter::new(request, ground.bytes());
    match stopped {
        Some(limit) => Err(Error::stopped(&meter, limit)),
        None => work(Subject { model, board, ground: &ground }, meter),
    }
}

/// Fails for a program, which cannot be `treated` so.
pub(crate) fn require_board(model: &Model, treated: &str) -> Result<(), Error> {
    let refusal = || Error::bad_input(format!("only a board can be {treated}, not a program"));
    model.program_file().map_or(Ok(()), |_| Err(refusal()))
}

/// Refuses a board whose cells would mean something else under this model.
pub(crate) fn check_tiles(model: &Model, board: &Board) -> Result<(), SolveError> {
    if model.program_file().is_some_and(|file| (board.rows(), board.cols()) != (1, file.num_vars()))
    {
        return Err(SolveError(Error::bad_input("a program is solved on its `program_board`")));
    }
    if Arc::ptr_eq(board.alphabet(), &model.alphabet) || *board.alphabet() == model.alphabet {
        return Ok(());
    }
    Err(SolveError(Error::bad_input("the board was read for a model with other tiles")))
}

/// The limit of the request that left the program incomplete, if one did.
pub(crate) fn ground_board(
    ground: &mut Ground,
    model: &Model,
    board: &Board,
    request: &Request<'_>,
) -> Result<Option<Limit>, SolveError> {
    check_tiles(model, board)?;
    let Err(halt) = ground.build(model, board, request) else { return Ok(None) };
    let kind = if halt.is_past_limit() { ErrorKind::TooLarge } else { ErrorKind::BadInput };
    halt.limit().map(Some).ok_or_else(|| SolveError(Error::new(kind, halt)))
}
