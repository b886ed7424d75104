library(testthat)
library(gevreg)

test_check("gevreg")
