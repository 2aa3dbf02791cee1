"""Repeats, revisions and mere likeness."""

import pytest
from moorings.lib.search.compare import compare
from moorings.lib.search.pairs import likely_pairs
from moorings.lib.text.statement import Statement

RULE = "The billing service retries failed webhooks 3 times"
LONG = (
    "Before every release the {} team freezes the main branch, runs the whole integration suite against "
    "staging, writes the changelog, tags the commit and announces the window to support and operations."
)


def advice(old, new):
    likeness = compare(Statement(new), Statement(old))
    return likeness and likeness.recommendation


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (RULE, "Billing service retries the failed webhook three times."),
        ("Always run the migrations before deploying", "Before deploying, run migrations"),
        ("Use Postgres for the billing database", "We use Postgres as the billing database"),
        ("Don't log card numbers", "Never log card numbers!"),
        ("发布前先清理redis缓存", "发布前要先清理 Redis 缓存。"),
        (LONG.format("billing"), LONG.format("billing").replace("whole ", "")),
    ],
)
def test_a_rewording_is_a_twin(old, new):
    assert advice(old, new) == "edit"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (RULE, RULE.replace("3", "5")),
        (RULE, RULE.replace("3", "five")),
        (RULE, "The billing service never retries failed webhooks 3 times"),
        ("Uploads retry 4 times", "Uploads now retry 9 times"),
        ("The API timeout is 30 seconds", "The API timeout was raised to 60 seconds"),
        ("Tokens expire after 15 minutes by default", "Tokens expire after 15 hours by default"),
        ("上传失败后重试三次", "上传失败后重试一次"),
        ("Pin node to 18.2", "Pin node to 2.18"),
        ("Use mocks in database tests", "Don't use mocks in database tests"),
        ("Enable the query cache in staging", "Disable the query cache in staging"),
        ("Run migrations before deploying", "Run migrations after deploying"),
        ("Replicate staging to production", "Replicate production to staging"),
        ("Prefer tabs over spaces", "Prefer spaces over tabs"),
        ("Alert when free disk < 10 GB", "Alert when free disk > 10 GB"),
        ("Sessions are stored in Redis", "Postgres replaces Redis for storing sessions"),
        ("上传失败后重试三次", "上传失败后重试五次"),
        ("测试里可以访问网络", "测试里不可以访问网络"),
        ("会话存储使用 Redis", "会话存储用 Postgres 取代 Redis"),
    ],
)
def test_a_change_of_mind_recommends_superseding(old, new):
    assert advice(old, new) == "supersede"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (RULE, RULE.replace("billing", "email")),
        (RULE, RULE.replace("billing", "email").replace("3", "5")),
        ("Uploads retry 4 times", "Video uploads retry 4 times"),
        ("Video uploads retry 4 times", "Uploads retry 4 times"),
        ("The export API is deprecated", "The export API will be deprecated"),
        ("The export API is deprecated", "The export API was deprecated"),
        ("Pass -v to the runner", "Pass -V to the runner"),
        ("The upload limit is 5 Mb", "The upload limit is 5 MB"),
        ("I prefer small commits", "I prefer small commits and no emoji"),
        ("Copy the fixtures from the staging bucket", "Copy the fixtures to the staging bucket"),
        (RULE, f"{RULE}, except on Sundays"),
        (LONG.format("billing"), LONG.format("search")),
        ("Service A times out after 5 seconds", "Service B times out after 5 seconds"),
        ("Service B times out after 5 seconds", "Service A times out after 5 seconds"),
        ("订单服务的超时是三秒", "库存服务的超时是三秒"),
    ],
)
def test_another_subject_or_more_detail_is_neither_held_nor_superseded(old, new):
    assert advice(old, new) in (None, "review")


def test_a_rule_its_repeat_and_its_variants(repo):
    first = repo.capture(RULE)
    assert repo.capture(RULE)["status"] == "unchanged"
    variants = [
        RULE.replace("retries", "never retries"),
        RULE.replace("3", "5"),
        RULE.replace("billing", "email"),
    ]
    answers = [repo.capture(text) for text in variants]
    named = [{match["id"]: match["recommendation"] for match in answer["similar"]} for answer in answers]
    assert [matches[first["id"]] for matches in named] == ["supersede", "supersede", "review"]
    assert repo.bodies() == sorted([RULE, *variants])


def test_a_twin_in_another_visible_scope_is_held_until_forced(shelf, repo):
    first = shelf.add(RULE, scope="user")
    twin = "Billing service retries failed webhooks three times."
    held = repo.json("capture", twin, "--type", "fact", status=1)
    assert (held["status"], held["similar"][0]["id"], repo.bodies()) == ("held", first.id, [RULE])
    assert repo.capture(twin, "--force")["status"] == "created"


def test_a_twin_of_no_clear_type_is_held_too(repo):
    first = repo.capture("Redirects are capped at 20, because browsers do the same")
    twin = "Redirects are capped at 20 because browsers do the same."
    assert repo.json("capture", twin, status=1)["similar"][0]["id"] == first["id"]
    assert repo.json("capture", twin, "--force")["collection"] == "inbox"


def test_the_same_words_under_another_title_or_anchor_are_not_held(repo):
    repo.commit({"a.py": "A = 1\n", "b.py": "B = 1\n"})
    repo.capture("It retries 3 times", "--title", "Billing service")
    assert repo.capture("It retries 3 times.", "--title", "Email service")["status"] == "created"
    repo.capture("This module is generated", "--anchor", "a.py")
    assert repo.capture("This module is generated.", "--anchor", "b.py")["status"] == "created"


def test_a_twin_within_one_batch_goes_to_the_inbox(repo):
    repo.json("capture", "--summary-json", f'{{"decisions": ["{RULE}", "{RULE}!"]}}')
    assert (repo.bodies(), repo.bodies("--collection", "inbox")) == ([RULE], [f"{RULE}!"])


def test_a_twin_is_found_where_all_its_words_are_common(shelf, repo):
    shelf.add(*[f"The billing service retries failed webhooks of kind{n}" for n in range(420)])
    shelf.add("The billing service retries failed webhooks")
    repo.json("capture", "Billing service retries failed webhooks!", "--type", "fact", status=1)


def test_pairs_among_all_notes(shelf):
    notes = [RULE, "Invoices are rounded per line", "发布前先清理缓存", "The logo is blue"]
    later = [RULE.replace("3", "5"), "The invoices are rounded per line.", "发布前不要清理缓存"]
    shelf.add(*notes, created="2026-01-01")
    shelf.add(*later)
    assert {(pair.older.body, pair.newer.body, pair.contradicts) for pair in shelf.ask(likely_pairs)} == set(
        zip(notes, later, (True, False, True), strict=False)
    )
