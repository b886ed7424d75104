// Package gevmodel is Bayesian regression for yes/no outcomes under the
// generalised extreme value link (Wang and Dey 2010),
//
//	P(y = 1) = 1 − exp(−(1 − ξη)₊^(−1/ξ)),   η = β₀ + x'β + offset,
//
// and under the logit, probit, cloglog and loglog links.
//
// Put a table in [Rows] and pass it to [New]. The [Model] gives the
// log-likelihood and log posterior with their derivatives, and [Model.Modes]
// finds the posterior's peaks, each with the coordinates in which to sample it.
// Package amh has the samplers.
//
// # Parameters
//
// A parameter vector θ holds, in this order: the predictor at Prior.Center, which
// is the intercept if there is no centre; a slope for each of Rows.Columns; a
// slope for each level but the first of each of Rows.Factors; and ξ, if the link
// is GEV and its shape is not fixed.
package gevmodel
