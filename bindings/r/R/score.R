# Applies a fit to rows.

rows_for <- function(object, newdata) {
  if (is.null(newdata) && is.null(object[["data"]])) {
    refuse(code = "no-own-table", paste(
      "a loaded fit does not keep its rows; pass newdata.",
      "If that is the fitted data frame, with its rows in the same order, the held-out ones will be found again"
    ))
  }
  if (is.null(newdata)) object[["data"]] else as_frame(newdata)
}

predict.gevreg <- function(object, newdata = NULL, type = "response", interval = FALSE, reasons = NULL, ..., progress = interactive()) {
  if (!identical(type, "response")) refuse("type can only be \"response\"; reasons = 1 adds the linear predictor, as eta")
  if (!isTRUE(interval) && !isFALSE(interval)) refuse("interval must be TRUE or FALSE")
  if (any(c("out", "keep") %in% ...names())) refuse("predict() takes no out or keep; its rows are those of newdata, so use cbind()")
  data <- rows_for(object, newdata)
  read_scores <- function(folder) read_table(read_bytes(file.path(folder, "output")), "^flags$|^reason_")
  reply <- run("predict", list(reasons = reasons, ...), data, object$files, read_scores, progress)
  announce(reply$notices)
  scores <- reply$collected
  if (interval || !is.null(reasons)) structure(scores, row.names = attr(data, "row.names")) else stats::setNames(scores$p, rownames(data))
}

gevreg_evaluate <- function(object, newdata = NULL, ..., progress = interactive()) {
  check_fit(object)
  reply <- run("evaluate", list(...), rows_for(object, newdata), object$files, progress = progress)
  announce(reply$notices)
  found <- reply$result[setdiff(names(reply$result), c("failures", "warnings", "notes", "notices"))]
  found$rows$table <- "the data frame"
  structure(c(found, reply[c("notices", "text")]), class = "gevreg_evaluation")
}

print.gevreg_evaluation <- print.gevreg
