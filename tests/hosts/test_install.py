import json
import os
import subprocess
import tomllib

import pytest
from moorings import __version__
from moorings.lib.hosts import jsonc
from support import ROOT, Folder, Repo

THEIRS = {
    ".claude/settings.json": '{\n "hooks": {\n  "Stop": [{"hooks": [{"command": "say done"}]}]\n }\n}\n',
    ".claude/CLAUDE.md": "\ufeff# Mine\r\n\r\n用中文回答\r\n",
    ".claude.json": '{\n  "cost": 1e+16,\n  "mcpServers": {\n    "other": {"command": "other"}\n  }\n}',
    ".codex/config.toml": '# mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "other"\n',
    ".codex/AGENTS.md": "Be brief.\n",
    ".gemini/settings.json": '\ufeff// mine\r\n{\r\n\t"theme": "dark" // always\r\n}\r\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"postToolUse": [{"command": "lint"}]}}\n',
}


def files_under(folder):
    found = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return {name: content for name, content in found.items() if name.parts[0] != ".moorings"}


def messages(repo):
    return "\n".join(problem["message"] for problem in repo.json("doctor", status=None)["problems"])


@pytest.fixture
def user(home):
    return Folder(home)


def test_install_twice_and_uninstall_beside_someone_elses_settings(repo, user, home):
    for name, text in THEIRS.items():
        user.write(name, text)
    before = files_under(home)
    report = repo.json("install", "--global")
    assert [entry["host"] for entry in report["hosts"]] == ["claude", "codex", "gemini", "cursor"]
    assert any("/hooks" in step for step in report["approvals"])
    installed = files_under(home)
    assert all(b"moorings" in (home / name).read_bytes() for name in THEIRS)
    assert len(json.loads((home / ".claude/settings.json").read_bytes())["hooks"]["Stop"]) == 2
    assert set(tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]) == {
        "other",
        "moorings",
    }
    assert repo.json("install", "--global")["status"] == "unchanged"
    assert files_under(home) == installed
    assert messages(repo) == ""
    repo.json("uninstall", "--global")
    assert files_under(home) == before


def test_the_default_leaves_git_status_and_the_git_folder_alone(repo, home):
    repo.commit({".claude/settings.json": "{}\n", "AGENTS.md": "Ours.\n", "src/a.py": ""})
    before = files_under(repo.path)
    Folder(repo.path / "src").json("install", "--all")
    assert "SessionStart" in (repo.path / ".claude/settings.local.json").read_text()
    assert (
        "moorings"
        in json.loads((home / ".claude.json").read_text())["projects"][str(repo.path)]["mcpServers"]
    )
    assert before.items() <= files_under(repo.path).items()
    repo.json("uninstall")
    assert files_under(repo.path) == before
    assert files_under(home) == {}
    repo.json("install", "--all")
    assert repo.git("status", "--porcelain") == ""


def test_from_a_worktree_claude_codes_server_is_filed_under_the_main_checkout(repo, home, tmp_path):
    repo.git("worktree", "add", tmp_path / "side")
    Folder(tmp_path / "side").json("install", "claude")
    assert list(json.loads((home / ".claude.json").read_text())["projects"]) == [str(repo.path)]


def test_tracked_personal_settings_send_the_default_to_the_users_own(repo):
    repo.commit({".claude/.gitignore": "cache\n"})
    assert repo.json("install", "claude")["hosts"] == [{"host": "claude", "level": "global"}]
    assert repo.git("status", "--porcelain") == ""


def test_going_shared_names_the_personal_settings_that_git_now_sees(repo):
    for settings in ("", '{"permissions": {}}'):
        repo.write(".claude/settings.local.json", settings)
        repo.json("install", "claude")
        notices = " ".join(repo.json("install", "claude", "--shared")["notices"])
        assert ("settings.local.json is your own" in notices) == bool(settings)


def test_shared_files_replace_personal_ones_and_name_no_path_of_this_machine(repo, tmp_path):
    repo.commit({"AGENTS.md": "Ours.\n"})
    repo.json("install", "claude")
    repo.json("install", "--all", "--shared")
    assert repo.git("status", "--porcelain", "--ignored").count("!!") == 0
    repo.commit()
    tracked = repo.git("ls-files").split("\n")
    assert {".mcp.json", ".codex/hooks.json", ".cursor/rules/moorings.mdc", "GEMINI.md"} <= set(tracked)
    assert "CLAUDE.md" not in tracked  # it would hide AGENTS.md from Claude Code
    assert [name for name in tracked if str(tmp_path) in (repo.path / name).read_text()] == ["README.md"]
    repo.json("install", "claude")
    repo.json("uninstall", "claude")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".gemini/settings.json", '{\n  "a": 1,\n}\n', "line "),
        (".gemini/settings.json", '{"hooks": []}', "hooks is not an object"),
        (".gemini/settings.json", "{}".encode("utf-16"), "not UTF-8"),
        (".codex/config.toml", "model = \n", "line 1"),
        (".codex/config.toml", "[a]\nb = 1\nb = 2\n", "already exists"),
        (".codex/AGENTS.md", "<!-- moorings:begin -->\nMine.\n", "one pair"),
    ],
)
def test_broken_settings_are_refused_and_nothing_is_written(repo, user, home, name, text, cause):
    user.write(name, text)
    before = files_under(home), files_under(repo.path)
    message = repo.json("install", "--all", status=2)["error"]["message"]
    assert name in message and cause in message
    assert (files_under(home), files_under(repo.path)) == before


def test_a_dry_run_names_the_files_and_writes_none(repo, home):
    planned = repo.json("install", "--all", "--dry-run")["files"]
    assert list(home.iterdir()) == [] and not (repo.path / ".claude").exists()
    assert repo.json("install", "--all")["files"] == planned


def test_what_the_user_changed_since_survives(repo, home):
    repo.json("install", "codex")
    skill = next((home / ".agents/skills").glob("*/SKILL.md"))
    skill.write_text(skill.read_text() + "My addition.\n")
    config, hooks = home / ".codex/config.toml", home / ".codex/hooks.json"
    config.write_text(
        config.read_text() + "startup_timeout_sec = 20\n\n# About the next table\n[tui]\nx = 1\n"
    )
    theirs = {"type": "command", "command": "notify"}
    hooks.write_text(jsonc.put(hooks.read_text(), ["hooks", "Stop", 0, "hooks", 1], theirs))
    again = repo.json("install", "codex")
    assert again["files"] == [] and str(skill) in " ".join(again["notices"])
    repo.json("uninstall", "codex")
    assert skill.read_text().endswith("My addition.\n")
    assert config.read_text().strip() == "# About the next table\n[tui]\nx = 1"
    assert json.loads(hooks.read_text()) == {"hooks": {"Stop": [{"hooks": [theirs]}]}}


@pytest.mark.parametrize(
    "text", ['mcp_servers = { other = { command = "o" } }\n', 'mcp_servers.other.command = "o"\n']
)
def test_other_spellings_of_a_toml_table(repo, user, text):
    config = user.write(".codex/config.toml", text)
    repo.json("install", "codex")
    assert tomllib.loads(config.read_text())["mcp_servers"]["moorings"]["command"] == "sh"
    repo.json("uninstall", "codex")
    assert tomllib.loads(config.read_text()) == tomllib.loads(text)


def test_skills_stay_while_another_host_reads_them(repo, home):
    repo.json("install", "--all")
    repo.json("uninstall", "codex")
    shipped = sorted(path.name for path in (ROOT / "conventions/skills").iterdir())
    assert shipped and sorted(os.listdir(home / ".agents/skills")) == shipped


def test_a_linked_dotfile_stays_a_link_with_its_mode(repo, user, home):
    real = user.write("dotfiles/gemini.json", '{"a": 1}\n')
    real.chmod(0o640)
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").symlink_to(real)
    repo.json("install", "gemini")
    assert "BeforeAgent" in real.read_text() and real.stat().st_mode & 0o777 == 0o640


def test_a_link_out_of_the_project_is_refused(repo, user):
    private = user.write("private.md", "Mine.\n")
    (repo.path / "AGENTS.md").symlink_to(private)
    assert repo.json("install", "codex", "--shared", status=2)["error"]["code"] == "outside_project"
    assert private.read_text() == "Mine.\n"


def test_the_hosts_files_do_not_depend_on_where_moorings_or_its_store_is(repo, home, tmp_path):
    repo.json("install", "codex")
    changed = repo.json("install", "codex", env={**os.environ, "MOORINGS_HOME": str(tmp_path / "other")})[
        "files"
    ]
    assert [os.path.basename(file["path"]) for file in changed] == ["location.sh"]


def test_doctor_checks_the_wiring(repo, home):
    repo.json("install", "--all")
    settings = home / ".gemini/settings.json"
    settings.write_text(jsonc.delete(settings.read_text(), ["hooks", "AfterTool"]))
    (home / ".cursor/mcp.json").write_text("{\n,}")
    (home / ".codex/sessions").mkdir()
    (home / ".local/share/moorings/location.sh").write_text("moorings_python=/gone/python\n")
    found = messages(repo)
    for expected in ("Gemini CLI: hooks missing", "mcp.json", "approve them in /hooks", "/gone/python"):
        assert expected in found
    (home / ".cursor/mcp.json").unlink()
    repo.json("install", "--all")
    with open(home / ".codex/config.toml", "a") as config:
        config.write(
            f'[hooks.state."{home}/.codex/hooks.json:session_start:0:0"]\ntrusted_hash = "sha256:0"\n'
        )
    assert messages(repo) == ""


def test_the_cron_line_runs_in_crons_environment(tmp_path, home):
    env = {**os.environ, "MOORINGS_HOME": str(tmp_path / "my 100% store")}
    repo = Repo.create(tmp_path / "api")
    repo.json("capture", "Deploys go out on Tuesdays", "--type", "fact", env=env)
    line = repo.run("install", "cron", env=env).stdout.strip()
    assert list(home.iterdir()) == [] and "%" not in line.replace("\\%", "")
    command = line.split(" ", 5)[5].replace("\\%", "%")
    bare = {"HOME": str(home), "PATH": "/usr/bin:/bin", "MOORINGS_COMMIT_DELAY": "-1"}
    done = subprocess.run(["sh", "-c", command], env=bare, cwd=home, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_plugin_names_this_version_and_files_that_exist():
    plugin = json.loads((ROOT / ".claude-plugin/plugin.json").read_text())
    assert plugin["version"] == __version__
    assert (ROOT / plugin["hooks"]).is_file() and list((ROOT / plugin["skills"]).glob("*/SKILL.md"))


def test_install_tells_when_codex_would_not_read_its_instructions(repo, home):
    Folder(home).write(".codex/AGENTS.override.md", "Mine\n")
    assert any("AGENTS.override.md" in notice for notice in repo.json("install", "codex")["notices"])
