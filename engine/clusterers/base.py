"""The contract that every clusterer keeps, and how its clusters are compared with a class."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints, Json
from engine.data.dataset import Dataset
from engine.errors import EngineError
from engine.lines import Line
from engine.printing import printed
from engine.schemes.base import Scheme


@dataclass(frozen=True)
class Clustering:
    clusters: Ints
    """The cluster of each instance."""
    count: int
    text: str
    facts: Json


@dataclass(frozen=True, kw_only=True)
class Clusterer(Scheme, ABC):
    @abstractmethod
    def cluster(self, data: Dataset, line: Line) -> Clustering:
        """Group `data`, which has no class and at least one instance."""

    def report(self, data: Dataset, line: Line) -> Json:
        """The result fields. If `data` has a class, it is hidden from the clusterer and used to judge it."""
        if not len(data):
            raise EngineError(f"{type(self).__name__} needs at least one instance.")
        if data.class_index is not None and not data.class_attribute.is_nominal:
            raise EngineError(
                f"Clusters can only be compared with a nominal class, not {data.class_attribute.name!r}."
            )
        others = [column for column in range(len(data.attributes)) if column != data.class_index]
        attributes = tuple(data.attributes[column] for column in others)
        found = self.cluster(data.with_columns(attributes, data.values[:, others], None), line)
        sizes = np.bincount(found.clusters, minlength=found.count).tolist()
        fields = {"model": found.text, "clusters": found.count, "cluster_sizes": sizes, **found.facts}
        return fields if data.class_index is None else fields | _classes_to_clusters(data, found)


def _classes_to_clusters(data: Dataset, found: Clustering) -> Json:
    """Give each class to at most one cluster, so that the fewest instances are in the wrong one."""
    from scipy.optimize import linear_sum_assignment

    known, labels = ~np.isnan(data.targets), data.class_attribute.labels
    table = np.zeros((len(labels), found.count), np.int64)
    np.add.at(table, (data.targets[known].astype(np.int64), found.clusters[known]), 1)
    classes, clusters = linear_sum_assignment(table, maximize=True)
    given = {
        cluster: labels[label]
        for label, cluster in zip(classes, clusters, strict=True)
        if table[label, cluster]
    }
    wrong = int(table.sum() - table[classes, clusters].sum())
    percent = 100 * wrong / len(data)
    width = len(str(max(table.max(), found.count))) + 1
    lines = [
        f"{found.text}Class attribute: {data.class_attribute.name}\nClasses to Clusters:\n",
        "".join(f"{cluster:{width}}" for cluster in range(found.count)) + "  <-- assigned to cluster",
        *(
            "".join(f"{n:{width}}" for n in row) + f" | {label}"
            for row, label in zip(table, labels, strict=True)
        ),
        "",
        *(f"Cluster {cluster} <-- {given.get(cluster, 'No class')}" for cluster in range(found.count)),
        f"\nIncorrectly clustered instances :\t{wrong:.1f}\t{printed(percent)} %\n",
    ]
    return {
        "model": "\n".join(lines),
        "classes_to_clusters": table.tolist(),
        "cluster_classes": [given.get(cluster) for cluster in range(found.count)],
        "incorrectly_clustered": wrong,
        "percent_incorrectly_clustered": percent,
    }
