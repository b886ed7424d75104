# Fits, saves and loads.

gevreg <- function(formula, data, link = "gev", weights, exposure, trials, subset, ..., progress = interactive()) {
  call <- match.call()
  if (is.character(formula) && length(formula) == 1) formula <- stats::as.formula(formula)
  if (!inherits(formula, "formula") || length(formula) != 3) refuse("the first argument must be a formula, such as y ~ x")
  data <- as_frame(data)
  options <- list(...)
  if (any(c("out", "like") %in% names(options))) refuse("use gevreg_save() in place of out, and update() in place of like")
  caller <- parent.frame()
  for (name in intersect(c("weights", "exposure", "trials"), names(call))) options[[name]] <- column_name(call[[name]], name, data, caller)
  if (!missing(subset)) {
    if (!is.null(options[["where"]])) refuse("give either subset or where")
    options[["where"]] <- deparse1(substitute(subset), backtick = TRUE)
  }
  outcome <- if (is.name(formula[[2]])) data[[as.character(formula[[2]])]]
  if (is.factor(outcome) && is.null(options[["event"]]) && nlevels(droplevels(outcome)) == 2) {
    options[["event"]] <- levels(droplevels(outcome))[[2]] # as in glm()
  }
  options <- c(list(formula = deparse1(formula), link = link), options)
  fit <- as_fit(run(c("fit", "--out", fit_folder), options, data, collect = read_fit, progress = progress))
  fit[c("call", "formula", "data")] <- list(call, formula, data)
  announce(fit$notices)
  fit
}

# A column is named bare, as in glm(), or by a string.
column_name <- function(given, argument, data, caller) {
  if (is.name(given) && as.character(given) %in% names(data)) {
    return(as.character(given))
  }
  name <- eval(given, data, caller)
  if (!is.null(name) && !(is.character(name) && length(name) == 1)) refuse(sprintf("%s must name a column of the data frame", argument))
  name
}

read_fit <- function(folder) {
  paths <- list.files(file.path(folder, fit_folder), full.names = TRUE)
  stats::setNames(lapply(paths, read_bytes), basename(paths))
}

as_fit <- function(reply) {
  found <- reply$result
  if (is.null(found$diagnostics$chains)) refuse("the folder holds a mixture, and this takes only a regression", "needs-draws")
  estimates <- found$parameters[-1]
  rownames(estimates) <- found$parameters$parameter
  structure(class = "gevreg", list(
    formula = found$formula, link = found$link, estimates = estimates, counts = Filter(is.numeric, found$data),
    passed = !"failure" %in% reply$notices$kind, notices = reply$notices, chains = found$diagnostics$chains,
    text = reply$text, files = reply$collected
  ))
}

check_fit <- function(object) {
  if (!inherits(object, "gevreg")) refuse("the first argument must be a fit from gevreg() or gevreg_load()")
}

gevreg_save <- function(object, path, overwrite = FALSE) {
  check_fit(object)
  run("summary", list(out = path, overwrite = overwrite), files = object$files)
  invisible(object)
}

gevreg_load <- function(path) {
  as_fit(run(c("summary", "--fit", located(path), "--out", fit_folder), collect = read_fit))
}
