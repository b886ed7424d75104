import tempfile
import warnings

import numpy as np
import pandas as pd
import pytest

import gevreg


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    """Every test fails if it leaves a temporary file."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.chdir(tmp_path_factory.mktemp("work"))
    yield folder
    assert list(folder.iterdir()) == []


@pytest.fixture(scope="session")
def loans():
    rng, rows = np.random.default_rng(1), 2000
    frame = pd.DataFrame(
        {"age": rng.normal(size=rows), "region": rng.choice(["EU", "NA", "SA"], rows), "branch": rng.choice(list("abcdefgh"), rows)},
        index=[f"loan {i}" for i in range(rows)],
    )
    return frame.assign(default=rng.random(rows) < 1 / (1 + np.exp(1.5 - frame["age"] - (frame["region"] == "NA"))))


@pytest.fixture(scope="session")
def fit(loans):
    with warnings.catch_warnings(action="error"):
        return gevreg.fit("default ~ age + region", loans, link="logit", holdout=0.3)
