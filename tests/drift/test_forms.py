"""What counts as a change: pairs of files that must, or must not, share a fingerprint."""

import pytest
from moorings.lib.drift.source import Source

LAYOUT = [
    ("kt", "fun f(): Int { return g() }", "fun f(): Int = g()"),
    ("kt", "override public fun f() {}", "public override fun f() {}"),
    ("kt", "enum class E {\n A;\n fun f() {}\n}", "enum class E {\n A,\n ;\n fun f() {}\n}"),
    (
        "kt",
        "class A {\n val a: Int\n\n /** x */\n abstract fun g()\n}",
        "class A {\n val a: Int\n abstract fun g()\n}",
    ),
    ("php", "<?php $a = <<<E\na $b\nE;\n", "<?php $a = <<<E\n  a $b\n  E;\n"),
    ("php", "<?php unset($a); f('\\Unit\\b');", '<?php unset($a,); f("\\Unit\\b");'),
    ("rs", "fn f() { vec![Some(a)] }", "fn f() { vec![Some(\n a,\n)] }"),
    (
        "py",
        "def f(a,b):\n  return a+b\n",
        'def f(\n    a,\n    b,\n):\n    """Doc."""\n    return a + b  # x\n',
    ),
    ("py", "x = (a and\n b)\nreturn_ = (1, 2)\n", "x = a and \\\n b\nreturn_ = 1, 2\n"),
    ("py", "for (a, b) in (c): del (a), b\n", "for a, b in c:\n    del a, b\n"),
    ("py", "x = u'it\\'s' 'a' \"\\xe9\", R'\\d', B'x'", 'x = "it\'saé", "\\\\d", b"x"'),
    ("py", "x = f'{a+b!r:>4} {{' 'x{'", 'x = F"{a + b!r:>4} {{x{{"'),
    ("py", "x = f\"{a['k']}\"", "x = f'{a[\"k\"]}'"),
    ("py", "x = 0XFF, 1_000, 1., .5, 1E+5, 2J", "x = 0xff, 1000, 1.0, 0.5, 1e5, 2j"),
    ("py", "class A(): pass", "class A:\n    'Doc.'\n"),
    ("py", "with a as b, c as d: e; f", "with (\n    a as b,\n    c as d,\n):\n    e\n    f"),
    ("py", "from a import b, c", "from a import (\n    b,\n    c,\n)"),
    ("py", "x[1, 2]; sum(a for a in b)", "x[(1, 2,)]; sum((a for a in b))"),
    ("py", "def f() -> A[B, C] | D | None: ...", "def f() -> (\n A[B, C,]\n | D\n | None\n):\n ..."),
    ("py", "x = 1,", "x = (1,)"),
    (
        "js",
        "const f = x => {return {'a': 1.0, b: 'it\\'s'}}",
        'const f = (x) => {\n return { a: 1, "b": "it\'s", };\n};',
    ),
    ("js", "a = new A; b = c && (d && e); g = (h * i) + j", "a = new A();\nb = c && d && e;\ng = h * i + j;"),
    ("js", "f(`a${ b+c }`, 0XAB, .50)", "f(`a${b + c}`, 0xab, 0.5) /* x */"),
    ("jsx", "x = <p a='b'>one two <b/></p>", 'x = (\n <p a="b">\n  one\n  two{" "}\n  <b />\n </p>\n);'),
    ("jsx", "x = <p><a/></p>", "x = <p>\n {/* note */}\n <a/>\n</p>"),
    (
        "ts",
        "type U = A | B | C; interface I {a: 1, b(): 2}",
        "type U =\n | A\n | B\n | (C)\ninterface I {\n a: 1;\n b(): 2;\n}",
    ),
    ("ts", "interface I { <T>(a: T): T; <T>(): T }", "interface I {\n  <T>(a: T): T\n  <T>(): T\n}"),
    ("tsx", "const f = <T,>(a: T) => a", "const f = <T,>(\n a: T,\n) => (a);"),
    (
        "go",
        "func f(a int) (int) { if (a>1) { g(1,2); return 0XA }; return 1 }",
        "func f(a int) int {\n\tif a > 1 {\n\t\tg(\n1,\n2,\n)\n\t\treturn 0xA\n\t}\n\treturn 1\n}",
    ),
    ("go", 'import (\n"b"\n"a"\n)', 'import (\n"a"\n"b"\n)'),
    (
        "rs",
        "fn f() { match a { A => { 1 } B => { return 2 } } }",
        "/// Doc\nfn f() { match a { A => 1, B => { return 2; } } }",
    ),
    (
        "rs",
        "fn f<T>() where T: A { g(|x| x, vec![1,2]) }",
        "fn f<T>()\nwhere\n T: A,\n{ g(|x| { x }, vec![1, 2,],) }",
    ),
    ("rs", "use b::{y, x};\nuse a;", "use a;\nuse b::{x, y};"),
    (
        "java",
        "class A { int[] a={1,2}; F f=(x)->(x); }",
        "/** Doc */\nclass A {\n int[] a = {1, 2,};\n F f = x -> x;\n}",
    ),
    ("kt", "fun f(a: Int?) { g(a); h() }", "fun f(\n a: Int?,\n) {\n g(a) // x\n h()\n}"),
    (
        "c",
        '#define A(x) (x+1)\nint f(){return ("ab");}',
        '#  define A(x) \\\n (x + 1) // y\nint f()\n{\n return "a"\n "b";\n}',
    ),
    ("kt", 'object O { val a = "${b+1}" }', 'object O {\n val a = "${b + 1}"\n}'),
    ("cs", 'class A { string a = $"{b+1}"; }', 'class A { string a = $"{b + 1}"; }'),
    ("cpp", "a<b<c> > *d;", "a<b<c>>* d;"),
    ("cs", "class A { int[] a={1}; }", "class A\n{\n#region x\n /// Doc\n int[] a = { 1, };\n#endregion\n}"),
    (
        "rb",
        "def f a\n g 'x', :k => 1\n a.each { |b| b }\nend",
        'def f(a)\n g("x", k: 1,)\n a.each do |b|\n b\n end\nend',
    ),
    ("php", "<?php $a = array('x', TRUE); new A;", '<?php\n// x\n$a = [\n "x",\n true,\n];\nnew A();'),
    (
        "php",
        "<?php if (a) {} else if (b) { list($c) = '\\*'; } else {}",
        '<?php if (a) {} elseif (b) { [$c] = "\\*"; } else {}',
    ),
    ("py", "match a, b:\n case 1, 2,: pass", "match (a, b):\n case (1, 2): pass"),
    ("md", "```js\nf('a')\n```", '```js\nf("a");\n```'),
    ("json", '{"a": [1.0, "\\u00e9"], "b": 2}', '{\n // x\n "b": 2,\n "a": [1, "é"]\n}'),
    ("yaml", "a: True", "a: true"),
    ("go", "//go:build linux\n// One.\npackage a", "//go:build linux\n\n// Two.\npackage a"),
    ("yaml", "a: {b: 'x', c: [1, 2]}", '# x\na:\n  c:\n  - 1\n  - 2\n  b: "x"\n'),
    ("toml", "a = {b = 'x', c = 1_000}", '[a] # x\nb = "x"\nc = 1000\n'),
    (
        "md",
        "Title\n=====\n* one *two*\n  three\n\n缓存\n清理",
        "# Title\n\n<!-- x -->\n\n- one _two_ three\n\n缓存清理\n",
    ),
    ("txt", "a\nb\n", "\ufeffa  \r\n\r\nb"),
]

CHANGES = [
    ("php", "<?php $a = <<<E\na\nE;\n", "<?php $a = <<<E\n  a\nE;\n"),
    ("kt", "fun f() { g() }", "fun f() = g()"),
    ("py", "x = (a,)", "x = (a)"),
    ("py", "x[a,]", "x[a]"),
    ("py", "for a, in b: pass", "for a in b: pass"),
    ("py", "f((a, b))", "f(a, b)"),
    ("py", "f(())", "f()"),
    ("py", "x = (a + b) * c", "x = a + b * c"),
    ("py", "x = a - (b - c)", "x = a - b - c"),
    ("py", "x = (a < b) < c", "x = a < b < c"),
    ("py", "x = (a & b | c)", "x = a & (b | c)"),
    ("py", "assert (a, b)", "assert a, b"),
    ("py", "if a:\n b\nc", "if a:\n b\n c"),
    ("py", "for a in b:\n if c: d\n else: e", "for a in b:\n if c: d\nelse: e"),
    ("py", "def f():\n return a", "def f():\n return\n a"),
    ("go", "func f() { return a() }", "func f() { return\n a() }"),
    ("py", "x = 'a b'", "x = 'a  b'"),
    ("py", "x = 'a # b'", "x = 'a # c'"),
    ("py", "x = 'a'", "x = b'a'"),
    ("py", "x = '\\n'", "x = r'\\n'"),
    ("py", "x = '\\b'", "x = r'\\b'"),
    ("py", "x = '{a}'", "x = f'{a}'"),
    ("py", "x = f'{a=}'", "x = f'{a = }'"),
    ("py", "x = f'{a:.2f}'", "x = f'{a:.3f}'"),
    ("py", "x = ['a' 'b']", "x = ['a', 'b']"),
    ("py", "x = 1", "x = 1.0"),
    ("py", "x = 10.0", "x = 1.0"),
    ("py", "f'{a()}'", "f'{b()}'"),
    ("py", "x = ','", "x = ';'"),
    ("js", "function f() { return a }", "function f() { return\n a }"),
    ("js", "x = (a?.b).c", "x = a?.b.c"),
    ("js", "x = [a,,]", "x = [a,]"),
    ("js", "x = [,]", "x = []"),
    ("js", "for (a;;) {}", "for (;a;) {}"),
    ("js", "if (a); b()", "if (a) b()"),
    ("js", "x = a && (b || c)", "x = a && b || c"),
    ("js", "x = () => ({})", "x = () => {}"),
    ("js", "x = {['a']: 1}", "x = {[a]: 1}"),
    ("js", "x = {a: 'b'}", "x = {a: b}"),
    ("js", "x = / a/", "x = /a/"),
    ("js", "x = new (a())", "x = new a()"),
    ("js", "'use strict'; a", "a"),
    ("jsx", "x = <p><a/> <b/></p>", "x = <p><a/>\n<b/></p>"),
    ("ts", "type A = (B | C)[]", "type A = B | C[]"),
    ("go", "var a = 'x'", 'var a = "x"'),
    ("go", "func f() { for a();; {} }", "func f() { for ;;a() {} }"),
    ("go", "func f(a) {}", "func f() a {}"),
    ("rs", "fn f() -> T { a }", "fn f() -> T { a; }"),
    ("rs", "const A: T = (1,);", "const A: T = (1);"),
    ("rs", "fn f() { m!((1,)) }", "fn f() { m!((1)) }"),
    ("rs", 'const A: T = r"x";', 'const A: T = br"x";'),
    ("rs", "fn f() { g(|| { a; }) }", "fn f() { g(|| a) }"),
    ("java", "class A { Object a = 'x'; }", 'class A { Object a = "x"; }'),
    ("java", "class A { long a = 1L; }", "class A { long a = 1; }"),
    ("kt", "val a: Int? = 1", "val a: Int = 1"),
    ("kt", "val a = 'x'", "val a = 'y'"),
    ("kt", "val a = b in c", "val a = b !in c"),
    ("c", "#define A (x)", "#define A(x)"),
    ("c", "#define A (1 + 2)", "#define A 1 + 2"),
    ("c", "int (*f)(int);", "int *f(int);"),
    ("c", "int a = 010;", "int a = 10;"),
    ("cs", 'class A { string a = @"\\n"; }', 'class A { string a = "\\n"; }'),
    ("cs", 'class A { string a = $"{b:d M}"; }', 'class A { string a = $"{b:dM}"; }'),
    ("kt", 'val a = "${b} c"', 'val a = "${b}c"'),
    ("rb", "a = '#{b}'", 'a = "#{b}"'),
    ("rb", "a = '\\n'", 'a = "\\n"'),
    ("rb", "def f; super; end", "def f; super(); end"),
    ("rb", "f { |a,| a }", "f { |a| a }"),
    ("php", "<?php $a = '$b';", '<?php $a = "$b";'),
    ("json", '{"a": 1}', '{"a": "1"}'),
    ("json", "[1, 2]", "[2, 1]"),
    ("yaml", "a: 1", "a: '1'"),
    ("yaml", "a: [3.9, 3.10]", "a: [3.9, 3.1]"),
    ("yaml", "a: 1.5", "a: '1.5'"),
    ("yaml", "a: NO", "a: off"),
    ("go", "//go:build linux\n\npackage a", "//go:build darwin\n\npackage a"),
    ("yaml", "a: [1, 2]", "a: [2, 1]"),
    ("yaml", "a: !Ref b", "a: !Sub b"),
    ("yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
    ("toml", "a = 1", "a = true"),
    ("md", "[a](b)", "[a](c)"),
    ("md", "```\na  b\n```", "```\na b\n```"),
    ("txt", "a:\n\tb", "a:\nb"),
    ("bin", "\0a", "\0b"),
]


def form(extension, text):
    return Source(f"file.{extension}", text.encode()).whole.form_digest()


@pytest.mark.parametrize(("extension", "before", "after"), LAYOUT)
def test_layout_is_no_change(extension, before, after):
    assert form(extension, before) == form(extension, after)


@pytest.mark.parametrize(("extension", "before", "after"), CHANGES)
def test_a_change_that_looks_like_layout_is_seen(extension, before, after):
    assert form(extension, before) != form(extension, after)


def test_a_tree_deeper_than_the_stack_has_a_form():
    chain = "x = " + " + ".join(["a"] * 3000)
    assert form("py", chain) == form("py", chain.replace(" ", "")) != form("py", chain + " + b")


def test_literals_nested_deeper_than_the_stack_fall_back_to_their_text():
    assert form("jsx", "<a>" * 600 + "x" + "</a>" * 600) != form("jsx", "<a>" * 600 + "y" + "</a>" * 600)


def test_a_yaml_alias_bomb_is_read_as_text():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    source = Source("bomb.yaml", "\n".join(["a0: &a0 x", *levels]).encode())
    assert source.names() == []
    assert "100,000" in source.problem
