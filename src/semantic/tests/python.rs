//! What Python's modules and classes make at run time, each rule with its open twin.

use super::{assert_answers, assert_table, look_up, plant};
use crate::semantic::callable::Keywords;
use crate::semantic::model::Model;
use crate::source::Environment;

#[track_caller]
fn assert_each(path: &str, cases: &[(&str, &str)]) {
    let answer = |source: &str| {
        let files = [("k.py", source)];
        let (_folder, tree) = plant(&files);
        let model = Model::new(Environment::new(vec![(&tree, "")]));
        super::describe(&look_up(&model, &tree, &files, path))
    };
    assert_table(cases, answer);
}

#[test]
fn a_module_is_open_if_it_writes_computed_names() {
    assert_each(
        "heat",
        &[
            ("def f(n): return globals()[n], sorted(globals()), n in globals(), globals().get(n)", "absent"),
            ("'''globals()[n] = 1'''\ndef f(): g(locals())", "absent"),
            ("for n in ['a', 'b']:\n globals()[n] = 1", "absent"),
            ("for n in ['a', 'heat']:\n globals()[n] = 1", "?spelled"),
            ("def start():\n global cold, heat\n heat = 1", "?spelled"),
            ("if heat := read(): ...", "?spelled"),
            ("N = ['a']\nN.append(x)\nfor n in N:\n globals()[n] = 1", "?computed"),
            ("N = ['a']\nN += more\nfor n in N:\n globals()[n] = 1", "?computed"),
            ("for n in ['a']:\n n = n.upper()\n globals()[n] = 1", "?computed"),
            ("globals()[f'CONE{n}'] = n", "absent"),
            ("globals()[f'h{n}'] = n", "?computed"),
            ("globals().update(more)", "?computed"),
            ("_names = globals(); unit('kelvin', namespace=_names)", "?computed"),
            ("if a:\n if b:\n  fill(locals())", "?computed"),
            ("fill(sys.modules[__name__])", "?computed"),
            ("sys.modules[__name__].__class__ = Lazy", "?computed"),
            ("for line in lines:\n exec(line)", "?computed"),
        ],
    );
}

#[test]
fn a_class_that_makes_members_proves_none_absent() {
    assert_each(
        "K.heat",
        &[
            ("class K:\n def __getattr__(self, name): ...", "?open"),
            ("class B:\n def __init__(self, **k):\n  self.__dict__.update(k)\nclass K(B): ...", "?open"),
            ("class K: ...\nfor n in names: setattr(K, n, 1)", "?computed"),
            ("class K(metaclass=Maker): ...", "?open"),
            ("from pydantic import BaseModel\nclass K(BaseModel):\n model_config = {'extra': 'allow'}", "?open"),
            ("@register\nclass K: ...", "?decorator"),
            ("class K:\n def warm(self):\n  self.heat = 1", "?spelled"),
            ("class K:\n __slots__ = 'size heat'.split()", "?spelled"),
            ("from abc import ABCMeta\n@final\nclass K(metaclass=ABCMeta):\n def warm(self, heat): ...", "absent"),
        ],
    );
}

#[test]
fn a_module_hook_that_raises_serves_only_what_it_spells() {
    assert_each(
        "heat",
        &[
            ("def __getattr__(n):\n if n == 'a': return 1\n raise AttributeError(n)", "absent"),
            ("def __getattr__(n):\n if n == 'heat': return 1\n raise AttributeError(n)", "?computed"),
            (
                "L = {'heat': 1}\ndef __getattr__(n):\n if n not in L: raise E\n globals()[n] = L[n]\n return L[n]",
                "?computed",
            ),
            ("def __getattr__(n):\n try: return globals()[n]\n except KeyError: raise E", "absent"),
            ("def no(m, n): raise E\ndef __getattr__(n): no(__name__, n)", "absent"),
            ("def no(m, n): warn(n)\ndef __getattr__(n): no(__name__, n)", "?computed"),
            ("def __getattr__(n):\n if n == 'a': return 1", "?computed"),
            ("def __getattr__(n):\n if n == 'a' or old(n): return 1\n raise E", "?computed"),
            ("def __getattr__(n):\n n = n.upper()\n if n == 'HEAT': return 1\n raise E", "?computed"),
            ("from x import L\ndef __getattr__(n):\n if n in L: return 1\n raise E", "?computed"),
            ("def __getattr__(name): return load(name)", "?computed"),
            ("__getattr__ = lazy()", "?computed"),
        ],
    );
}

#[test]
fn a_class_hook_that_raises_serves_only_what_it_spells() {
    let fallback = "def rest(up, n):\n if (hook := getattr(up, '__getattr__', None)): return hook(n)\n else: raise E\n";
    let hook = |last: &str| format!("{fallback}class K:\n def __getattr__(self, n):\n  gone(n, ['heat'])\n  {last}");
    assert_each(
        "K.heat",
        &[
            (&hook("return rest(super(), n)"), "absent"),
            (&hook("return rest(self.inner, n)"), "?open"),
            (&hook("return super().__getattr__(n)"), "absent"),
            (&hook("return self.inner.__getattr__(n)"), "?open"),
            (&hook("return getattr(self.inner, n)"), "?open"),
            (&hook("if n in ('heat', 'a'): return 1\n  raise E"), "?open"),
            (&hook("if n.startswith('he'): return 1\n  raise E"), "?open"),
            ("class K:\n __getattr__ = dict.get", "?open"),
            ("class K: ...\nK.__getattr__ = find", "?open"),
        ],
    );
}

#[test]
fn setting_what_is_there_already_opens_no_class() {
    let method = |code: &str| format!("class K:\n def {code}");
    assert_each(
        "K.heat",
        &[
            (&method("__setstate__(self, s): self.__dict__.update(s)"), "absent"),
            (
                &method("__setstate__(self, s): self.__dict__.update(s)\n def load(self, s): self.__setstate__(s)"),
                "?open",
            ),
            (&method("set_params(self, k):\n  if k not in self.known: raise E\n  setattr(self, k, 1)"), "absent"),
            (&method("set_params(self, k): setattr(self, k, 1)"), "?open"),
            (&method("f(self, k):\n  old = getattr(self, k)\n  setattr(self, k, old)"), "absent"),
            (&method("f(self, k):\n  if not hasattr(self, k): setattr(self, k, 1)"), "?open"),
            (&method("f(cls, m):\n  n = f'set_{m}_request'\n  setattr(cls, n, 1)"), "absent"),
            (&method("f(cls, m): setattr(cls, f'h{m}t', 1)"), "?spelled"),
            (&method("f(cls, m): setattr(cls, f'{m}', 1)"), "?open"),
            (&method("f(cls, k):\n  made = Other()\n  setattr(made, k, 1)"), "absent"),
            (&method("f(cls, k):\n  made = cls()\n  setattr(made, k, 1)"), "?open"),
            (&method("f(self, k):\n  own = self.__dict__\n  own[k] = 1"), "?open"),
        ],
    );
}

#[test]
fn a_metaclass_or_decorator_in_the_source_is_read() {
    let metaclass = |code: &str| format!("class M(type):\n def {code}\nclass K(metaclass=M): ...");
    let decorator = |code: &str| format!("def mark(cls):\n {code}\n@mark\nclass K: ...");
    assert_each(
        "K.heat",
        &[
            (&metaclass("__getattr__(cls, n): raise E"), "absent"),
            (&metaclass("__getattr__(cls, n): return n"), "?open"),
            (&metaclass("heat(cls): ..."), "?open"),
            (&metaclass("__new__(m, name, bases, names): ..."), "?open"),
            (&decorator("KNOWN[cls.__name__] = cls\n return cls"), "absent"),
            (&decorator("for n in dir(cls): setattr(cls, n, 1)\n return cls"), "absent"),
            (&decorator("for n in names: setattr(cls, n, 1)\n return cls"), "?decorator"),
            (&decorator("cls.heat = 1\n return cls"), "?spelled"),
            (&decorator("cls.__getattr__ = find\n return cls"), "?open"),
            (&decorator("fill(cls)\n return cls"), "?decorator"),
            (&decorator("return Proxy(cls)"), "?decorator"),
            ("def fill(c):\n for n in names: setattr(c, n, 1)\nclass K: ...\nfill(K)", "?open"),
        ],
    );
}

#[test]
fn what_the_package_assigns_from_outside_is_unknown() {
    let patches = "def check(oven):\n oven.size = 1\n oven.a, oven.b = pair\n (\n  oven.c,\n  oven.d,\n ) = pair\n\
                   setattr(\n k.K, 'vent', f)\nsetattr(k.Wide, name, f)\nclass Other:\n def f(self): self.own = oven.read\n";
    assert_answers(
        &[("k/__init__.py", "class K: ...\nclass Wide: ...\n"), ("k/a/b.py", patches), ("k/tests/c.py", "k.mock = 1")],
        &[
            ("K.size", "?spelled"),
            ("K.a", "?spelled"),
            ("K.c", "?spelled"),
            ("K.vent", "?spelled"),
            ("Wide.any", "?computed"),
            ("K.own", "absent"),
            ("K.read", "absent"),
            ("K.mock", "absent"),
        ],
    );
}

#[test]
fn a_variable_that_is_named_like_a_module_does_not_open_it() {
    let patches = "from k import (\n wide,\n)\nsetattr(wide, name, f)\nfor base in bases: setattr(base, name, f)\n";
    assert_answers(
        &[("k/__init__.py", ""), ("k/base.py", ""), ("k/wide.py", ""), ("k/patch.py", patches)],
        &[("base.any", "absent"), ("wide.any", "?computed")],
    );
}

#[test]
fn a_decorator_is_as_precise_as_its_code_allows() {
    let typed = |result: &str| {
        format!(
            "def mark() -> Identity:\n def decorate(f: Callable[P, T]) -> {result}:\n  def wrapper(*a, **k):\n   \
             k.pop('old')\n   return f(*a, **k)\n  return wrapper\n return decorate\n"
        )
    };
    for (decorator, expected) in [
        (typed("Callable[P, T]"), "keywords"),
        (typed("Callable[..., T]"), "keywords"),
        (typed("Callable[..., T]").replace("f(*a", "f(kiln, *a"), "seen"),
        ("class Guard: ...\ndef mark(): return lambda f: Guard(f)\n".to_owned(), "seen"),
        ("class Guard: ...\ndef mark(): return partial(Guard, a=1)\n".to_owned(), "seen"),
        ("def mark(): return lambda f: Far(f)\n".to_owned(), "unseen"),
    ] {
        let source = format!("{decorator}@mark()\ndef fire(a): ...\n");
        let files = [("k.py", source.as_str())];
        let (_folder, tree) = plant(&files);
        let model = Model::new(Environment::new(vec![(&tree, "")]));
        let fire = &model.signatures(&look_up(&model, &tree, &files, "fire"))[0];
        let wrapper = &model.wrappers(fire)[0];
        let effect = match wrapper.keywords {
            Keywords::Spelled(_) if wrapper.changes_count => "seen",
            Keywords::Spelled(_) => "keywords",
            Keywords::Any(_) | Keywords::Dispatched => "unseen",
        };
        assert_eq!(effect, expected, "{decorator}");
    }
}

#[test]
fn a_module_gets_names_from_many_stars_and_from_outside() {
    let stars = format!("{}from .lazy import *\n", "from .plain import *\n".repeat(20));
    let lazy = "__all__ = ['heat']\ndef __getattr__(n):\n if n == 'heat': return 1\n raise E\n";
    assert_answers(
        &[("k/__init__.py", &stars), ("k/plain.py", "import k\nk.vent = 1\n"), ("k/lazy.py", lazy)],
        &[("heat", "?computed"), ("vent", "?spelled"), ("cool", "absent")],
    );
}
