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
    "firenet",
    "grid-domination",
    "guarding-queens",
    "independent-queen-domination",
    "king-domination",
    "kings",
    "knight-domination",
    "knights",
    "lights",
    "minesweeper",
    "muddy-fields",
    "no-cheating",
    "peaceable-queens",
    "pentominoes",
    "queen-domination",
    "queens",
    "robots",
    "star-battle",
    "torus-queen-domination",
    "watchtowers",
];

impl Model {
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
