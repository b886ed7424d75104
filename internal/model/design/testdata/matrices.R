# Writes rows.csv, and in matrices.json the columns that R makes for each formula: from the
# first 40 rows, and for the last 10 as predict() would. Run it here with Rscript.
library(splines)
set.seed(1)
d <- data.frame(y = rep(0:1, 25), x = round(rnorm(50, 40, 12), 1), z = round(rexp(50), 2) + 0.01,
                g = sample(c("a", "b", "c"), 50, TRUE), k = sample(c(2, 10, 33), 50, TRUE),
                town = sample(letters[16:21], 50, TRUE, c(10, 6, 1, 3, 1, 1)))
d$x[49:50] <- c(-5, 120) # beyond the boundary knots
write.csv(d, "rows.csv", row.names = FALSE, quote = FALSE)
d <- read.csv("rows.csv") # to the last bit, for %/%
train <- d[1:40, ]
lump <- function(v, n) {
  kept <- sort(names(sort(table(train$town), decreasing = TRUE))[1:n])
  factor(ifelse(v %in% kept, v, "Other"), c(kept, "Other"))
}
formulas <- c(
  "y ~ x * g + factor(k)", "y ~ g:factor(k) + g", "y ~ x:g", "y ~ (x + z + g)^2",
  "y ~ I(x^2/100) + I(x > 40 & g != 'b') + log(pmin(z, 2)) + sqrt(pmax(x - 30, 0))",
  "y ~ poly(x, 3)", "y ~ poly(log(z), 2, raw = TRUE)", "y ~ poly(x, 2):g + poly(z, 2)",
  "y ~ ns(x, 4)", "y ~ ns(x, 1)", "y ~ ns(log1p(z), df = 3) * g", "y ~ ns(x, 2):ns(z, 2)",
  "y ~ ns(x, knots = c(30, 45), Boundary.knots = c(20, 60))",
  "y ~ cut(x, c(-Inf, 30, 45, Inf))", "y ~ cut(k, c(2, 10, 40), right = FALSE):z", "y ~ cut(k, 2)",
  "y ~ lump(town, 2) * x",
  "y ~ I(x > 40):z", "y ~ I(x > 40):g", "y ~ I(x > 40) * z + I(z < 1):I(k == 2)", "y ~ I(z %/% 0.1) + I(z %% 0.1) + I(x %/% -7)",
  "y ~ as.factor(k) + relevel(factor(g), ref = 'c') + splines::ns(x, df = 2L)", "y ~ relevel(factor(k), 2):z",
  "y ~ scale(x) * g + scale(z, scale = FALSE) + scale(k, center = F) + scale(log(z), center = 1, scale = 2)",
  "y ~ g/x", "y ~ (g + factor(k))/z", "y ~ g + x %in% g", "y ~ poly(x, 2, raw = T) + I(k %in% 1:10)",
  "y ~ .^2 - town:. - town", "y ~ round(x) + ceiling(z) + sign(x - 40) + as.integer(z) + as.numeric(g == 'a')")
entries <- sapply(formulas, function(f) {
  frame <- model.frame(formula(terms(as.formula(f), data = train, simplify = TRUE)), train)
  shape <- terms(frame)
  m <- model.matrix(shape, model.frame(shape, d, xlev = .getXlevels(shape, frame)))[, -1, drop = FALSE]
  columns <- apply(m, 2, function(v) paste0("[", paste(sprintf("%.12g", v), collapse = ","), "]"))
  sprintf('"%s": [\n%s]', f, paste(columns, collapse = ",\n"))
})
writeLines(c("{", paste(entries, collapse = ",\n"), "}"), "matrices.json")
