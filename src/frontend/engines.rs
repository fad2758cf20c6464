//! Engines and limits, as a user writes them.

use std::sync::Arc;
use std::time::Duration;

use gridproof_puzzle::text::excerpt;

use crate::engine::registry::builtins;
use crate::engine::{Engine, Isolation};
use crate::{Error, Settings, Until};

pub enum EngineChoice {
    /// `all`, or a name with its options.
    Named(String),
    Own(Arc<dyn Engine>),
}

pub fn engine_names() -> impl Iterator<Item = &'static str> {
    builtins().map(|builtin| builtin.name)
}

/// The chosen engines, and when the slower ones stop.
pub fn race_of(
    choices: &[EngineChoice],
    isolation: Isolation,
    patience: Option<Duration>,
) -> Result<Settings, Error> {
    let (mut engines, mut has_all) = (Vec::<Arc<dyn Engine>>::new(), false);
    for choice in choices {
        let chosen = match choice {
            EngineChoice::Named(spec) if spec.trim() == "all" => {
                has_all = true;
                isolation.all()
            }
            EngineChoice::Named(spec) => {
                vec![isolation.by_name(spec.trim()).map_err(Error::bad_input)?]
            }
            EngineChoice::Own(engine) => vec![engine.clone()],
        };
        for engine in chosen {
            if engines.iter().all(|known| known.name() != engine.name()) {
                engines.push(engine);
            }
        }
    }
    check_own_names(choices)?;
    if engines.is_empty() {
        return Err(Error::bad_input("no engine is named"));
    }
    let until = if has_all { Until::Patience(patience) } else { Until::AllFinish };
    Ok(Settings { until, isolation, ..Settings::with_engines(engines) })
}

/// Claims are told apart by their engines' names, so no engine of the user's may share one.
fn check_own_names(choices: &[EngineChoice]) -> Result<(), Error> {
    let mut taken = Vec::new();
    for choice in choices {
        let EngineChoice::Own(engine) = choice else { continue };
        let name = engine.name();
        let is_named =
            |it: &EngineChoice| matches!(it, EngineChoice::Named(spec) if spec.trim() == name);
        if taken.contains(&name)
            || engine_names().any(|it| it == name)
            || choices.iter().any(is_named)
        {
            let name = excerpt(name);
            return Err(Error::bad_input(format!(
                "another engine is named `{name}`; give yours a name of its own"
            )));
        }
        taken.push(name);
    }
    Ok(())
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds >= 0.0);
    let seconds = seconds.ok_or("write a number of seconds, such as 10 or 0.5")?;
    // A century is as good as for ever, and can be added to any moment.
    Ok(Duration::from_secs_f64(seconds.min(3e9)))
}

/// Megabytes, or a number with `K`, `M` or `G`, as bytes.
pub fn parse_memory(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_uppercase().as_str() {
        "K" | "KB" | "KIB" => Some(10),
        "" | "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        _ => None,
    };
    let number = number.trim().parse().ok().filter(|&number: &f64| number > 0.0);
    let (number, shift) =
        number.zip(shift).ok_or("write megabytes, such as 500, or a size such as 2G")?;
    Ok((number * f64::from(1 << shift)) as usize)
}

pub fn parse_slice(text: &str) -> Result<Duration, String> {
    Some(parse_seconds(text)?)
        .filter(|it| !it.is_zero())
        .ok_or("a slice must be longer than 0".into())
}
