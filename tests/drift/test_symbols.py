"""Symbols in each language. «1» marks a value: changing it must affect just the symbols listed for it."""

import re

import pytest
from moorings.lib.drift.languages import Language
from moorings.lib.drift.source import Source
from moorings.lib.drift.symbols import definitions, parse

SAMPLES = {
    "py": (
        "LIMIT: int = «1»\nA = B = «2»\n@retry(«3»)\ndef send(n=«4»):\n local = 0\n"
        " def inner(): return «5»\n"
        "class Box:\n size = «6»\n @property\n def x(s): return «7»\n @x.setter\n def x(s, v): s.v = «8»\n",
        ["LIMIT", "A B", "send", "send", "send send.inner", "Box Box.size", "Box Box.x", "Box Box.x"],
    ),
    "js": (
        "export const a = «1», b = () => { const local = «2» }\nclass Box { size = «3»; #open() { «4» } }\n"
        "Old.prototype.run = function () { «5» }\nmodule.exports = { go() { «6» } }\n"
        "const config = { retries: «7» }\ntest(() => { const a = «8» })",
        ["a", "b", "Box Box.size", "Box Box.#open", "Old.run", "go", "config config.retries", ""],
    ),
    "ts": (
        "export function f(a: «1»): void\nexport function f(a) { «2» }\ninterface I { p: «3» }\n"
        "type T = «4»\n"
        "enum E { A = «5» }\nclass C {\n @Get(«6»)\n // note\n m() {}\n n() { «7» } }\n"
        "namespace N { const k = «8» }",
        ["f", "f", "I I.p", "T", "E E.A", "C C.m", "C C.n", "N N.k"],
    ),
    "cjs": (
        "module.exports = function send() { «1» }\nres.end = function finish() { «2» }",
        ["send", "res.end"],
    ),
    "tsx": ("export default function App() { return <p>«1»</p> }\nconst B = memo(() => «2»)", ["App", "B"]),
    "go": (
        "package p\nfunc (s *Box[T]) Open() { f(«1») }\nfunc Open() { f(«2») }\n"
        "type Box struct { size [«3»]int }\n"
        "const (\n A = iota + «4»\n B\n)\nvar (\n x = «5»\n y = «6»\n)\n",
        ["Box.Open", "Open", "Box Box.size", "A B", "x", "y"],
    ),
    "rs": (
        "#[repr(align(«1»))]\nstruct Box<T> { size: [T; «2»] }\n"
        "impl<T> Open for a::Box<T> { fn open() { «3» } }\n"
        "const MAX: u8 = «4»;\nmod m { pub fn f() { «5» } }\nenum E { A = «6» }\n"
        "trait Open { fn open() { «7» } }",
        ["Box", "Box Box.size", "Box.open", "MAX", "m m.f", "E E.A", "Open Open.open"],
    ),
    "java": (
        "class A { static final int X = «1», Y = «2»; A() { f(«3»); } @T(«4») void m() "
        "{} void m(int a) { f(«5»); }"
        " enum E { K(«6») } }",
        ["A A.X", "A A.Y", "A A.A", "A A.m", "A A.m", "A A.E A.E.K"],
    ),
    "kt": (
        "class A(val size: Int = «1») {\n fun m() = «2»\n companion object {\n const val K = «3»\n }\n"
        " val p: Int\n  get() = «4»\n}\nfun String.ext() = «5»\nobject O {\n val v = «6»\n}\n",
        ["A A.size", "A A.m", "A A.K", "A A.p", "String.ext", "O O.v"],
    ),
    "c": (
        "#define MAX «1»\nstatic int *f(void) { int local = «2»; }\ntypedef struct S { int a[«3»]; } S;\n"
        "enum E { X = «4», Y, Z = «5» };\nconst int v = «6»;\n",
        ["MAX", "f", "S S.a", "E E.X E.Y", "E E.Z", "v"],
    ),
    "cpp": (
        "namespace n { template <int N = «1»> class A { int m(int = «2»); bool "
        "operator==(A) { return «3»; } }; }\n"
        "int &B<T>::m() { return «4»; }\nusing U = V<«5»>;",
        ["n n.A", "n n.A n.A.m", "n n.A n.A.operator==", "B.m", "U"],
    ),
    "cs": (
        "namespace N { class A { const int X = «1», Y = «2»; int P => «3»; [T(«4»)] void M() {} } }",
        ["A A.X", "A A.Y", "A A.P", "A A.M"],
    ),
    "rb": (
        "module M\n class A\n  MAX = «1»\n  def self.make = «2»\n  private def ok?\n   local = «3»\n  end\n"
        "  SQL = <<~END\n   «4»\n  END\n end\nend\n",
        ["M M.A M.A.MAX", "M M.A M.A.make", "M M.A M.A.ok?", "M M.A M.A.SQL"],
    ),
    "php": (
        "<?php const X = «1»; class A { const K = «2»; private $p = «3»; #[T(«4»)] function m() {} }"
        " function f() { return «5»; }",
        ["X", "A A.K", "A A.p", "A A.m", "f"],
    ),
    "json": (
        '{"a": {"b": «1», "c": «2»}, "d": [{"e": «3»}, {"e": «4»}]}',
        ["a a.b", "a a.c", "d d.0.e", "d d.1.e"],
    ),
    "yaml": (
        "base: &base\n  retries: «1»\non:\n  <<: *base\n  wait: «2»\n",
        ["base base.retries on on.retries", "on on.wait"],
    ),
    "toml": ("top = «1»\n[tool.x]\nwidth = «2»\n", ["top", "tool tool.x tool.x.width"]),
    "md": (
        "---\na: «1»\n---\n# Guide\n«2»\n## 安装\n«3»\n```\n# code\n```\n## Use\n[a][r]\n# End\n\n[r]: «4»\n",
        ["", "Guide", "Guide 安装", "Guide Use"],
    ),
}


def version(extension, changed=None):
    text = re.sub(r"«(\d)»", lambda mark: "99" if int(mark[1]) == changed else mark[1], SAMPLES[extension][0])
    return Source(f"file.{extension}", text.encode())


@pytest.mark.parametrize("extension", SAMPLES)
def test_an_edit_affects_its_own_symbols_and_no_neighbour(extension):
    before = version(extension)
    prints = {name: [before.piece(name).fingerprint()] for name in before.names()}
    assert not [name for name in prints if "local" in name]
    for mark, expected in enumerate(SAMPLES[extension][1], 1):
        after = version(extension, mark)
        assert {name for name in prints if not after.piece(name).matches(prints[name])} == set(
            expected.split()
        )


def test_a_kind_that_a_grammar_has_dropped_costs_only_that_kind():
    language = Language("python", ".py", functions="function_definition withdrawn_kind")
    assert list(definitions(parse("def f(): pass", language), language)) == ["f"]


@pytest.mark.parametrize("typed", ["Box.x", "Box::x", "Box#x", "x", "x()"])
def test_a_member_is_found_as_people_spell_it(typed):
    assert version("py").candidates(typed) == ["Box.x"]


def test_the_line_that_exports_a_function_is_no_part_of_it():
    assert Source("a.js", b"function f() {}\nexports.f = f\n").piece("f").text == "function f() {}"


def test_a_function_is_found_as_commonjs_spells_it():
    assert version("js").candidates("module.exports.go") == ["go"]
    assert version("js").candidates("Old.prototype.run") == ["Old.run"]


def test_a_heading_is_found_by_its_link_name():
    assert Source("a.md", b"# Release `steps`\n").candidates("#release-steps") == ["Release steps"]


def test_a_heading_keeps_its_name_when_a_namesake_appears():
    source = Source("a.md", b"# A\n## Use\none\n# B\n## Use\ntwo\n")
    assert source.candidates("Use") == ["A.Use", "B.Use"]
    assert "one" in source.piece("Use").text


def test_a_constant_inserted_above_changes_those_that_count_from_it():
    before, after = (Source("a.go", b"package p\nconst (\nA = iota\n%sB\n)\n" % new) for new in (b"", b"N\n"))
    assert after.piece("A").matches([before.piece("A").fingerprint()])
    assert not after.piece("B").matches([before.piece("B").fingerprint()])


@pytest.mark.parametrize(
    ("extension", "name", "line"), [("py", "send", 3), ("yaml", "on.wait", 5), ("md", "Use", 11)]
)
def test_a_symbol_knows_its_line(extension, name, line):
    assert version(extension).piece(name).line == line


@pytest.mark.parametrize(
    ("file", "code", "typed", "name"),
    [
        ("a.h", "namespace app { class Limiter { Limiter(); }; }", "Limiter", "app.Limiter"),
        ("a.java", "class A { class B { B() {} } }", "B", "A.B"),
        ("a.java", "class A { A() {} }", "A.A", "A.A"),
        ("a.java", "package com.shop;\nrecord R(int amount) {}", "com.shop.R.amount", "R.amount"),
        ("a.cs", "namespace A.B;\nrecord R(int Amount) { int F(int Amount) => 1; }", "Amount", "R.Amount"),
        ("a.cs", "namespace A.B;\nclass S { void Go() {} }", "A.B.S.Go", "S.Go"),
        ("a.php", "<?php\nnamespace App\\Svc;\nclass S { function go() {} }", "App\\Svc\\S::go", "S.go"),
        ("a.h", "class DB_EXPORT Batch {\n public:\n void Put(int);\n};", "Batch::Put", "Batch.Put"),
        ("a.h", "ABSL_NAMESPACE_BEGIN\nnamespace n {\nvoid Set(int);\n}\n", "Set", "n.Set"),
        ("a.h", "class C { int n_ ABSL_GUARDED_BY(mu_); };", "n_", "C.n_"),
        ("a.h", "class C { operator bool() const; };", "operator bool", "C.operator bool"),
        ("a.cc", "TEST(Suite, One) {}\nTEST(Suite, Two) {}", "Suite.Two", "Suite.Two"),
        ("a.rb", "class Inv\n attr_reader :id, :total\nend", "Inv#total", "Inv.total"),
        ("a.rb", "class Inv\n def [](i); end\nend", "Inv#[]", "Inv.[]"),
        ("a.kt", "class S {\n fun `does a thing`() {}\n}", "does a thing", "S.does a thing"),
        ("a.yml", "steps: [{run: a}]", "steps[0].run", "steps.0.run"),
    ],
)
def test_a_symbol_is_found_as_its_language_spells_it(file, code, typed, name):
    assert Source(file, code.encode()).candidates(typed) == [name]


def test_a_go_directive_belongs_to_what_follows_it():
    code = b"package p\n\n//go:embed *.%s\nvar Files embed.FS\n\nvar Other = 1\n"
    before, after = (Source("a.go", code % suffix) for suffix in (b"html", b"txt"))
    assert after.piece("Other").matches([before.piece("Other").fingerprint()])
    assert not after.piece("Files").matches([before.piece("Files").fingerprint()])


def test_a_comment_does_not_end_a_macro():
    code = b"#define M(x) do { \\\n /* why */ \\\n f(%d); \\\n} while (0)\n"
    before, after = (Source("a.c", code % n).piece("M") for n in (1, 2))
    assert not after.matches([before.fingerprint()])


def test_only_the_parameters_of_a_type_are_its_members():
    code = b"record R(int Amount) { public int this[int i] => 1; }\ndelegate void D(int x);"
    assert Source("a.cs", code).names() == ["R", "R.Amount", "D"]
