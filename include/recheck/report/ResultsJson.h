// Saved results, in the format that docs/results-format.md describes.
#pragma once

#include "recheck/batch/Discovery.h"
#include "recheck/report/Summary.h"
#include "recheck/support/Spool.h"

namespace recheck::report {

inline constexpr int resultsVersion = 2;

/// What a results file says about the run as a whole.
struct ResultsFileMetadata {
  bool written = true;
  /// Whether the results cover all tests. False after an interrupt, or if
  /// shards are missing.
  bool complete = true;
  std::optional<batch::Shard> shard;
  /// The revisions, if the results come from git.
  std::string range;
};

struct SavedResults {
  ResultsFileMetadata facts;
  std::vector<TestRecord> tests;
};

/// Encodes a test's record as one line of JSON.
std::string encodeTest(const TestRecord &test);

std::optional<TestRecord> decodeTest(StringRef json);

/// Writes a results file, piece by piece, through `write`. `tests` holds the
/// lines that `encodeTest` gave.
Error writeResults(const ResultsFileMetadata &facts, const RunSummary &summary,
                   SortedTextBuffer &tests,
                   function_ref<void(StringRef)> write);

Expected<SavedResults> parseResults(StringRef json);

} // namespace recheck::report
