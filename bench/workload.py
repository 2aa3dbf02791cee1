"""Inputs for the speed benchmark, drawn by seed from material that every Python installation has.

English text is sentences from the standard library's docstrings, the project is its source code, and anchors
point at its functions. One note in five is Chinese, made of random words.
"""

import ast
import json
import random
import re
import subprocess
import sysconfig
from functools import cache
from pathlib import Path

TYPES = ["decision", "fact", "lesson", "risk", "constraint", "note", "glossary", "preference"]
CHINESE = re.findall(
    "..",
    "缓存数据接口服务部署发布配置日志队列重试超时订单支付用户权限索引迁移测试回滚监控告警线程连接事务版本分支合并"
    "依赖构建镜像集群节点网关路由限流熔断签名加密证书上传下载文件目录任务调度消息通知模板页面组件状态请求响应参数",
)
PROJECT_FILES = 5000


def git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


@cache
def library() -> tuple[dict[str, str], list[str], list[str]]:
    """Source files by name, sentences, and the anchors of functions."""
    root = Path(sysconfig.get_path("stdlib"))
    sources, sentences, anchors = {}, set(), []
    for path in sorted(root.rglob("*.py")):
        name = path.relative_to(root).as_posix()
        if re.search(r"site-packages|(^|/)(\w+_)?tests?/|lib2to3|pydoc_data", name):
            continue
        sources[f"src/{name}"] = text = path.read_text(errors="replace")
        tree = ast.parse(text)
        names = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
        anchors += [f"src/{name}::{function}" for function in names if names.count(function) == 1]
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Module):
                prose = " ".join((ast.get_docstring(node) or "").split())
                sentences.update(
                    s for s in re.split(r"(?<=\.) ", prose) if 40 < len(s) < 200 and ">>>" not in s
                )
    return sources, sorted(sentences), anchors


class Workload:
    def __init__(self, size: int, seed: int, anchor_every: int) -> None:
        self.random = random.Random(f"{seed} {size}")
        anchors = self.random.sample(library()[2], min(size // anchor_every, len(library()[2])))
        self.notes = [
            {
                "body": self.text(),
                "type": self.random.choice(TYPES),
                "tags": [f"area{self.random.randrange(30)}"],
                "anchors": [anchors[n // anchor_every % len(anchors)]] if n % anchor_every == 0 else [],
            }
            for n in range(size)
        ]
        self.anchors = anchors
        self.anchored_files = sorted({anchor.partition("::")[0] for anchor in anchors})

    def text(self) -> str:
        if self.random.random() < 0.2:
            return "，".join("".join(self.random.choices(CHINESE, k=5)) for _ in range(4)) + "。"
        return " ".join(self.random.sample(library()[1], 3))

    def prose(self) -> str:
        """Text with no word that looks like code, so that a write has no anchor to look for."""
        while re.search(r"[_`(/]|[a-z][A-Z]|\w\.\w", text := self.text()):
            pass
        return text

    def naming_code(self) -> str:
        """Text that names a function, which a write looks for in the whole project."""
        return f"{self.prose()} See {self.random.choice(library()[2]).partition('::')[2]}()."

    def query(self) -> str:
        """A few neighbouring words of some note; never the same twice."""
        body = self.random.choice(self.notes)["body"]
        words = re.findall(r"[A-Za-z]{2,}", body) or re.findall(r"\w\w", body)
        start = self.random.randrange(max(len(words) - 4, 1))
        return " ".join(words[start : start + 4])

    def lines(self) -> str:
        """The notes as JSON Lines, with some traces and a small inbox."""
        traces = [
            {"body": self.text(), "collection": "traces", "session": f"s{n // 10}"}
            for n in range(len(self.notes) // 50)
        ]
        inbox = [{"body": self.text(), "collection": "inbox"} for _ in range(10)]
        return "".join(json.dumps(line) + "\n" for line in [*self.notes, *traces, *inbox])


def make_project(folder: Path) -> None:
    sources = dict(library()[0])
    for n in range(PROJECT_FILES - len(sources)):
        sources[f"web/part{n % 60}/view{n}.js"] = f"export function view{n}() {{ return {n}; }}\n"
    for name, text in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Start")
