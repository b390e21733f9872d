//! What a table's header says of its rows.

use crate::base::regex;
use crate::base::text::collapse;
use crate::skill::markdown::cells;
use crate::skill::stance;

/// The headers of a column of exports.
const EXPORTS: &str = "export symbol function class interface type hook component helper constant enum api query";
/// The headers of a column whose names may be an export's by chance.
const NO_EXPORTS: &str = "param parameter prop property option field argument key old before";
/// The headers of a column that lists some parameters of each row's function.
pub(super) const KEY_PARAMETERS: &[&str] = &["key params", "key parameters", "params", "parameters"];

/// What heads each row.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Listed {
    Exports,
    Members,
    /// Names or signatures, which may be the library's.
    Names,
    /// Parameters, fields and other names that are no exports.
    Parameters,
    #[default]
    Other,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Table {
    pub(super) name_column: usize,
    pub(super) lists: Listed,
    pub(super) signature_column: Option<usize>,
    pub(super) has_key_parameters: bool,
}

impl Table {
    /// Those of a header row, in lower case.
    pub(super) fn headers(row: &str) -> Vec<String> {
        cells(row).into_iter().take(64).map(|cell| collapse(cell.trim_matches(['*', '`'])).to_lowercase()).collect()
    }

    pub(super) fn under(headers: &[String]) -> Self {
        let singular =
            |title: &str| title.trim().replace("ies", "y").replace("sses", "ss").trim_end_matches('s').to_owned();
        let is_one_of = |column: usize, titles: &str| {
            let header = headers.get(column).map_or("", String::as_str);
            header.split('/').any(|part| titles.split(' ').any(|title| singular(title) == singular(part)))
        };
        // The names may stand behind a column that only sorts them.
        let name_column =
            usize::from(is_one_of(0, "# kind category group") && is_one_of(1, &format!("{EXPORTS} name")));
        let kinds = [
            (NO_EXPORTS, Listed::Parameters),
            ("method member", Listed::Members),
            (EXPORTS, Listed::Exports),
            ("name signature", Listed::Names),
        ];
        let kind = kinds.into_iter().find(|(titles, _)| is_one_of(name_column, titles));
        let is_signature = |header: &String| {
            regex!(r"^([a-z]+ )?(signature|declaration|prototype)s?$").is_match(header)
                && !stance::disowns_column(header)
        };
        Self {
            name_column,
            lists: kind.map_or(Listed::Other, |(_, lists)| lists),
            signature_column: headers.iter().position(is_signature),
            has_key_parameters: headers.iter().any(|header| KEY_PARAMETERS.contains(&header.as_str())),
        }
    }
}
