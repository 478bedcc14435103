"""Sections as Markdown and LaTeX. Whatever they hold stays text."""

import re
from collections.abc import Callable, Iterable

from grouprec_graph.core.safe_text import visible
from grouprec_graph.core.sections import Section

_SPECIAL = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # or it would be an argument of the line break before it
    "*": "{*}",
    "−": "$-$",
    "μ": r"$\mu$",
    "λ": r"$\lambda$",
}
_LATEX = str.maketrans(_SPECIAL | {sign: f"\\{sign}" for sign in "&%$#_{}"})


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_|<>&#$~]|(?<=\])[(\[]", r"\\\g<0>", visible(text))


def _latex(text: str) -> str:
    return visible(text).translate(_LATEX)


def _cells(section: Section, escape: Callable[[str], str]) -> list[list[str]]:
    rows: list[Iterable[object]] = [section.columns, *section.rows]
    return [[escape("" if cell is None else str(cell)) for cell in row] for row in rows]


def markdown(sections: Iterable[Section]) -> str:
    blocks = []
    for section in sections:
        head, *body = _cells(section, _markdown)
        table = "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))
        blocks += [f"## {_markdown(section.title)}", table * bool(body), _markdown(section.note)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def latex(sections: Iterable[Section]) -> str:
    """A `table` for each section that has rows, and a comment for each other."""
    blocks = ["% Needs \\usepackage{booktabs} and \\usepackage{adjustbox}."]
    for section in sections:
        head, *body = (" & ".join(row) + r" \\" for row in _cells(section, _latex))
        if not body:
            blocks.append(f"% {visible(f'{section.title}: {section.note}')}")
            continue
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_latex(f'{section.title}. {section.note}'.strip())}}}",
            r"\begin{adjustbox}{max width=\linewidth}",
            rf"\begin{{tabular}}{{l{'r' * (len(section.columns) - 1)}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            *(r"\end{tabular}", r"\end{adjustbox}", r"\end{table}"),
        ]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"
