"""Fill the tables of results.md from cache/. Each stands under a comment that names it."""

import inspect
import re
from pathlib import Path

from .tables import beyond, first_paper, grammar, second_paper, syntax
from .tables.common import Row

PAGE = Path(__file__).with_name("results.md")
TABLES = {
    name: function
    for module in (first_paper, second_paper, beyond, grammar, syntax)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__ and not name.startswith("_")
}


def markdown(rows: list[Row]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0])]
    lines += [
        [f"{x:.3f}" if isinstance(x, float) else str(x) for x in row.values()] for row in rows
    ]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def filled(page: str) -> str:
    return re.sub(
        r"<!-- (\w+) -->\n(?:\|.*\n)*",
        lambda m: f"<!-- {m[1]} -->\n{markdown(list(TABLES[m[1]]()))}",
        page,
    )


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
