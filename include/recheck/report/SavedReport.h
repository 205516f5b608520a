// `recheck report`: saved results, merged and rendered.
#pragma once

#include "recheck/report/Console.h"

namespace recheck::report {

struct ReportOptions {
  std::vector<std::string> resultPaths;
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
