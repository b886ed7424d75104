"""Write metrics.json: scored rows, with ties and weights, and scikit-learn's metrics for them."""

import json
from pathlib import Path

import numpy as np
from sklearn import metrics

rng = np.random.default_rng(1)
p = np.maximum(np.round(1 / (1 + np.exp(2 - 1.5 * rng.standard_normal(600))), 3), 0.001)
y, w = (rng.random(600) < p).astype(int), rng.choice([0.5, 1, 3], 600)
scores = {
    "log_loss": metrics.log_loss(y, p, sample_weight=w),
    "brier": metrics.brier_score_loss(y, p, sample_weight=w),
    "auc": metrics.roc_auc_score(y, p, sample_weight=w),
    "average_precision": metrics.average_precision_score(y, p, sample_weight=w),
    "expected_events": float(p @ w),
}
Path("metrics.json").write_text(json.dumps({"p": p.tolist(), "y": y.tolist(), "w": w.tolist(), "scores": scores}) + "\n")
