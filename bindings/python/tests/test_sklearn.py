import pickle

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import gevreg
from gevreg.sklearn import GEVClassifier

pytestmark = pytest.mark.filterwarnings("ignore:.*beyond the fitted range")


def test_pipeline_agrees_with_logistic_regression(loans):
    X, y = loans[["age"]].to_numpy(), np.where(loans["default"], "late", "fine")
    weights = np.resize([1, 2, 3], len(y))
    ours = make_pipeline(StandardScaler(), GEVClassifier(link="logit")).fit(X, y, gevclassifier__sample_weight=weights)
    theirs = LogisticRegression(C=np.inf).fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=0.005)
    assert (ours.predict(X) == theirs.predict(X)).mean() > 0.99
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(ours)).predict_proba(X), ours.predict_proba(X))


def test_searches(loans):
    X, y = loans.drop(columns="default"), loans["default"]
    assert cross_val_score(GEVClassifier(), X, y, cv=2, scoring="roc_auc", error_score="raise").min() > 0.7
    search = GridSearchCV(GEVClassifier(link="logit"), {"terms": ["branch", "age + region"]}, cv=2, scoring="neg_log_loss", n_jobs=1).fit(
        X, y
    )
    assert list(search.best_estimator_.fit_.summary.index) == ["Intercept", "age", "region[NA]", "region[SA]"]


@pytest.mark.parametrize("convert", [pl.from_pandas, lambda frame: pa.table(frame.to_dict("list"))])
def test_other_frames(loans, convert):
    X = convert(loans[["age", "region"]])
    assert GEVClassifier("age", link="logit").fit(X, loans["default"]).predict_proba(X).shape == (len(loans), 2)


def test_refusals(loans):
    with pytest.raises(ValueError, match="binary"):
        GEVClassifier().fit(loans[["age"]], loans["region"])
    fitted = GEVClassifier(link="logit").fit(loans[["age"]], loans["default"])
    with pytest.warns(gevreg.GevregWarning), pytest.raises(ValueError, match="row 'loan 0' cannot be scored"):
        fitted.predict_proba(loans[["age"]].shift())
    with pytest.raises(ValueError, match="feature names"):
        fitted.predict(loans[["region"]])


def test_mistakes_in_terms(loans):
    X, y = loans[["age"]], loans["default"]
    with pytest.raises(gevreg.GevregError, match="only the right-hand side"):
        GEVClassifier("default ~ age").fit(X, y)
    assert "a~b" in GEVClassifier("`a~b`", link="logit").fit(X.set_axis(["a~b"], axis=1), y).fit_.summary.index[1]
    with pytest.raises(gevreg.GevregError, match=r'are "x0"\n  age\n  \^\n.*set_output\(transform="pandas"\)'):
        make_pipeline(StandardScaler(), GEVClassifier("age")).fit(X, y)
