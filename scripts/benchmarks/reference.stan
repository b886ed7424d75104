// The model of docs/model.md, written straight from its formulas, for peer_accuracy.py.
data {
  int n, d;
  matrix[n, d] x;
  vector[n] events, trials, exposure;
  int link; // 1 to 5: GEV, logit, probit, cloglog, loglog
  real non_events_kept;
  vector[d] center, slope_sd;
  real intercept_sd, shape_sd;
  real h0; // 0 under plain priors
  int logistic_shape;
}
parameters {
  real level;
  vector[d] tangent;
  real shape; // only the GEV link reads it
}
transformed parameters {
  real s = link == 1 ? exp(shape * h0) : 1;
  vector[d] slopes = tangent / s;
  real intercept = (link == 1 ? (level - h0 - (1 - s) / shape) / s : level) - dot_product(center, slopes);
}
model {
  vector[n] eta = intercept + x * slopes;
  vector[n] log_q;
  if (link == 1) log_q = -exp(fmin(fmax(-log(fmax(1 - shape * eta, 1e-300)) / shape, -600), 300));
  if (link == 2) log_q = log1m_inv_logit(eta);
  if (link == 3) log_q = log(Phi(-eta));
  if (link == 4) log_q = -exp(eta);
  if (link == 5) log_q = log1m_exp(-exp(-eta));
  log_q = log_q .* exposure;
  target += events' * log1m_exp(log_q) + (trials - events)' * log_q;
  if (non_events_kept < 1) target += -trials' * log1m((1 - non_events_kept) * exp(log_q));

  level ~ normal(0, intercept_sd);
  tangent ~ normal(0, slope_sd);
  if (logistic_shape) shape ~ logistic(0, shape_sd * sqrt(3) / pi());
  else shape ~ normal(0, shape_sd);
}
