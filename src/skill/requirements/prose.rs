//! The versions that stand beside a name in a skill's description, its title or a section on requirements.

use serde_json::Value;

use super::front_matter::Fields;
use crate::base::regex;
use crate::skill::Page;
use crate::skill::markdown::Block;
use crate::skill::stance::hints_at_old_version;

/// The statements that are looked at.
const STATEMENTS: usize = 256;

/// Each word with the version beside it, the one that counts first.
pub(super) fn stated(page: &Page, fields: &Fields) -> Vec<(String, String)> {
    let description = fields.get("description").and_then(Value::as_str);
    let title = page.sections().next().map(|section| section.title);
    let is_on_requirements =
        regex!(r"(?i-u)\b(require(ments?|s|d)|prerequisites?|compatib(le|ility)|dependencies)\b|^(\w+ )?versions?$");
    let sections =
        page.sections().filter(|section| is_on_requirements.is_match(section.title) && !tells_of_others(section.title));
    let lines = sections
        .flat_map(|section| page.lines_from(section.lines.start + 1).take_while(|line| line.block != Block::Heading));
    let in_sections = lines.filter(|line| line.block == Block::Prose).map(|line| line.content);
    let sentences = description.into_iter().chain(title).chain(in_sections).flat_map(|text| text.split(". "));
    let sentences = sentences.filter(|sentence| sentence.contains(|c: char| c.is_ascii_digit())).take(STATEMENTS);
    sentences.filter(|sentence| !tells_of_others(sentence)).flat_map(pairs).take(STATEMENTS).collect()
}

/// Whether a version in it may be one that the skill is not about.
fn tells_of_others(sentence: &str) -> bool {
    let others = regex!(
        r"(?i-u)migrat|upgrad|history|change|\b(from|before|until|unlike|vs|not|no longer|earlier|below|if|add(s|ed)|introduce[sd]|removed|since|new in)\b"
    );
    others.is_match(sentence) || hints_at_old_version(sentence)
}

/// As in "Requires kiln 1.4+". Of "kiln 1 or 2" no one version is meant.
pub(super) fn pairs(text: &str) -> Vec<(String, String)> {
    let pair = regex!(
        r"(?x-u) (?<word> [\w@][\w@/.-]*? ) (?: \ +version\ + | \ + | @ | \b )
          (?<version> (?:[=~]=|[<>]=?|\^) \ ? v? [0-9][0-9.]* (?: ,\ ?<[0-9][0-9.]* )? | \b v? [0-9]+ (?:\.(?:[0-9]+|x))* \+? )
          (?: (?<open> \ (?:or|and)\ (?:later|newer|above|higher|up) )
            | (?<other> [\w%] | -(?i:era|style) | \ (?i:server|daemon|engine|desktop|cluster|instance|database) | \ ?(?:-|/|,|&|and|or|to|through)\ ?v?[0-9] ) )?"
    );
    let sets_floors = regex!(r"(?i-u)\b(min|minimum|at least)\b").is_match(text);
    let text = text.replace(['`', '*'], "").replace('≥', ">=").replace('–', "-");
    let found = pair.captures_iter(&text).filter(|found| found.name("other").is_none());
    let entry = |found: regex::Captures<'_>| {
        let (version, is_open) = (found["version"].trim_end_matches('.'), sets_floors || found.name("open").is_some());
        let is_bare = version.starts_with(|c: char| c == 'v' || c.is_ascii_digit()) && !version.ends_with('+');
        (found["word"].to_lowercase(), format!("{version}{}", if is_open && is_bare { "+" } else { "" }))
    };
    // A port, a status code or a year is no version.
    found
        .map(entry)
        .filter(|(word, version)| !regex!(r"^[0-9]{3,}$").is_match(version) && !word.ends_with(['.', '-']))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::pairs;

    #[test]
    fn a_version_belongs_to_the_word_before_it() {
        let cases = [
            ("Covers **Kiln** 1.x.", "kiln 1.x"),
            ("`kiln>=1.2, <2` and @pots/clay@4", "kiln >=1.2, <2; @pots/clay 4"),
            ("From kiln 2-era idioms to kiln 3", "kiln 3"),
            ("kiln v3 or later", "kiln v3+"),
            ("Minimum: kiln 7.0, and a Redis 4.0 server", "kiln 7.0+"),
            ("kiln 1.x and 2.x, clay 3D, hono 404, glaze 10x faster, slip 5%", ""),
        ];
        for (text, expected) in cases {
            let found: Vec<_> = pairs(text).iter().map(|(word, version)| format!("{word} {version}")).collect();
            assert_eq!(found.join("; "), expected, "{text}");
        }
    }
}
