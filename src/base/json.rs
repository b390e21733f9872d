//! JSON values that keep their place in the file, so that a fix can change only the bytes it must.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::error::{Error, Result};
use super::limits;
use super::text::{Document, Position};

/// One valid JSON value, as the slice of its document that spells it. It is parsed a level at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Json<'a>(&'a str);

/// The members of an object, in the file's order.
#[derive(Debug, Default)]
pub(crate) struct Object<'a>(Vec<(Cow<'a, str>, Json<'a>)>);

impl Document {
    /// The document as `T`, with errors that name the place.
    pub(crate) fn parse_json<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        if let Some(offset) = too_deep(self.text.as_str()) {
            return Err(Error::too_deep().in_file(&self.path).at(self.text.position(offset)));
        }
        serde_json::from_str(self.text.as_str()).map_err(|cause| {
            let position = Position { line: cause.line().max(1) as u32, column: cause.column().max(1) as u32 };
            let message = cause.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
            let error = match cause.classify() {
                serde_json::error::Category::Eof => {
                    Error::invalid("the JSON is cut off", "restore the whole file, from git or by writing it again")
                }
                serde_json::error::Category::Data => Error::invalid(message, "correct the value at that place"),
                _ => Error::invalid(format!("not valid JSON: {message}"), "correct the syntax at that place"),
            };
            error.in_file(&self.path).at(position)
        })
    }

    pub(crate) fn json_object(&self) -> Result<Object<'_>> {
        if self.text.as_str().trim_start().starts_with('{') {
            return self.parse_json();
        }
        Err(self.wrong_type("the file", Json(self.parse_json::<&RawValue>()?.get()), "an object"))
    }

    pub(crate) fn wrong_type(&self, what: &str, found: Json<'_>, wanted: &str) -> Error {
        let problem = format!("{what} is {}, not {wanted}", found.kind());
        self.invalid(self.text.span_of(found.raw()).start, problem, format!("make it {wanted}"))
    }
}

/// The offset of the first bracket past the nesting limit.
fn too_deep(text: &str) -> Option<usize> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0_usize);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => at = end_of_string(bytes, at)?,
            b'[' | b'{' if depth == limits::NESTING => return Some(at),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    None
}

/// The offset of the quote that closes the one at `at`.
fn end_of_string(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += 1 + memchr::memchr2(b'"', b'\\', bytes.get(at + 1..)?)?;
        if bytes[at] == b'"' {
            return Some(at);
        }
        at += 1;
    }
}

impl<'a> Json<'a> {
    pub(crate) fn raw(self) -> &'a str {
        self.0
    }

    pub(crate) fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub(crate) fn kind(self) -> &'static str {
        match self.0.as_bytes().first() {
            Some(b'{') => "an object",
            Some(b'[') => "a list",
            Some(b'"') => "a string",
            Some(b't' | b'f') => "a boolean",
            Some(b'n') => "null",
            _ => "a number",
        }
    }

    pub(crate) fn string(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inner.contains('\\') { serde_json::from_str(self.0).ok().map(Cow::Owned) } else { Some(inner.into()) }
    }

    /// A string without its stray spaces; a blank one says nothing.
    pub(crate) fn trimmed(self) -> Option<String> {
        Some(self.string()?.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// A whole number, also one written as a string or as `12.0`.
    pub(crate) fn integer(self) -> Option<i64> {
        let written = self.0.trim_matches('"').trim();
        let (whole, fraction) = written.split_once('.').unwrap_or((written, ""));
        whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
    }

    pub(crate) fn items(self) -> Option<Vec<Json<'a>>> {
        let items: Vec<&RawValue> = self.0.starts_with('[').then(|| serde_json::from_str(self.0).ok())??;
        Some(items.into_iter().map(|item| Json(item.get())).collect())
    }

    pub(crate) fn object(self) -> Option<Object<'a>> {
        self.0.starts_with('{').then(|| serde_json::from_str(self.0).ok())?
    }
}

impl<'a> Object<'a> {
    /// The value of `key`, a null too. Of a repeated key the last counts, as in SKF.
    pub(crate) fn slot(&self, key: &str) -> Option<Json<'a>> {
        self.0.iter().rev().find(|(name, _)| name == key).map(|(_, value)| *value)
    }

    /// The value of `key`, unless it is absent or null.
    pub(crate) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.slot(key).filter(|value| !value.is_null())
    }

    pub(crate) fn text(&self, key: &str) -> Option<String> {
        self.get(key)?.trimmed()
    }

    pub(crate) fn members(&self) -> impl DoubleEndedIterator<Item = (&str, Json<'a>)> {
        self.0.iter().map(|(name, value)| (&**name, *value))
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;

        impl<'de> Visitor<'de> for Members {
            type Value = Object<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                #[derive(serde::Deserialize)]
                struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

                let mut members = Vec::with_capacity(16);
                while let Some((Key(name), value)) = map.next_entry::<Key<'de>, &RawValue>()? {
                    members.push((name, Json(value.get())));
                }
                Ok(Object(members))
            }
        }

        deserializer.deserialize_map(Members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_do_not_nest() {
        let brackets = "[".repeat(limits::NESTING);
        assert_eq!(too_deep(&format!(r#"["\"{brackets}", "{brackets}\"#)), None);
        assert_eq!(too_deep(&format!(r#"["\\",{brackets}"#)), Some(5 + limits::NESTING));
    }
}
