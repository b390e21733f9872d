//! What kind of source line an `[AST:]` citation lands on.

use crate::base::regex;
use crate::base::text::mentions;
use crate::semantic::{Bindings, semantics};
use crate::skill::citation::Lines;
use crate::source::SourceFile;
use crate::syntax::Outline;

/// What the line is, if no syntax match could give it. The inside of what may be its subject passes.
pub(super) fn landing(
    file: &SourceFile,
    outline: &Outline,
    lines: &Lines,
    subjects: &[&Bindings<'_>],
    sentence: &str,
) -> Option<&'static str> {
    let line = lines.first.value;
    let code = file.text().line(line).trim();
    let offset = file.text().span_of(code).start;
    let (next, around) = (outline.starting_at(line).first(), outline.around(line, offset));
    let is_comment = file.language.is_some_and(|language| language.is_comment(code));
    // Bodies are not outlined, but they hold definitions too.
    let nested = regex!(
        r"^((export|default|async|pub|static) +)*(def|class|function\*?|const|let|var|interface|enum|fn|func|struct) +[^ =]"
    );
    // The macro around an item counts among its decorators.
    let is_invocation = regex!(r"^[\w:]+!").is_match(code);
    let opens_group = outline.implementations.iter().any(|block| file.text().line_of(block.span.start) == line)
        || file.language.is_some_and(|language| semantics(language).opens_group(code));
    if next.is_some_and(|definition| definition.line <= line.max(lines.end()))
        || outline.stars.iter().any(|star| star.line == line)
        || opens_group
    {
        None
    } else if code.is_empty() {
        Some("blank")
    } else if is_comment {
        Some("a comment")
    } else if next.is_some_and(|definition| definition.decorators.iter().any(|decorator| decorator.contains(&offset)))
        && !is_invocation
    {
        Some("a decorator")
    } else if subjects.iter().any(|subject| subject.encloses(line))
        || around.is_some() && nested.is_match(code)
        || outline.damaged
        || outline.is_in_macro(&file.text().span_of(code))
        || around.is_some_and(|definition| subjects.is_empty() || mentions(sentence, &definition.name))
    {
        None
    } else {
        Some("no definition")
    }
}
