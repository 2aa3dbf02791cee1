import pytest
from moorings.lib.drift.mentions import find

FILES = {
    "src/upload.py": "MAX_RETRIES = 4\ndef retry(): pass\ndef load_all(): pass\ndef main(): pass\n"
    "class UploadQueue:\n    timeout = 1\n    def push(self): pass\n",
    "src/orders.py": "def load_all(): pass\nclass GitHub: pass\n",
    "a/util.py": "",
    "b/util.py": "",
    "web/cart.ts": "export const addItem = () => 1",
    "config.yaml": "pool_size: 4\n",
    ".gitignore": "dist/\n",
    "dist/app.js": "function builtThing() {}",
}


@pytest.fixture
def project(repo):
    repo.commit(FILES)
    return repo


@pytest.mark.parametrize(
    ("text", "anchors"),
    [
        ("Never raise MAX_RETRIES.", ["src/upload.py::MAX_RETRIES"]),
        ("retry() backs off, and so does addItem", ["src/upload.py::retry", "web/cart.ts::addItem"]),
        ("`retry` in src/upload.py backs off", ["src/upload.py::retry"]),
        ("See `upload.retry(file, 2)`", ["src/upload.py::retry"]),
        ("UploadQueue is slow in UploadQueue.push", ["src/upload.py::UploadQueue.push"]),
        ("修改src/orders.py之前先调用addItem函数", ["src/orders.py", "web/cart.ts::addItem"]),
        ("The bug is at (upload.py:12).", ["src/upload.py"]),
        ("src/upload.py::load_all is lazy", ["src/upload.py::load_all"]),
        ("load_all in orders.py is lazy", ["src/orders.py::load_all"]),
        ("pool_size in config.yaml is tuned", ["config.yaml::pool_size"]),
        ("load_all and util.py are each there twice", []),
        ("We retry on `main` and push to GitHub with a `timeout`", []),
        ("dist/app.js and builtThing are generated", []),
        ("See https://example.com/src/upload.py or ../shop/src/upload.py", []),
        ("For example:\n```\nretry()\n```", []),
    ],
)
def test_only_what_resolves_uniquely_is_offered(project, text, anchors):
    assert find(project.memory(), text) == anchors


def test_capture_anchors_what_it_mentions_and_says_so(project):
    assert "src/upload.py::MAX_RETRIES" in project.run("capture", "MAX_RETRIES is 4", "--type", "fact").stdout
    assert project.json("list")["items"][0]["freshness"] == "fresh"


def test_a_class_with_a_constructor_is_anchored(repo):
    repo.commit({"OrderService.java": "public class OrderService { public OrderService() {} }\n"})
    assert repo.capture("`OrderService` must not be shared")["anchors"] == ["OrderService.java::OrderService"]
