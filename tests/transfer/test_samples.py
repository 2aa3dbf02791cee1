"""The sample stores and the public folders of Markdown, where they are at hand."""

import json
import re
from pathlib import Path

import pytest
from support import SHARED

DATA = SHARED / "data"
FOLDERS = sorted(path.name for path in DATA.glob("markdown/*") if path.is_dir())
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the samples are not part of the project")


def words(text):
    return set(re.findall(r"\w+", text.lower()))


@pytest.mark.parametrize("name", ["dev-memory", "dev-memory-v1", "mem-note", "memhub", "pmem"])
def test_every_phrase_of_a_store_arrives_in_its_scope(shop, name):
    done = shop.bring(DATA / "stores" / name)
    assert done["sources"][0]["kind"] == name.removesuffix("-v1")
    lines = shop.call("export")["items"]
    for wanted in json.loads((DATA / "stores" / f"{name}.expected.json").read_text()):
        places = [
            (line["scope"], line.get("archived", False)) for line in lines if wanted["text"] in line["body"]
        ]
        assert (wanted["scope"], wanted["archived"]) in places, wanted
        assert not wanted["archived"] or (wanted["scope"], False) not in places, wanted
    assert not [line for line in lines if re.search("ZZTIDIED|ZZSNAPSHOT|^(- )?待补充$", line["body"])]
    assert shop.bring(DATA / "stores" / name)["change"] is None
    shop.call("undo")
    assert shop.call("export")["items"] == []


@pytest.mark.parametrize("name", FOLDERS)
def test_a_real_folder_arrives_with_no_word_lost(shop, name):
    folder = DATA / "markdown" / name
    files = [path for path in folder.rglob("*") if path.suffix in (".md", ".mdc")]
    records = shop.bring(folder)["records"]
    assert len(records) == len(files)
    stored = [words(Path(record["path"]).read_text().replace("\\n", " ")) for record in records]
    for file in files:
        wanted = words(file.read_text(encoding="utf-8-sig").replace("\\n", " "))
        assert not min((wanted - have for have in stored), key=len), file
    assert shop.bring(folder)["imported"] == 0
