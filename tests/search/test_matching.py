"""What a query finds."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from moorings.lib.errors import MooringsError
from moorings.lib.index.query import Filter
from moorings.lib.search.ranking import search_page

LITERALS = {
    "read-only": "Only read it. Read only once.",
    "v4.12.0": "v4 has 12 bugs and 0 fixes",
    "pkg/db.py": "pkg db py",
    "std::map": "Map std to a std map",
    "C++": "C is C",
    "--force": "Force it with force",
    "NOT": "Not this, not that",
    '"': "No quote",
    "max_retries": "Max retries",
    "✅": "No tick",
}


@pytest.mark.parametrize(("literal", "lookalike"), LITERALS.items())
def test_the_note_with_the_exact_text_comes_first(shelf, literal, lookalike):
    wanted = f"A long remark about many other matters. Somewhere in it stands {literal} and then it goes on."
    shelf.add(wanted, *LITERALS.values())
    assert shelf.found(literal)[0] == wanted, lookalike


def test_exact_text_is_found_behind_a_crowd_of_lookalikes(shelf):
    shelf.add("Pushing is a long story, and at the end of it you may need --force to get through.")
    shelf.add(*[f"Force {number}" for number in range(120)])
    assert "--force" in shelf.found("--force")[0]


@pytest.mark.parametrize(
    ("body", "queries"),
    [
        ("发布前先清理redis缓存", ["缓存", "redis", "清理缓存", "缓", "为什么要清理缓存？", "ＲＥＤＩＳ"]),
        ("リリース前にredisキャッシュを削除する", ["キャッシュ", "redis", "削除"]),
        ("배포 전에 redis캐시를 비운다", ["캐시", "redis", "배포", "캐시는"]),
        ("乐观锁失败后重试", ["锁在哪"]),
        ("Call parseHttpURL first", ["parseHttpURL", "parse http url", "parse_http_url", "PARSEHTTPURL"]),
        ("Set max_retries low", ["maxRetries", "retries", "retry", "max-retries"]),
        ("Ángel wrote the café module", ["angel", "CAFE", "who writes"]),
        ("The filename is kept", ["file name"]),
        ("The cluster runs on k8s", ["kubernetes"]),
        (
            "Authentication uses the migration database",
            ["authentcation", "migartion", "databse", "migratoin"],
        ),
        ("Кэш очищается ночью", ["кэш"]),
    ],
)
def test_a_note_is_found_however_its_words_are_written(shelf, body, queries):
    shelf.add(body, "Something else entirely", "保存别的内容")
    assert {query: shelf.found(query)[:1] for query in queries} == {query: [body] for query in queries}


def test_a_question_finds_the_statement(shelf):
    shelf.add("Invoices are rounded per line", "We do it this way because we must", "Amounts are in cents")
    assert shelf.found("why do we round invoice amounts this way?")[0] == "Invoices are rounded per line"


@pytest.mark.parametrize("query", ["zeppelin", "缓存", "the zeppelin", "cart"])
def test_an_absent_word_finds_nothing(shelf, query):
    shelf.add("The card is kept", "保存文件")
    assert shelf.found(query) == []


def test_the_typed_word_outranks_its_synonym(shelf):
    shelf.add("Remove it", "After a long wait and a backup of everything, we delete the rows for good")
    assert "delete" in shelf.found("delete")[0]


def test_aliases_tags_and_descriptions_are_searched(shelf):
    shelf.add("It sends mail", aliases=["Hermes"], tags=["notifications"], description="Outbound courier")
    assert [shelf.found(query) for query in ("hermes", "notification", "courier")] == [["It sends mail"]] * 3


def test_quoted_words_must_stand_together(shelf):
    shelf.add("The connection pool holds twenty", "Pool every connection", "连接池有二十个", "连接到水池")
    assert shelf.found('"connection pool"') == ["The connection pool holds twenty"]
    assert shelf.found("“连接池”") == ["连接池有二十个"]
    assert shelf.found('"pool connection"') == []
    assert shelf.found('twenty "pool connection"')[0] == "The connection pool holds twenty"


def test_all_four_collections_are_searched(shelf):
    for collection in ("notes", "inbox", "traces"):
        shelf.add("Walrus", collection=collection)
    shelf.add("Walrus", collection="insights", kind="question", status="open")
    assert len({hit.record.collection for hit in shelf.hits("walrus")}) == 4


def test_a_filter_applies_before_the_limit(shelf):
    shelf.session("old", *[f"A long early remark, number {n}, that mentions the deploy" for n in range(3)])
    shelf.add(*[f"Deploy {n}" for n in range(125)], collection="traces", session="new")
    hits, total = shelf.ask(search_page, "deploy", filters=Filter(session="old"), limit=2)
    assert ([hit.record.session for hit in hits], total) == (["old", "old"], 3)


@pytest.mark.parametrize("budget", [1500, 20])
def test_pages_hold_every_match_once(shelf, monkeypatch, budget):
    monkeypatch.setattr("moorings.lib.search.lexical._BUDGET", budget)
    shelf.add(*[f"{'Deploy' if n % 3 else 'Rollback'} step {'x ' * (n % 7)}{n}" for n in range(130)], "Other")
    pages = [shelf.ask(search_page, "deploy rollback", limit=50, offset=at) for at in (0, 50, 100)]
    ids = [hit.record.id for hits, _ in pages for hit in hits]
    assert (len(ids), len(set(ids)), {total for _, total in pages}) == (130, 130, {130})
    assert [hit.record.id for hit in shelf.hits("deploy rollback", limit=0)] == ids


def test_the_one_note_with_all_the_common_words_comes_first(shelf, monkeypatch):
    monkeypatch.setattr("moorings.lib.search.lexical._BUDGET", 20)
    shelf.add("Some say that gamma follows beta and alpha")
    shelf.add(*[f"{word} {n}" for word in ("alpha", "beta", "gamma") for n in range(90)])
    assert shelf.found("alpha beta gamma")[0].startswith("Some say")


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.sampled_from([*"\"'*^:(){}-+#._\\%\0\udc80İ缓の ", "NOT", "OR", "NEAR", "n't", "2026-13", "a"])
    )
)
def test_no_query_is_a_syntax_error(shelf, parts):
    if not shelf.found("anything"):
        shelf.add("Anything NOT (a) İİİ 缓存の a.a")
    try:
        for hit in shelf.hits("".join(parts)):
            assert "".join(text for text, _ in hit.pieces()) == hit.snippet
    except MooringsError as error:
        assert error.code == "empty_query"
