\name{gevreg_evaluate}
\alias{gevreg_evaluate}
\title{Say How Well a Fit Predicts}
\description{
Scores the rows that were held out of the fit, or another data frame.
}
\usage{
gevreg_evaluate(object, newdata = NULL, ..., progress = interactive())
}
\arguments{
\item{object}{a fit from \code{\link{gevreg}}.}
\item{newdata}{a data frame. A loaded fit needs one; if it is the fitted one, its held-out rows are scored.}
\item{\dots}{other flags of \command{gevreg evaluate}, such as \code{by = "region"}.}
\item{progress}{whether to show it.}
}
\value{The command's JSON as a list, which prints as its text.}
