// Every way in which the record of a test is shown or saved.
#pragma once

#include "Fuzz.h"
#include "recheck/report/MarkedDiff.h"
#include "recheck/report/ResultsJson.h"
#include "report/Markdown.h"
#include "report/MendedLines.h"

namespace recheck {

inline void render(ArrayRef<report::TestRecord> tests) {
  using namespace report;
  RunSummary summary;
  SortedTextBuffer encoded;
  for (const TestRecord &test : tests) {
    summary.add(test);
    encoded.add("", encodeTest(test));
    formatMendedLines(test.mends, test.path, /*areWritten=*/true,
                      /*color=*/false);
    for (const FunctionChange &change : test.changes)
      markedDiff(change.diff, /*color=*/change.diff.size() % 2 == 0);
  }
  formatSummary(summary, {SummaryStyle::Colored});
  require(!StringRef(formatSummary(summary, {SummaryStyle::Plain}))
               .contains('\033'),
          "no text of a test can steer the terminal");
  require(formatSummary(summary, {SummaryStyle::Markdown}).size() <=
              mostMarkdownBytes,
          "a summary fits in a comment");

  std::string json;
  llvm::cantFail(writeResults({}, summary, encoded,
                              [&](StringRef piece) { json += piece; }));
  auto saved = llvm::expectedToOptional(parseResults(json));
  require(saved && llvm::equal(llvm::map_range(saved->tests, encodeTest),
                               llvm::map_range(tests, encodeTest)),
          "saved results are read as they were written");
}

} // namespace recheck
