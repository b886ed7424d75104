# Usage: Rscript peer_glmmtmb.R FILE FORMULA
# Fits a logistic model with group-level effects, at glmmTMB's defaults. It prints the seconds that reading
# the file and fitting took, which leave out starting R, the optimiser's status, and each term's sd.
suppressMessages(library(glmmTMB))
arguments <- commandArgs(trailingOnly = TRUE)
took <- system.time(fit <- glmmTMB(as.formula(arguments[2]), data = read.csv(arguments[1]), family = binomial))
cat(took[["elapsed"]], fit$fit$convergence, vapply(VarCorr(fit)$cond, attr, 0, "stddev"), "\n")
