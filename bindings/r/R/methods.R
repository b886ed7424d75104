# What a fit has to say of itself.

print.gevreg <- function(x, ...) {
  cat(x$text)
  invisible(x)
}

summary.gevreg <- function(object, ...) {
  structure(c(list(coefficients = as.matrix(object$estimates)), object[c("counts", "passed", "notices", "text")]), class = "summary.gevreg")
}

print.summary.gevreg <- print.gevreg

nobs.gevreg <- function(object, ...) object$counts$rows_used

# The default methods would give NULL, or fail obscurely.
lacking <- function(what, advice) refuse(sprintf("a gevreg fit has no %s; %s", what, advice), "not-available")
judging <- "gevreg_evaluate() says how well it predicts"
fitted.gevreg <- function(object, ...) lacking("fitted values", "predict() gives p for every row, even one that was held out or left out")
residuals.gevreg <- function(object, ...) lacking("residuals", "subtract predict() from the outcome")
weights.gevreg <- function(object, ...) lacking("vector of weights", "take the data frame's column")
deviance.gevreg <- function(object, ...) lacking("deviance", judging)
logLik.gevreg <- function(object, ...) lacking("maximised likelihood, and so no AIC", judging)
df.residual.gevreg <- function(object, ...) lacking("residual degrees of freedom", "nobs() counts its rows")
plot.gevreg <- function(x, ...) lacking("plot", "gevreg_save() writes a report with charts, and posterior::as_draws() gives the draws")

# The intercept and the slopes come before the link's shape and the groups' spreads.
coef.gevreg <- function(object, ...) {
  slopes <- jsonlite::parse_json(rawToChar(object$files[["model.json"]]))$model$slopes
  stats::setNames(object$estimates$mean, rownames(object$estimates))[seq_len(1 + length(slopes))]
}

# draws_of gives an array of iterations by chains by parameters.
draws_of <- function(object) {
  chains <- lapply(object$files[sprintf("draws-%d.csv", seq_len(object$chains))], function(bytes) {
    as.matrix(utils::read.csv(text = rawToChar(bytes), comment.char = "#", colClasses = "numeric")[-1]) # after lp__
  })
  draws <- aperm(array(unlist(chains), c(dim(chains[[1]]), length(chains))), c(1, 3, 2))
  dimnames(draws) <- list(NULL, NULL, rownames(object$estimates))
  draws
}

pooled_draws <- function(object, parameters) {
  draws <- draws_of(object)
  matrix(draws, ncol = dim(draws)[[3]], dimnames = dimnames(draws)[2:3])[, parameters, drop = FALSE]
}

vcov.gevreg <- function(object, ...) stats::cov(pooled_draws(object, names(coef(object))))

confint.gevreg <- function(object, parm = rownames(object$estimates), level = 0.95, ...) {
  if (!is.numeric(level) || length(level) != 1 || !isTRUE(level > 0 && level < 1)) refuse("level must be a number between 0 and 1")
  for (name in if (is.character(parm)) setdiff(parm, rownames(object$estimates))) {
    refuse(sprintf("there is no parameter %s; choose from %s", name, toString(rownames(object$estimates), width = 200)))
  }
  ends <- (1 + c(-level, level)) / 2
  intervals <- t(apply(pooled_draws(object, parm), 2, stats::quantile, ends, names = FALSE))
  colnames(intervals) <- paste(signif(100 * ends, 6), "%")
  intervals
}

as_draws.gevreg <- function(x, ...) posterior::as_draws_array(draws_of(x)) # nolint: object_name_linter.

# Each spread, such as sd(x|g), has effects named x|g[LEVEL].
ranef.gevreg <- function(object, statistic = "mean", ...) {
  if (is.null(object$files[["levels.csv"]])) refuse("the fit has no group-level effects, since its formula has no term such as (1 | g)")
  effects <- read_table(object$files[["levels.csv"]], "^parameter$")
  statistic <- match.arg(statistic, names(effects)[-1])
  others <- rownames(object$estimates)[-seq_along(coef(object))]
  groups <- list()
  for (effect in sub("^sd\\((.*)\\)$", "\\1", others[startsWith(others, "sd(")])) {
    own <- effects[startsWith(effects$parameter, paste0(effect, "[")), ]
    group <- sub(".*\\|", "", effect)
    coefficient <- sub("\\|[^|]*$", "", effect)
    labels <- make.unique(substr(own$parameter, nchar(effect) + 2, nchar(own$parameter) - 1))
    if (is.null(groups[[group]])) groups[[group]] <- data.frame(row.names = labels)
    groups[[group]][labels, if (coefficient == "1") "Intercept" else coefficient] <- own[[statistic]]
  }
  groups
}
