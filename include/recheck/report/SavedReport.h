// `recheck report`: saved results, or the changes that git has, rendered.
#pragma once

#include "recheck/report/Console.h"

namespace recheck::report {

struct ReportOptions {
  /// Saved results; or with a `range`, the files and folders to look at.
  std::vector<std::string> paths;
  /// As `batch::forEachRevised` takes it.
  std::optional<std::string> range;
  bool markdown = false;
  ColorChoice color = ColorChoice::Auto;
  /// `-` is the standard output, which then gets no summary.
  std::string jsonPath;
  std::string htmlPath;
};

/// Returns the exit status: 2 if a file could not be read or written, else 0,
/// whatever the results say.
int runReport(const ReportOptions &options);

} // namespace recheck::report
