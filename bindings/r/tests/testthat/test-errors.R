test_that("errors name the row and the column, and advise in R's terms", {
  needs_program()
  fit <- gevreg(y ~ x + size, loans, link = "logit")
  new <- loans[11:15, ]
  new$size[[2]] <- "tiny"
  error <- expect_error(predict(fit, new), "^the data frame, row \"loan 12\", column \"size\".*unseen = \"average\"$")
  expect_equal(unclass(error)[c("code", "column", "row")], list(code = "unseen-level", column = "size", row = "loan 12"))
  expect_error(gevreg(y ~ x, transform(loans, y = y + 5)), "with event =$", class = "gevreg_error")
  expect_error(gevreg(y ~ x, loans, hold_out = 0.3), "^there is no argument hold_out$")
  expect_error(gevreg(y ~ x, loans, link = c("logit", "probit")), "one value")
  expect_error(gevreg(y ~ x, loans, family = binomial), "link = ")
  expect_error(gevreg(y ~ x, loans, weights = w / 2), "name a column")
})

test_that("what glm has and a fit lacks is refused, with what to use", {
  needs_program()
  fit <- gevreg(y ~ x, loans, link = "logit")
  for (method in c(fitted, residuals, weights, deviance, df.residual, AIC, plot)) {
    expect_error(method(fit), "^a gevreg fit has no .*; ", class = "gevreg_error")
  }
  expect_error(gevreg(y ~ x, loans, na.action = na.omit), "^there is no argument na.action; .*missing = ")
  expect_error(gevreg(y ~ x, loans, missing = na.omit), "^missing cannot be a function$")
  expect_error(predict(fit, data = loans), "newdata$")
  expect_error(predict(fit, loans, se.fit = TRUE), "^there is no argument se.fit; interval = TRUE")
  expect_error(predict(fit, loans, re.form = NA), "^there is no argument re.form$")
})

test_that("a failed diagnostic is a warning of its own class", {
  needs_program()
  expect_warning(fit <- gevreg(y ~ x, loans, method = "mcmc", iterations = 40), "iterations =", class = "gevreg_diagnostic")
  expect_false(fit$passed)
})

test_that("progress is shown, and an interrupt stops the child", {
  needs_program()
  skip_on_os("windows")
  child <- NULL
  real <- follow
  local_mocked_bindings(follow = function(own, ...) {
    child <<- own
    real(own, ...)
  })
  shown <- NULL
  interrupt_once <- function(said) {
    if (is.null(shown)) tools::pskill(Sys.getpid(), tools::SIGINT)
    shown <<- c(shown, conditionMessage(said))
    invokeRestart("muffleMessage")
  }
  slow_fit <- function() gevreg(y ~ x, loans, method = "mcmc", iterations = 200000, progress = TRUE)
  expect_equal(tryCatch(withCallingHandlers(slow_fit(), message = interrupt_once), interrupt = function(...) "stopped"), "stopped")
  expect_match(shown[[1]], "[a-z]")
  expect_equal(child$get_exit_status(), -tools::SIGTERM)
})

test_that("it says how to get the program", {
  withr::local_envvar(GEVREG_BINARY = "no-such-program")
  expect_error(gevreg(y ~ x, loans), "go install", class = "gevreg_error")
})
