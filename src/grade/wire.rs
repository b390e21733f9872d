//! JSON as SKF writes it.

use std::fmt::Write;

use serde::Serialize;

/// Indented by two spaces, with a final newline.
pub(super) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string") + "\n"
}

/// The same JSON in ASCII, with nothing that a terminal or a CI runner would obey.
pub(super) fn inert(json: &str) -> String {
    let mut ascii = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => ascii.push(byte.into()),
            _ => _ = write!(ascii, "\\u{unit:04x}"),
        }
    }
    ascii.replace("##[", "##\\u005b")
}

#[cfg(test)]
mod tests {
    #[test]
    fn inert_json_holds_the_same_value() {
        let text = "é\u{9b}\u{7f}\u{202e}😀\\##[group]";
        let json = super::inert(&super::pretty(&text));
        assert!(json.is_ascii() && !json.contains("##["));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
