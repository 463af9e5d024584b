//! The format's versions, and the YAML in which all of them are written.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::build::substitute;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::metadata::LARGEST_METADATA_MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Legacy,
    Draft2023,
    Final2025,
}

/// A list of scalars, or one scalar of words.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Words(pub Vec<String>);

impl TryFrom<Value> for Words {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let words = match &value {
            Value::Null => Some(Vec::new()),
            Value::Array(items) => items.iter().map(scalar).collect(),
            _ => scalar(&value).map(|text| text.split_whitespace().map(Into::into).collect()),
        };
        words.map(Self).ok_or("a map is not supported here; expected words, or a list of them")
    }
}

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }
}

/// The arguments of validators: for all of them, or for each by its name.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Arguments {
    shared: Words,
    by_name: BTreeMap<String, Words>,
}

impl TryFrom<Value> for Arguments {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let Value::Object(map) = value else {
            return Ok(Self { shared: value.try_into()?, ..Self::default() });
        };
        // This is the legacy form.
        let named = map.get("name").and_then(scalar).zip(map.get("flags").cloned());
        let pairs = named.map_or_else(|| Vec::from_iter(map), |only| vec![only]);
        let by_name = pairs.into_iter().map(|(name, words)| Ok((name, words.try_into()?)));
        Ok(Self { by_name: by_name.collect::<Result<_, Self::Error>>()?, ..Self::default() })
    }
}

impl Arguments {
    pub fn of(&self, validator: &Path) -> &[String] {
        let names = [files::name_of(validator), files::stem_of(validator)];
        &names.iter().find_map(|name| self.by_name.get(name)).unwrap_or(&self.shared).0
    }
}

/// The keys of a map that colloq does not read.
pub type OtherKeys = BTreeMap<String, IgnoredAny>;

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A file that is missing or empty gives the default.
pub fn yaml<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &BTreeMap<String, String>,
) -> Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    let text = files::read_text(path, LARGEST_METADATA_MIB)?;
    let text = substitute(&text, constants, LARGEST_METADATA_MIB).ok_or_else(|| {
        Error::in_file(path, format!("with its constants, it is over {LARGEST_METADATA_MIB} MiB"))
    })?;
    // An argument such as `no` is a word.
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let parsed: Option<T> = serde_saphyr::from_str_with_options(&text, options)
        .map_err(|error| Error::in_file(path, error))?;
    Ok(parsed.unwrap_or_default())
}
