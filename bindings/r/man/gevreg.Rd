\name{gevreg}
\alias{gevreg}
\title{Fit a Bayesian Regression for a Yes/No Outcome}
\description{
Runs the \command{gevreg} program on a data frame. The program is the one named by the environment variable \env{GEVREG_BINARY},
or else the one on the \env{PATH} or in \file{~/go/bin}.
}
\usage{
gevreg(formula, data, link = "gev", weights, exposure, trials, subset, ...,
       progress = interactive())
}
\arguments{
\item{formula}{such as \code{y ~ ns(x, 4) + (1 | g)}. The program reads it, so it can name only columns of \code{data}.}
\item{data}{a data frame.}
\item{link}{\code{"gev"}, \code{"logit"}, \code{"probit"}, \code{"cloglog"} or \code{"loglog"}.}
\item{weights, exposure, trials}{a column's name, bare or as a string: of frequencies, of time at risk, or of trials.}
\item{subset}{a condition on the columns.}
\item{\dots}{any other flag of \command{gevreg fit}, with underscores: \code{holdout = 0.3}, \code{prior_sd = 1},
  \code{baseline = list(region = "north")}, \code{na = list(age = -999)}.}
\item{progress}{whether to show it.}
}
\details{
A factor's first level that occurs is its baseline, and if the outcome is a factor its second level is the event. An ordered factor has
the same contrasts as any other. \code{NA} and \code{""} are missing, and the string \code{"NA"} is a value. Date-times are read in UTC.

A refusal is an error of class \code{gevreg_error}, with the fields \code{code}, \code{column} and \code{row}, which is a row name.
Warnings have the class \code{gevreg_warning}. A failed diagnostic also has \code{gevreg_diagnostic}, and the fit is still returned.
}
\value{
A list of class \code{gevreg}, which holds \code{estimates}, \code{counts}, \code{passed}, \code{notices} and the \code{data}.
See \link{gevreg-methods}.
}
\examples{
if (nzchar(Sys.which("gevreg"))) {
  fit <- gevreg(case ~ spontaneous + induced, infert, link = "logit")
  confint(fit)
}
}
