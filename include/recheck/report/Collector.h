// Gathers the results of the tests, from a run or from saved results files, and
// writes the JSON and HTML reports.
#pragma once

#include "recheck/report/Console.h"
#include "recheck/report/ResultsJson.h"

namespace recheck::report {

/// Gathers the record of each test, and writes the JSON and HTML reports.
class TestRecordCollector {
public:
  /// Takes the paths of the JSON and HTML reports. An empty path means no such
  /// report, and `-` the standard output.
  TestRecordCollector(std::string jsonPath, std::string htmlPath)
      : jsonPath(std::move(jsonPath)), htmlPath(std::move(htmlPath)) {}

  bool writesFiles() const { return !jsonPath.empty() || !htmlPath.empty(); }
  bool takesStandardOutput() const {
    return jsonPath == "-" || htmlPath == "-";
  }

  /// Fails if a file could not be written, or would replace something other
  /// than a report. That is better known before a long run.
  Error checkPaths() const;

  void add(const TestRecord &test);

  Error writeFiles(const ResultsFileMetadata &facts, Console &console);

  RunSummary summary;

private:
  std::string jsonPath;
  std::string htmlPath;
  SortedTextBuffer tests;
};

} // namespace recheck::report
