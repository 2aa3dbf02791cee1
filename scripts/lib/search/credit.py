"""Credit from other records: the traces around a matching one, and the notes linked with it.

A lender passes on a share of each word's gain, and a word counts once, at its best. So context fills in the
words a record lacks, and a crowd of weak neighbours adds up to nothing.
"""

from __future__ import annotations

from ..index.lookup import REFERENCE_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from .matcher import Matcher
    from .scoring import Candidate, Pool

    Loan = tuple[Candidate, int, float]

_LENDING_TRACES = 30
_LENDING_NOTES = 5
_MOST_LINKS = 12
_TO_LATER = (0.5, 0.5)
_TO_EARLIER = (0.4, 0.3)
_TO_THE_ANSWER = 0.85
_TO_LINKED = 0.35


def lend(matcher: Matcher, pool: Pool) -> None:
    loans = [
        loan for trace in pool.leaders(_LENDING_TRACES, traces=True) for loan in _around(matcher.db, trace)
    ]
    for note in pool.leaders(_LENDING_NOTES, traces=False):
        loans += [(note, rowid, _TO_LINKED) for rowid in _linked(matcher.db, note.rowid)]
    if not loans:
        return
    pool.admit(matcher.admitted({rowid for _, rowid, _ in loans} - pool.keys()))
    earned = {lender.rowid: dict(lender.gains) for lender, _, _ in loans}
    for lender, rowid, share in loans:
        if rowid in pool:
            gains = pool[rowid].gains
            for term, gain in earned[lender.rowid].items():
                gains[term] = max(gains.get(term, 0), gain * share)


def _around(db: Connection, trace: Candidate) -> list[Loan]:
    later = (_TO_THE_ANSWER, *_TO_LATER[1:]) if trace.asks else _TO_LATER
    loans: list[Loan] = []
    for shares, comparison, order in ((later, ">", "ASC"), (_TO_EARLIER, "<", "DESC")):
        rows = db.execute(
            f"""SELECT n.rowid FROM records AS t CROSS JOIN records AS n INDEXED BY traces_in_order
            WHERE t.rowid = ? AND t.session != '' AND n.collection = 'traces'
            AND n.scope = t.scope AND n.session = t.session
            AND (n.created, n.file) {comparison} (t.created, t.file)
            ORDER BY n.created {order}, n.file {order} LIMIT {len(shares)}""",
            (trace.rowid,),
        )
        loans += [(trace, row[0], share) for row, share in zip(rows, shares, strict=False)]
    return loans


def _linked(db: Connection, rowid: int) -> list[int]:
    kinds = ", ".join([f"'{kind}'" for kind in REFERENCE_KINDS if kind != "supersedes"])
    rows = db.execute(
        f"""SELECT r.rowid FROM links AS l CROSS JOIN records AS r
        WHERE l.record = :row AND +l.kind IN ({kinds}) AND (r.id = l.target OR r.name = l.name)
        UNION ALL SELECT l.record FROM records AS r CROSS JOIN links AS l
        WHERE r.rowid = :row AND l.kind IN ({kinds}) AND l.name IN (lower(r.id), r.name)
        LIMIT {_MOST_LINKS}""",
        {"row": rowid},
    )
    return [row[0] for row in rows if row[0] != rowid]
