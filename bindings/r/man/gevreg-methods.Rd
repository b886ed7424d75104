\name{gevreg-methods}
\alias{gevreg-methods}
\alias{summary.gevreg}
\alias{coef.gevreg}
\alias{confint.gevreg}
\alias{vcov.gevreg}
\alias{nobs.gevreg}
\alias{predict.gevreg}
\alias{ranef}
\alias{ranef.gevreg}
\alias{as_draws.gevreg}
\title{Read a Fit, and Predict with It}
\description{
The usual methods. \code{posterior::as_draws()} also takes a fit, and gives the draws of the summary's parameters.
\code{fitted}, \code{residuals}, \code{weights}, \code{deviance}, \code{logLik}, \code{df.residual} and \code{plot} stop, and say what to use.
}
\usage{
\method{summary}{gevreg}(object, ...)
\method{coef}{gevreg}(object, ...)
\method{vcov}{gevreg}(object, ...)
\method{nobs}{gevreg}(object, ...)
\method{confint}{gevreg}(object, parm = rownames(object$estimates), level = 0.95, ...)
\method{ranef}{gevreg}(object, statistic = "mean", ...)
\method{predict}{gevreg}(object, newdata = NULL, type = "response", interval = FALSE,
        reasons = NULL, ..., progress = interactive())
}
\arguments{
\item{object}{a fit from \code{\link{gevreg}}.}
\item{parm}{parameters, by name or by place.}
\item{level}{the posterior's share within each central interval.}
\item{statistic}{such as \code{"mean"}, \code{"sd"}, \code{"q2.5"}, \code{"q97.5"} or \code{"rows"}.}
\item{newdata}{a data frame; by default all the rows that \code{gevreg} was given.}
\item{type}{only \code{"response"}, the probability.}
\item{interval}{whether to add the 95\% interval and each row's flags.}
\item{reasons}{how many to add of the terms that raise each row's risk most.}
\item{\dots}{for \code{predict}, other flags of \command{gevreg predict}, such as \code{unseen = "average"}.}
\item{progress}{whether to show it.}
}
\value{
\code{coef} gives the posterior means of the intercept and the slopes, and \code{vcov} their covariance. \code{coef(summary(object))}
and \code{confint} also have the link's shape and the groups' spreads. \code{ranef} gives a data frame for each grouping, with a row for
each level. \code{predict} gives a named vector, or with \code{interval} or \code{reasons} a data frame; a row that cannot be scored is
\code{NA}, with a warning.
}
