"""Errors, warnings, progress and interrupts."""

import os
import pickle
import signal
import subprocess

import polars as pl
import pytest

import gevreg

SLOW = {"method": "mcmc", "iterations": 200_000}


def test_errors_name_the_users_row_and_column(fit, loans):
    new = loans.head(5).copy()
    new.loc["loan 3", "region"] = "--link standard input"
    with pytest.raises(gevreg.GevregError) as caught:
        fit.predict(new)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.column, error.row) == ("unseen-level", "region", "loan 3")
    assert str(error).startswith("""the frame, index 'loan 3', column "region": "--link standard input" is not""")
    assert str(error).endswith('unseen="average"')
    with pytest.raises(gevreg.GevregError, match=r"row 3 \(from 0\)") as caught:
        fit.predict(pl.from_pandas(new))
    assert caught.value.row == 3


def test_a_word_among_numbers_is_found(loans):
    data = loans.astype({"age": object})
    data.loc["loan 9", "age"] = "unknown"
    with pytest.raises(gevreg.GevregError, match=r"""index 'loan 9', column "age".*na=\{"age": \["unknown"\]\}"""):
        gevreg.fit("default ~ age", data)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("I(ifelse(default, 5, 7)) ~ age", {}, "say which is the event with event=$"),
        ("default ~ agee", {}, 'no column "agee"; did you mean "age"'),
        ("default ~ age +", {}, r"\n +\^"),
        ("default ~ age", {"link": "logit", "xi": 1}, '^xi= applies only to link="gev"'),
        ("default ~ age", {"holdout": 2}, "^holdout="),
        ("default ~ age", {"ess": "many"}, "ess="),
    ],
)
def test_advice_is_in_pythons_terms(loans, formula, options, message):
    with pytest.raises(gevreg.GevregError, match=message) as caught:
        gevreg.fit(formula, loans, **options)
    assert "--" not in str(caught.value) and "standard input" not in str(caught.value)


def test_wrong_calls(loans, monkeypatch):
    with pytest.raises(TypeError, match="did you mean holdout="):
        gevreg.fit("default ~ age", loans, hold_out=0.3)
    with pytest.raises(TypeError, match="the formula and then the data"):
        gevreg.fit(loans, "default ~ age")
    with pytest.raises(TypeError, match="where= cannot be a list; it takes str"):
        gevreg.fit("default ~ age", loans, where=["age > 0", "age < 1"])
    with pytest.raises(TypeError, match="it is a ndarray"):
        gevreg.inspect(loans.to_numpy())
    monkeypatch.setenv("GEVREG_BINARY", "no-such-program")
    with pytest.raises(FileNotFoundError, match="GEVREG_BINARY"):
        gevreg.inspect(loans)


def test_other_packages_habits(fit, loans):
    for options, advice in ({"family": "binomial"}, "link="), ({"random_state": 1}, "seed="), ({"weights": loans["age"]}, "column's name"):
        with pytest.raises(TypeError, match=advice):
            gevreg.fit("default ~ age", loans, **options)
    indexed = loans.set_index(["branch", "region"])
    for call in lambda: gevreg.fit("default ~ region", indexed), lambda: fit.predict(indexed):
        with pytest.raises(gevreg.GevregError, match=r'no column "region"; it is in .* use reset_index\(\)'):
            call()


def test_a_failed_diagnostic_warns_and_returns_the_fit(loans):
    with pytest.warns(gevreg.DiagnosticWarning, match="iterations=") as caught:
        fit = gevreg.fit("default ~ age", loans, method="mcmc", iterations=40)
    assert not fit.passed and caught[0].filename == __file__
    with pytest.warns(gevreg.DiagnosticWarning, match="^the fit failed a diagnostic"):
        fit.predict(loans)
    with pytest.warns(gevreg.DiagnosticWarning):
        gevreg.validate("default ~ age", loans, folds=2, method="mcmc", iterations=40)


def test_progress_is_shown_and_blanked(loans, capsys):
    gevreg.fit("default ~ age", loans, method="mcmc", iterations=10_000, progress=True)
    shown = capsys.readouterr().err
    assert " s)" in shown and shown.endswith(" \r")


@pytest.fixture
def children(monkeypatch):
    started = []

    class Recorded(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return started


def test_an_interrupt_stops_the_child(loans, children):
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    with pytest.raises(KeyboardInterrupt):
        gevreg.fit("default ~ age", loans, progress=lambda _: signal.raise_signal(signal.SIGINT), out="never", **SLOW)
    signal.signal(signal.SIGINT, handler)
    assert children[0].returncode == -signal.SIGTERM and os.listdir() == []


def test_a_killed_child_is_an_error(loans, children):
    with pytest.raises(gevreg.GevregError, match="signal 9"):
        gevreg.fit("default ~ age", loans, progress=lambda _: children[0].kill(), **SLOW)
