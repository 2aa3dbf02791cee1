from pathlib import Path

import pytest
from moorings.lib.store.secrets import mask
from support import Repo

# Assembled here, so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "a1B2c3D4e5F6" * 3


def everything_in(store):
    return b"".join(str(p).encode() + p.read_bytes() for p in store.rglob("*") if p.is_file()).lower()


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (f"use {TOKEN} for CI", TOKEN),
        ("key AKIA" + "IOSFODNN7EXAMPLE.", "IOSFODNN7"),
        ("postgres://app:s3cr@t@db.internal/shop", "s3cr"),
        ("redis://:hunter@cache:6379", "hunter"),
        ("OPENAI_API_KEY=sk-" + "proj-abcDEF0123456789abcDEF01", "abcDEF"),
        ('{"client_secret": "q8Zr2LmX0pWv"}', "q8Zr2LmX0pWv"),
        ("DB_PASSWORD=correcthorse", "correcthorse"),
        ("the password is Tr0ub4dor!", "Tr0ub4dor"),
        ("数据库密码是Xy7pq2Lm，别外传", "Xy7pq2Lm"),
        *[
            (text.format(secret), secret)
            for secret in ("Xk29dkfj3k", "a8f5f167f44f4964" * 2)
            for text in (
                *("mysql -u root -p{} shop", "curl -u admin:{} localhost", "psql --password {}"),
                *("deploy --token {}", "DB_PASS={}", "SECRET_KEY_BASE={}", "<password>{}</password>"),
                *("**Password:** {}", "**Password**: {}", "`API_KEY`: `{}`", "password=${}!"),
                *("The password for the staging database is {}", "测试库密码 {}", "数据库密码是：{}"),
                *("token 是 {}", "秘钥：{}", "密码：“{}”"),
                *('db_password: str | None = "{}"', 'const apiKey: string = "{}";', "SECRET_KEY = b'{}'"),
                *('const API_KEY: &\'static str = "{}";', 'var dbPassword string = "{}"'),
                *('#define DB_PASSWORD  "{}"', "define('DB_PASSWORD', '{}');", 'char token[64] = "{}";'),
                *('user.setPassword("{}")', "CREATE ROLE app PASSWORD '{}'", 'storePassword "{}"'),
                *('os.environ["DB_PASSWORD"] = "{}"', 'password                = "{}"', 'db_pass = "{}"'),
                *("数据库密码改为 {}", "密码改成了 {}", "密码是「{}」", "The password is now {}"),
                *("ENV DB_PASSWORD {}", "mysqldump --user=root -p{}", "CREATE USER a IDENTIFIED BY '{}'"),
                "root:{}@tcp(db:3306)/shop",
                *("- name: DB_PASSWORD\n  value: {}", '{{"name": "API_TOKEN", "value": "{}"}}'),
                *('env.0.name = "DB_PASSWORD"\nenv.0.value = "{}"', '<add key="ApiKey" value="{}"/>'),
            )
        ],
        *[
            (start + "a8f5f167f44f4964" * 3, "a8f5f167")
            for start in (
                *("OPENAI_KEY: ", "Authorization: Token ", "Cookie: sessionid=", "gsk_", "123456789:AA"),
                *("https://example.com/open-apis/bot/v2/hook/", "https://example.com/webhook/send?key="),
            )
        ],
        ("aws_secret_access_key = /Jalr" + "XUtnFEMI1K7MDENGbPxRfiCYzEXAMPLEKEY", "XUtn"),
        ("POSTGRES_PASSWORD=my_password", "my_password"),
        ("Authorization: Bearer 0a1b2c3d4e5f6a7b8c9d", "0a1b2c3d"),
        ("-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----", "MIIEow"),
    ],
)
def test_secrets_are_masked_once(text, secret):
    safe, kinds = mask(text)
    assert secret not in safe and kinds
    assert mask(safe) == (safe, [])


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "the token comes from an environment variable",
        "token = os.environ.get('API_TOKEN')",
        "api_key: ${OPENAI_API_KEY}, password: <yours>",
        "The password is hashed with bcrypt; password: argon2id",
        "secret: AWS_S3_SECRET",
        "postgres://user:password@localhost/db and git@example.com:acme/shop.git",
        "See task-queue-retry-policy-for-uploads-2 and max_token: 4096",
        "src/auth.py::Token::refresh_v2",
        "connect(password=db_password, user=user); token = oauth2_token; token = tokens[0]",
        "The token is base64url encoded, the private key is secp256k1, and token: Uint8Array",
        '{"password": "string"}; api_key: Config.API_KEY_V2; password=$DB_PASSWORD',
        "密钥：AES-256-GCM，密码 10-128 位，令牌 2027-01-02 过期",
        "git checkout sk-fix-login-redirect-loop-2024",
        "Open http://localhost:3000?email=a@example.com",
        "secret: arn:aws:secretsmanager:us-east-1:123:secret:db",
        "mysql -u root -p shop; curl -u admin:$PASSWORD localhost; --password prompts for it",
        'select("password", "email"); require("DB_PASSWORD", "DB_USER"); the password "reset" link',
        'token_type: str = "Bearer"; password: str = ""; token: str = "identifier"; secret: str = load("a1")',
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: db\n- name: API_TOKEN\n  value: $(TOKEN_2)",
        'Needs ["DB_PASSWORD", "DATABASE", "PORT"], and ("USERNAME", "PASSWORD", "EMAIL")',
        "The secret 'tls-cert-2024'; get_password('payments-db-2'); Unexpected token 'h264video'",
        'first_pass = "enabled"; row["password"] = hashed; 密码改为 bcrypt 存储; ENV TOKEN_TTL 3600',
        'title: "-----BEGIN PRIVATE KEY----- opens it"\r\n---\r\nIt ends in -----END PRIVATE KEY-----\r\n',
        "CACHE_KEY=orders-by-customer-v2-2027; first_pass=enabled",
        "重置密码 reset_v2 接口，密钥 keys2.yml，token 是 OAuth2.0 的",
    ],
)
def test_what_only_looks_like_a_secret_is_kept(text):
    assert mask(text) == (text, [])


def test_a_token_reaches_no_file_name_index_log_or_commit(tmp_path, store):
    repo = Repo.create(tmp_path / "shop", f"https://ci:{TOKEN}@example.com/acme/shop.git")
    answer = repo.capture(
        f"Deploy with {TOKEN}", "--title", f"{TOKEN} deploys", "--tag", TOKEN, "--topic", TOKEN
    )
    assert answer["masked"] == ["GitHub token"]
    repo.json("save", TOKEN, "--source", TOKEN)
    repo.json("history")
    vault = Repo(next((store / "repos").iterdir()))
    assert TOKEN[4:].lower().encode() not in everything_in(store)
    assert TOKEN[4:].lower() not in vault.git("log", "--patch").lower()


def test_a_token_added_by_hand_is_masked_reported_and_left_uncommitted(repo, store):
    path = Path(repo.capture("Deploys run at night")["path"])
    path.write_text(path.read_text() + f"Use {TOKEN}\n")
    for command in (["list"], ["context"], ["search", "deploys"], ["show", str(path)]):
        shown = str(repo.json(*command))
        assert TOKEN not in shown and "redacted" in shown
    [problem] = repo.json("doctor", status=2)["problems"]
    assert "secret" in problem["message"] and problem["line"] == path.read_text().count("\n")
    repo.json("history")
    assert TOKEN not in Repo(path.parent).git("log", "--patch") and TOKEN in path.read_text()


def test_a_purge_leaves_no_copy_outside_git_and_says_what_git_holds(repo, store):
    kept, note = repo.capture("Orders ship daily"), repo.capture("Zanzibar is the code name")
    repo.json("edit", note["id"], "--append", "Tell nobody about zanzibar")
    repo.json("history")
    answer = repo.json("archive", note["id"], "--purge")
    assert "still holds it" in answer["git_history"]
    files = [path for path in store.rglob("*") if path.is_file() and ".git" not in path.parts]
    assert [path for path in files if b"zanzibar" in (str(path).encode() + path.read_bytes()).lower()] == []
    assert repo.json("undo", status=2)["error"]["code"] == "not_undoable"
    assert [item["id"] for item in repo.json("list", "--all")["items"]] == [kept["id"]]


@pytest.mark.parametrize("command", [("delete", "work", "--backup"), ("rename", "work", "other")])
def test_a_purge_finds_the_snapshots_of_a_branch_that_moved(repo, store, command):
    repo.git("switch", "--create", "work")
    repo.commit()
    repo.capture("Orders ship daily")
    note = repo.capture("Zanzibar is the code name")
    repo.json("branch", *command)
    assert repo.json("archive", note["id"], "--purge")["quoted_in"] == []
    files = [path for path in store.rglob("*") if path.is_file() and ".git" not in path.parts]
    assert [path for path in files if b"zanzibar" in (str(path).encode() + path.read_bytes()).lower()] == []


def test_a_purge_names_the_files_that_still_quote_the_note(repo):
    repo.json("save", "We decided that Zanzibar closes in March, because of tax")
    repo.json("groom", "--apply")
    [note] = repo.json("list")["items"]
    [copy] = repo.json("archive", note["id"], "--purge")["quoted_in"]
    assert "/inbox/.processed/" in copy
    assert repo.json("archive", copy, "--purge")["quoted_in"] == []
