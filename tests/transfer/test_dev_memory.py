import json
import re

import pytest

DECISIONS = """# 分支决策

## 分支

- feat/a__b

## 关键决策与原因

- Refunds go back to the original card
  - Except gift cards

**Why:** finance needs it.

```md
## Not a section
- not an entry
```

- 结论: 走发件箱
- 原因: 至少一次
- 待补充
- 文案待补充
"""


def repository(source, identity, text, name="shop-1"):
    manifest = {"scope": "repo", "repo_key": name, "repo_identity": identity}
    source.write(f"repos/{name}/repo/manifest.json", json.dumps(manifest))
    source.write(f"repos/{name}/repo/decisions.md", f"# 决策\n\n## 跨分支通用决策\n\n{text}\n")


def branch(source, name, folder, **files):
    manifest = {"scope": "branch", "repo_key": "shop-1", "branch": name}
    source.write(f"repos/shop-1/branches/{folder}/manifest.json", json.dumps(manifest))
    for file, text in files.items():
        source.write(f"repos/shop-1/branches/{folder}/{file.replace('_', '-')}.md", text)


@pytest.fixture
def ours(source):
    repository(source, "example.com/Acme/shop", "- Money is stored as integer cents")
    return source


def test_an_entry_is_a_bullet_with_all_that_belongs_to_it(shop, ours):
    log = "## [2025-04-01T08:00:00+00:00] capture · decision | Refunds go back to the original card\n"
    branch(ours, "feat/a__b", "feat__a__b", decisions=DECISIONS, log=log)
    shop.bring(ours.path)
    refund, *others = [record for record in shop.records() if record["scope"] == "branch:feat/a__b"]
    assert refund["body"].startswith("Refunds go back") and refund["body"].endswith("- not an entry\n```")
    assert (refund["type"], refund["created"][:10]) == ("decision", "2025-04-01")
    assert [record["body"] for record in others] == ["- 结论: 走发件箱\n- 原因: 至少一次", "文案待补充"]


@pytest.mark.parametrize("path", ["", "repos", "..", "repos/shop-2", "repos/shop-2/repo"])
def test_another_repositorys_notes_never_land_here(shop, ours, path):
    repository(ours, "example.com/rival/shop", "- The rival's plan", "shop-2")
    done = shop.bring(ours.path / path)
    assert "The rival's plan" not in str(shop.records())
    assert any("other" in entry["reason"] for entry in done["skipped"])


def test_a_repository_is_known_by_its_path_or_adopted_by_name(shop, source):
    repository(source, str(shop.path), "- Before the remote")
    repository(source, "example.com/acme/old-name", "- Before the rename", "shop-2")
    shop.bring(source.path)
    assert list(shop.by_body()) == ["Before the remote"]
    assert shop.bring(source.path / "repos/shop-2", "--adopt")["imported"] == 1


def test_a_candidate_marks_its_entry_and_adds_no_copy(shop, ours):
    candidates = (
        "## 候选条目\n\n- 2025-04-01: Set timeouts\n  - 原文: Set timeouts\n- 2025: x\n  - 原文: Only here\n"
    )
    branch(ours, "x", "x", risks="## 阻塞与注意点\n\n- Set timeouts\n", pending_promotion=candidates)
    shop.bring(ours.path)
    assert [r["body"] for r in shop.records() if r.get("promote")] == ["Set timeouts", "Only here"]
    assert len(shop.records()) == 3


def test_a_second_import_follows_rewrites_and_names_what_is_gone(shop, ours):
    branch(ours, "x", "x", progress="## 当前进展\n\nStarted\n", risks="## 阻塞与注意点\n\n- Locks are slow\n")
    shop.bring(ours.path)
    repository(ours, "example.com/acme/shop", "- Clocks are UTC\n- Money is stored as whole cents")
    branch(ours, "x", "x", progress="## 当前进展\n\nFinished\n", risks="## 阻塞与注意点\n\n- 待补充\n")
    done = shop.bring(ours.path)
    assert (done["imported"], done["updated"]) == (1, 2)
    assert shop.by_body()["Locks are slow"]["id"] in done["warnings"][0]["reason"]


def test_a_branchs_own_state_is_not_replaced(shop, ours):
    shop.call("capture", "Mine", "--type", "progress")
    branch(ours, "main", "main", progress="## 当前进展\n\nTheirs\n")
    shop.bring(ours.path)
    assert [shop.by_body()[body]["type"] for body in ("Mine", "Theirs")] == ["progress", "note"]


@pytest.mark.parametrize("options", [[], ["--scope", "repo"]])
def test_a_finished_branch_arrives_archived(shop, ours, options):
    branch(ours, "spike", "_archived/spike__20250401", decisions="## 关键决策与原因\n\n- Too slow\n")
    shop.bring(ours.path, *options)
    assert shop.by_body()["Too slow"]["archived"]


def test_a_finished_branch_is_listed_once_and_undo_leaves_none_of_it(shop, ours, store):
    branch(
        ours, "spike", "_archived/spike__20250401", decisions="## 关键决策与原因\n\n- Too slow\n- Too big\n"
    )
    shop.bring(ours.path)
    (index,) = store.glob("repos/*/branches/_archived/INDEX.md")
    (target,) = re.findall(r"(?m)^- 2025-04-01 \[spike\]\((.*)\)", index.read_text())
    assert (index.parent / target / "manifest.json").is_file()
    shop.call("undo")
    assert not index.parent.exists()


def test_an_imported_branch_sees_its_notes_and_main_does_not(shop, ours):
    shop.git("switch", "--create", "feat/pay")
    shop.commit({"pay.py": "x = 1\n"})
    shop.git("switch", "main")
    branch(ours, "feat/pay", "feat__pay", progress="## 下一步\n\nWire the coupon field\n")
    shop.bring(ours.path)
    assert "coupon" not in shop.call("context")["text"]
    shop.git("switch", "feat/pay")
    assert "coupon" in shop.call("context")["text"]
