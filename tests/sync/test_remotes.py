import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from moorings.lib.errors import MooringsError
from moorings.lib.store.lock import Lock
from moorings.lib.sync import network
from moorings.lib.sync.links import public_url
from support import MOORINGS, Repo

TOKEN = "ghp_" + "a1B2" * 9


def test_nothing_leaves_before_a_yes_and_the_first_push_is_shown(machine, remote):
    a = machine("a")
    note = a.note("Uploads retry 4 times.")
    assert a.json("sync", status=2)["error"]["code"] == "no_remote"
    shown = a.run("sync", "--remote", remote)
    assert shown.returncode == 1 and f"would send: added repo/{note.relpath}" in shown.stdout
    assert a.sync()["status"] == "held" and a.sync("--yes", "--dry-run")["status"] == "preview"
    assert remote.branches() == []
    sent = a.json("sync", "--yes")["scopes"][0]["pushed"]
    assert sorted(sent) == remote.git("ls-tree", "-r", "--name-only", remote.branches()[0]).split("\n")
    a.note("Later notes need no yes.")
    assert a.sync()["status"] == "synced"


@pytest.mark.parametrize(("answer", "branches"), [(b"n\n", 0), (b"y\n", 1)])
def test_a_terminal_is_asked(machine, remote, answer, branches):
    a = machine("a")
    a.note("Uploads retry 4 times.")
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    command = [*MOORINGS, "sync", "--remote", str(remote)]
    subprocess.run(command, cwd=a.path, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, timeout=60)
    assert b"uploads-retry-4-times.md" in os.read(ours, 65536)
    assert len(remote.branches()) == branches


def test_each_scope_goes_only_to_its_own_remote(machine, remote, other_remote, tmp_path):
    a = machine("a")
    a.note("I like tabs.", scope="user"), a.note("The employer's margin is thin.")
    side = type(a)(Repo.create(tmp_path / "side").path, a.store)
    side.note("Never opted in.")
    a.sync("--remote", remote, "--scope", "user", "--yes")
    a.sync("--remote", other_remote, "--yes")
    side.sync("--yes")
    personal, work = remote.everything(), other_remote.everything()
    assert "tabs" in personal and "margin" not in personal and "shop" not in personal
    assert "margin" in work and "tabs" not in work
    assert "Never opted" not in personal + work and str(tmp_path) not in personal + work
    with pytest.raises(MooringsError, match="holds nothing for user"):
        machine("b").sync("--from", other_remote, "--scope", "user")
    assert [a.sync("--off")["status"] for _ in range(2)] == ["stopped", "unchanged"]
    a.note("After opting out.")
    a.sync()
    assert other_remote.everything() == work


def test_one_command_sets_up_a_machine_and_holds_back_what_it_had(machine, remote, other_remote):
    a, b, c = machine("a"), machine("b"), machine("c")
    a.note("I like tabs.", scope="user"), a.note("Uploads retry 4 times.")
    for scope in ("user", "repo"):
        a.sync("--remote", remote, "--scope", scope, "--yes")
    assert b.sync("--from", remote, "--dry-run")["scopes"][0]["pulled"]
    assert not (b.store / "user").exists() and b.sync("--status")["remotes"] == []
    assert b.json("sync", "--from", remote)["status"] == "synced"
    assert b.texts() == a.texts()
    c.note("Private to c.", scope="user"), c.note("For the employer.")
    c.sync("--remote", other_remote, "--yes")
    joined = c.sync("--from", remote)
    assert joined["status"] == "held" and "already syncs" in joined["skipped"][0]["reason"]
    assert c.texts() == ["For the employer.", "I like tabs.", "Private to c."]
    assert "Private to c" not in remote.everything() and "employer" not in remote.everything()


@pytest.mark.parametrize("joining", ["--remote", "--from"])
def test_a_project_with_another_key_here_is_the_same_project(machine, remote, joining):
    a, b = machine("a"), machine("b", url=None, folder="checkout")
    a.note("From a."), b.note("From b.")
    bare = a.vault / "repo/notes/decision/bare.md"
    bare.write_text("Written by hand.\n")
    assert a.vault.name != b.vault.name
    a.sync("--remote", remote, "--yes"), b.sync(joining, remote, "--yes"), a.sync()
    assert a.texts() == b.texts() == ["From a.", "From b.", "Written by hand."]
    a.archive(a.do(lambda memory: memory.get(str(bare))))
    a.sync(), b.sync()
    assert b.texts() == ["From a.", "From b."] and len(remote.branches()) == 1


def test_a_fork_is_another_project(machine, remote):
    a, fork = machine("a"), machine("b", url="https://example.com/someone/shop.git")
    a.note("From a."), fork.note("From the fork.")
    a.sync("--remote", remote, "--yes"), fork.sync("--remote", remote, "--yes")
    assert fork.texts() == ["From the fork."] and len(remote.branches()) == 2


def test_a_secret_and_a_note_purged_in_time_never_leave(pair, remote):
    a, b, note = pair
    a.purge(a.note("The vendor is Zanzibar Ltd."))
    path = Path(a.get(note).path)
    path.write_text(path.read_text() + f"Use {TOKEN}\n")
    Repo(a.vault).commit()  # not even from the store's own history
    b.edit(note, "Uploads retry 5 times.")
    b.sync()
    a.note("An innocent note.")
    assert "secret" in a.sync()["skipped"][0]["reason"]
    sent = remote.everything()
    assert "innocent" in sent and TOKEN not in sent and "zanzibar" not in sent.lower()
    assert TOKEN in path.read_text()
    # The other machine's edit was held back meanwhile, not lost.
    path.write_text(path.read_text().replace(TOKEN, "the vault"))
    a.sync()
    kept = str([a.texts(), a.conflicts()])
    assert "retry 5 times" in kept and "Use the vault" in kept


def test_links_hidden_files_and_secrets_on_the_remote_do_no_harm(pair, remote, tmp_path):
    a, _, _ = pair
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "mine.md").write_text("Not part of the store.\n")
    (a.vault / "repo/notes/linked").symlink_to(outside)

    def by_hand(clone):
        clone.write("repo/notes/linked/new.md", "Through a link.\n")
        clone.write("repo/notes/fact/token.md", f"Use {TOKEN}\n")
        clone.write("repo/notes/fact/huge.md", "x" * (2 << 20))
        clone.write(".gitattributes", "* -text\n")
        clone.write(".synced", "[]")
        (clone.path / "repo/notes/fact/link.md").symlink_to(outside / "mine.md")

    remote.edit_by_hand(by_hand)
    skipped = [item["path"].removeprefix("repo/notes/") for item in a.sync()["skipped"]]
    assert skipped == ["fact/huge.md", "fact/link.md", "linked", "linked/new.md"]
    assert a.texts() == ["Uploads retry 4 times.", "Use (redacted)"]
    assert os.listdir(outside) == ["mine.md"] and not (a.vault / ".gitattributes").exists()
    assert "Not part" not in remote.everything()
    (a.vault / "repo/notes/linked").unlink()
    a.sync()
    assert "Through a link." in a.texts()


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://me:hunter2@example.com/m.git", "https://me@example.com/m.git"),
        ("https://me:p@ss@example.com/m.git?key=1", "https://me@example.com/m.git"),
        (f"https://{TOKEN}@example.com/m.git", "https://example.com/m.git"),
        ("git@example.com:me/m.git", "git@example.com:me/m.git"),
    ],
)
def test_credentials_are_taken_out_of_a_url(url, public):
    assert public_url(url) == public


def test_credentials_in_the_url_are_written_nowhere(machine, remote, home):
    a = machine("a")
    a.note("Uploads retry 4 times.")
    login = "https://me:hunter2x@memory.invalid/"
    # git itself maps that address to this disk.
    (home / ".gitconfig").write_text(f'[url "{remote.path.parent}/"]\n\tinsteadOf = {login}\n')
    failed = a.run("sync", "--remote", f"{login}missing.git", "--yes")
    done = a.run("sync", "--remote", f"{login}memory.git", "--yes")
    assert (failed.returncode, done.returncode) == (2, 0) and "credential helper" in done.stdout
    assert "hunter2x" not in failed.stderr + done.stdout + remote.everything()
    assert [path for path in a.store.rglob("*") if path.is_file() and b"hunter2x" in path.read_bytes()] == []


def test_offline_changes_nothing_and_a_deletion_waits(pair, remote):
    a, b, note = pair
    a.purge(note), a.note("Written offline.")
    before, away = a.files(), remote.path.with_name("away")
    remote.path.rename(away)
    with pytest.raises(MooringsError, match="Cannot sync"):
        a.sync()
    assert a.files() == before
    away.rename(remote.path)
    a.sync(), b.sync()
    assert b.texts() == ["Written offline."]


def test_writers_and_other_machines_carry_on_during_a_push(pair, monkeypatch):
    a, b, _ = pair
    push = network.push

    def slow_push(*arguments):
        monkeypatch.setattr(network, "push", push)
        with Lock(str(a.store), "write", 0), Lock(str(a.store), "commit", 0):
            pass
        a.note("Written meanwhile."), b.note("Pushed first.")
        b.sync()
        push(*arguments)

    a.note("From a.")
    monkeypatch.setattr(network, "push", slow_push)
    assert a.sync()["status"] == "synced"
    b.sync()
    assert b.texts() == ["From a.", "Pushed first.", "Uploads retry 4 times.", "Written meanwhile."]


KILLED_SYNC = """
import importlib, os, sys
import moorings.sync
module, name, when = importlib.import_module(f"moorings.lib.{sys.argv[1]}"), sys.argv[2], sys.argv[3]
step = getattr(module, name)
setattr(module, name, lambda *arguments: (when == "after" and step(*arguments), os._exit(9)))
moorings.sync.main([])
"""


@pytest.mark.parametrize(
    "step",
    [
        "changes.journal _stage after",
        "changes.journal _move after",
        "sync.network push before",
        "sync.network push after",
    ],
)
def test_a_killed_sync_loses_nothing_and_invents_no_conflict(pair, step):
    a, b, note = pair
    theirs = b.note("From b.")
    b.note("Also from b."), b.sync()
    a.edit(note, "Uploads retry 5 times.")
    assert subprocess.run([sys.executable, "-c", KILLED_SYNC, *step.split()], cwd=a.path).returncode == 9
    assert len(a.texts()) in (1, 3)
    a.edit(note, "Uploads retry 6 times."), b.edit(theirs, "From b, again.")
    b.sync(), a.sync(), b.sync()
    assert a.files() == b.files()
    assert (a.texts(), a.conflicts()) == (["Also from b.", "From b, again.", "Uploads retry 6 times."], [])


def test_no_word_of_a_note_that_left_the_user_scope_reaches_its_remote(repo, tmp_path):
    remote = tmp_path / "personal.git"
    repo.git("init", "--quiet", "--bare", remote)
    repo.capture("Tabs in makefiles", "--scope", "user")
    moved = repo.capture("The Zanzibar audit failed", "--scope", "user")
    repo.json("edit", moved["id"], "--scope", "repo")
    repo.capture("I prefer to bill Zanzibar monthly", type="preference")
    repo.json("undo")
    repo.json("sync", "--remote", remote, "--scope", "user", "--yes")
    sent = Repo(remote).git("log", "--all", "--patch").lower()
    assert "makefiles" in sent and moved["id"] in sent and "zanzibar" not in sent
