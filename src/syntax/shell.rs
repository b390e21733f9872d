//! The commands in a piece of shell, as a skill writes it: with prompts, output and placeholders.

use tree_sitter::Node;

use super::concrete::descendants;
use super::reader::parse_text;
use crate::base::regex;
use crate::base::text::Span;

/// In a [`Word`], it stands for a variable, a placeholder or anything else that cannot be told.
pub(crate) const HOLE: char = '…';

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) span: Span,
    /// Without its quotes.
    pub(crate) text: String,
}

#[derive(Debug, Default)]
pub(crate) struct Script {
    /// The words of each command, in source order.
    pub(crate) commands: Vec<Vec<Word>>,
    /// The names of the variables that it sets.
    pub(crate) assigned: Vec<Word>,
    /// The names of its functions and aliases, which hide any program.
    pub(crate) defined: Vec<String>,
    /// Where it first does not parse.
    pub(crate) error: Option<usize>,
}

impl Word {
    pub(crate) fn known(&self) -> Option<&str> {
        (!self.text.contains(HOLE)).then_some(&self.text)
    }
}

impl Script {
    pub(crate) fn parse(code: &str) -> Self {
        let plain = plain(code);
        let mut script = Self::default();
        let Some(tree) = parse_text(&tree_sitter_bash::LANGUAGE.into(), &plain) else {
            return Self { error: Some(0), ..script };
        };
        // An error can swallow all that follows it. Line by line, the text of a here-document would pass for commands.
        if !tree.root_node().has_error() || plain.contains("<<") {
            script.add(tree.root_node(), &Source { code, start: 0 });
            return script;
        }
        for line in regex!(r"(?:\\\n|[^\n])+").find_iter(&plain).filter(|line| !line.as_str().trim().is_empty()) {
            match parse_text(&tree_sitter_bash::LANGUAGE.into(), line.as_str()) {
                Some(tree) => script.add(tree.root_node(), &Source { code, start: line.start() }),
                None => return Self { error: Some(line.start()), ..script },
            }
        }
        script
    }

    fn add(&mut self, root: Node<'_>, source: &Source<'_>) {
        let mut nodes = descendants(root, |node| !node.is_error());
        nodes.sort_by_key(Node::start_byte);
        for node in nodes {
            match (node.kind(), node.child_by_field_name("name")) {
                _ if node.is_error() => self.error = self.error.or(Some(source.span(node).start)),
                ("command", Some(name)) if !node.has_error() => {
                    let arguments: Vec<_> = node.children_by_field_name("argument", &mut node.walk()).collect();
                    let words: Vec<_> = [name].into_iter().chain(arguments).map(|word| source.word(word)).collect();
                    if let [first, alias, ..] = &words[..]
                        && first.text == "alias"
                    {
                        self.defined.extend(alias.text.split('=').next().map(str::to_owned));
                    }
                    self.commands.push(words);
                }
                ("function_definition", Some(name)) => self.defined.push(source.word(name).text),
                ("variable_assignment", Some(name)) => self.assigned.push(source.word(name)),
                _ => {}
            }
        }
    }
}

/// A piece of `code` that was parsed on its own, from `start`.
struct Source<'a> {
    code: &'a str,
    start: usize,
}

impl Source<'_> {
    fn span(&self, node: Node<'_>) -> Span {
        let [start, end] =
            [node.start_byte(), node.end_byte()].map(|at| self.code.floor_char_boundary(self.start + at));
        start..end
    }

    fn word(&self, node: Node<'_>) -> Word {
        let mut text = String::new();
        let mut pending = vec![node];
        while let Some(part) = pending.pop() {
            let written = &self.code[self.span(part)];
            match part.kind() {
                "command_name" | "concatenation" | "string" => {
                    pending.extend(Vec::from_iter(part.named_children(&mut part.walk())).into_iter().rev());
                }
                "word" | "number" | "variable_name" => text.push_str(&written.replace('\\', "")),
                "string_content" => text.push_str(written),
                "raw_string" => text.push_str(written.trim_matches('\'')),
                _ => text.push(HOLE),
            }
        }
        let placeholder = regex!(r"“.*”|<.*>|\[.*\]|\{.*\}|\.\.\.|[*<>\[\]{}]");
        Word { span: self.span(node), text: placeholder.replace_all(&text, "…").into_owned() }
    }
}

/// `code` without prompts and output, and with each placeholder as one word. Every offset holds.
fn plain(code: &str) -> String {
    let prompt = regex!(r"^[ \t]*(?:\([\w.-]+\) )?(?:[\w.-]+@[\w.-]+[\w:~/.-]*)?[$%❯] ");
    let (mut plain, mut is_continued, mut is_session) = (String::with_capacity(code.len()), false, false);
    for line in code.split_inclusive('\n') {
        let content = line.trim_end();
        is_session |= prompt.is_match(content);
        let margin = match prompt.find(content) {
            _ if is_continued => usize::from(content.starts_with("> ")),
            Some(prompt) => prompt.end(),
            None if is_session => content.len(),
            // As a notebook runs a command.
            None => usize::from(regex!("^![a-z]").is_match(content)),
        };
        is_continued = margin < content.len() && content.ends_with('\\');
        // Space behind the backslash is a slip, and the next line is still meant to go on.
        let (kept, ending) =
            if is_continued { (&content[margin..content.len() - 1], "\\") } else { (&content[margin..], "") };
        let newline = if line.ends_with('\n') { "\n" } else { "" };
        let padding = line.len() - content.len() - newline.len();
        plain.extend([&" ".repeat(margin), kept, &" ".repeat(padding), ending, newline]);
    }
    let placeholder =
        regex!(r"<[A-Za-z][^<>\n]*>|\{\{[^{}\n]*\}\}|“[^“”\n]*”|(?m:^|[ =])\[[^\[\s](?:[^\[\]\n]|\[[^\[\]\n]*\])*\]");
    let masked = |found: &regex::Captures<'_>| {
        let margin = found[0].len() - found[0].trim_start_matches([' ', '=']).len();
        format!("{}{}", &found[0][..margin], "_".repeat(found[0].len() - margin))
    };
    // Some write a comment as other languages do.
    placeholder.replace_all(&plain, masked).replace(" // ", " ## ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(code: &str) -> Vec<String> {
        let line = |words: Vec<Word>| Vec::from_iter(words.into_iter().map(|word| word.text)).join("|");
        Script::parse(code).commands.into_iter().map(line).collect()
    }

    #[test]
    fn what_a_skill_writes_around_its_commands() {
        assert_eq!(commands("$ kiln fire \\ \n> --now\nkiln fired\n"), ["kiln|fire|--now"]);
        assert_eq!(commands("kiln <a pot> [--vent [x]] --to=$TO 'b c' # --no\n"), ["kiln|…|…|--to=…|b c"]);
        assert_eq!(commands("a \"$(kiln ls)\" | tee log && b {dir}/x"), ["a|…", "kiln|ls", "tee|log", "b|…/x"]);
        assert_eq!(commands("kiln {{ a b }} “c d” e // f --g\n$ kiln\nh"), ["kiln|…|…|e", "kiln"]);
        assert_eq!(commands("cat <<EOF\nkiln melt\nEOF\n"), ["cat"]);
        assert_eq!(commands("it's (broken\nkiln cool\n").last().unwrap(), "kiln|cool");
    }
}
