//! The models that ship inside the program.

use super::{Model, ModelError, error};

macro_rules! models {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../models/", $name, ".gp")))),*]
    };
}

const MODELS: &[(&str, &str)] = models![
    "akari",
    "antennas",
    "artillery",
    "bishops",
    "connected-domination",
    "connected-kings",
    "costas",
    "decycling",
    "fillomino",
    "firenet",
    "gardner-queens",
    "grid-domination",
    "guarding-queens",
    "hashi",
    "hexagon-rooks",
    "heyawake",
    "hitori",
    "independent-queen-domination",
    "jigsaws",
    "kakuro",
    "killer-sudoku",
    "king-domination",
    "kings",
    "knight-domination",
    "knights",
    "lights",
    "lights-out",
    "masyu",
    "minesweeper",
    "muddy-fields",
    "no-cheating",
    "no-equilateral",
    "no-square",
    "no-three-adjacent",
    "no-three-in-line",
    "nonogram",
    "numberlink",
    "nurikabe",
    "peaceable-queens",
    "pentomino-exclusion",
    "pentominoes",
    "queen-domination",
    "queens",
    "robots",
    "shikaku",
    "skyscrapers",
    "slitherlink",
    "snake",
    "star-battle",
    "still-life",
    "sudoku",
    "tents",
    "torus-queen-domination",
    "watchtowers",
    "yajilin",
    "zarankiewicz",
];

/// Lines of a digest and a name, and comments.
const DIGESTS: &str = include_str!("digests.txt");

impl Model {
    /// The embedded model that has this text.
    #[doc(hidden)]
    pub fn embedded_name_of(text: &str) -> Option<&'static str> {
        MODELS.iter().find(|(_, source)| *source == text).map(|&(name, _)| name)
    }

    /// The embedded model that has, or has had, the text of this digest.
    #[doc(hidden)]
    pub fn embedded_name_of_digest(digest: &str) -> Option<&'static str> {
        DIGESTS.lines().find_map(|line| line.strip_prefix(digest)?.strip_prefix(' '))
    }

    /// The names that [`embedded`](Self::embedded) knows.
    pub fn embedded_names() -> impl Iterator<Item = &'static str> {
        MODELS.iter().map(|&(name, _)| name)
    }

    /// One of the models that ship with the crate, such as `firenet`.
    pub fn embedded(name: &str) -> Result<Self, ModelError> {
        let Some((_, source)) = MODELS.iter().find(|(known, _)| *known == name) else {
            let help = error::suggest("model", name, &Self::embedded_names().collect::<Vec<_>>());
            let name = crate::text::excerpt(name);
            return Err(ModelError::plain(format!("there is no model `{name}`; {help}")));
        };
        Self::parse_named(name, source)
    }
}
