"""A small league, whose trees score what a test asks of them."""

import json

from courseapp.models.league import League
from courseapp.services import league_entries
from tests.site.world import FILES, World, run_pending

HEADER = "@relation line\n@attribute x numeric\n@attribute y numeric\n@attribute class {low,high}\n@data\n"
BLOCK = """
```league
id: line
title: Find the line
training: train.arff
test: test.arff
threshold: 90
points: 2
daily_limit: 5
```
"""


def arff(edge, y):
    """x runs from 1 to 100, and the class is low up to `edge`. `y` tells one file's rows from another's."""
    return (HEADER + "".join(f"{x},{y},{'low' if x <= edge else 'high'}\n" for x in range(1, 101))).encode()


SEALED_Y = "777.125"
DATA = {"datasets/train.arff": arff(50, 1), "datasets/test.arff": arff(50, 2)}
FINAL = arff(70, SEALED_Y)


def files(block=BLOCK, **more):
    return FILES | DATA | {"01-baselines.md": FILES["01-baselines.md"] + block.encode()} | more


def cut(percent):
    """A tree that gets this percentage of the test set right, by cutting too high."""
    split = {"kind": "threshold", "attribute": "x", "value": 150 - percent}
    return json.dumps({"split": split, "yes": {}, "no": {}})


class LeagueWorld(World):
    def __init__(self, given=None):
        super().__init__(given or files())

    @property
    def league(self):
        return League.objects.get(course=self.course, slug="line")

    def enrolment(self, user):
        return self.course.enrolments.get(user=user)

    def enter(self, user, *percents, score=True):
        for percent in percents:
            entry = league_entries.enter(self.league, self.enrolment(user), cut(percent))
        if score:
            run_pending()
        return type(entry).objects.get(pk=entry.pk)

    def at(self, name, *args):
        return self.url(name, self.league.pk, *args)
