import shutil
import time

import pytest
from moorings.lib.project.checkout import Project

NOTE = "Uploads go through the queue"
LINES = "".join(f"value_{n} = {n}\n" for n in range(12))


def work(checkout):
    checkout.commit({"app.py": LINES.replace("= 3", "= 30"), "queue.py": "size = 1\n", "scratch.txt": "x\n"})
    (checkout.path / "scratch.txt").unlink()
    checkout.commit({"queue.py": "size = 2\nworkers = 4\n", "logo.png": b"\0\1\2"})


def land(repo, how, branch="feat"):
    if how == "fast-forward":
        repo.git("merge", "--ff-only", branch)
        return
    repo.commit({"app.py": LINES.replace("= 5", "= 50")})
    if how == "merge":
        repo.git("merge", "--no-ff", "--message", "Bring the queue in", branch)
    elif how == "pull request":
        commit = repo.git("rev-parse", branch)
        repo.git("merge", "--no-ff", "--message", "Merge pull request #7 from ada/feat", commit)
    elif how == "rebase":
        repo.git("cherry-pick", f"HEAD..{branch}")
    else:
        repo.squash(branch)


@pytest.fixture
def repo(repo):
    repo.commit({"app.py": LINES})
    return repo


WAYS = ["fast-forward", "merge", "pull request", "rebase", "squash"]


@pytest.mark.parametrize("how", WAYS)
@pytest.mark.parametrize("place", ["checkout", "worktree"])
def test_a_note_from_before_the_first_commit_survives_an_unwatched_merge_and_cleanup(repo, how, place):
    there = repo.worktree("feat") if place == "worktree" else repo.cut("feat") or repo
    there.note(NOTE)
    there.note("Half done", "progress")
    work(there)
    repo.switch("main")
    land(repo, how)
    if place == "worktree":
        repo.git("worktree", "remove", there.path)
    repo.git("branch", "-D", "feat")
    repo.commit({"queue.py": "rewritten = True\n"})
    assert repo.sees() == [NOTE]
    assert ("feat", "merged") in repo.statuses()


@pytest.mark.parametrize("how", WAYS)
def test_a_merge_is_known_again_without_reflogs_commits_or_this_machines_state(repo, store, how):
    repo.cut("feat")
    work(repo)
    repo.note(NOTE)
    repo.switch("main")
    land(repo, how)
    repo.git("branch", "-D", "feat")
    repo.forget()
    shutil.rmtree(store / ".state")
    shutil.rmtree(store / ".cache")
    assert repo.sees() == [NOTE]


@pytest.mark.parametrize("how", WAYS)
def test_a_merge_on_the_forge_shows_after_a_fetch(repo, how):
    mine = repo.clone("mine")
    mine.cut("feat")
    mine.note(NOTE)
    work(mine)
    mine.git("push", "--quiet", "origin", "feat")
    mine.switch("main")
    land(repo, how)
    repo.git("branch", "-D", "feat")
    assert mine.sees() == []
    mine.git("branch", "-D", "feat")
    mine.git("fetch", "--quiet", "--prune")
    assert mine.sees() == [NOTE]


@pytest.mark.parametrize("deleted", [False, True])
def test_an_unmerged_branch_never_leaks(repo, deleted):
    repo.cut("feat")
    repo.note(NOTE)
    repo.commit({"app.py": LINES.replace("= 3", "= 30")})
    repo.switch("main")
    repo.commit({"app.py": LINES.replace("= 3", "= 31")})
    if deleted:
        repo.git("branch", "-D", "feat")
    assert repo.sees() == []
    assert repo.sees(everything=True) == [NOTE]


@pytest.mark.parametrize("catching_up", [None, "merge", "rebase", "reset"])
@pytest.mark.parametrize("deleted", [False, True])
def test_a_branch_without_a_commit_of_its_own_is_not_merged(repo, catching_up, deleted):
    repo.cut("feat")
    repo.note(NOTE)
    repo.switch("main")
    repo.commit({"other.py": "x = 1\n"})
    if catching_up:
        repo.switch("feat")
        repo.git(catching_up, *(["--hard"] if catching_up == "reset" else []), "main")
        repo.switch("main")
    repo.git("merge", "feat")
    if deleted:
        repo.git("branch", "-d", "feat")
    assert repo.sees() == []


def test_a_branch_whose_commits_cancel_out_or_were_thrown_away_is_not_merged(repo):
    repo.cut("feat")
    repo.note(NOTE)
    repo.commit({"app.py": LINES + "extra = 1\n"})
    repo.git("revert", "--no-edit", "HEAD")
    repo.switch("main")
    repo.commit()
    assert repo.sees() == []
    repo.git("branch", "--force", "feat", "main")
    assert repo.sees() == []


def test_picking_some_commits_is_no_merge_but_picking_all_is(repo):
    repo.cut("feat")
    first = repo.commit({"a.py": "a = 1\n"})
    repo.note(NOTE)
    second = repo.commit({"b.py": "b = 1\n"})
    repo.switch("main")
    repo.commit({"other.py": "x = 1\n"})
    repo.git("cherry-pick", first)
    assert repo.sees() == []
    repo.git("cherry-pick", second)
    assert repo.sees() == [NOTE]


def test_of_several_attempts_only_the_chosen_one_lands(repo):
    attempts = {name: repo.worktree(name) for name in ("one", "two", "idle")}
    for name, tree in attempts.items():
        tree.note(f"Attempt {name}")
    attempts["one"].commit({"new.py": LINES + "way = 1\n"})
    attempts["two"].commit({"new.py": LINES + "way = 2\n"})
    repo.sees()
    repo.squash("two")
    for name, tree in attempts.items():
        repo.git("worktree", "remove", tree.path)
        repo.git("branch", "-D", name)
    assert repo.sees() == ["Attempt two"]


def test_commits_that_may_be_a_siblings_are_not_taken_for_a_deleted_branchs(repo):
    idle, busy = repo.worktree("idle"), repo.worktree("busy")
    idle.note(NOTE)
    work(busy)
    repo.squash("busy")
    for name, tree in (("idle", idle), ("busy", busy)):
        repo.git("worktree", "remove", tree.path)
        repo.git("branch", "-D", name)
    assert repo.sees() == []


def test_commits_made_before_a_branch_was_last_seen_idle_are_not_its_own(repo):
    idle = repo.worktree("idle")
    idle.note(NOTE)
    busy = repo.worktree("busy")
    work(busy)
    time.sleep(0.05)
    repo.sees()
    repo.squash("busy")
    for name, tree in (("idle", idle), ("busy", busy)):
        repo.git("worktree", "remove", tree.path)
        repo.git("branch", "-D", name)
    assert repo.sees() == []


def test_a_later_merge_of_another_branch_of_that_name_brings_nothing(repo, monkeypatch):
    repo.cut("feat")
    repo.note(NOTE)
    repo.switch("main")
    repo.git("branch", "-D", "feat")
    assert repo.sees() == []
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 3600} +0000")
    repo.cut("theirs")
    work(repo)
    repo.switch("main")
    land(repo, "pull request", "theirs")
    assert repo.sees() == []


def test_a_branch_that_is_renamed_squashed_and_deleted_unwatched_lands(repo):
    repo.cut("draft")
    repo.note(NOTE)
    repo.git("branch", "-m", "feat")
    work(repo)
    repo.switch("main")
    land(repo, "squash")
    repo.git("branch", "-D", "feat")
    assert repo.sees() == [NOTE]


def test_work_that_repeats_an_earlier_reverted_commit_has_not_landed(repo):
    repo.commit({"app.py": LINES + "extra = 1\n"})
    repo.git("revert", "--no-edit", "HEAD")
    repo.cut("feat")
    repo.commit({"app.py": LINES + "extra = 1\n"})
    repo.note(NOTE)
    repo.switch("main")
    assert repo.sees() == []


def test_a_squash_with_changes_from_review_lands(repo):
    repo.cut("feat")
    repo.commit({"queue.py": LINES}, "Add a queue")
    repo.note(NOTE)
    repo.switch("main")
    repo.commit(
        {"queue.py": LINES.replace("= 3", "= 4"), "CHANGES": "queue\n"},
        "Queue (#7)\n\n* Add a queue\n* Review",
    )
    assert repo.sees() == [NOTE]


def test_a_squash_whose_conflict_was_resolved_lands(repo):
    repo.cut("feat")
    repo.commit({"app.py": LINES.replace("= 3", "= 30")})
    repo.note(NOTE)
    repo.switch("main")
    repo.commit({"app.py": LINES.replace("= 3", "= 31")})
    repo.git("merge", "--squash", "--strategy-option=theirs", "feat")
    repo.write("app.py", LINES.replace("= 3", "= 32"))
    repo.git("commit", "--all", "--no-edit")
    assert repo.sees() == [NOTE]


def test_a_branch_that_took_main_in_and_resolved_a_conflict_lands_by_squash(repo):
    repo.cut("feat")
    repo.note(NOTE)
    repo.commit({"app.py": LINES.replace("= 3", "= 30")})
    repo.switch("main")
    repo.commit({"app.py": LINES.replace("= 3", "= 31"), "other.py": "x = 1\n"})
    repo.switch("feat")
    repo.git("merge", "--strategy-option=ours", "--no-edit", "main")
    repo.switch("main")
    assert repo.sees() == []
    repo.squash("feat")
    assert repo.sees() == [NOTE]


def test_a_revert_keeps_the_notes_and_a_reset_takes_them_away(repo):
    repo.cut("feat")
    repo.note(NOTE)
    work(repo)
    repo.switch("main")
    repo.squash("feat")
    repo.git("revert", "--no-edit", "HEAD")
    assert repo.sees() == [NOTE]
    repo.git("reset", "--hard", "HEAD~2")
    assert repo.sees() == []
    assert ("feat", "active") in repo.statuses()


def test_another_branch_sees_the_notes_once_it_has_the_merge(repo):
    repo.git("branch", "older")
    repo.cut("feat")
    repo.note(NOTE)
    work(repo)
    repo.switch("main")
    repo.squash("feat")
    repo.cut("newer")
    assert repo.sees() == [NOTE]
    repo.switch("older")
    assert repo.sees() == []
    repo.git("merge", "main")
    assert repo.sees() == [NOTE]


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_notes_for_work_after_the_merge_wait_for_that_work(repo, how):
    repo.cut("feat")
    first = repo.note(NOTE)
    work(repo)
    repo.switch("main")
    land(repo, how)
    repo.switch("feat")
    repo.note("Uploads skip the queue", supersedes=[repo.note("Old rule", scope="repo").id])
    repo.commit({"direct.py": "direct = True\n"})
    repo.switch("main")
    assert repo.sees() == ["Old rule", first.body]
    repo.git("cherry-pick", "feat")
    assert repo.sees() == [NOTE, "Uploads skip the queue"]


def test_superseding_hides_a_note_from_main_only_after_the_merge(repo):
    old = repo.note("Uploads are direct")
    repo.cut("feat")
    repo.note(NOTE, supersedes=[old.id])
    work(repo)
    assert repo.sees() == [NOTE]
    repo.switch("main")
    assert repo.sees() == [old.body]
    repo.squash("feat")
    assert repo.sees() == [NOTE]


def stack(repo):
    repo.cut("lower")
    repo.note("Lower")
    repo.commit({"stack.py": "step = 1\n"})
    repo.cut("upper")
    repo.note("Upper")
    repo.commit({"stack.py": "step = 2\n"})
    repo.switch("main")


def test_the_lower_branch_of_a_stack_lands_alone_and_then_the_upper(repo):
    stack(repo)
    repo.squash("lower")
    assert repo.sees() == ["Lower"]
    repo.git("cherry-pick", "upper")
    assert repo.sees() == ["Lower", "Upper"]


def test_a_stack_squashed_from_the_top_lands_whole(repo):
    stack(repo)
    repo.squash("upper")
    repo.git("branch", "-D", "lower", "upper")
    assert repo.sees() == ["Lower", "Upper"]


def test_a_branch_squashed_into_its_base_lands_with_the_base(repo):
    stack(repo)
    repo.switch("lower")
    repo.squash("upper")
    repo.commit({"stack.py": "step = 3\n"})
    repo.switch("main")
    assert repo.sees() == []
    repo.squash("lower")
    repo.git("branch", "-D", "lower", "upper")
    assert repo.sees() == ["Lower", "Upper"]
    repo.switch("main~1")
    assert repo.sees() == []


def test_an_idle_branch_on_top_of_a_merged_one_is_not_merged(repo):
    repo.cut("lower")
    work(repo)
    repo.cut("upper")
    repo.note(NOTE)
    repo.switch("main")
    repo.git("merge", "upper")
    assert repo.sees() == []


def test_an_integration_branch_gathers_merges_and_takes_them_to_main(repo):
    repo.cut("develop")
    repo.note("On develop")
    repo.cut("feat")
    repo.note(NOTE)
    work(repo)
    repo.switch("develop")
    repo.git("merge", "--no-ff", "--no-edit", "feat")
    repo.git("branch", "-d", "feat")
    assert repo.sees() == ["On develop", NOTE]
    repo.switch("main")
    assert repo.sees() == []
    repo.squash("develop")
    assert repo.sees() == ["On develop", NOTE]


def test_commits_pushed_by_others_after_the_local_branch_went_are_followed(repo):
    mine = repo.clone("mine")
    mine.cut("feat")
    mine.note(NOTE)
    mine.commit({"queue.py": "size = 1\n"})
    mine.git("push", "--quiet", "origin", "feat")
    mine.switch("main")
    mine.git("branch", "-D", "feat")
    assert mine.sees() == []
    repo.switch("feat")
    repo.commit({"queue.py": "size = 9\n"})
    mine.git("fetch", "--quiet")
    assert mine.sees() == []
    repo.switch("main")
    repo.squash("feat")
    repo.git("branch", "-D", "feat")
    mine.git("fetch", "--quiet", "--prune")
    assert mine.sees() == [NOTE]


def test_git_is_not_run_while_nothing_moves_and_not_once_for_each_branch(repo, store, monkeypatch):
    calls, ask = [], Project.git
    monkeypatch.setattr(Project, "git", lambda *args, **options: calls.append(args) or ask(*args, **options))

    def calls_of_a_read():
        calls.clear()
        repo.sees()
        return len(calls)

    cold = []
    for numbers in (range(2), range(2, 8)):
        for number in numbers:
            repo.cut(f"feat-{number}", "main")
            repo.commit({"app.py": f"{LINES}extra = {number}\n"})
            repo.note(f"Note {number}")
        repo.switch("main")
        repo.squash(f"feat-{number}")
        shutil.rmtree(store / ".state/branches")
        shutil.rmtree(store / ".cache")
        time.sleep(0.05)  # a file is trusted only once its clock tick is over
        cold.append(calls_of_a_read())
    assert cold[1] <= cold[0] + 2
    assert calls_of_a_read() == 0
    assert repo.sees() == ["Note 1", "Note 7"]


def test_a_squashed_branch_that_takes_main_in_is_still_merged(repo):
    repo.cut("feat")
    work(repo)
    repo.note(NOTE)
    repo.switch("main")
    land(repo, "squash")
    repo.switch("feat")
    repo.git("merge", "--no-edit", "main")
    repo.switch("main")
    assert repo.sees() == [NOTE]
    assert ("feat", "merged") in repo.statuses()


def test_a_dropped_commit_is_no_longer_waited_for(repo):
    repo.cut("feat")
    repo.commit({"a.py": "a = 1\n"})
    repo.write("b.py", "b = 1\n")
    repo.git("add", "b.py")
    repo.git("commit", "--quiet", "--message", "Later", f"--date={int(time.time()) + 5}")
    repo.note(NOTE)
    repo.git("reset", "--hard", "HEAD~1")
    repo.switch("main")
    assert repo.sees() == []
    repo.squash("feat")
    assert repo.sees() == [NOTE]


def test_the_users_git_settings_and_odd_file_names_change_nothing(repo):
    settings = {
        "diff.noprefix": "true",
        "color.ui": "always",
        "log.decorate": "full",
        "diff.renames": "copies",
    }
    for name, value in settings.items():
        repo.git("config", name, value)
    repo.cut("功能/缓存")
    repo.note(NOTE)
    repo.commit({'缓存 "v2".py': "-- a = 1\n++ b\n", "sub dir/x.py": b"\xff = 1\r\n"})
    repo.commit({"sub dir/x.py": "no newline"})
    repo.switch("main")
    land(repo, "rebase", "功能/缓存")
    assert repo.sees() == [NOTE]


@pytest.mark.parametrize("options", [["--ff"], ["--no-ff"], ["--squash"]])
def test_a_first_note_written_after_the_merge_waits_for_the_commits_that_follow(repo, options):
    repo.cut("feature")
    repo.commit({"first.py": "1"})
    repo.switch("main")
    repo.git("merge", *options, "feature")
    repo.commit()
    repo.switch("feature")
    repo.note("About the second round")
    repo.commit({"second.py": "2"})
    repo.switch("main")
    assert repo.sees() == []
    repo.git("merge", "--no-edit", "feature")
    assert repo.sees() == ["About the second round"]
