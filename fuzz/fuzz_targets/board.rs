//! Any bytes as a board file, for a model of each layout and alphabet.

#![no_main]

use std::io::{self, Read};
use std::sync::LazyLock;

use gridproof::{Board, BoardError, Model};

static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
    let plain = ["firenet", "lights", "no-cheating", "akari", "minesweeper", "star-battle", "watchtowers"];
    let with_layouts = ["sudoku", "hashi", "hitori", "nurikabe", "hexagon-rooks"];
    let with_parts = ["heyawake", "kakuro", "nonogram", "skyscrapers", "yajilin"];
    plain.iter().chain(&with_layouts).chain(&with_parts).map(|name| Model::embedded(name).unwrap()).collect()
});

/// A pipe that delivers a few bytes at a time.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(3);
        self.0.read(&mut buffer[..most])
    }
}

fn read(model: &Model, source: impl Read + Send) -> Result<Vec<Board>, BoardError> {
    model.read_boards(source).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for model in &*MODELS {
        let Ok(boards) = read(model, bytes) else { continue };
        assert_eq!(read(model, Trickle(bytes)).as_ref(), Ok(&boards), "a pipe reads as a file");
        for board in boards {
            let text = board.to_string();
            assert_eq!(model.stored_board(&text).unwrap().to_string(), text);
        }
    }
});
