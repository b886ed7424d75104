test_that("it agrees with glm", {
  needs_program()
  for (link in c("logit", "probit", "cloglog")) {
    fit <- gevreg(y ~ x + size, loans, link = link, weights = w, subset = x > -2)
    peer <- glm(y ~ x + size, binomial(link), loans, weights = w, subset = x > -2)
    se <- sqrt(diag(vcov(peer)))
    expect_named(coef(fit), c("Intercept", "x", "size[medium]", "size[large]"))
    expect_lt(max(abs(coef(fit) - coef(peer)) / se), 0.15)
    expect_lt(max(abs(sqrt(diag(vcov(fit))) / se - 1)), 0.1)
    expect_lt(max(abs(confint(fit, level = 0.9) - confint.default(peer, level = 0.9)) / se), 0.3)
    expect_equal(predict(fit, loans[1:9, ]), predict(peer, loans[1:9, ], type = "response"), tolerance = 0.01)
    expect_equal(nobs(fit), nobs(peer))
  }
})

test_that("it agrees with glmer", {
  needs_program()
  skip_if_not_installed("lme4")
  fit <- gevreg(y ~ x + (1 | g), loans, link = "logit")
  peer <- lme4::glmer(y ~ x + (1 | g), loans, binomial)
  expect_lt(max(abs(coef(fit) - lme4::fixef(peer)) / sqrt(diag(vcov(fit)))), 0.2)
  expect_equal(coef(summary(fit))["sd(1|g)", "q50"], unname(lme4::getME(peer, "theta")), tolerance = 0.08)
  expect_lt(max(abs(ranef(fit)$g[levels(loans$g), "Intercept"] - ranef(peer)$g[[1]])), 0.1)
  expect_named(ranef(gevreg(y ~ x + (x | g), loans[1:800, ], link = "logit"), "sd")$g, c("Intercept", "x"))
})

test_that("posterior finds the same summary in the draws", {
  needs_program()
  skip_if_not_installed("posterior")
  fit <- gevreg(y ~ x + size, loans)
  theirs <- posterior::summarise_draws(posterior::as_draws(fit))
  expect_equal(theirs$variable, c(names(coef(fit)), "xi"))
  expect_equal(as.numeric(theirs$mean), fit$estimates$mean)
  expect_equal(as.numeric(theirs$rhat), fit$estimates$rhat, tolerance = 1e-3)
  expect_output(print(summary(fit)), "passed its checks")
})
