"""Headers as people write them, and edits that leave the rest alone."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from moorings.lib.store.frontmatter import Document, render
from moorings.lib.store.header import edit_header, read_header
from moorings.lib.store.layout import Scope, branch_key, branch_name
from moorings.lib.store.parsing import parse_record
from moorings.lib.text.dates import normalise_date

CLEAN = """---
id: a1
type: fact
title: Tides
description: From the feed
tags: [sea, api]
updated: 2027-01-02
---
"""
BODY = "Tide tables come from the feed.\n\n缓存 lasts a day.\n"
seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def parse(text):
    return parse_record(Scope("/store", "user", "user"), "notes/a/b.md", text)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text + "\n\n",
        lambda text: text.replace("---\n", "---  \n"),
        lambda text: text.replace("type: fact", "Type: Fact").replace("title:", "TITLE:"),
        lambda text: text.replace("[sea, api]", "sea, api"),
        lambda text: text.replace("[sea, api]", "sea，api"),
        lambda text: text.replace("[sea, api]", "#sea #api"),
        lambda text: text.replace(" [sea, api]", "\n- sea\n- api"),
        lambda text: text.replace("2027-01-02", "2027/1/2"),
        lambda text: text.replace("2027-01-02", "2027年1月2日"),
        lambda text: text.replace("2027-01-02", "Jan 2, 2027"),
        lambda text: text.replace("\ntype", "\n\n# why\ntype"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(change):
    clean, other = parse(CLEAN + BODY), parse(change(CLEAN + BODY))
    assert (other.meta, other.body, other.problems) == (clean.meta, clean.body, [])


def test_values_stay_the_text_that_was_typed():
    record = parse("---\ntitle: 2031-02-03\ntags: [no, 3.10, 7]\ndescription: Fixes PR #44 at last\n---\nx")
    assert (record.title, record.tags) == ("2031-02-03", ["no", "3.10", "7"])
    assert record.description == "Fixes PR #44 at last"


def test_an_ambiguous_date_is_named_not_guessed():
    [(line, _, message)] = parse(CLEAN.replace("2027-01-02", "01/02/2027")).problems
    assert line == 7 and "day-first or month-first" in message


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("13.01.2027", "2027-01-13"),
        ("2027-01-02T08:00:00+08:00", "2027-01-02T00:00:00.000Z"),
        ("2027/1/2 3:04 pm", "2027-01-02T15:04:00.000Z"),
        ("2026-04-10-142030", "2026-04-10T14:20:30.000Z"),
    ],
)
def test_dates_are_normalised(typed, meant):
    assert normalise_date(typed) == meant


@pytest.mark.parametrize(
    "header",
    [
        "a: " + "[" * 40 + "]" * 40,
        "a: " + "[" * 30000,
        "a: " + "x" * 70000,
        "a0: &a0 [x, x]\n"
        + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]" for n in range(20)),
    ],
    ids=["deep", "unclosed", "long", "aliases"],
)
def test_a_header_past_a_limit_is_refused_and_the_body_served(header):
    record = parse(f"---\n{header}\n---\nStill here")
    assert "limit" in record.problems[0][2] and record.body == "Still here"


def test_a_broken_line_costs_only_itself(repo):
    note = repo.capture("Jobs go back on the queue after a crash", "--tag", "ops")
    path = Path(note["path"])
    broken = path.read_text().replace("title: Jobs", "title: Queue: retry rules Jobs")
    path.write_text(broken)
    [found] = repo.json("search", "crash")["results"]
    assert (found["id"], found["tags"]) == (note["id"], ["ops"])
    [problem] = repo.json("doctor", "--fix", status=2)["problems"]
    assert (problem["path"], problem["line"]) == (str(path), 4)
    assert path.read_text() == broken
    repo.json("edit", note["id"], "--tag", "queue")
    assert path.read_text().count("---") == 2 and "title: Queue: retry rules" in path.read_text()


def test_an_edit_keeps_keys_comments_order_line_ends_and_body(repo):
    path = Path(repo.capture("Placeholder")["path"])
    header = "# reviewed\nowner: no  # who\ntitle: Old  # short\nid: a1\ntype: fact\ndescription: d\n"
    original = f"\ufeff---\n{header}tags:\n  - x  # first\nupdated: 2020-01-01\n---\n\nBody  \n\n".replace(
        "\n", "\r\n"
    )
    path.write_bytes(original.encode())
    edited = repo.json("edit", "a1", "--title", "New: better")
    stamp = repo.json("show", "a1")["updated"]
    expected = original.replace("Old", '"New: better"').replace("2020-01-01", f'"{stamp}"')
    assert edited["path"] == str(path) and path.read_bytes().decode() == expected


text = st.text(st.characters(exclude_categories=["Cs"]), max_size=30)
values = st.one_of(text, st.lists(text, max_size=3), st.integers(0, 9), st.booleans())


@seeded
@given(st.dictionaries(st.from_regex(r"[a-z]{1,8}", fullmatch=True), values, min_size=1, max_size=5), text)
def test_what_is_rendered_reads_back_the_same_here_and_in_pyyaml(meta, body):
    header = Document(render(meta, body)).header
    assert read_header(header) == (meta, [])
    assert yaml.safe_load(header) == meta


@seeded
@given(values, values)
def test_an_edit_changes_one_key_and_no_other(old, new):
    header = Document(render({"a": "x", "b": old, "c": ["y"]}, "")).header
    assert read_header(edit_header(header, {"b": new})) == ({"a": "x", "b": new, "c": ["y"]}, [])


@seeded
@given(st.one_of(text.filter(bool), st.from_regex(r"[aA_./%-]{1,6}", fullmatch=True)))
def test_branch_keys_are_reversible_whatever_the_disk_does_to_case(name):
    key = branch_key(name)
    assert "/" not in key and key[0] not in "._"
    assert "~" in key or branch_name(key.lower()) == name
