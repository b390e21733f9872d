//! What a class, interface, enum or alias says itself, and what `new` takes.

use super::augmentations;
use super::files::is_declaration;
use super::object_type::Parts;
use crate::base::regex;
use crate::base::text::is_word_char;
use crate::semantic::answer::Answer;
use crate::semantic::callable::Callable;
use crate::semantic::class::{Ancestor, Base, ClassBody, KnownClass, Mro};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::source::SourceFile;
use crate::syntax::Kind;
use crate::syntax::ast::{Call, Expr, ExprKind, Node};
use crate::syntax::tokens::is_comment_line;

/// The prelude has its members.
static BUILTIN: KnownClass = KnownClass { members: "", is_nominal: false, is_enum: false };

/// The class, the interfaces and the enums of one name are one type.
pub(super) fn merged<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Symbol<'t>> {
    let (file, owner) = (class.file, &class.definition.owner);
    if file.is_detached() {
        return vec![class];
    }
    let mut all = Symbol::all_named(file, owner, class.name());
    all.extend(augmentations::added(model, (file, owner), class.name()));
    all.retain(|own| matches!(own.definition.kind, Kind::Class | Kind::Interface | Kind::Enum));
    // The class is what can be constructed.
    all.sort_by_key(|own| own.definition.kind != Kind::Class);
    if all.contains(&class) { all } else { vec![class] }
}

pub(super) fn body<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> ClassBody<'t> {
    // The outline may lack another declaration of it.
    let may_lack_a_part = || {
        let text = class.file.text();
        let is_declared = |&at: &usize| ["interface ", "class "].iter().any(|word| text.as_str()[..at].ends_with(word));
        let known = class
            .file
            .outline()
            .map_or(0, |outline| outline.named(class.name()).filter(|own| own.kind.is_type()).count());
        text.find_word(class.name(), 0..text.as_str().len()).filter(is_declared).count() > known
    };
    let opening = match class.definition.kind {
        _ if class.file.outline().is_ok_and(|outline| outline.damaged) && may_lack_a_part() => {
            Some(Reason::Unreadable(class.file.path.clone()))
        }
        Kind::Class if has_code(class) && (makes_members(model, class) || is_patched(class.file, class.name())) => {
            Some(Reason::Open(class.name().to_owned()))
        }
        _ => class.decorators().next().map(|decorator| Reason::Decorator(decorator.to_owned())),
    };
    let bases = Parts::of(class).bases.into_iter().flat_map(|base| bases(model, class, base));
    ClassBody::new(class, bases.collect(), class.children().collect(), opening)
}

fn has_code(class: Symbol<'_>) -> bool {
    class.definition.kind != Kind::Interface && !is_declaration(class.file)
}

fn has_expression(class: Symbol<'_>, is_meant: impl Fn(Node<'_>) -> bool) -> bool {
    let Some(tree) = class.class_head() else { return true };
    let mut is_found = false;
    Node::Class(tree).walk(&mut |node| {
        is_found |= is_meant(node);
        !is_found
    });
    is_found
}

/// Whether it gives itself members by computed names, or hides behind a proxy.
fn makes_members<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> bool {
    let is_symbol = |key: &Expr| {
        let constant = key.name().and_then(|name| model.shallow_lookup().name(class.file, "", name).declaration());
        let made = constant.and_then(|it| it.initialiser()?.call());
        made.is_some_and(|call| call.callee.root_name() == Some("Symbol"))
    };
    let is_computed = |target: &Expr| matches!(&target.kind, ExprKind::Subscript(owner, _) if owner.root_name() == Some("this") && owner.attribute().is_none() || matches!(&owner.kind, ExprKind::Cast(_)));
    let adds = |call: &Call| match call.callee.last_name() {
        Some("defineProperty")
            if call.positional().nth(1).is_some_and(|key| key.text().is_some() || is_symbol(key)) =>
        {
            false
        }
        Some("assign" | "defineProperty" | "defineProperties") => {
            call.positional().next().is_some_and(|it| it.mentions("this"))
        }
        other => other == Some("Proxy"),
    };
    has_expression(class, |node| {
        node.targets().into_iter().any(is_computed) || node.expr().and_then(Expr::call).is_some_and(adds)
    })
}

fn bases<'t>(model: &'t Model<'t>, class: Symbol<'t>, written: &'t Expr) -> Vec<Base<'t>> {
    let (path, text) = (written.applied().0, class.file.slice(&written.applied().0.span));
    if model.type_parameters(class).iter().any(|own| own.name == text) {
        return vec![Base::unknown(text)];
    }
    match model.shallow_lookup().expr(class.file, &class.definition.owner, path) {
        Answer::Absent if matches!(text, "Error" | "Iterable" | "AsyncIterable") => {
            vec![Base::Known(text.to_owned(), &BUILTIN)]
        }
        // A class extends a value, which an interface of the same name need not describe.
        answer
            if class.definition.kind == Kind::Class
                && answer.declarations().all(|base| base.definition.kind != Kind::Class) =>
        {
            vec![Base::unknown(text)]
        }
        answer => Base::all_of(&answer, text),
    }
}

/// Whether `file` hands `name` to something that adds members, reaches for its prototype, or sets a computed key on it.
pub(super) fn is_patched(file: &SourceFile, name: &str) -> bool {
    let text = file.text().as_str();
    let adds_members = regex!("^(assign|inherits|definePropert(y|ies))$|[Mm]ixins?$");
    let patches = regex!(r"^(\.prototype|\[[^\n;=]+\] *(\?\?|\|\|)?=[^=>])");
    let is_code = |at: &usize| !is_comment_line(file.text().line(file.text().line_of(*at)));
    file.text().find_word(name, 0..text.len()).any(|at| {
        let callee = text[..at].strip_suffix('(').and_then(|before| before.rsplit(|c| !is_word_char(c)).next());
        let is_handed = callee.is_some_and(|callee| adds_members.is_match(callee));
        (is_handed || patches.is_match(&text[at + name.len()..])) && is_code(&at)
    })
}

pub(super) fn may_supply<'t>(model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason> {
    let of_any_object = regex!(
        "^(__.*|constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|toLocaleString|toString|valueOf)$"
    );
    if of_any_object.is_match(name) {
        return Some(Reason::Implicit);
    }
    let is_spelling =
        |node: Node<'_>| node.expr().is_some_and(|expr| expr.attribute().map(|it| it.1).or(expr.text()) == Some(name));
    if class.definition.kind == Kind::Class && has_code(class) && has_expression(class, is_spelling) {
        return Some(Reason::Spelled(class.file.path.clone()));
    }
    let all = model.merged(class);
    // An empty interface is there for others to add to.
    let is_empty = |own: &Symbol<'t>| {
        own.definition.kind == Kind::Interface
            && own.class_head().is_some_and(|it| it.members.is_empty() && it.bases.is_empty())
    };
    all.iter()
        .all(is_empty)
        .then(|| Reason::Open(class.name().to_owned()))
        .or_else(|| augmentations::may_add(model, class, &all, name))
}

pub(super) fn constructor<'t>(model: &'t Model<'t>, mro: &Mro<'t>) -> Result<Vec<Callable<'t>>, Reason> {
    for ancestor in &mro.ancestors {
        let body = match ancestor {
            Ancestor::Declared(body) => body,
            Ancestor::Known(name, _) => return Err(Reason::Base(name.clone())),
            Ancestor::Unknown(reason) => return Err(reason.clone()),
        };
        let declared = model.signatures(&body.named("constructor").iter().copied().collect());
        if !declared.is_empty() {
            return Ok(declared);
        } else if let Some(reason @ (Reason::Decorator(_) | Reason::Unreadable(_))) = &body.opening {
            return Err(reason.clone());
        }
    }
    Ok(vec![model.solver(mro.class.language()).implicit_constructor(mro.class)])
}
