"""The usual ways of running the wrong experiment, each as the source that the student really computed."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from courseapp.content.experiments import normal
from courseapp.content.measures import About, measure_named
from courseapp.content.recipe import Source
from courseapp.content.settings import role_of
from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.lines import Line
from engine.schemes.parse import parse_scheme
from engine.spec import Experiment, Testing

MOST_CARRIED = 3
"""How many earlier values of one setting are tried."""
COPY_OF_CLASS = "weka.filters.unsupervised.attribute.Copy -R {}"


class Cause(NamedTuple):
    name: str
    hint: str
    likelihood: float
    """Roughly how common it is beside the others. It settles which to name when two give one answer."""


class Mistake(NamedTuple):
    cause: Cause
    source: Source


def mistakes(source: Source, earlier: Sequence[Experiment], data: Dataset) -> Iterator[Mistake]:
    """`data` is the first run's, as its scheme sees it."""
    run, about = source.runs[0], measure_named(source.measure).about
    is_tested = about is About.TEST and role_of(run) == "Classifier"
    changes = [*_filters(run, earlier)]
    if about is not About.DATA:
        changes += [*_options(run, earlier), *_classes(run, data)]
    if is_tested:
        changes += [*_seeds(run, earlier), *_modes(run, earlier)]
    for cause, fields in changes:
        if source.is_repeated and "scheme" not in fields:
            continue
        # A student who sweeps a setting types each value, and so can't have left it as it was.
        if not any(len({_get(each, name) for each in source.runs}) > 1 for name in fields):
            try:
                runs = tuple(normal(_set(each, fields)) for each in source.runs)
            except EngineError:
                continue
            if runs != source.runs:
                yield Mistake(cause, replace(source, runs=runs))
    for line in sorted(set(Line) - set(source.lines)):
        hint = f"That is what Weka {line} gives. Are you using it? This course needs {source.lines[0]}."
        yield Mistake(Cause("The other line of Weka", hint, 2), replace(source, lines=(line,)))


Change = tuple[Cause, dict[str, Any]]
_IN_TEST = ("mode", "seed", "percent", "folds")


def _get(run: Experiment, name: str) -> Any:
    return getattr(run.test if name in _IN_TEST else run, name)


def _set(run: Experiment, fields: dict[str, Any]) -> Experiment:
    test = replace(run.test, **{name: value for name, value in fields.items() if name in _IN_TEST})
    return replace(run, test=test, **{name: value for name, value in fields.items() if name not in _IN_TEST})


def _carried(values: list[Any], right: Any) -> Iterator[tuple[Any, float]]:
    """Earlier values of a setting, each less likely to linger than the one after it."""
    others = [value for value in dict.fromkeys(values) if value != right]
    return ((value, 4 / 2**age) for age, value in enumerate(others[:MOST_CARRIED]))


def _seeds(run: Experiment, earlier: Sequence[Experiment]) -> Iterator[Change]:
    if run.test.mode not in ("cv", "split"):
        return
    name = "Seed left from an earlier question"
    seeds = [each.test.seed for each in earlier if each.test.seed != 1]
    for seed, likelihood in _carried(seeds, run.test.seed):
        hint = f"That is what seed {seed} gives. Is the seed still set from an earlier question?"
        yield Cause(name, hint, likelihood), {"seed": seed}
    hint = "That is what seed 1 gives. Did you set the seed, under More options?"
    yield Cause("Seed left at 1", hint, 4), {"seed": 1}


def _modes(run: Experiment, earlier: Sequence[Experiment]) -> Iterator[Change]:
    name, usual, ask = "Wrong test mode", Testing(), "Is the right test option selected?"
    hint = f"That is what testing on the training set gives. {ask}"
    yield Cause(name, hint, 2), {"mode": "training"}
    hint = f"That is what the default 10-fold cross-validation gives. {ask}"
    yield Cause(name, hint, 4), {"mode": "cv", "folds": usual.folds}
    hint = f"That is what the default 66% split gives. {ask} Is its percentage right?"
    yield (
        Cause(name, hint, 3 if run.test.mode == "split" else 1.5),
        {"mode": "split", "percent": usual.percent},
    )
    for field, words in (("percent", "a {:g}% split"), ("folds", "{}-fold cross-validation")):
        same_mode = [_get(each, field) for each in earlier[:1] if each.test.mode == run.test.mode]
        for value, likelihood in _carried(same_mode, _get(run, field)):
            hint = f"That is what {words.format(value)} gives. Is it still set from the last question?"
            yield Cause(name, hint, likelihood / 2), {field: value}


def _options(run: Experiment, earlier: Sequence[Experiment]) -> Iterator[Change]:
    bare = run.scheme.partition(" ")[0]
    hint = f"That is what {bare} gives with its default options. Did you set them as the question asks?"
    yield Cause("Options left at their defaults", hint, 4), {"scheme": bare}
    kin = [each.scheme for each in earlier if each.scheme.startswith(f"{bare} ")]
    for scheme, likelihood in _carried(kin, run.scheme):
        hint = f"That is what {scheme} gives. Are its options still set from an earlier question?"
        yield Cause("Options carried over", hint, likelihood), {"scheme": scheme}
    for last in [each for each in earlier if each.scheme][:1]:
        if last.scheme.partition(" ")[0] != bare and role_of(last) == role_of(run):
            hint = f"That is what {last.scheme} gives. Is it still chosen from the last question?"
            yield Cause("Scheme carried over", hint, 1), {"scheme": last.scheme}


def _filters(run: Experiment, earlier: Sequence[Experiment]) -> Iterator[Change]:
    name = "Filter skipped"
    for index, text in enumerate(run.filters):
        hint = f"That is what you get without {_name(text)}. Did you press Apply?"
        yield Cause(name, hint, 4), {"filters": run.filters[:index] + run.filters[index + 1 :]}
    yield Cause(name, "That is what the unfiltered data gives. Did you press Apply?", 3), {"filters": ()}
    yield Cause("Edit skipped", "That is what the unedited data gives. Did your edit stay?", 3), {"edits": ()}
    used = [
        each.filters
        for each in earlier
        if each.dataset == run.dataset and set(each.filters) - set(run.filters)
    ]
    for filters, likelihood in _carried(used, run.filters):
        hint = f"That is what you get if {_name(filters[-1])} is still applied. Did you undo it, or reload?"
        added = tuple(text for text in run.filters if text not in filters)
        yield Cause("Filter left applied", hint, likelihood), {"filters": (*filters, *added)}


def _classes(run: Experiment, data: Dataset) -> Iterator[Change]:
    if role_of(run) != "Classifier":
        return
    target = data.class_attribute
    hint = "That is what you get with a copy of the class among the attributes. Is one still there?"
    copied = (*run.filters, COPY_OF_CLASS.format(data.class_column + 1))
    yield Cause("Copy of the class", hint, 0.6), {"filters": copied, "class_name": target.name}
    # The Explorer falls back to the last attribute, and a slip in its list lands on an end or a neighbour.
    others = [each for each in data.attributes if each != target and each.type == target.type]
    for other in dict.fromkeys([*others[-1:], *others[:1], *(others if len(others) <= 4 else ())]):
        hint = f"That is what predicting {other.name} gives. Is {target.name} chosen as the class?"
        likelihood = 4 if other == data.attributes[-1] else 0.5
        yield Cause("Wrong class", hint, likelihood), {"class_name": other.name}


def _name(filter_text: str) -> str:
    return parse_scheme(filter_text).weka_name.rpartition(".")[2]
