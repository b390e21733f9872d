//! What a library says of a definition, in its docstring or in the comments before it.

use super::outline::{Definition, Kind};
use super::{Language, comments, python};
use crate::base::regex;
use crate::base::text::{Text, collapse, is_among, words};

/// Its lines, without the marks of a comment and their indent.
pub(crate) fn documentation<'a>(language: Language, text: &'a Text, definition: &Definition) -> Vec<&'a str> {
    if language == Language::Python {
        return python::docstring(text, definition).into_iter().flat_map(str::lines).map(str::trim).collect();
    }
    let words = |line: &'a str| line.trim_end_matches("*/").trim_start_matches(['/', '*', '!']).trim();
    let prose = comments::leading_comments(text, definition).filter(|line| !line.starts_with('#'));
    let mut lines: Vec<_> = prose.map(words).collect();
    lines.reverse();
    lines
}

/// The dotted name that its notices of deprecation give as its replacement, if they give one and set no condition.
pub(crate) fn replacement(language: Language, text: &Text, definition: &Definition) -> Option<String> {
    let documented = documentation(language, text, definition).join("\n");
    let paragraphs = regex!(r"(?is)deprecated.*?(?:\n\n|\n@|\z)").find_iter(&documented).map(|it| it.as_str());
    let decorators = definition.decorators.iter().map(|span| text.slice(span));
    let attributes = comments::leading_comments(text, definition).filter(|line| line.starts_with("#["));
    let body = definition.body.as_ref().filter(|_| definition.kind == Kind::Function).map_or("", |it| text.slice(it));
    let warnings = regex!(r"(?s)\bwarn\(.*?Warning").find_iter(body).map(|it| it.as_str());
    let notices = paragraphs.chain(decorators).chain(attributes).chain(warnings);
    let mut names = Vec::new();
    for notice in notices.filter(|notice| regex!("(?i)deprecat").is_match(notice)) {
        // Strings that stand side by side are one.
        let notice = collapse(&regex!(r#"["']\s+f?["']"#).replace_all(notice, ""));
        let naming = regex!(concat!(
            r"(?i:\buse|\brenamed(?: to)?|in favou?r of|(?:replaced|superseded) (?:by|with)):? (?:the )?(?::[a-z:]+:)?",
            r#"(?:\{@link(?:code)? |\[?`+~?\.?|\[|')?([A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*)(?:\(\))?(?:\}|`+\]?|\]|')?"#,
            r#"(?: (?:method|function|class|property|attribute))?(?: instead)?(\. |\.?["']|\.?$|.)"#
        ));
        if !is_stock_phrase(&naming.replace_all(&notice, " "), &definition.name) {
            return None;
        }
        for found in naming.captures_iter(&notice) {
            // Whatever goes on in the same sentence may ask for other arguments too.
            let ends_sentence = found[2].is_empty() || found[2].starts_with(['.', '"', '\'']);
            names.push(ends_sentence.then(|| found[1].replace("::", ".").replace('#', ".")));
        }
    }
    let names: Vec<_> = names.into_iter().collect::<Option<_>>()?;
    let longest = names.iter().max_by_key(|name| name.len())?;
    names.iter().all(|name| name.rsplit('.').next() == longest.rsplit('.').next()).then(|| longest.clone())
}

/// Whether `notice` says no more than that `name` is going away. Any other word may be a condition or a caveat.
fn is_stock_phrase(notice: &str, name: &str) -> bool {
    const STOCK: &str = "a alias an and as at attribute be been being by call category class constant deprecate \
                         deprecated deprecation f from func function future has have in instead is it later longer \
                         major message meth method minor msg next no none note now of please property release remove \
                         removed self since soon stacklevel supported the this to true upcoming version versions warn \
                         warning warnings was will";
    // Its own name, the library's before a version, and the class of a warning.
    let aside = regex!(r"[\w-]+ +[vV]?[0-9]+(\.[0-9x]+)*|\w*(Warning|Deprecated)\w*|\w+[.:#]+\b|\w*stack_?level\w*");
    let rest = aside.replace_all(notice, " ");
    let is_number = |word: &str| word.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
    words(&rest).all(|word| word == name || is_number(word) || is_among(STOCK, &word.to_lowercase()))
}
