import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from moorings.lib.hosts import jsonc

DOCUMENTS = [
    '{"a": 1}',
    '{"a":1,"hooks":{"Stop":[{"x":"//not a comment"}]}}',
    '// top\n{\n  "名前": "✅ 😀", // why\n  /* block */\n  "b": [1, 2] // last\n}\n// end\n',
    '{\r\n\t"a": {\r\n\t\t"b": 1\r\n\t} // last\r\n}\r\n',
    "{\n    // nothing yet\n}\n",
    '{\n  "hooks": {\n    "Stop": [\n      1 // one\n    ]\n  }\n}',
]


@pytest.mark.parametrize("text", DOCUMENTS)
def test_adding_then_deleting_restores_every_byte(text):
    position = len(jsonc.get(text, ["hooks", "Stop"], list))
    added = jsonc.put(text, ["hooks", "Stop", position], {"command": "é"})
    assert jsonc.load(added)["hooks"]["Stop"][-1] == {"command": "é"}
    assert jsonc.delete(added, ["hooks", "Stop", position]) == text


@pytest.mark.parametrize("key", "abc")
def test_deleting_any_member_keeps_the_comments(key):
    text = '{ // one\n  "a": 1, // two\n  "b": 2 /* three */, // four\n  "c": 3 }'
    left = jsonc.delete(text, [key])
    assert set(jsonc.load(left)) == set("abc") - {key}
    assert all(word in left for word in ("one", "two", "three", "four"))


def test_a_syntax_error_names_its_line():
    with pytest.raises(ValueError, match="line 4"):
        jsonc.load('/* a\n b */\n{"a": 1\n "b": 2}')


values = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.text(), values, min_size=1, max_size=4), values, st.sampled_from([None, 0, 2, "\t"])
)
def test_splicing_agrees_with_the_json_module(document, value, indent):
    text = json.dumps(document, indent=indent, ensure_ascii=False)
    key = next(iter(document))
    assert json.loads(jsonc.put(text, [key], value)) == {**document, key: value}
    assert json.loads(jsonc.put(text, ["new", "inner"], value)) == {**document, "new": {"inner": value}}
    assert json.loads(jsonc.delete(text, [key])) == {k: v for k, v in document.items() if k != key}
