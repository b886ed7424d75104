// GEV regression in anchored coordinates (docs/methods.md), for peer_cmdstan.py.
// Distinct rows come in two sets, with an event (1) and without (0), and w counts their copies.
functions {
  vector hazard(vector eta, real xi) {
    return exp(fmin(fmax(-log(fmax(1 - xi * eta, 1e-300)) / xi, -600), 300));
  }
}
data {
  int d, n1, n0;
  matrix[n1, d] x1;
  matrix[n0, d] x0;
  vector[n1] w1;
  vector[n0] w0;
  vector[d] prior_sd;
  real shape_sd;
  vector[d - 1] anchor;
}
parameters {
  vector[d] free;
  array[1] real xi;
}
transformed parameters {
  real z = exp(-xi[1] * free[1]);
  vector[d] beta = append_row((1 - z) / xi[1] - z * dot_product(anchor, tail(free, d - 1)), z * tail(free, d - 1));
}
model {
  beta ~ normal(0, prior_sd);
  xi ~ normal(0, shape_sd);
  target += d * log(z); // the Jacobian
  target += w1' * log1m_exp(-hazard(x1 * beta, xi[1])) - w0' * hazard(x0 * beta, xi[1]);
}
