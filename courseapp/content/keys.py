"""Computing a question's key."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations, islice
from typing import Any, NamedTuple

from courseapp.content.lab import Lab
from courseapp.content.recipe import Recipe, Source
from courseapp.content.takes import CHOOSING
from courseapp.content.values import find
from courseapp.grading.judge import accepted, judge
from courseapp.grading.reading import Unreadable, read_number
from courseapp.grading.rounding import spelled
from courseapp.grading.types import Key, Outcome, Rule
from engine.errors import EngineError
from engine.lines import Line

MOST_WARNINGS = 5
_USUAL_RULE = Rule()
_SETTLE = "State the key's `value`, give a `tolerance`, or write `settled: true` to use this figure anyway."


class Computed(NamedTuple):
    keys: dict[str, Key]
    """By variant. The first answer of each is the exact one, on the first line of Weka."""
    warnings: tuple[str, ...]


def compute_keys(recipe: Recipe, lab: Lab, rule: Rule = _USUAL_RULE) -> Computed:
    """`rule` only decides the warnings. An `EngineError` tells the author why there is no key."""
    keys, warnings = {}, []
    for variant in recipe.pool:
        if variant.source is None:
            keys[variant.label] = variant.stated or Key()
            continue
        where = f"With {variant.label}: " if variant.label else ""
        try:
            by_line = [_key(recipe, variant.source, line, lab) for line in variant.source.lines]
        except EngineError as error:
            raise EngineError(f"{where}{error}") from error
        keys[variant.label] = key = merged(by_line)
        if rule.unit == "count" and any(number % 1 for number in key.numbers):
            raise EngineError(f"{where}The key isn't a whole number, so it needs `unit: number`.")
        warnings += [f"{where}{warning}" for warning in _about_one(by_line, rule)]
    if recipe.kind == "number":
        warnings += alike_variants(keys, rule)
    return Computed(keys, tuple(warnings[:MOST_WARNINGS]))


def as_key(values: list[Any], source: Source, kind: str) -> Key:
    if kind == "number":
        return Key(numbers=tuple(_number(value, source) for value in values))
    if kind == "multiple" and source.take in CHOOSING:
        values = [values]
    if kind != "multiple" and any(isinstance(value, list | dict) for value in values):
        raise EngineError(f"{source.measure} has several values. Pick one, or write `kind: multiple`.")
    wholes = (value if isinstance(value, list) else [value] for value in values)
    return Key(choices=tuple("\n".join(sorted(set(map(as_text, whole)))) for whole in wholes))


def as_text(value: Any) -> str:
    if isinstance(value, Decimal):
        return spelled(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def merged(keys: list[Key]) -> Key:
    return Key(
        numbers=tuple(dict.fromkeys(number for key in keys for number in key.numbers)),
        choices=tuple(dict.fromkeys(choice for key in keys for choice in key.choices)),
    )


def _key(recipe: Recipe, source: Source, line: Line, lab: Lab) -> Key:
    values, unstable = find(source, line, lab)
    if unstable and not recipe.settled:
        raise EngineError(f"Weka's own figure may differ from one computer to the next. {unstable} {_SETTLE}")
    key = as_key(values, source, recipe.kind)
    for choice in key.choices:
        for part in sorted(set(choice.split("\n")) - set(recipe.options)):
            answer = repr(part[:80]) if part else "to choose nothing"
            raise EngineError(f"The answer on Weka {line} is {answer}, which isn't the id of any option.")
    return key


def _number(value: Any, source: Source) -> Decimal:
    if isinstance(value, Decimal):
        return value
    try:
        return read_number(value if isinstance(value, str) else "", "number").value
    except Unreadable:
        raise EngineError(f"{source.measure} gives {str(value)[:80]!r}, which isn't a number.") from None


def _about_one(by_line: list[Key], rule: Rule) -> Iterator[str]:
    answers = [accepted(rule, key) if key.numbers else key.choices for key in by_line]
    if len(answers) == 2 and set(answers[0]) != set(answers[1]):
        yield f"The two lines of Weka differ ({answers[0][0]} and {answers[1][0]}). Both are accepted."
    if rule.unit != "count" and rule.tolerance is None and "0" in answers[0] and any(by_line[0].numbers):
        yield "The key rounds to 0, which is easily guessed. Ask for more decimal places."


def alike_variants(keys: dict[str, Key], rule: Rule) -> list[str]:
    """Warnings of variants that share an answer, which a looser rounding of the same keys can bring about."""
    return list(islice(_alike(keys, rule), MOST_WARNINGS)) if rule.kind == "number" else []


def _alike(keys: dict[str, Key], rule: Rule) -> Iterator[str]:
    def passed_on(giver: Key, taker: Key) -> str | None:
        answers = accepted(rule, giver) if rule.tolerance is None else map(spelled, giver.numbers)
        return next((each for each in answers if judge(each, rule, taker).outcome is Outcome.CORRECT), None)

    for (first, one), (second, other) in combinations(keys.items(), 2):
        if answer := passed_on(one, other):
            yield f"The variants {first} and {second} both accept {answer}, so that answer can be passed on."
