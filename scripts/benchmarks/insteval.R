# Usage: Rscript insteval.R FILE
# Writes the ratings of ETH Zurich's lecturers that come with lme4. The event is the lowest rating.
ratings <- lme4::InstEval
rows <- with(ratings, data.frame(y = as.integer(y == 1), service, s = paste0("s", s), d = paste0("d", d)))
write.csv(rows, commandArgs(trailingOnly = TRUE)[1], quote = FALSE, row.names = FALSE)
