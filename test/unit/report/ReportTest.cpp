#include "recheck/report/Changes.h"
#include "recheck/report/Progress.h"
#include "recheck/report/Summary.h"
#include "recheck/support/Spool.h"
#include "recheck/testfile/Ownership.h"

#include <doctest/doctest.h>

using namespace recheck;
using namespace recheck::report;

namespace {

engine::FileCheckCallSummary runAt(unsigned line,
                                   const std::vector<std::string> &prefixes,
                                   StringRef part = "") {
  return {.line = line,
          .command = "llc < %s",
          .part = part.str(),
          .oldPrefixes = prefixes,
          .prefixes = prefixes};
}

std::vector<FunctionChange>
changesBetween(StringRef oldText, StringRef newText,
               std::vector<engine::FileCheckCallSummary> runs) {
  std::vector<testfile::HowFileCheckReadsChecks> readers;
  for (const engine::FileCheckCallSummary &run : runs)
    readers.push_back({run.prefixes, {}, run.part, [](StringRef label) {
                         return label.drop_back().str();
                       }});
  auto read = [&](StringRef text) {
    Lines lines = testfile::TestFile(text).lines();
    assignOwners(lines, readers);
    return testfile::Document(std::move(lines));
  };
  engine::Proposal proposal(testfile::TestFile(oldText), read(oldText),
                            read(newText), {.runs = std::move(runs)});
  return classifyChanges(proposal, WhetherToComputeDiffs::Counts);
}

} // namespace

TEST_CASE("changes go by what each RUN line sees") {
  std::vector<FunctionChange> changes =
      changesBetween("; ALL-LABEL: f:\n; ALL: ret\n"
                     "\n; ALL-LABEL: g:\n; ALL: ret\n",
                     "; A-LABEL: f:\r\n; A: {{  $}}\r\n; A: ret\r\n; "
                     "B-LABEL: f:\r\n; B: nop\r\n"
                     "; B-NEXT: ret\r\n"
                     "\r\n; ALL-LABEL: g:\r\n; ALL: trap\r\n",
                     {runAt(1, {"ALL", "A"}), runAt(2, {"ALL", "B"})});
  REQUIRE(changes.size() == 2);
  CHECK(changes[0].function == "g");
  CHECK(changes[0].runLines == std::vector<unsigned>{1, 2});
  // For the first RUN line, `f` only moved to another prefix.
  CHECK(changes[1].function == "f");
  CHECK(changes[1].runLines == std::vector<unsigned>{2});
  CHECK(changes[1].before == 1);
  CHECK(changes[1].after == 2);
}

TEST_CASE("each part of a split test is compared by itself") {
  std::string same = ";--- a.ll\n; C-LABEL: f:\n; C: ret\n;--- b.ll\n";
  std::vector<FunctionChange> changes =
      changesBetween(same + "; C-LABEL: f:\n; C: ret\n", same + "; C: .text\n",
                     {runAt(1, {"C"}, "a.ll"), runAt(2, {"C"}, "b.ll")});
  REQUIRE(changes.size() == 2);
  CHECK(changes[0].changeClass == ChangeClass::Removed);
  CHECK(changes[0].runLines == std::vector<unsigned>{2});
  CHECK(changes[1].function.empty());
  CHECK(changes[1].changeClass == ChangeClass::Added);
}

TEST_CASE("a summary keeps the worst growth, and names stay text") {
  RunSummary summary;
  FunctionChange slight{.function = "`<b>\033",
                        .line = 2,
                        .changeClass = ChangeClass::More,
                        .before = 1,
                        .after = 2};
  for (FunctionChange worse = slight; worse.after <= 13; ++worse.after)
    summary.add({.path = "t.ll",
                 .outcome = TestOutcome::Changed,
                 .changes = {slight, worse}});
  std::string text = formatSummary(summary, {SummaryStyle::Markdown});
  CHECK(StringRef(text).contains("\n\n- **+12** (1 to 13) `` `<b>\\1B `` in "
                                 "`t.ll:2`; 1 more in this test\n"));
  CHECK(StringRef(text).contains("\n- and 2 more\n"));
  CHECK(!StringRef(text).contains("**+2**"));
}

TEST_CASE("Markdown fits a comment, however much is flagged") {
  RunSummary summary;
  std::string line = "+``` </details> @octocat \xFF" + std::string(500, 'x');
  for (unsigned test = 0; test < 500; ++test)
    summary.add({.path = "<i>" + std::to_string(test),
                 .outcome = TestOutcome::Changed,
                 .changes = {{.function = "a<b",
                              .diff = std::vector(100, line),
                              .flags = {{.kind = ReviewFlagKind::NewCall}}}}});
  std::string markdown = formatSummary(summary, {SummaryStyle::Markdown});
  StringRef text = markdown;
  CHECK(text.size() < 65536);
  CHECK(text.contains("<code>a&lt;b</code> in <code>&lt;i&gt;0</code>"));
  CHECK(text.contains("\n````diff\n+``` </details>"));
  CHECK(!text.contains('\xFF'));
  CHECK(text.count("<details>") > 1);
  size_t shown = text.count("<details>") + text.count("- **new-call** `a<b`");
  CHECK(text.contains(std::to_string(500 - shown) + " more are in the page"));
}

TEST_CASE("progress goes by weight, and fits the terminal") {
  ProgressState state{.total = 100,
                      .totalWeight = 1000,
                      .done = 2,
                      .doneWeight = 250,
                      .changed = 1};
  std::string counts = "2/100 tests, 1 changed, 0 failed, about 3 min left";
  std::chrono::seconds minute(60);
  CHECK(formatProgress(state, minute, 0) == counts);
  CHECK(formatProgress(state, minute, 79) ==
        "[######..................] " + counts);
  CHECK(formatProgress(state, minute, 11) == "2/100 tests");
}

TEST_CASE("a spool sorts texts, wherever it keeps them") {
  SortedTextBuffer spool(/*memoryLimit=*/4);
  spool.add("c", "third");
  spool.add("b", "2nd");
  spool.add("d", "");
  spool.add("a", "first");
  std::string all;
  CHECK(!spool.forEach([&](StringRef text) { all += text.str() + ","; }));
  CHECK(all == "first,2nd,third,,");
}
