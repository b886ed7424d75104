# Runs the program, and reads its lines of JSON.

# A fit's folder in a workspace, and so its name in messages.
fit_folder <- "the fit"

refuse <- function(message, code = "invalid-option", ...) {
  stop(errorCondition(message, code = code, ..., class = "gevreg_error"))
}

program <- function() {
  named <- Sys.getenv("GEVREG_BINARY")
  found <- Sys.which(if (nzchar(named)) path.expand(named) else c("gevreg", path.expand("~/go/bin/gevreg")))
  if (!any(nzchar(found))) {
    refuse(code = "no-program", paste(
      if (nzchar(named)) sprintf("GEVREG_BINARY is %s, which is no program.", named) else "the gevreg program is not on the PATH.",
      "Unpack a release's archive, or in a clone of gevreg run: go install ./driver/gevreg",
      "Then put it on the PATH, or name it with Sys.setenv(GEVREG_BINARY = \"/path/to/gevreg\").",
      sep = "\n"
    ))
  }
  normalizePath(found[nzchar(found)][[1]])
}

# The program runs in a folder of its own, so a local path must be absolute.
located <- function(path) {
  if (!is.character(path) || length(path) != 1 || is.na(path) || !nzchar(path)) refuse("a path must be one string")
  path <- path.expand(path)
  if (grepl("^([/\\\\]|[[:alnum:]]+:[/\\\\])", path)) path else file.path(getwd(), path)
}

spelt <- function(values) {
  if (is.numeric(values)) vapply(values, format, "", digits = 15, scientific = FALSE, decimal.mark = ".") else as.character(values)
}

# What takes the place of an argument of glm() or of its predict().
instead <- c(
  family = "choose the link, as in link = \"logit\"",
  na.action = "a row with a missing cell is left out of a fit, unless missing = \"indicator\", and is NA in predict()",
  offset = "put it in the formula, as in y ~ x + offset(z)",
  contrasts = "choose a baseline, as in baseline = list(region = \"north\")",
  data = "give the rows as newdata",
  se.fit = "interval = TRUE adds the 95% interval"
)

flag_of <- function(name) paste0("--", chartr("_.", "--", name))

# NULL asks for the default.
flags <- function(options) {
  if (length(options) > 0 && (is.null(names(options)) || !all(nzchar(names(options))))) refuse("every further argument needs a name")
  for (name in intersect(names(options), names(instead))) refuse(sprintf("there is no argument %s; %s", name, instead[[name]]))
  one <- function(name, value) {
    if (!is.atomic(value) && !is.list(value) && !is.language(value)) refuse(sprintf("%s cannot be a %s", name, class(value)[[1]]))
    if (name %in% c("out", "report", "binaries", "streaming_jar")) value <- located(value)
    if (length(value) > 1 && !name %in% c("na", "baseline", "properties")) refuse(sprintf("%s takes one value", name))
    texts <- if (name == "na" && is.list(value)) {
      paste0("`", names(value), "`=", vapply(value, function(marks) paste(spelt(marks), collapse = ","), ""))
    } else if (name %in% c("baseline", "properties") && !is.null(names(value))) {
      paste0(names(value), "=", vapply(value, spelt, ""))
    } else {
      spelt(value)
    }
    paste0(if (name == "properties") "-D" else flag_of(name), "=", texts)
  }
  options <- options[lengths(options) > 0]
  unlist(Map(one, names(options), options), use.names = FALSE)
}

# run gives the result, its text and its notices, and what collect reads from the workspace, which is gone afterwards.
run <- function(command, options = list(), data = NULL, files = NULL, collect = function(folder) NULL, progress = FALSE) {
  arguments <- c("--caller=r", command, if (!is.null(files)) c("--fit", fit_folder), if (!is.null(data)) "--data=-", flags(options))
  binary <- program()
  folder <- tempfile("gevreg-")
  child <- NULL
  on.exit(tryCatch(stop_child(child), finally = unlink(folder, recursive = TRUE)))
  dir.create(if (is.null(files)) folder else file.path(folder, fit_folder), recursive = TRUE)
  for (name in names(files)) writeBin(files[[name]], file.path(folder, fit_folder, name))
  said <- file.path(folder, "messages")
  table <- if (!is.null(data)) write_frame(data, file.path(folder, "frame"))
  child <- processx::process$new(
    binary, enc2utf8(arguments),
    stdin = table, stdout = file.path(folder, "output"), stderr = said,
    wd = folder, env = c("current", TMPDIR = folder, TMP = folder)
  )
  follow(child, said, progress)
  lines <- readLines(said, encoding = "UTF-8", warn = FALSE)
  is_json <- startsWith(lines, "{\"kind\":") & endsWith(lines, "}")
  sent <- lapply(lines[is_json & !is_progress(lines)], jsonlite::fromJSON)
  kinds <- vapply(sent, `[[`, "", "kind")
  for (error in sent[kinds == "error"]) {
    row <- if (identical(error$place$file, "standard input") && error$place$line > 0) rownames(data)[[error$place$line]]
    message <- reword(error$message, data)
    if (startsWith(message, "there is no flag")) {
      unknown <- flag_of(sub("^there is no flag -*([[:alnum:]_-]+).*", "\\1", message))
      message <- paste("there is no argument", toString(names(options)[flag_of(names(options)) == unknown]))
    }
    refuse(message, error$code, column = error$column, row = row)
  }
  if (!child$get_exit_status() %in% c(0, 3)) {
    refuse(paste(c(sprintf("%s ended with status %d", binary, child$get_exit_status()), utils::head(lines[!is_json], 20)), collapse = "\n"),
      code = "unclassified"
    )
  }
  field <- function(name) vapply(sent[kinds %in% c("failure", "warning", "note")], function(notice) c(notice[[name]], "")[[1]], "")
  result <- unlist(sent[kinds == "result"], recursive = FALSE)
  list(
    result = result$result, text = reword(result$message, data), collected = collect(folder),
    notices = data.frame(kind = field("kind"), code = field("code"), message = reword(field("message"), data))
  )
}

is_progress <- function(lines) startsWith(lines, "{\"kind\":\"progress\"") & endsWith(lines, "}")

# follow waits for the child. It rewrites one line of progress, and blanks it at the end.
follow <- function(child, said, progress) {
  shown <- ""
  on.exit(if (nzchar(shown)) message("\r", strrep(" ", nchar(shown)), "\r", appendLF = FALSE))
  while (child$wait(200)$is_alive()) {
    lines <- if (progress) readLines(said, encoding = "UTF-8", warn = FALSE) else character()
    for (line in utils::tail(lines[is_progress(lines)], 1)) {
      shown <- formatC(jsonlite::fromJSON(line)$message, width = -nchar(shown))
      message("\r", shown, appendLF = FALSE)
    }
  }
}

# The child has a minute to kill a Hadoop job, and to remove what it has half written.
stop_child <- function(child) {
  if (!is.null(child) && child$is_alive()) {
    on.exit(child$kill())
    child$signal(tools::SIGTERM)
    child$wait(60000)
  }
}

# reword names the data frame and its rows, outside the quotes that hold a user's text.
reword <- function(texts, data) {
  texts <- as.character(texts)
  found <- gregexpr("\"(?:[^\"\\\\\\n]|\\\\.)*\"(*SKIP)(*FAIL)|standard\\sinput(,\\srow\\s\\d+)?", texts, perl = TRUE)
  regmatches(texts, found) <- lapply(regmatches(texts, found), function(places) {
    rows <- as.numeric(gsub("\\D", "", places))
    names <- if (is.null(data)) spelt(rows) else encodeString(rownames(data)[rows], quote = "\"")
    ifelse(is.na(rows), "the data frame", paste("the data frame, row", names))
  })
  texts
}

announce <- function(notices) {
  for (i in which(notices$kind != "note")) {
    failed <- notices$kind[[i]] == "failure" || notices$code[[i]] == "failed-diagnostic"
    warning(warningCondition(notices$message[[i]], code = notices$code[[i]], class = c(if (failed) "gevreg_diagnostic", "gevreg_warning")))
  }
}

# read_table reads CSV, in which the columns whose names match text_columns are text and the others numbers.
read_table <- function(bytes, text_columns) {
  text <- rawToChar(bytes)
  Encoding(text) <- "UTF-8"
  table <- utils::read.csv(text = text, colClasses = "character", na.strings = "", check.names = FALSE, encoding = "UTF-8")
  numbers <- !grepl(text_columns, names(table))
  table[numbers] <- lapply(table[numbers], as.numeric)
  table
}

read_bytes <- function(path) readBin(path, "raw", file.size(path))
