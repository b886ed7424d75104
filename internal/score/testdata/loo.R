# Writes loo.json: 1,000 draws of an observation's probability, for several spreads, with what package loo makes of them.
set.seed(1)
p <- signif(sapply(c(0.05, 0.2, 0.6, 1, 3), function(sd) plogis(rnorm(1000, -3, sd))), 4)
fit <- suppressWarnings(loo::loo(log(p), r_eff = rep(1, ncol(p))))
writeLines(paste0("[", paste(sprintf('{"elpd": %.10g, "k": %.6g, "p": [%s]}', fit$pointwise[, "elpd_loo"],
  fit$diagnostics$pareto_k, apply(p, 2, paste, collapse = ",")), collapse = ",\n"), "]"), "loo.json")
