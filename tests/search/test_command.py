"""`moorings search` as a process."""

from moorings.lib.text.tokens import count_tokens


def test_results_are_records_with_a_score_and_a_highlighted_snippet(shelf, repo):
    filler = "Nothing of interest stands here. " * 30
    note = shelf.add(f"{filler}Invoices are rounded per line, 先清理缓存. {filler}")
    [result] = repo.json("search", "rounding", "invoice", "缓存")["results"]
    assert (result["id"], result["freshness"], result["score"] > 0) == (note.id, "unanchored", True)
    assert len(result["snippet"]) < 210
    assert [result["snippet"][a:b] for a, b in result["highlights"]] == ["Invoices", "rounded", "缓存"]


def test_an_option_can_be_the_query(shelf, repo):
    shelf.add("Push with --force")
    assert "Push with --force" in repo.run("search", "--force").stdout
    assert "Push with --force" in repo.run("search", "--", "--force").stdout


def test_a_budget_bounds_the_output_and_counts_the_rest(shelf, repo):
    shelf.add(*[f"Deploy step {n} takes a good many words to describe in full" for n in range(9)])
    assert 40 < count_tokens(repo.run("search", "deploy", "--budget", 100).stdout) <= 100
    answer = repo.json("search", "deploy", "--budget", 100)
    assert 0 < answer["omitted"] == 9 - len(answer["results"]) < answer["total"]


def test_explain_names_the_parts_of_a_score(shelf, repo):
    shelf.add("The cluster runs on k8s")
    explanation = repo.json("search", "kubernetes cluster", "--explain")["results"][0]["explanation"]
    assert set(explanation["words"]) == {"cluster", "kubernet (as k8s)"}
    assert "words: " in repo.run("search", "cluster", "--explain").stdout


def test_a_superseded_note_is_found_only_with_all(shelf, repo):
    old = repo.capture("Uploads retry 4 times")
    repo.capture("Uploads retry 9 times", "--supersedes", old["id"])
    assert [result["body"] for result in repo.json("search", "uploads")["results"]] == [
        "Uploads retry 9 times"
    ]
    assert [result["archived"] for result in repo.json("search", "uploads", "--all")["results"]] == [
        False,
        True,
    ]


def test_a_hand_edit_is_searched_at_once(shelf, repo):
    path = shelf.add("Mind the walrus", title="Animal", description="An animal").path
    with open(path, "r+") as file:
        text = file.read().replace("walrus", "badger")
        file.seek(0)
        file.write(text)
    assert (repo.json("search", "walrus")["total"], repo.json("search", "badger")["total"]) == (0, 1)


def test_an_empty_or_huge_query_is_refused(repo):
    assert repo.json("search", " ", status=2)["error"]["code"] == "empty_query"
    assert repo.json("search", "word " * 3000, status=2)["error"]["code"] == "too_large"


def test_searching_makes_no_store(repo, store):
    assert repo.json("search", "anything")["results"] == []
    assert not store.exists()
