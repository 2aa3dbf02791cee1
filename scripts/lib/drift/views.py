"""The project's files as they are now, or as they were at a commit. A view lasts for one question."""

from __future__ import annotations

import os
from functools import cached_property, lru_cache

from ..store import files
from ..store.layout import TEAM_FOLDER
from . import targets
from .piece import Piece, engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..project.checkout import Project
    from .source import Source

# Without git there is no .gitignore to go by.
GENERATED = ("node_modules", "__pycache__", "venv", "dist", "build", "target")


@lru_cache(maxsize=32)
def source_of(path: str, data: bytes) -> Source:
    """Keyed by content, so the anchors of one file share a parse and none can be out of date."""
    from .source import Source

    return Source(path, data)


def _project_files(paths: Iterable[str]) -> list[str]:
    return sorted({path for path in paths if path and not path.startswith(f"{TEAM_FOLDER}/")})


class View:
    def __init__(self, project: Project) -> None:
        self.project = project

    @property
    def paths(self) -> list[str]:
        raise NotImplementedError

    def read(self, path: str) -> bytes | None:
        raise NotImplementedError

    def source(self, path: str) -> Source | None:
        data = self.read(path)
        return None if data is None else source_of(path, data)

    def members(self, pattern: str) -> list[str]:
        return targets.members(pattern, self.paths)

    def file_digest(self, path: str, *, of_form: bool) -> str:
        source = self.source(path)
        return "" if source is None else source.whole.form_digest() if of_form else source.whole.text_digest

    def piece(self, target: str) -> Piece | None:
        path, symbol = targets.split(target)
        if not targets.is_set(path):
            source = self.source(path)
            return source.piece(symbol) if source else None
        # The text of a set lists its files. Its form leaves the names out: a move inside it is no change.
        found = {file: text for file in self.members(path) if (text := self.file_digest(file, of_form=False))}
        listing = "\n".join([f"{text} {file.removeprefix(path)}" for file, text in found.items()])
        forms = (self.file_digest(file, of_form=True) for file in found)
        return Piece(listing, 1, lambda: " ".join(sorted(forms))) if found and not symbol else None


class WorkingTree(View):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._signatures: dict[str, str | None] = {}
        self._answers: dict[tuple[str, ...], str | None] = {}
        self.blobs: dict[str, bytes | None] = {}
        self._commits: dict[str, Commit] = {}

    def git(self, *arguments: str) -> str | None:
        """Many anchors ask git the same thing."""
        if arguments not in self._answers:
            self._answers[arguments] = self.project.git("--literal-pathspecs", *arguments)
        return self._answers[arguments]

    def at(self, commit: str) -> Commit:
        return self._commits.setdefault(commit, Commit(self.project, commit))

    @cached_property
    def paths(self) -> list[str]:
        """Tracked and untracked files, but not ignored ones. A tracked one may be missing from the disk."""
        listed = self.git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return _project_files(self._walk() if listed is None else listed.split("\0"))

    def _walk(self) -> Iterable[str]:
        for folder, folders, names in os.walk(self.project.root):
            folders[:] = [name for name in folders if name[0] != "." and name not in GENERATED]
            prefix = os.path.relpath(folder, self.project.root).replace(os.sep, "/")
            yield from (f"{prefix}/{name}".removeprefix("./") for name in names)

    def absolute(self, path: str) -> str:
        return f"{self.project.root}/{path}"

    def read(self, path: str) -> bytes | None:
        absolute = self.absolute(path)
        if not os.path.isfile(absolute) or not files.is_within(absolute, self.project.root):
            return None
        try:
            with open(absolute, "rb") as file:
                return file.read()
        except OSError:
            return None

    def holding(self, paths: Iterable[str], words: Sequence[str]) -> list[str]:
        """The files in which each of the words occurs."""
        wanted = [files.encode(word) for word in words]
        return [path for path in paths if (data := self.read(path)) and all(word in data for word in wanted)]

    def signature(self, path: str) -> str | None:
        if path not in self._signatures:
            self._signatures[path] = None if "\0" in path else files.signature(self.absolute(path))
        return self._signatures[path]

    def signature_of_all(self, paths: list[str]) -> str | None:
        parts = [self.signature(path) for path in paths]
        return None if None in parts else files.digest(repr((paths, parts)))

    def file_digest(self, path: str, *, of_form: bool) -> str:
        key = f"file:{engine() if of_form else 'text'}:{self.absolute(path)}"
        compute = super().file_digest
        return self.project.index.memo(key, self.signature(path), lambda: compute(path, of_form=of_form))

    def names(self, path: str) -> list[str]:
        def compute() -> list[str]:
            source = self.source(path)
            return source.names() if source else []

        return self.project.index.memo(
            f"names:{engine()}:{self.absolute(path)}", self.signature(path), compute
        )


class Commit(View):
    def __init__(self, project: Project, commit: str) -> None:
        super().__init__(project)
        self.commit = commit
        self._contents: dict[str, bytes | None] = {}

    @cached_property
    def paths(self) -> list[str]:
        listed = self.project.git("ls-tree", "-r", "-z", "--name-only", self.commit)
        return _project_files((listed or "").split("\0"))

    def fetch(self, paths: Iterable[str]) -> None:
        """Get several files in one call."""
        due = [path for path in paths if path not in self._contents]
        contents = read_objects(self.project, [f"{self.commit}:{path}" for path in due])
        self._contents.update(zip(due, contents, strict=True))

    def members(self, pattern: str) -> list[str]:
        found = super().members(pattern)
        self.fetch(found)
        return found

    def read(self, path: str) -> bytes | None:
        self.fetch([path])
        return self._contents[path]


def read_objects(project: Project, names: list[str]) -> list[bytes | None]:
    """The content of each blob that git knows by one of these names."""
    request = files.encode("".join([name.replace("\n", " ") + "\n" for name in names]))
    output = files.encode((names and project.git("cat-file", "--batch", stdin=request)) or "")
    contents: list[bytes | None] = []
    position = 0
    for _ in names:
        end = output.find(b"\n", position)
        header, position = output[position:end].split(), end + 1
        size = int(header[2]) if len(header) == 3 and header[2].isdigit() else -1
        contents.append(output[position : position + size] if header[1:2] == [b"blob"] else None)
        position += size + 1
    return contents
