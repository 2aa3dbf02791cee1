import json

import pytest


@pytest.fixture
def load(repo):
    """Put records in the store at once, unchecked for duplicates. Returns them as `list` gives them."""

    def importing(*records):
        file = repo.path.parent / "records.jsonl"
        file.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        repo.json("import", file)
        return {item["body"]: item for item in repo.json("list", "--all", "--limit", "0")["items"]}

    return importing


@pytest.fixture
def anchored(repo):
    """The id of a note that is anchored to a committed function."""
    repo.commit({"src/upload.py": "def retry():\n    return 4\n"})
    return repo.capture("Uploads retry 4 times", "--anchor", "src/upload.py::retry")["id"]


@pytest.fixture
def change_the_code(repo):
    return lambda: repo.write("src/upload.py", "def retry():\n    return 9\n")
