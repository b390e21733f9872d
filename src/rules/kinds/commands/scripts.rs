//! Which file a command line means by the path of a script, and whether the skill ships it.

use std::path::{Path, PathBuf};

use super::Claim;
use crate::base::regex;
use crate::base::text::is_among;
use crate::rules::kinds::case::Case;
use crate::rules::kinds::examined::Ruling;
use crate::rules::registry::Rule;
use crate::semantic::programs::Hint;
use crate::skill::snippet::Content;
use crate::skill::{Form, Skill};
use crate::source::path;
use crate::syntax::shell::{HOLE, Word};

pub(super) enum Located {
    /// With its path in the skill.
    Shipped(String),
    /// It stands where the skill's scripts do, and is none of them.
    Unshipped(String, Ruling),
    /// The reader's, or their project's.
    Elsewhere,
}

pub(super) fn locate<'c, 'a>(case: &Case<'c, 'a>, claim: &Claim<'c, 'a>, word: &Word) -> Located {
    let (layout, paths) = (&case.skill.layout, &case.skill.bundle.paths);
    let behind_name = word.text.rsplit_once(&format!("/{}/", layout.name)).map(|(_, rest)| rest);
    let behind_variable = word.text.rsplit_once(HOLE).map(|(_, rest)| rest.strip_prefix('/').unwrap_or("/"));
    let inside = behind_name.or(behind_variable).unwrap_or(&word.text);
    let folder = path::parent(&claim.snippet.page.name);
    let Some(inside) = path::normalize(inside)
        .or_else(|| path::join(folder, inside))
        .filter(|_| layout.form == Form::Package && !inside.contains(HOLE))
    else {
        return Located::Elsewhere;
    };
    let folders = ["", folder, "scripts"];
    if let Some(shipped) = folders.iter().filter_map(|folder| path::join(folder, &inside)).find(|it| paths.contains(it))
    {
        return Located::Shipped(shipped);
    }
    let own_folder = regex!(
        r#"(?i)^["']?[$<{\[]+(claude_|this[-_ ]|path[-_ /]to[-_ /](this[-_])?)?(skill[-_ ]?(dir|directory|root|path|folder|home)?|base_?dir)[>}\]]*["']?/"#
    );
    let is_anchored =
        word.text.contains(&format!("skills/{}/", layout.name)) || own_folder.is_match(claim.snippet.slice(&word.span));
    let is_script = regex!(r"^scripts/[\w./-]+\.(py|[cm]?[jt]s|sh|rb|ps1)$").is_match(&inside);
    let is_placeholder =
        regex!(r"(?i)/(your|my|some|example|foo|xxx|script\b|script[-_]?name|name\b)").is_match(&inside);
    if !is_script || is_placeholder || claim.code.bundled.is_some() || behind_variable.is_some() && !is_anchored {
        return Located::Elsewhere;
    }
    let ruling = match why_not_missing(case, claim, &inside, is_anchored) {
        Some(doubt) => Ruling::Unverifiable(format!("the skill has no such script, but {doubt}")),
        None => {
            let namesake = paths.iter().find(|own| path::stem(own).eq_ignore_ascii_case(path::stem(&inside)));
            Ruling::Fails(
                Rule::ScriptMissing,
                format!("the skill has no {inside}"),
                namesake.map(|it| Hint::note(format!("it has {it}"))).unwrap_or_default(),
            )
        }
    };
    Located::Unshipped(inside, ruling)
}

fn why_not_missing<'c, 'a>(
    case: &Case<'c, 'a>,
    claim: &Claim<'c, 'a>,
    script: &str,
    is_anchored: bool,
) -> Option<&'static str> {
    let (layout, name) = (&case.skill.layout, path::file_name(script));
    let snippets =
        || case.reading.pages.iter().flat_map(|code| code.snippets.fences.iter().chain(&code.snippets.spans));
    let makes = regex!(r"(?i-u)\b(creates?|created|creating|save|write|copy|generates?|generated|add)\b");
    let is_made = snippets().any(|snippet| match snippet.content {
        Content::Code(..) | Content::Untagged(_) => {
            snippet.line() > 0 && snippet.code.lines().take(2).chain(snippet.words_around()).any(|it| it.contains(name))
        }
        Content::Shell => snippet
            .code
            .lines()
            .any(|it| it.contains(name) && regex!(r"^\s*(cat|tee|cp|curl|wget|touch) ").is_match(it)),
        _ => snippet.code.ends_with(script) && !snippet.code.contains(' ') && makes.is_match(snippet.words_around()[0]),
    });
    let has_it = |folder: &Path| folder.join(script).symlink_metadata().is_ok();
    let around = layout.package.ancestors().take_while(|folder| folder.starts_with(&layout.project));
    let commands = || claim.code.scripts().flat_map(|(_, parsed)| &parsed.commands).map(|words| words[0].text.as_str());
    if has_it(&layout.package) {
        Some("something of that name, which is not read")
    } else if is_made {
        Some("it may tell its reader to make it")
    } else if snippets().any(|snippet| snippet.code.contains("git clone")) {
        Some("a repository that it clones may")
    } else if around.chain(layout.folders_beside().iter().map(PathBuf::as_path)).any(has_it) {
        Some("its project or a skill beside it has one")
    } else if is_anchored {
        None
    } else if case
        .context
        .trees()
        .any(|(source, tree)| path::join(&source.root, script).is_some_and(|it| tree.has(&it)))
    {
        Some("its library has one")
    } else if commands().any(|program| program == "cd") {
        Some("it may be run in another folder")
    } else if names_another_skill(case.skill) {
        Some("it speaks of another skill, which may")
    } else if is_about_a_project(claim) {
        Some("it may be one of the reader's project")
    } else {
        let ships_some = case.skill.bundle.paths.iter().any(|own| own.starts_with("scripts/"));
        (!ships_some).then_some("it ships none at all, so this may be one of the reader's project")
    }
}

/// By the words that lead to the command, or by the other commands of its fence.
fn is_about_a_project(claim: &Claim<'_, '_>) -> bool {
    let tools = "git make npm pnpm yarn cargo go docker kubectl helm terraform pytest";
    let own_fence = claim.code.scripts().filter(|(fence, _)| std::ptr::eq(*fence, claim.snippet));
    let mut programs = own_fence.flat_map(|(_, parsed)| &parsed.commands).map(|words| words[0].text.as_str());
    let speaks_of_one = |words: &&str| regex!(r"(?i-u)\b(your|projects?|repos?|repository|codebase)\b").is_match(words);
    claim.snippet.words_around().iter().take(3).any(speaks_of_one) || programs.any(|program| is_among(tools, program))
}

/// As in "use the **glaze-recipes** skill".
fn names_another_skill(skill: &Skill) -> bool {
    let naming = regex!(r"(?i-u)(?:[*`]([a-z][a-z0-9-]+)[*`]+|([a-z0-9]+(?:-[a-z0-9]+)+)|\bthe ([a-z0-9]+)) skill\b");
    let all = skill.pages.iter().flat_map(|page| naming.captures_iter(page.text().as_str()));
    let mut names = all.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str().to_lowercase()));
    names.any(|name| !skill.layout.name.contains(&name) && !is_among("same whole entire current installed this", &name))
}
