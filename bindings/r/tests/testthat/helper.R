loans <- withr::with_seed(1, local({
  rows <- 4000
  x <- rnorm(rows)
  size <- factor(sample(c("small", "medium", "large"), rows, TRUE), c("tiny", "small", "medium", "large"))
  g <- sample(40, rows, TRUE)
  y <- rbinom(rows, 1, plogis(-1.5 + 0.8 * x + 0.5 * (size == "large") + rnorm(40, sd = 0.7)[g]))
  data.frame(y, x, size, g = factor(g), w = sample(3, rows, TRUE), row.names = paste("loan", seq_len(rows)))
}))

# Each test that runs the program also fails if it leaves a temporary file.
needs_program <- function(test = parent.frame()) {
  testthat::skip_if(!nzchar(Sys.which("gevreg")) && !nzchar(Sys.getenv("GEVREG_BINARY")), "the gevreg program is not installed")
  withr::defer(testthat::expect_length(list.files(tempdir(), "^gevreg-"), 0), test)
}
