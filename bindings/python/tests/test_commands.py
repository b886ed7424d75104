"""Every command, against the program itself."""

import inspect
import json
import pickle
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import gevreg
from gevreg._process import program

FUNCTIONS = {
    **{name: [getattr(gevreg, name)] for name in ("compare", "demo", "fit", "inspect", "mix", "simulate", "spec", "validate")},
    **{name: [getattr(gevreg.Fit, name)] for name in ("drift", "effects", "evaluate", "export")},
    "predict": [gevreg.Fit.predict_csv],
    "summary": [gevreg.Fit.save],
}


def command(*arguments):
    return subprocess.run([program(), *arguments], check=True, capture_output=True, text=True).stdout


def test_every_command_is_there():
    listed = re.findall(r"^   (\w+)", command("help").split("COMMANDS:")[1].split("GLOBAL")[0], re.MULTILINE)
    assert set(listed) - {"help"} == set(FUNCTIONS)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_keywords_are_the_flags(name):
    flags = re.findall(r"^ +--?([\w-]+)", command("help", name).split("OPTIONS:")[1], re.MULTILINE)
    spelt = {"self": "fit", "fits": "fit", "properties": "D", "path": "out"}
    for function in FUNCTIONS[name]:
        keywords = {spelt.get(key, key).rstrip("_").replace("_", "-") for key in inspect.signature(function).parameters}
        assert keywords - {"progress"} == set(flags) - {"help", "json", "dry-run"}
        assert function.__doc__


def test_a_frame_gives_what_the_command_does(fit, loans):
    loans.to_csv("loans.csv", index=False)
    command("fit", "--data=loans.csv", "--na=", "--formula=default ~ age + region", "--link=logit", "--holdout=0.3", "--out=theirs")
    assert fit.summary.reset_index().to_dict("records") == json.loads(command("summary", "--fit=theirs", "--json"))["parameters"]
    theirs = json.loads(command("evaluate", "--fit=theirs", "--json"))
    assert fit.evaluate()["auc"] == gevreg.load("theirs").evaluate()["auc"] == theirs["auc"]  # the command's relative path is found
    command("predict", "--fit=theirs", "--data=loans.csv", "--out=theirs.csv")
    with pytest.warns(gevreg.GevregWarning, match="beyond the fitted range"):
        np.testing.assert_allclose(fit.predict(loans)["p"], pd.read_csv("theirs.csv")["p"], rtol=5e-6)  # it writes six digits
        fit.predict_csv(loans, "ours.csv")
    assert Path("ours.csv").read_text() == Path("theirs.csv").read_text()


def test_estimates_are_near_maximum_likelihood(loans):
    summary = gevreg.fit("default ~ age", loans, link="logit").summary
    peer = LogisticRegression(C=np.inf).fit(loans[["age"]], loans["default"])
    assert (abs(summary["mean"] - [peer.intercept_[0], peer.coef_[0, 0]]) < 0.2 * summary["sd"]).all()


def test_the_holdout_outlives_a_change_to_the_frame(loans, monkeypatch):
    monkeypatch.setattr("gevreg._frames.SMALL", 0)
    own = loans.copy()
    fit = gevreg.fit("default ~ age", own, link="logit", holdout=0.3)
    own.loc[:, "age"] = 0.0
    for _ in range(2):
        rows = fit.evaluate()["rows"]
        assert (rows["kind"], rows["scored"], rows["table"]) == ("held-out", fit.counts["rows_held_out"], "the frame")


def test_save_load_and_pickle(fit, loans, scratch):
    fit.save("kept")
    assert not any(str(scratch.parent).encode() in file.read_bytes() for file in Path("kept").iterdir())
    for again in gevreg.load(Path("kept")), pickle.loads(pickle.dumps(fit)):
        pd.testing.assert_frame_equal(again.summary, fit.summary)
        with pytest.raises(gevreg.GevregError, match="pass that frame as data="):
            again.evaluate()
        assert again.evaluate(loans) == fit.evaluate()
    with pytest.raises(gevreg.GevregError, match="add overwrite=True to replace it, or choose another path"):
        fit.save("kept")
    fit.save("kept", overwrite=True)
    with pytest.raises(gevreg.GevregError, match=r"save\(\) wrote"):
        gevreg.load("nowhere")


def test_groups_draws_and_arviz(loans):
    import arviz

    fit = gevreg.fit("default ~ region + (1 | branch)", loans, link="logit", out="grouped")
    assert fit.levels.loc["1|branch[a]", "rows"] == (loans["branch"] == "a").sum()
    np.testing.assert_allclose(fit.draws[fit.summary.index].mean(), fit.summary["mean"])
    theirs = arviz.summary(fit.to_arviz(), round_to="none")
    assert list(theirs.index) == list(fit.summary.index)
    np.testing.assert_allclose(theirs["r_hat"], fit.summary["rhat"], atol=2e-3)
    assert Path("grouped/report.html").exists()


def test_a_fit_shows_its_summary_as_text(loans):
    fit = gevreg.fit("default ~ region", loans.replace({"region": {"SA": "x<b>"}}), link="logit")
    assert "region[x<b>]" in repr(fit) and "region[x&lt;b&gt;]" in fit._repr_html_()


def test_judging(fit, loans):
    assert fit.evaluate(by="region", report="page.html").table("groups")["value"].tolist() == ["EU", "NA", "SA"]
    assert Path("page.html").exists()
    assert set(fit.effects().table("predictors", "changes")["predictor"]) == {"age", "region"}
    poorer = gevreg.fit("default ~ region", loans, like=fit)
    assert poorer.link == "logit"
    assert gevreg.compare({"age/region": fit, "region": poorer})["best"] == "age/region"
    assert not fit.drift(loans)["drifted"]
    with pytest.warns(gevreg.DriftWarning):
        assert fit.drift(loans.assign(age=loans["age"] + 2))["drifted"]


@pytest.mark.filterwarnings("ignore:.*beyond the fitted range")
def test_an_exported_query_gives_what_predict_does(fit, loans):
    query = fit.export("sqlite", "the loans", as_="risk", draws=20)
    with closing(sqlite3.connect(":memory:")) as database:
        loans.to_sql("the loans", database)
        scored = pd.read_sql(query, database, index_col="index")
    np.testing.assert_allclose(scored.loc[loans.index, "risk"], fit.predict(loans, draws=20)["p"], rtol=1e-6)  # the region NA is no gap
    fit.export("sqlite", "the loans", as_="risk", draws=20, out="score.sql")
    assert Path("score.sql").read_text() == query
    with pytest.raises(gevreg.GevregError, match="choose another name with as_=$"):
        fit.export("duckdb", "loans", as_="age")


def test_validate(loans):
    found = gevreg.validate("default ~ age", loans, link="logit", folds=2, fold_by="branch", out="final")
    assert found.table("folds")["rows_scored"].sum() == found.fit.counts["rows_used"] == len(loans)
    assert "Saved" not in repr(found)


@pytest.mark.filterwarnings("ignore::gevreg.GevregWarning")
def test_mix(loans):
    mixture = gevreg.mix("default ~ age", loans, components=2, starts=2)
    assert mixture.summary.xs("weight", level="parameter")["mean"].sum() == pytest.approx(1)
    assert set(mixture.predict(loans, component_probabilities=True)["component"]) <= {1, 2}
    with pytest.raises(gevreg.GevregError, match="no draws"):
        mixture.to_arviz()


def test_tables_from_nothing():
    rows = gevreg.simulate(rows=300, coef=[-1, 0.5], link="logit")
    assert gevreg.inspect(rows).table("columns")["name"].tolist() == ["y", "x1"]
    assert gevreg.spec("y ~ .", rows)["model"]["design"]["formula"] == "y ~ ."
    assert gevreg.demo().summary.loc["xi", "mean"] == pytest.approx(2, abs=0.15)


def test_the_manual_runs(loans):
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text()
    names = {"loans": loans, "applicants": loans.head()}
    for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(block, names)
    assert names["fit"].passed
