"""A scikit-learn classifier. It needs scikit-learn 1.6 or later."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any, Self

import narwhals.stable.v2 as nw
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d, validate_data

import gevreg
from gevreg._frames import Frame, Source, eager
from gevreg._notices import refusal
from gevreg._options import Link, Unseen

__all__ = ["GEVClassifier"]

OUTCOME, WEIGHT = "gevreg_outcome", "gevreg_weight"
QUOTED = re.compile(r"""([`"'])(?:\\.|.)*?\1""", re.DOTALL)


class GEVClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Bayesian regression for two classes, of which the greater is the event.

    terms is the right-hand side of a formula. A frame keeps its columns' names and types, and an array's columns are x0, x1 and so on.
    link, xi, prior_sd, missing and random_state (its seed) are as in gevreg.fit(), and options holds any of its other keywords.
    unseen is as in Fit.predict(). Every row needs a probability, so by default missing cells are kept, and unseen levels averaged.

    After fitting, fit_ is the gevreg.Fit.
    """

    def __init__(
        self,
        terms: str = ".",
        *,
        link: Link = "gev",
        xi: float | None = None,
        prior_sd: float | None = None,
        missing: str = "indicator",
        unseen: Unseen = "average",
        random_state: int | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.terms, self.link, self.xi, self.prior_sd = terms, link, xi, prior_sd
        self.missing, self.unseen, self.random_state, self.options = missing, unseen, random_state, options

    def fit(self, X: Frame, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A weight is a frequency: 3 is three copies of the row."""
        if "~" in QUOTED.sub("", self.terms):
            raise refusal(
                "bad-formula",
                f'terms is only the right-hand side of a formula, as in "x + z", since y is the outcome; it is {self.terms!r}',
            )
        frame, labels = self._frame(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(frame, labels, sample_weight)
        kind = type_of_target(labels, input_name="y", raise_unknown=True)
        if kind != "binary":
            raise ValueError(f"Only binary classification is supported. The type of the target is {kind}.")
        classes, outcome = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("y has only one class; a fit needs both events and non-events")
        options = {"link": self.link, "xi": self.xi, "prior_sd": self.prior_sd, "missing": self.missing, "seed": self.random_state}
        added: dict[str, ArrayLike] = {OUTCOME: outcome}
        if sample_weight is not None:
            added[WEIGHT], options["weights"] = column_or_1d(sample_weight, dtype=float), WEIGHT
        frame = frame.with_columns(nw.new_series(name, values, backend=frame.implementation) for name, values in added.items())
        settings: dict[str, Any] = {"progress": False, **options, **(self.options or {})}
        try:
            self.fit_ = gevreg.fit(f"{OUTCOME} ~ {self.terms}", frame, **settings)
        except gevreg.GevregError as error:
            raise self._reworded(error.notice) from None
        self.fit_._source = None  # a search would hold a copy of the rows for every candidate
        self.classes_ = classes
        return self

    def predict_proba(self, X: Frame) -> NDArray[np.float64]:
        """Give each row's probability of each of classes_, averaged over the posterior."""
        check_is_fitted(self, "fit_")
        frame = self._frame(X, reset=False)
        scores = nw.from_native(self.fit_.predict(frame, unseen=self.unseen, progress=False))
        p = np.asarray(scores["p"].to_numpy(), dtype=float)
        for position in np.flatnonzero(np.isnan(p))[:1].tolist():
            row, flags = Source(frame).row(position + 1), scores["flags"][position]
            message = f"row {row!r} cannot be scored ({flags}); fill in such cells first, as with SimpleImputer"
            raise gevreg.GevregError(gevreg.Notice("error", "not-scored", message, row=row))
        return np.column_stack([1 - p, p])

    def predict(self, X: Frame) -> NDArray[Any]:
        """Give the more probable class. A rare event seldom is, so prefer predict_proba(), or tune the threshold."""
        chosen = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[chosen])

    def _reworded(self, notice: gevreg.Notice) -> gevreg.GevregError:
        """Leave out the columns that fit() added."""
        message = re.sub(f'(, |; did you mean )"({OUTCOME}|{WEIGHT})"\\??', "", notice.message)
        lead = f"{OUTCOME} ~ "
        message = re.sub(f"{lead}(.*\\n) {{{len(lead)}}}", r"\1", message)  # the formula, and the mark below it
        message = message.replace(OUTCOME, "y").replace(WEIGHT, "sample_weight")
        if notice.code == "no-column" and not hasattr(self, "feature_names_in_"):
            message += '\nX has no names for its columns. A pipeline keeps them after .set_output(transform="pandas").'
        return gevreg.GevregError(dataclasses.replace(notice, message=message))

    def _frame(self, X: Frame, reset: bool) -> Frame:
        frame = eager(X)
        if frame is None or not all(isinstance(name, str) for name in frame.columns):
            X = check_array(X, dtype=float, ensure_all_finite="allow-nan", estimator=self)
        validate_data(self, X, reset=reset, skip_check_array=True)
        if not isinstance(X, np.ndarray) and hasattr(self, "feature_names_in_"):
            return frame
        if not isinstance(X, np.ndarray) and reset:  # an Arrow table, whose names scikit-learn may not see
            self.feature_names_in_ = np.asarray(frame.columns, dtype=object)
            return frame
        X = np.asarray(X, dtype=float)
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])])
        return nw.from_native(pa.table(dict(zip(names, X.T, strict=True))))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class, tags.input_tags.allow_nan = False, True
        return tags
