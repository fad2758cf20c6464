//! The choices that an engine exposes, written `NAME:key=value:key=value`.

/// One choice of an engine. The first value is the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OptionSpec {
    pub key: &'static str,
    pub values: &'static [&'static str],
    pub help: &'static str,
}

impl OptionSpec {
    /// A technique that is on unless it is switched off.
    pub const fn switch(key: &'static str, help: &'static str) -> Self {
        Self { key, values: &["on", "off"], help }
    }

    /// The option that leaves an engine's own techniques out.
    pub const fn textbook(help: &'static str) -> Self {
        Self { key: "textbook", values: &["off", "on"], help }
    }
}

/// A value for each of an engine's choices.
#[derive(Clone, Debug)]
pub struct Options(Vec<(&'static str, &'static str)>);

impl Options {
    /// Reads `key=value` settings. A later one overrides an earlier one.
    pub fn parse<'a>(
        specs: &[OptionSpec],
        settings: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, String> {
        let mut chosen: Vec<_> = specs.iter().map(|spec| (spec.key, spec.values[0])).collect();
        for setting in settings {
            let (key, value) =
                setting.split_once('=').ok_or_else(|| format!("`{setting}` is not KEY=VALUE"))?;
            let at = specs.iter().position(|spec| spec.key == key).ok_or_else(|| {
                let keys: Vec<_> = specs.iter().map(|spec| spec.key).collect();
                if keys.is_empty() {
                    return "it takes no options".to_owned();
                }
                format!("there is no option `{key}`; the options are {}", keys.join(", "))
            })?;
            let values = specs[at].values;
            chosen[at].1 = values.iter().find(|known| **known == value).ok_or_else(|| {
                format!("`{key}` cannot be `{value}`; its values are {}", values.join(", "))
            })?;
        }
        Ok(Self(chosen))
    }

    /// The value chosen for a key of the specs that these options were read with.
    pub fn get(&self, key: &str) -> &'static str {
        let found = self.0.iter().find(|(known, _)| *known == key);
        found.expect("an engine asks only for the options that it declared").1
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key) == "on"
    }
}
