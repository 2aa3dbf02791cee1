"""Where things go in the small picture of a note: what points at it on the left, what it points at right."""

from __future__ import annotations

from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size

WIDTH = 660
BOX_WIDTH = 190
BOX_HEIGHT = 24
ROW_HEIGHT = 32
MOST_ROWS = 7
LABEL_CELLS = 28


@dataclass
class Node:
    """`kind` is note or file, and `state` how fresh it is."""

    title: str
    kind: str
    state: str = ""
    href: str = ""
    x: int = 0
    y: int = 0

    @property
    def label(self) -> str:
        text = self.title.rstrip("/").rpartition("/")[2] if self.kind == "file" else self.title
        if cell_len(text) <= LABEL_CELLS:
            return text
        return f"{set_cell_size(text, LABEL_CELLS - 2).rstrip()}…"


class Picture:
    width, box_width, box_height = WIDTH, BOX_WIDTH, BOX_HEIGHT

    def __init__(self, left: list[Node], centre: Node, right: list[Node]) -> None:
        columns = [column for column in (_shortened(left), [centre], _shortened(right)) if column]
        self.height = max(map(len, columns)) * ROW_HEIGHT
        for place, column in enumerate(columns):
            top = (self.height - len(column) * ROW_HEIGHT + ROW_HEIGHT - BOX_HEIGHT) // 2
            for row, node in enumerate(column):
                node.x, node.y = place * (WIDTH - BOX_WIDTH - 2) // 2 + 1, top + row * ROW_HEIGHT
        self.nodes = [node for column in columns for node in column]
        self.edges = [
            _curve(*sorted((node, centre), key=lambda end: end.x))
            for node in self.nodes
            if node is not centre
        ]


def _shortened(nodes: list[Node]) -> list[Node]:
    if len(nodes) <= MOST_ROWS:
        return nodes
    return [*nodes[: MOST_ROWS - 1], Node(f"and {len(nodes) - MOST_ROWS + 1} more", "note")]


def _curve(start: Node, end: Node) -> str:
    x, y, to_y = start.x + BOX_WIDTH, start.y + BOX_HEIGHT // 2, end.y + BOX_HEIGHT // 2
    middle = (x + end.x) // 2
    return f"M{x} {y}C{middle} {y} {middle} {to_y} {end.x} {to_y}"
