\name{gevreg_save}
\alias{gevreg_save}
\alias{gevreg_load}
\title{Exchange Fits with the Command}
\description{
Write or read the folder that \command{gevreg fit --out} writes, with its report. It holds none of the rows.
}
\usage{
gevreg_save(object, path, overwrite = FALSE)
gevreg_load(path)
}
\arguments{
\item{object}{a fit from \code{\link{gevreg}}.}
\item{path}{a folder, local or at an \code{hdfs://} address.}
\item{overwrite}{whether to replace an earlier fit.}
}
\value{The fit.}
