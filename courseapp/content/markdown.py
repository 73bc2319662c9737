"""Markdown to HTML that is safe under a strict content security policy."""

import re
from collections.abc import Callable, Sequence
from html import escape, unescape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

LONGEST_FORMULA = 2000

_HTML = (
    "a blockquote br code div em h1 h2 h3 h4 h5 h6 hr li ol p pre s span strong table tbody td th thead tr ul"
)
_MATHML = (
    "math mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd "
    "mtext mtr munder munderover"
)
_MATHML_ATTRIBUTES = (
    "accent columnalign display displaystyle fence form linethickness lspace mathvariant maxsize minsize "
    "movablelimits rspace scriptlevel stretchy width"
)
_ALIGNMENTS = {"align-left", "align-center", "align-right"}
_CLEANER = nh3.Cleaner(
    tags={*_HTML.split(), *_MATHML.split()},
    attributes={
        "a": {"href", "title"},
        "ol": {"start"},
        **{tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML.split()},
    },
    allowed_classes={"div": {"math"}, "span": {"math"}, "td": _ALIGNMENTS, "th": _ALIGNMENTS},
    url_schemes={"http", "https", "mailto"},
)

# Private-use characters mark where a figure's text goes, so that Markdown never reads that text.
_MARKS = re.compile("[\ue000\ue001]")
_MARKED = re.compile("\ue000(\\d+)\ue001")
_NUMBER = re.compile(r"-?[\d.]+|…")


class Literal(str):
    """Text to show as it is, such as a model or an attribute's name."""


def to_html(parts: Sequence[str], inline: bool = False) -> str:
    literals: list[str] = []

    def marked(part: str) -> str:
        if not isinstance(part, Literal) or _NUMBER.fullmatch(part):
            return _MARKS.sub("", part)
        literals.append(escape(part))
        return f"\ue000{len(literals) - 1}\ue001"

    def restored(mark: re.Match[str]) -> str:
        return "".join(literals[int(mark[1]) : int(mark[1]) + 1])

    render: Callable[[str], str] = _MARKDOWN.renderInline if inline else _MARKDOWN.render
    return _CLEANER.clean(_MARKED.sub(restored, render("".join(map(marked, parts)).strip("\n"))))


def to_plain(html: str) -> str:
    return " ".join(unescape(nh3.clean(html, tags=set())).split())


def _mathml(latex: str, options: dict[str, Any]) -> str:
    if len(latex) <= LONGEST_FORMULA:
        try:
            return convert(latex, display="block" if options["display_mode"] else "inline")
        except Exception:  # Its errors share no base class, and bad LaTeX raises built-in ones too.
            pass
    return f"<code>{escape(latex)}</code>"


def _cell(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    style = tokens[index].attrs.get("style", "")
    return f"<{tokens[index].tag}" + (f' class="align-{style.partition(":")[2]}">' if style else ">")


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, renderer=_mathml)
_MARKDOWN.add_render_rule("th_open", _cell)
_MARKDOWN.add_render_rule("td_open", _cell)
