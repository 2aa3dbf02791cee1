import re
import shlex

from moorings.__main__ import load
from moorings.lib.store.validation import load_schema
from support import ROOT

PAGE = (ROOT / "docs/migration.md").read_text(encoding="utf-8")


def test_every_command_on_the_page_is_one_that_moorings_takes():
    commands = re.findall(r"(?m)(?:`|^)moorings ([^`#\n]+)", PAGE)
    assert len(commands) > 50
    for command in commands:
        name, *arguments = shlex.split(command)
        load(name).parser().parse_args(arguments)


def test_every_setting_on_the_page_exists():
    cells = re.findall(r"\| ([^|]+) in `config\.yaml`", PAGE)
    names = {name for cell in cells for name in re.findall(r"`([a-z_]+)[`:]", cell)}
    assert names and names <= load_schema("config")["properties"].keys()


def test_the_sample_lines_import(shop, source):
    lines = re.search(r"(?s)```json\n(.*?)```", PAGE)[1]
    assert shop.bring(source.write("sample.jsonl", lines))["imported"] == 2
