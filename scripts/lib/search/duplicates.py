"""Finding the notes that repeat or revise a draft, or each other."""

from __future__ import annotations

from ..index.postings import is_excerpt
from ..index.query import Filter
from ..store.fields import SNAPSHOT_TYPES
from ..text.statement import Statement
from ..text.terms import analyse
from .compare import Likeness, compare
from .matcher import Matcher, listed
from .query import content_terms
from .words import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..memory import Memory
    from ..store.record import Record

_MOST_TERMS = 24
_DEPTH = 20
_BUDGET = 400
_COMPARED = 8
_MOST_PENDING = 50
_NAMED = 5


class Match:
    """A note like the draft. `recommendation` is edit, supersede or review; `holds` marks a sure twin."""

    __slots__ = ("holds", "recommendation", "record", "score")

    def __init__(self, record: Record, likeness: Likeness) -> None:
        self.record = record
        self.score = likeness.score
        self.recommendation = likeness.recommendation
        self.holds = likeness.holds


def lasting_notes() -> Filter:
    """Snapshots are replaced on write, so they are nobody's twin."""
    return Filter(collections=("notes",), sql=f"r.type NOT IN ({', '.join(map(repr, SNAPSHOT_TYPES))})")


def similar(memory: Memory, draft: Record, pending: Iterable[Record | None] = ()) -> list[Match]:
    """The visible, live notes that a draft repeats, revises or resembles, the likeliest first.

    `pending` are the records of an open transaction, which the index does not have yet.
    """
    unindexed = [r for r in pending if r and r.collection == "notes" and r.type not in SNAPSHOT_TYPES]
    ours = Claim(draft)
    notes = memory.load(_sharing_words(memory, ours.whole.text)) + unindexed[-_MOST_PENDING:]
    matches = [
        Match(record, likeness)
        for record in {note.id: note for note in notes}.values()
        if record.id != draft.id and not record.archived and (likeness := ours.against(Claim(record)))
    ]
    return sorted(matches, key=lambda match: -match.score)[:_NAMED]


class Claim:
    """A whole note, ready to be compared with another."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.body = Statement(record.body)
        self.title = "" if is_excerpt(record.title, record.body) else record.title
        self.whole = Statement(f"{self.title}\n{record.body}") if self.title else self.body

    def against(self, old: Claim) -> Likeness | None:
        """A title can bring two notes together or keep them apart, but a missing one changes nothing."""
        verdicts = [compare(self.body, old.body)]
        if self.title or old.title:
            verdicts.append(compare(self.whole, old.whole))
        likeness = max(
            filter(None, verdicts), key=lambda one: (one.holds, one.contradicts, one.score), default=None
        )
        if likeness and likeness.recommendation != "review" and self._elsewhere(old):
            return Likeness(likeness.score)
        return likeness

    def _elsewhere(self, old: Claim) -> bool:
        """Whether title, anchors or due date give the same words another subject."""
        ours, theirs = ({anchor["target"] for anchor in claim.record.anchors} for claim in (self, old))
        if ours and theirs and ours.isdisjoint(theirs):
            return True
        if self.record.meta.get("due") not in (None, old.record.meta.get("due")):
            return True
        return bool(self.title and old.title and self._own_words(old) and old._own_words(self))

    def _own_words(self, other: Claim) -> set[str]:
        return set(Statement(self.title).topic()) - other.whole.weights.keys()


def _sharing_words(memory: Memory, text: str) -> list[int]:
    """The few notes that share most of their terms with `text`."""
    matcher = Matcher(memory, lasting_notes())
    sequence, extras = analyse(text)
    terms = content_terms(sequence, extras)
    # Counting stops at the budget: a common word need not be counted to the end.
    counting = f"SELECT count(*) FROM (SELECT 1 FROM postings WHERE postings MATCH ? LIMIT {_BUDGET + 1})"
    tried = [quote(term) for term in sorted(terms, key=len, reverse=True)[:_MOST_TERMS]]
    reaches = [
        (reach, term) for term in tried if (reach := matcher.db.execute(counting, (term,)).fetchone()[0])
    ]
    found = matcher.promising(reaches, _DEPTH, _BUDGET)
    ours = set(sequence.split())
    overlaps = []
    for rowid, words in matcher.db.execute(
        f"SELECT rowid, body FROM postings WHERE rowid IN ({listed(found)})"
    ):
        theirs = set(words.split())
        overlaps.append((len(ours & theirs) ** 2 / (len(theirs) or 1), rowid))
    return [rowid for _, rowid in sorted(overlaps, reverse=True)[:_COMPARED]]
