import re
import shlex
import subprocess
from textwrap import dedent

import pytest
import yaml
from support import MOORINGS, ROOT

SKILLS = ROOT / "conventions/skills"
NAMES = ["capture", "distill", "graduate", "groom", "tidy"]
CHECKS = ("suggest", "detect-changes", "distill")


def text_of(name):
    return (SKILLS / f"moorings-{name}/SKILL.md").read_text(encoding="utf-8")


def commands(name):
    blocks = re.findall(r"(?ms)^ *```sh\n(.*?)^ *```", text_of(name))
    return re.split(r"(?m)^(?=moorings )", "".join(map(dedent, blocks)))[1:]


def test_the_skills_are_short_and_fit_the_agent_skills_format():
    assert sorted(folder.name for folder in SKILLS.iterdir()) == [f"moorings-{name}" for name in NAMES]
    for name in NAMES:
        before, header, body = text_of(name).split("---\n", 2)
        meta = yaml.safe_load(header)
        assert (before, list(meta), meta["name"]) == ("", ["name", "description"], f"moorings-{name}")
        assert 0 < len(meta["description"]) <= 1024
        assert len(body.splitlines()) < 60
        assert "`moorings " not in body, "a command outside a block would go untested"


@pytest.mark.parametrize("name", NAMES)
def test_every_command_that_a_skill_shows_runs(name, repo, anchored, load, change_the_code):
    stand_ins = {
        "ENTRY": "inbox",
        "DETAIL": "inbox",
        "NOISE": "inbox",
        "TRACE": "traces",
        "INSIGHT": "insights",
    }
    saved = load(
        *({"body": word, "collection": place} for word, place in stand_ins.items()), {"body": "TODO"}
    )
    ids = {"NOTE": anchored, **{word: saved[word]["id"] for word in stand_ins}}
    if name == "graduate":
        repo.git("switch", "--create", "queue")
        repo.commit()
        ids["NOTE"] = repo.capture("The upload queue must be bounded")["id"]
    change_the_code()

    def value(match):
        if match[1] == "PROPOSAL":
            return repo.json("tidy")["proposals"][-1]["id"]
        return repo.memory().attempt(lambda memory: memory.get(ids[match[1]]).to_json())[match[2].lower()]

    assert commands(name)
    for command in commands(name):
        line = re.sub(r"([A-Z]+)_(ID|HASH)", value, command).replace("BRANCH", "queue")
        script = shlex.join(MOORINGS) + line.removeprefix("moorings")
        done = subprocess.run(["sh", "-c", script], cwd=repo.path, capture_output=True, text=True)
        assert done.returncode <= (line.split()[1] in CHECKS), line + done.stdout + done.stderr
        assert done.stderr == ""
