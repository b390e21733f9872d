//! The extras in install lines, as in `pip install "kiln[gas]"`.

use super::case::Case;
use super::examined::{Examined, Ruling, Word};
use super::kind::Kind;
use crate::base::regex;
use crate::base::text::{Span, folded, listed};
use crate::rules::check::ClaimKind;
use crate::rules::registry::Rule;
use crate::semantic::examples::Release;
use crate::semantic::programs::Hint;
use crate::skill::requirements::Install;
use crate::source::{Contents, Sought};

pub(super) struct Extras;

impl Kind for Extras {
    type Claim<'c, 'a: 'c> = (&'c Install<'a>, &'c str);

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<Self::Claim<'c, 'a>> {
        let may_have_some =
            case.pages().any(|code| regex!(r"(install|add) .*[A-Za-z0-9]\[").is_match(code.page().text().as_str()));
        let installs = may_have_some.then(|| case.reading.installs()).into_iter().flatten();
        let placeholder = regex!(
            r"^(extras?|features?|providers?|name|option|backend|integration|group|x+|foo|bar|[a-c])(-?[0-9a-c]|-name)?$|^(your|my)-"
        );
        let all = installs.flat_map(|install| install.spec.extras.iter().map(move |extra| (install, extra.as_str())));
        all.filter(|(_, extra)| !placeholder.is_match(extra)).collect()
    }

    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, claims: Vec<Self::Claim<'c, 'a>>) -> Examined<'a> {
        let mut examined = Examined::default();
        for (install, extra) in claims {
            let Some(Ok(package)) = case.model.contents(Sought::Package(install.spec.ecosystem, &install.spec.name))
            else {
                examined.reach.unread_extras.insert(install.spec.name.clone());
                continue;
            };
            let (name, release) = (format!("{}[{extra}]", package.name), Release::of(&package));
            let misfit = || {
                let version = package.version.as_deref()?;
                let own = (!install.spec.admits(version))
                    .then(|| format!("the line is for {}, and another version is read", install.spec));
                own.or_else(|| case.misfit(install.page, &package.name, version))
            };
            let word = Word {
                kind: ClaimKind::Extra,
                page: install.page,
                span: place_of(install, extra),
                name: &name,
                release: Some(&release),
            };
            examined.add_word(case, word, ruling(&package, extra).unless(misfit));
        }
        examined
    }
}

fn ruling(package: &Contents<'_>, extra: &str) -> Ruling {
    match &package.extras {
        None => Ruling::Unverifiable(format!("only a build of `{}` lists its extras", package.name)),
        Some(all) if all.iter().any(|own| own == extra) => Ruling::Holds,
        Some(all) => {
            let shown = Vec::from_iter(all.iter().map(String::as_str));
            let hint = if all.is_empty() { "it has none".to_owned() } else { format!("it has {}", listed(&shown)) };
            Ruling::Fails(
                Rule::ExtraMissing,
                format!("there is no extra `{extra}`"),
                Hint { note: Some(hint), ..Hint::near(extra, all.iter()) },
            )
        }
    }
}

/// The span of `extra` after the name of its package, or else that of the whole install.
fn place_of(install: &Install<'_>, extra: &str) -> Span {
    let text = install.page.text();
    let rest =
        text.slice(&(install.span.end..text.line_span(text.line_of(install.span.end)).end.max(install.span.end)));
    let mut words = regex!(r"[A-Za-z0-9._-]+").find_iter(rest).map(|word| word.as_str());
    words.find(|word| folded(word) == folded(extra)).map_or(install.span.clone(), |word| text.span_of(word))
}
