use serde::{Deserialize, Serialize};
use sparse_code::{Codes, Encoder, Output};

use super::Context;
use crate::config::{Either, Named, one_or_many};

/// The rows that a step learns from: the name of some data, or the codes of earlier gases.
pub(crate) type Input = Either<String, CodesOf>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CodesOf {
    #[serde(deserialize_with = "one_or_many")]
    codes_of: Vec<String>,
    #[serde(default)]
    output: Named<Output>,
}

/// A placeholder that lets the other keys of a step have defaults; reading checks that it is set.
impl Default for Input {
    fn default() -> Self {
        Self::Short(String::new())
    }
}

impl Input {
    pub(crate) fn data(&self) -> Option<&str> {
        if let Self::Short(name) = self { Some(name) } else { None }
    }

    pub(crate) fn gases(&self) -> &[String] {
        if let Self::Long(codes) = self { &codes.codes_of } else { &[] }
    }

    /// The one gas whose units are this input's columns, if there is such.
    pub(crate) fn column_gas(&self) -> Option<&str> {
        match self {
            Self::Long(CodesOf { codes_of, output })
                if codes_of.len() == 1 && output.value != Output::Prototype =>
            {
                Some(&codes_of[0])
            }
            _ => None,
        }
    }

    /// The joined codes, or `None` for plain data.
    pub(crate) fn codes(&self, context: &Context<'_>) -> numeric::Result<Option<Codes>> {
        let Self::Long(CodesOf { codes_of, output }) = self else { return Ok(None) };
        let output = output.value;
        let encode = |name: &String| {
            let source = (context.outcome)(name).as_gas();
            Encoder::new(source.graph.clone(), output).unit_codes().select_rows(&source.winners)
        };
        Codes::join(&codes_of.iter().map(encode).collect::<Vec<_>>()).map(Some)
    }
}
