"""What the prompt hook is given."""

import pytest
from moorings.lib.search.relevance import relevant

ROUNDING = "Invoices are rounded per line, because the tax validator does"
CACHE = "发布前先清理商品详情页的缓存"


@pytest.fixture
def offered(shelf):
    shelf.add(ROUNDING, CACHE, "Run the tests before you change a file")
    shelf.add("Invoices are rounded, I think", collection="inbox")
    return lambda prompt: [record.body for record in shelf.ask(relevant, prompt)]


def test_a_related_prompt_gets_its_note_alone(offered):
    assert offered("Why is the invoice total off? Is it rounding?") == [ROUNDING]
    assert offered("商品详情页的缓存怎么清理") == [CACHE]


@pytest.mark.parametrize(
    "prompt", ["", "ok", "run the tests", "Change the logo on the invoice page", "写个排序"]
)
def test_everyday_words_or_one_shared_word_get_nothing(offered, prompt):
    assert offered(prompt) == []


def test_a_question_after_a_long_paste_is_heard(offered):
    paste = "".join(f"  at frame{n} (/srv/bundle.js:{n})\n" for n in range(20_000))
    assert offered(f"{paste}\nDoes the tax validator round invoices?") == [ROUNDING]
