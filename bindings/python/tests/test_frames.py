"""Columns keep their meaning, and results come back in kind."""

import contextlib
import datetime
import sqlite3

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import gevreg

SIZES = ["tiny", "small", "medium", "large"]


def names(formula, data, **options):
    return list(pa.table(gevreg.fit(formula, data, link="logit", **options).summary)["parameter"].to_pylist())[1:]


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_results_are_of_the_frames_kind(fit, loans, convert):
    data = convert(loans)
    other = gevreg.fit(fit.formula, data, link="logit", holdout=0.3)
    scores = other.predict(data[:5], keep="age")
    assert type(other.summary) is type(scores) is type(other.evaluate().table("calibration")) is type(data)
    assert scores["age"].equals(data[:5]["age"])
    np.testing.assert_array_equal(scores["p"], fit.predict(loans[:5])["p"])


def test_predictions_keep_the_index_types_and_digits(fit, loans):
    new = loans.head(3).set_axis(pd.MultiIndex.from_tuples([("a", 1), ("a", 1), ("b", 0)])).astype({"branch": "category"})
    new["age"] = pd.array([0.5, None, 1], dtype="Float64")
    with pytest.warns(gevreg.GevregWarning, match="p is empty in 1 of 3 rows"):
        scores = fit.predict(new, keep=["branch"], reasons=1)
    pd.testing.assert_series_equal(scores["branch"], new["branch"])
    assert scores["p"].isna().tolist() == [False, True, False] and scores["flags"].iloc[1] == "missing:age"
    assert len(repr(float(scores["p"].iloc[0]))) > 14
    assert fit.predict(loans.head(0))["p"].tolist() == []
    assert fit.predict(pl.from_pandas(loans).lazy().head(2)).height == 2


def test_a_files_kept_columns_stay_text(fit, tmp_path):
    (tmp_path / "new.csv").write_text('id,age,region\n007,0,EU\n"=a\nb",0,EU\nNA,0,EU\n')
    assert fit.predict(tmp_path / "new.csv", keep="id")["id"].tolist() == ["007", "=a\nb", "NA"]


def test_categories_keep_their_order(loans):
    sizes = np.resize(SIZES[1:], len(loans))
    want = ["size[medium]", "size[large]"]
    assert names("default ~ size", loans.assign(size=pd.Categorical(sizes, SIZES))) == want
    assert names("default ~ size", pl.from_pandas(loans).with_columns(size=pl.Series(sizes, dtype=pl.Enum(SIZES)))) == want
    assert names("default ~ size", pl.from_pandas(loans).with_columns(size=pl.Series(sizes, dtype=pl.Categorical))) == [
        want[0],
        "size[small]",
    ]
    ranked = loans.assign(size=pd.Categorical(sizes, SIZES, ordered=True))
    assert names("default ~ size", pa.table(ranked), baseline={"size": "large"}) == ["size[small]", "size[medium]"]
    with pytest.raises(gevreg.GevregError, match="order of the categories"):
        gevreg.fit("default ~ age", ranked, where='size >= "medium"')


def test_categories_of_any_type_are_levels(loans):
    data = loans.assign(term=pd.Categorical(np.resize([6, 12, 24], len(loans)), [24, 6, 12]), band=pd.cut(loans["age"], [-9, 0, 9]))
    fit = gevreg.fit("default ~ term + band", data, link="logit")
    assert list(fit.summary.index)[1:] == ["term[6]", "term[12]", "band[(0, 9]]"] and not fit.notices
    pd.testing.assert_frame_equal(fit.predict(data.astype({"term": float})), fit.predict(data))


def test_only_nulls_are_missing(loans):
    data = loans.assign(answer=np.resize(["yes", "no", "NA", None], len(loans)), owner=pd.array(np.resize([True, False, None], len(loans))))
    assert names("default ~ answer + owner", data) == ["answer[no]", "answer[yes]", "owner[true]"]
    assert gevreg.fit("default ~ answer + owner", data, link="logit").counts["rows_used"] == len(data.dropna())
    coded = loans.assign(age=loans["age"].mask(loans["branch"] == "a", -999))
    fit = gevreg.fit("default ~ age + region", coded, link="logit", na=-999)
    assert "region[NA]" in fit.summary.index
    with pytest.warns(gevreg.GevregWarning):
        assert fit.predict(coded)["p"].isna().equals(loans["branch"] == "a")


def test_dates_durations_and_zones(loans):
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(len(loans)) * 5, "h")
    data = loans.assign(
        when=when, day=when.date, span=(when - when[0]).as_unit("s"), local=when.tz_localize("UTC").tz_convert("Asia/Tokyo")
    )
    plain = loans.assign(weekday=when.isocalendar()["day"].to_numpy(int), days=np.arange(len(loans)) * 5 / 24)
    want = gevreg.fit("default ~ weekday + days", plain, link="logit").summary["mean"].to_numpy()
    for column in "when", "day":
        np.testing.assert_allclose(gevreg.fit(f"default ~ weekday({column}) + span", data, link="logit").summary["mean"], want)
    with pytest.warns(gevreg.GevregWarning, match="Asia/Tokyo.*UTC.*tz_localize"):
        fit = gevreg.fit("default ~ weekday(local) + span", data, link="logit")
    np.testing.assert_allclose(fit.summary["mean"], want)
    with pytest.warns(gevreg.GevregWarning, match="Europe/Paris"):
        elsewhere = fit.predict(data.assign(local=data["local"].dt.tz_convert("Europe/Paris")))
    pd.testing.assert_frame_equal(elsewhere, fit.predict(data.assign(local=when)))


def test_odd_columns_stop_nothing(loans):
    odd = loans.assign(
        mixed=[1, "a", datetime.date.today(), None] * 500,
        lists=[[1]] * 2000,
        empty=None,
        month=pd.Period("2024-01"),
        sparse=pd.arrays.SparseArray(loans["age"]),
        half=loans["age"].astype("float16"),
        nothing=pd.Categorical([None] * 2000),
    ).rename(columns={"age": 7})
    assert names("default ~ `7`", odd) == ["7"]
    with pytest.raises(gevreg.GevregError, match="a name of its own"):
        gevreg.inspect(loans[["age", "age"]])


def in_sqlite(fit, frame):
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        frame.assign(line=range(len(frame))).to_sql("t", connection, index=False)
        return pd.read_sql(fit.export("sqlite", "t", draws=5), connection).sort_values("line")["p"]


@pytest.mark.parametrize(
    "terms", ["k", "(1 | k)", 'I(k == "3")', "factor(single)", "I(single > 0.1)", "(1 | single)", "(1 | tenths)", "(1 | thirds)"]
)
def test_numbers_score_alike_however_they_are_stored(loans, terms):
    k = loans["age"].round().clip(-2, 2) + 2
    data = loans.assign(k=k.astype("category"), single=np.float32(k / 10), tenths=pd.Categorical(np.float32(k / 10)))
    data["thirds"] = pd.Categorical(k / 3)
    fit, new = gevreg.fit(f"default ~ {terms}", data, link="logit"), data.head(50)
    want = fit.predict(new, draws=5)["p"]
    new.to_csv("new.csv")
    widened = new.astype({"k": float, "single": float, "tenths": float})
    for found in fit.predict("new.csv", draws=5)["p"], fit.predict(widened, draws=5)["p"], in_sqlite(fit, new), in_sqlite(fit, widened):
        np.testing.assert_allclose(found, want, rtol=1e-6)


@pytest.mark.parametrize("unit", ["ms", "us", "ns"])
def test_a_duration_is_days_in_a_frame_and_in_its_file(loans, unit):
    hours = loans.assign(span=(loans["age"] * 10).round() + 50)[["default", "span"]]
    data = pl.from_pandas(hours).with_columns(span=pl.duration(hours=pl.col("span").cast(int), time_unit=unit))
    data.write_parquet("rows.parquet")
    in_days = gevreg.fit("default ~ span", hours.assign(span=hours["span"] / 24), link="logit")
    with pytest.warns(gevreg.GevregWarning, match="span holds durations, which are read in days"):
        want = in_days.predict(data)["p"]
    for fitted, scored in (data, "rows.parquet"), ("rows.parquet", data):
        fit = gevreg.fit("default ~ span", fitted, link="logit")
        np.testing.assert_array_equal(fit.predict(scored)["p"], want)
        with pytest.raises(gevreg.GevregError, match="was fitted as durations"):
            fit.export("sqlite", "t")
