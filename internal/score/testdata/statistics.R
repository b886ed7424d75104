# Writes statistics.json: scored rows, with ties and weights, and R's figures for them. It needs the package pROC.
set.seed(1)
p <- pmin(pmax(round(plogis(-2 + 1.5 * rnorm(400)), 3), 0.001), 0.999)
y <- rbinom(400, 1, plogis(-0.3 + 0.7 * qlogis(p)))
w <- sample(1:3, 400, replace = TRUE)
rows <- data.frame(p, y)[rep(seq_along(p), w), ]

auc <- as.numeric(pROC::ci.auc(pROC::roc(rows$y, rows$p, direction = "<", quiet = TRUE), method = "delong"))[c(2, 1, 3)]
ks <- unname(suppressWarnings(ks.test(rows$p[rows$y == 1], rows$p[rows$y == 0]))$statistic)
exact <- glm.control(epsilon = 1e-14)
last <- function(model) c(tail(coef(model), 1), tail(confint.default(model), 1))
slope <- function(weights) last(glm(y ~ qlogis(p), binomial, weights = weights, control = exact))
intercept <- function(weights) last(glm(y ~ offset(qlogis(p)), binomial, weights = weights, control = exact))
ratio <- c(mean(rows$y), prop.test(sum(rows$y), nrow(rows), correct = FALSE)$conf.int) / mean(rows$p)
population <- ifelse(y == 1, w, 4 * w) # if a quarter of the non-events were kept

lists <- list(
  p = p, y = y, w = w, auc = auc, ks = ks, slope = slope(w), intercept = intercept(w), ratio = ratio,
  quarter = c(slope(population)[1], intercept(population)[1], sum(population * y) / sum(population * p))
)
texts <- sapply(lists, function(values) paste(sprintf("%.12g", values), collapse = ","))
writeLines(paste0("{", paste0('"', names(lists), '":[', texts, "]", collapse = ",\n"), "}"), "statistics.json")
