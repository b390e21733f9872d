//! What a class, interface, enum or alias says itself, and what `new` takes.

use super::object_type;
use crate::base::regex;
use crate::base::text::is_word_char;
use crate::semantic::model::{Ancestor, Answer, Base, Body, KnownClass, Lookup, Model, Reason, Shape, Symbol};
use crate::semantic::signature::{Callable, Site};
use crate::source::SourceFile;
use crate::syntax::{Code, Kind};

static ERROR: KnownClass = KnownClass {
    members: "captureStackTrace cause isError message name prepareStackTrace stack stackTraceLimit",
    is_nominal: false,
};

static ITERABLE: KnownClass = KnownClass { members: "", is_nominal: false };

pub(super) fn body<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Body<'t> {
    let object = object_type::read(class).map(|(object, _)| object);
    let open = || Reason::Open(class.name().to_owned());
    let makes_members = regex!(
        r"Object\.(assign|definePropert(y|ies))\(this|\[\w+ ?: ?(string|number)\]|this\[[^\]\n]+\] *=[^=]|new Proxy"
    );
    let opening = match (class.definition.kind, &object) {
        _ if class.file.outline().is_ok_and(|outline| outline.damaged) => {
            Some(Reason::Unreadable(class.file.path.clone()))
        }
        (_, Some(object)) => object.indexes.iter().any(|index| takes_any_key(index)).then(open),
        (Kind::Class, _) if makes_members.is_match(class.code()) || is_patched(class.file, class.name()) => {
            Some(open())
        }
        (Kind::Class | Kind::Enum, _) => {
            class.decorators().next().map(|decorator| Reason::Decorator(decorator.to_owned()))
        }
        _ => Some(Reason::Value(class.name().to_owned())),
    };
    let written = object.map_or_else(|| class.heritage().collect(), |object| object.bases);
    let bases = written.into_iter().flat_map(|base| bases(model, class, base));
    Body::new(class, bases.collect(), class.children().collect(), opening)
}

/// Whether a member in square brackets is an index signature or a mapped key, and not one symbol.
fn takes_any_key(member: &str) -> bool {
    regex!(r"^[^\[]*\[\s*[\w$]+\s*(:|in\s)").is_match(member)
}

fn bases<'t>(model: &'t Model<'t>, class: Symbol<'t>, written: &'t str) -> Vec<Base<'t>> {
    let path = Code::read(class.language(), written, |code| Some(code.applied("<")?.0));
    let Some(path) = path.filter(|path| !Site::of(model, class).has_type_parameter(path)) else {
        return vec![Base::unknown(written)];
    };
    match Lookup::shallow(model).name(class.file, &class.definition.owner, path) {
        Answer::Absent if path == "Error" => vec![Base::Known(path.to_owned(), &ERROR)],
        Answer::Absent if matches!(path, "Iterable" | "AsyncIterable") => vec![Base::Known(path.to_owned(), &ITERABLE)],
        // A class extends a value, which an interface of the same name need not describe.
        answer
            if class.definition.kind == Kind::Class
                && answer.declarations().all(|base| base.definition.kind != Kind::Class) =>
        {
            vec![Base::unknown(path)]
        }
        answer => Base::all_of(&answer, path),
    }
}

/// Whether `file` hands `name` to something that adds members, or reaches for its prototype.
pub(super) fn is_patched(file: &SourceFile, name: &str) -> bool {
    let text = file.text().as_str();
    let adds_members = regex!("^(assign|inherits|definePropert(y|ies))$|[Mm]ixins?$");
    file.text().find_word(name, 0..text.len()).any(|at| {
        let callee = text[..at].strip_suffix('(').and_then(|before| before.rsplit(|c| !is_word_char(c)).next());
        callee.is_some_and(|callee| adds_members.is_match(callee)) || text[at + name.len()..].starts_with(".prototype")
    })
}

pub(super) fn may_supply(class: Symbol<'_>, name: &str) -> Option<Reason> {
    let of_any_object = regex!(
        "^(__.*|constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|toLocaleString|toString|valueOf)$"
    );
    if of_any_object.is_match(name) {
        return Some(Reason::Implicit);
    }
    // A constructor's parameter or an assignment to `this` may be a member. Declarations have neither.
    let has_code = class.definition.kind == Kind::Class && !super::files::is_declaration(class.file);
    let is_spelled = has_code && class.file.text().spells_in(name, class.definition.span.clone());
    is_spelled.then(|| Reason::Spelled(class.file.path.clone()))
}

pub(super) fn constructor<'t>(model: &'t Model<'t>, shape: &Shape<'t>) -> Result<Vec<Callable<'t>>, Reason> {
    for ancestor in &shape.lineage {
        let body = match ancestor {
            Ancestor::Declared(body) => body,
            Ancestor::Known(name, _) => return Err(Reason::Base(name.clone())),
            Ancestor::Unknown(reason) => return Err(reason.clone()),
        };
        let declared = model.signatures(&body.named("constructor").iter().copied().collect());
        if !declared.is_empty() {
            return Ok(declared.into_iter().map(|overload| overload.constructing(shape.class)).collect());
        } else if let Some(reason @ (Reason::Decorator(_) | Reason::Unreadable(_))) = &body.opening {
            return Err(reason.clone());
        }
    }
    Ok(vec![Callable::implicit_constructor(shape.class)])
}
