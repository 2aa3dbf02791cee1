"""Search by meaning, with the real model. Skipped without the `semantic` extra."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from moorings.lib.search.ranking import has_semantic_extra, search

pytestmark = pytest.mark.skipif(not has_semantic_extra(), reason="needs the `semantic` extra")

# Taken before HOME becomes a scratch folder, so that the model is downloaded only once.
MODELS = os.environ.get("HF_HOME") or str(Path.home() / ".cache" / "huggingface")
NOTES = ["Customers are charged on the first of each month", "The logo is blue", "Workers restart at night"]
QUESTION = "when does billing happen"


@pytest.fixture
def shelf(shelf, store, monkeypatch):
    monkeypatch.setenv("HF_HOME", MODELS)
    (store / "config.yaml").unlink()
    shelf.add(*NOTES)
    return shelf


def cached(store):
    with closing(sqlite3.connect(store / ".cache" / "vectors.db")) as db:
        return db.execute("SELECT rowid, id FROM vectors").fetchall()


def test_installing_the_extra_turns_it_on_and_config_turns_it_off(shelf, repo, store):
    assert [result["body"] for result in repo.json("search", QUESTION)["results"]] == NOTES[:1]
    (store / "config.yaml").write_text("semantic: false\n")
    assert shelf.found(QUESTION) == []


def test_only_new_text_is_embedded_and_a_purge_removes_its_vector(shelf, repo, store):
    shelf.found(QUESTION)
    before = cached(store)
    note = shelf.add("Refunds take a week")
    shelf.found(QUESTION)
    assert cached(store) == [*before, (len(before) + 1, note.id)]
    repo.json("archive", note.id, "--purge")
    assert cached(store) == before


def test_a_damaged_cache_is_made_anew(shelf, store):
    (store / ".cache" / "vectors.db").write_bytes(b"rubbish" * 1000)
    assert shelf.found(QUESTION) == NOTES[:1]
    assert len(cached(store)) == len(NOTES)


def test_an_english_model_leaves_chinese_search_as_it_is(shelf, store):
    shelf.add("发布前先清理redis缓存", "缓存过期时间是五分钟", "订单号用雪花算法生成")
    queries = ["清理缓存", "redis 缓存", "redis"]
    with_the_model = [shelf.found(query) for query in queries]
    (store / "config.yaml").write_text("semantic: false\n")
    assert with_the_model == [shelf.found(query) for query in queries]


def test_exact_text_still_comes_first(shelf):
    shelf.add("The maximum number of retries", "The garden is watered on Sundays. " * 60 + "See max_retries.")
    assert shelf.found("max_retries")[0].endswith("max_retries.")


def test_a_hook_never_uses_the_model(shelf, store):
    def as_a_hook(memory):
        memory.origin = "hook"
        return search(memory, QUESTION)

    assert shelf.ask(as_a_hook) == []
    assert not (store / ".cache" / "vectors.db").exists()


def test_a_model_from_a_folder(shelf, repo, store, tmp_path):
    from huggingface_hub import hf_hub_download

    folder = tmp_path / "model"
    folder.mkdir()
    (store / "config.yaml").write_text(f"semantic_model: {folder}\n")
    assert repo.json("search", QUESTION, status=2)["error"]["code"] == "bad_model"
    for source, name in (("onnx/model_quantized.onnx", "model.onnx"), ("tokenizer.json", "tokenizer.json")):
        shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", source), folder / name)
    assert shelf.found(QUESTION) == NOTES[:1]


def test_without_the_model_words_still_work(shelf, repo, tmp_path):
    done = repo.run("search", "logo", env={**os.environ, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"})
    assert (done.returncode, NOTES[1] in done.stdout, "by words only" in done.stderr) == (0, True, True)
