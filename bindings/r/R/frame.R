# Writes a data frame as Parquet, with what Parquet's types cannot say.

as_frame <- function(data) {
  if (!is.data.frame(data)) refuse(sprintf("the data must be a data frame; it is of class %s", class(data)[[1]]))
  if (ncol(data) == 0 || anyDuplicated(trimws(names(data)))) {
    refuse("the data frame needs columns, each with a name of its own", "bad-columns")
  }
  as.data.frame(data)
}

write_frame <- function(data, path) {
  described <- Filter(Negate(is.null), lapply(data, describe))
  metadata <- if (length(described) > 0) as.character(jsonlite::toJSON(described, auto_unbox = TRUE)) else "{}"
  nanoparquet::write_parquet(
    list2DF(stats::setNames(lapply(data, plain), enc2utf8(names(data)))), path,
    compression = "uncompressed", metadata = c(gevreg.frame = metadata), row_groups = seq(1L, max(nrow(data), 1L), by = 131072L),
    options = nanoparquet::parquet_options(write_arrow_metadata = FALSE, write_minmax_values = FALSE)
  )
  path
}

# The level that addNA() makes is a value.
labels_of <- function(column) enc2utf8(replace(levels(column), is.na(levels(column)), "NA"))

describe <- function(column) {
  if (is.factor(column)) {
    numbers <- identical(as.character(suppressWarnings(as.numeric(levels(column)))), levels(column)) # as factor() spells them
    return(list(levels = I(labels_of(column)), ordered = is.ordered(column), stored = if (numbers) "number" else ""))
  }
  if (inherits(column, "difftime") && !inherits(column, "hms")) {
    return(list(stored = "duration"))
  }
  if (inherits(column, "POSIXt")) {
    zone <- c(attr(column, "tzone"), "")[[1]]
    seasons <- as.POSIXct(c("2024-01-01", "2024-07-01"), tz = zone)
    if (any(format(seasons, "%z") != "+0000")) {
      return(list(zone = if (nzchar(zone)) zone else format(seasons[[1]], "%Z")))
    }
  }
  NULL
}

# plain spells out what has no type in Parquet, so that a column which no formula uses stops nothing.
plain <- function(column) {
  if (is.factor(column)) {
    labels_of(column)[as.integer(column)]
  } else if (inherits(column, "POSIXt")) {
    .POSIXct(as.numeric(as.POSIXct(column)), "UTC")
  } else if (inherits(column, "Date")) {
    .Date(as.integer(floor(unclass(column))))
  } else if (inherits(column, "hms")) {
    as.character(column)
  } else if (inherits(column, "difftime")) {
    as.numeric(column, units = "days")
  } else if (inherits(column, "integer64")) {
    if (all(abs(column) < 1e15, na.rm = TRUE)) as.double(column) else as.character(column)
  } else if (NCOL(column) > 1 || is.data.frame(column)) {
    do.call(paste, unname(as.data.frame(column)))
  } else if (typeof(column) %in% c("double", "integer", "logical")) {
    as.vector(unclass(column))
  } else {
    enc2utf8(as.character(column))
  }
}
