# Fits R's smoothers for the curve benchmarks.
#   Rscript curve_peers.R PEER IN.csv OUT.csv
# IN has the columns problem, x and y. OUT gets each row's fitted value and its problem's seconds.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(mgcv))
smooth <- y ~ s(x, bs = "cr", k = 30)

peer <- switch(arguments[1],
  "mgcv gam, scat" = function(d) fitted(gam(smooth, scat(), d, method = "REML")),
  "mgcv bam, scat" = function(d) fitted(bam(smooth, scat(), d, discrete = TRUE)),
  "qgam" = function(d) {
    invisible(capture.output(model <- qgam::qgam(smooth, d, qu = 0.5)))
    fitted(model)
  },
  "fields qsreg" = function(d) predict(fields::qsreg(d$x, d$y), d$x),
  "R lowess" = function(d) lowess(d$x, d$y, f = 0.3)$y[rank(d$x, ties.method = "first")]
)
if (arguments[1] == "qgam") suppressMessages(library(qgam))
if (arguments[1] == "fields qsreg") suppressMessages(library(fields))

rows <- read.csv(arguments[2])
results <- lapply(split(rows, rows$problem), function(d) {
  began <- Sys.time()
  values <- try(suppressWarnings(peer(d)), silent = TRUE)
  seconds <- as.numeric(Sys.time() - began, units = "secs")
  data.frame(fitted = if (inherits(values, "try-error")) NA * d$y else c(values), seconds)
})
write.csv(do.call(rbind, results), arguments[3], row.names = FALSE)
