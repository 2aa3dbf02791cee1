import os

import pytest
from moorings.lib.hooks.touched import files_touched


@pytest.fixture
def touched(tmp_path):
    (tmp_path / "src").mkdir()
    for name in ("a.py", "b c.py", "src/缓存.py"):
        (tmp_path / name).write_text("")

    def by(tool, **arguments):
        found = files_touched(tool, arguments, str(tmp_path))
        return tuple([os.path.relpath(path, tmp_path) for path in paths] for paths in found)

    return by


@pytest.mark.parametrize(
    ("command", "read", "edited"),
    [
        ("cat a.py 'b c.py' missing.py", ["a.py", "b c.py"], []),
        ("nl -ba a.py | sed -n '1,40p'", ["a.py"], []),
        ("cd src && head -n 5 缓存.py 2>/dev/null", ["src/缓存.py"], []),
        ("bash -lc 'cat a.py'", ["a.py"], []),
        ("echo start\nLC_ALL=C /bin/cat src/*.py", ["src/缓存.py"], []),
        ("rg -n -i 'x|y' a.py", ["a.py"], []),
        ("sed -i.bak s/1/2/ a.py", [], ["a.py"]),
        ("git checkout HEAD -- a.py && git blame 'b c.py'", ["b c.py"], ["a.py"]),
        ("perl -pi -e s/1/2/ a.py", [], ["a.py"]),
        ("cat 'b c.py' >>a.py", ["b c.py"], ["a.py"]),
        ("cat <<'EOF' > a.py\nit's\nrm src/缓存.py\nEOF\ncat 'b c.py'", ["b c.py"], ["a.py"]),
        ("git mv old.py a.py", [], ["old.py", "a.py"]),
        ("cat a.py 'unclosed", ["a.py"], []),
        ("pytest a.py 2>&1 | tail -5", [], []),
        ("git commit -m 'cat a.py; rm a.py'", [], []),
        ("ls a.py", [], []),
    ],
)
def test_shell_commands(touched, command, read, edited):
    assert touched("Bash", command=command) == (read, edited)


def test_a_patch_names_several_files(touched):
    patch = "*** Update File: a.py\n*** Move to: z.py\n+*** Add File: no\n*** Delete File: b c.py\n"
    assert touched("apply_patch", command=patch) == ([], ["a.py", "z.py", "b c.py"])


def test_another_servers_tool_with_a_path_touches_nothing(touched):
    assert touched("mcp__drive__read", file_path="a.py") == ([], [])
