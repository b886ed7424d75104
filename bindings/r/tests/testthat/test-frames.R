test_that("a factor's first level is its baseline, however thin, and an outcome's second is the event", {
  needs_program()
  data <- transform(loans, y = factor(y, 1:0, c("yes", "no")), term = factor(w * 6, c(18, 6, 12)))
  data$size[1:6] <- "tiny"
  fit <- gevreg(y ~ x + size + term, data, link = "logit")
  expect_named(coef(fit), c("Intercept", "x", "size[small]", "size[medium]", "size[large]", "term[6]", "term[12]"))
  expect_equal(coef(fit)[["x"]], coef(glm(y ~ x + size + term, binomial, data))[["x"]], tolerance = 0.02)
  expect_named(coef(update(fit, . ~ term, baseline = list(term = 6))), c("Intercept", "term[18]", "term[12]"))
  expect_error(gevreg(y ~ I(size > "small"), transform(loans, size = as.ordered(size))), "order of the categories")
})

test_that("only NA is missing", {
  needs_program()
  data <- transform(loans, answer = c("yes", "no", "NA", NA), owner = c(TRUE, FALSE, TRUE, NA, FALSE), z = scale(x))
  data$notes <- I(as.list(data$x))
  fit <- gevreg(y ~ answer + owner + z, data, link = "logit")
  expect_named(coef(fit), c("Intercept", "answer[no]", "answer[yes]", "owner[true]", "z"))
  expect_warning(
    expect_warning(p <- predict(fit), "p is empty", class = "gevreg_warning"),
    "beyond the fitted range in 1 of" # in a row that the fit dropped
  )
  expect_equal(unname(is.na(p)), is.na(data$answer) | is.na(data$owner))
  expect_equal(nobs(gevreg(y ~ w, loans, link = "logit", na = list(w = 3))), sum(loans$w != 3))
})

test_that("dates, durations and zones keep their meaning", {
  needs_program()
  hours <- seq_len(nrow(loans)) * 5
  when <- as.POSIXct("2024-01-01", tz = "UTC") + 3600 * hours
  data <- transform(loans,
    when = when, day = as.Date(when), local = .POSIXct(when, "Asia/Tokyo"), span = as.difftime(hours, units = "hours"),
    weekday = as.numeric(format(when, "%u")), days = hours / 24
  )
  means <- function(formula) unname(coef(gevreg(formula, data, link = "logit")))
  want <- means(y ~ weekday + days)
  expect_equal(means(y ~ weekday(when) + span), want)
  expect_equal(means(y ~ weekday(day) + span), want)
  expect_warning(expect_equal(means(y ~ weekday(local) + span), want), "Asia/Tokyo.*UTC")
})

test_that("a fit is evaluated, saved and loaded", {
  needs_program()
  withr::local_dir(withr::local_tempdir())
  fit <- gevreg(y ~ x + size, loans, link = "logit", holdout = 0.3)
  expect_equal(gevreg_evaluate(fit)$rows$scored, fit$counts$rows_held_out)
  gevreg_save(fit, "kept")
  expect_error(gevreg_save(fit, "kept"), "overwrite = TRUE")
  again <- gevreg_load("kept")
  expect_error(gevreg_evaluate(again), "pass newdata")
  expect_equal(gevreg_evaluate(again, loans)$auc, gevreg_evaluate(fit)$auc)
  scores <- predict(again, loans[3:1, ], reasons = 1)
  expect_equal(rownames(scores), paste("loan", 3:1))
  expect_true(all(scores$p_lower < scores$p & scores$p != signif(scores$p, 10)))
  expect_length(predict(fit, loans[0, ]), 0)
})

test_that("a factor of numbers goes by their values, and a duration is known for one", {
  needs_program()
  data <- transform(loans, k = factor(w * 1e5), span = as.difftime(w * 36, units = "hours"))
  fit <- gevreg(y ~ k, data, link = "logit", baseline = list(k = levels(data$k)[[2]]))
  expect_named(coef(fit), c("Intercept", "k[100000]", "k[300000]"))
  expect_equal(predict(fit, transform(data, k = w * 1e5)), predict(fit))
  expect_warning(predict(gevreg(y ~ span, transform(loans, span = w * 1.5), link = "logit"), data), "read in days")
})
