# Usage: Rscript peer_flexmix.R FILE COMPONENTS SEED [own]
# Fits y to the other columns from one start, at flexmix's default tolerance. It prints the fit's
# seconds and CPU seconds, which leave out starting R and reading the file, the log-likelihood and the iterations.
#
# The start is random coefficients, like gevreg's. With "own" it is flexmix's, which is random labels:
# on a tall table those make the components equal, and flexmix stops at once, at a single regression.
suppressMessages(library(flexmix))
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[1])
components <- as.integer(arguments[2])
set.seed(as.integer(arguments[3]))
predictors <- setdiff(names(rows), "y")
start <- NULL
if (is.na(arguments[4])) {
  x <- cbind(1, as.matrix(rows[predictors]))
  start <- prop.table(plogis((2 * rows$y - 1) * x %*% matrix(rnorm(ncol(x) * components), ncol = components)), 1)
}
model <- reformulate(predictors, response = quote(cbind(y, 1 - y)))
took <- system.time(fit <- flexmix(model, data = rows, k = components, cluster = start, model = FLXMRglm(family = "binomial")))
cat(sprintf("%.2f %.2f %.3f %d\n", took[["elapsed"]], took[["user.self"]] + took[["sys.self"]], fit@logLik, fit@iter))
