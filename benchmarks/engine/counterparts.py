"""scikit-learn's nearest counterparts, given the same work: a model on all the data, then ten folds."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import cluster, dummy, ensemble, linear_model, naive_bayes, neighbors, preprocessing, svm, tree
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from engine.data.dataset import Dataset


def _scaled(estimator: Any) -> Any:
    return make_pipeline(preprocessing.MinMaxScaler(), estimator)


def _entropy_tree(**options: Any) -> Any:
    return tree.DecisionTreeClassifier(criterion="entropy", random_state=1, **options)


CLASSIFIERS = {
    "ZeroR": dummy.DummyClassifier(),
    "J48": _entropy_tree(min_samples_leaf=2),
    "REPTree": _entropy_tree(min_samples_leaf=2),
    "RandomTree": _entropy_tree(max_features="log2"),
    "DecisionStump": _entropy_tree(max_depth=1),
    "NaiveBayes": naive_bayes.GaussianNB(),
    "IBk": _scaled(neighbors.KNeighborsClassifier(1)),
    "SMO": _scaled(svm.SVC(kernel="linear")),
    "Logistic": make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression(C=1e8)),
    "RandomForest": ensemble.RandomForestClassifier(criterion="entropy", max_features="log2", random_state=1),
    "Bagging": ensemble.BaggingClassifier(_entropy_tree(min_samples_leaf=2), random_state=1),
    "AdaBoostM1": ensemble.AdaBoostClassifier(n_estimators=10, random_state=1),
    "SimpleKMeans": _scaled(cluster.KMeans(6, init="random", n_init=1, tol=0, random_state=1)),
    "Normalize": preprocessing.MinMaxScaler(),
    "Standardize": preprocessing.StandardScaler(),
    "ReplaceMissingValues": SimpleImputer(),
}
REGRESSORS = {
    "ZeroR": dummy.DummyRegressor(),
    "LinearRegression": linear_model.Ridge(1e-8),
    "REPTree": tree.DecisionTreeRegressor(min_samples_leaf=2, random_state=1),
    "IBk": _scaled(neighbors.KNeighborsRegressor(1)),
}


def counterpart(name: str, data: Dataset) -> Callable[[], object] | None:
    """The work to time. Filling gaps and coding labels are done beforehand, in scikit-learn's favour."""
    nominal = data.attributes[-1].is_nominal
    estimator = (CLASSIFIERS if nominal else REGRESSORS).get(name)
    if estimator is None:
        return None
    x, y = np.ascontiguousarray(data.values[:, :-1]), data.values[:, -1]
    if not is_classifier(estimator) and not is_regressor(estimator):
        x = np.nan_to_num(x) if name == "SimpleKMeans" else x
        return lambda: clone(estimator).fit_transform(x)
    x = np.nan_to_num(x)
    folds = (StratifiedKFold if nominal else KFold)(10, shuffle=True, random_state=1)

    def work() -> object:
        with warnings.catch_warnings(action="ignore"):
            return clone(estimator).fit(x, y), cross_val_predict(estimator, x, y, cv=folds)

    return work
