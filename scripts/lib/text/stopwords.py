"""Index terms that say little about what a text is about."""

from __future__ import annotations

from .terms import is_cjk, stem

_ENGLISH = """
a an the and or but if of to in on at by for with from as into about be do have will would could should can
may might shall must it its this that these those i me my we us our you your he him his she her they them
their what which who whom whose when where why how there here than then so not no any some such very just
also too please
"""
_STOP_TERMS = frozenset(map(stem, _ENGLISH.split()))

# Chinese particles, pronouns and question words, then the commonest Korean particles.
_FUNCTION_CHARACTERS = frozenset(
    "的了着在是一个这那些们和与也都就地得之其有被把对于为以而及我你他她它吗呢吧啊什么怎哪谁请은는이가을를에의"
)


def is_stop(term: str) -> bool:
    """A bigram counts when both of its characters do; so does all hiragana, which spells Japanese grammar."""
    if not is_cjk(term):
        return term in _STOP_TERMS
    return all(character in _FUNCTION_CHARACTERS or character < "\u30a0" for character in term)
