// Package vbmix fits a mixture of logistic regressions by variational Bayes.
//
// Row i belongs to an unobserved component k with probability πₖ, and is then an
// event with probability σ(wₖ'x), where x is 1 followed by the row's predictors. The
// priors are π ~ Dirichlet(1, …, 1) and wₖ ~ N(0, s²I). The predictors are taken as
// given, so centre and scale them first. Start with [Fit].
//
// The approximation treats the rows' components as independent of the parameters. Its
// means are good, but its standard deviations are several times too small: do not
// read them as error bars.
package vbmix
