"""Reading how a question is marked."""

from decimal import Decimal

from courseapp.content.answers import EVERY_VARIANT, Answers
from courseapp.content.fields import NUMBER, PLACES, Fields, Kind, one_of, whole
from courseapp.content.measures import measure_named
from courseapp.content.model import Defaults
from courseapp.content.recipe import Source
from courseapp.content.takes import CHOOSING
from courseapp.grading.types import Key, Marking, Rule

FIELDS = ("unit", "places", "tolerance", "accept", "status", "points", "attempts", "credit")

_USUAL = Marking()
_CREDIT = Kind(tuple[Decimal, ...], "a list of shares from 0 to 1, such as [1, 0.5]", listed=True)
_ATTEMPTS = Kind(whole(1, 1000).type, "a whole number from 1 to 1000, or `unlimited`")


def read_marking(fields: Fields, answers: Answers, source: Source | None, defaults: Defaults) -> Marking:
    also = answers.by_variant(fields, "accept")
    credit = fields.get("credit", _CREDIT, _USUAL.credit)
    if not credit or not all(0 <= share <= 1 for share in credit):
        fields.fault("credit", f"`credit` must be {_CREDIT.wanted}.")
    # With as many attempts as options, a choice would answer itself.
    usual = {"true_false": 1, "choice": min(2, len(answers.options) - 1)}.get(answers.kind, _USUAL.attempts)
    return Marking(
        rule=_rule(fields, answers.kind, source, defaults),
        also=also.pop(EVERY_VARIANT, Key()),
        also_in=also,
        status=fields.get("status", one_of("graded", "free", "void"), _USUAL.status),
        points=read_points(fields),
        attempts=None if fields.raw("attempts") == "unlimited" else fields.get("attempts", _ATTEMPTS, usual),
        credit=credit,
    )


def read_points(fields: Fields) -> Decimal:
    points: Decimal = fields.get("points", NUMBER, _USUAL.points)
    if not 0 <= points <= 1000:
        fields.fault("points", "`points` must be from 0 to 1000.")
    return points


def _rule(fields: Fields, kind: str, source: Source | None, defaults: Defaults) -> Rule:
    if kind != "number":
        for name in ("unit", "places", "tolerance"):
            if name in fields:
                fields.fault(name, f"`{name}` is only for a question whose answer is a number.")
        return Rule(kind=kind)  # type: ignore[arg-type]
    measure = measure_named(source.measure) if source and source.take not in CHOOSING else None
    implied = measure.unit if measure else "number"
    if implied == "count" and source and source.take in ("mean", "stdev", "standard_error"):
        implied = "number"
    unit = fields.get("unit", one_of("percent", "count", "number"), implied)
    tolerance = fields.get("tolerance", NUMBER)
    if tolerance is not None and tolerance < 0:
        fields.fault("tolerance", "`tolerance` can't be negative.")
    usual = defaults.places or (measure.places if measure else Rule().places)
    places = tuple(sorted(set(fields.get("places", PLACES, usual))))
    if unit == "count" or tolerance is not None:
        places = Rule().places  # Unused, so a change of the course's rounding leaves this rule alone.
    return Rule(unit=unit, places=places, tolerance=tolerance)
