#include "recheck/support/Diff.h"
#include "recheck/report/UnifiedDiff.h"

#include <doctest/doctest.h>
#include <random>

using namespace recheck;
using namespace recheck::report;

namespace {

using Texts = std::vector<std::string>;

Texts randomTexts(std::mt19937 &random, size_t size, unsigned variety) {
  Texts texts(size);
  for (std::string &text : texts)
    text = std::to_string(random() % variety);
  return texts;
}

size_t longestCommonLength(const Texts &olds, const Texts &news) {
  std::vector<size_t> above(news.size() + 1);
  for (const std::string &old : olds) {
    std::vector<size_t> row(above.size());
    for (size_t at = 0; at < news.size(); ++at)
      row[at + 1] =
          old == news[at] ? above[at] + 1 : std::max(row[at], above[at + 1]);
    above = row;
  }
  return above.back();
}

/// Checks that the edits turn `olds` into `news`, and counts the items kept.
size_t keptByDiff(const Texts &olds, const Texts &news) {
  Texts result;
  size_t at = 0;
  size_t kept = olds.size();
  for (const DiffRange &edit :
       diffSequences(std::vector<StringRef>(olds.begin(), olds.end()),
                     std::vector<StringRef>(news.begin(), news.end()))) {
    result.insert(result.end(), olds.begin() + at,
                  olds.begin() + edit.oldStart);
    result.insert(result.end(), news.begin() + edit.newStart,
                  news.begin() + edit.newEnd());
    at = edit.oldEnd();
    kept -= edit.oldSize;
  }
  result.insert(result.end(), olds.begin() + at, olds.end());
  CHECK(result == news);
  return kept;
}

} // namespace

TEST_CASE("a diff of short sequences is a shortest one") {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (unsigned round = 0; round < 500; ++round) {
    Texts olds = randomTexts(random, random() % 30, 2 + round % 9);
    Texts news = randomTexts(random, random() % 30, 2 + round % 7);
    CHECK(keptByDiff(olds, news) == longestCommonLength(olds, news));
  }
}

TEST_CASE("a diff beyond the search's budget is still right, and good") {
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed)
  SUBCASE("unrelated sequences of few distinct items") {
    CHECK(keptByDiff(randomTexts(random, 50000, 4),
                     randomTexts(random, 50000, 4)) > 30000);
  }
  SUBCASE("one side far shorter") {
    CHECK(keptByDiff(randomTexts(random, 20, 4),
                     randomTexts(random, 50000, 4)) == 20);
  }
  SUBCASE("a long stretch moved") {
    Texts olds;
    for (unsigned number = 0; number < 50000; ++number)
      olds.push_back(number % 2 ? "ret" : std::to_string(number));
    Texts news = olds;
    std::rotate(news.begin(), news.begin() + 10000, news.end());
    CHECK(keptByDiff(olds, news) == 40000);
  }
}

TEST_CASE("a unified diff has three lines of context") {
  CHECK(unifiedDiff("t.ll", "same\n", "same\n").empty());
  CHECK(unifiedDiff("t.ll", "1\n2\n3\n4\n5\n6\n7\n8\n9\n",
                    "0\n1\n2\n3\n4\n5\n6\n7\nx\n9\n") ==
        "--- a/t.ll\n+++ b/t.ll\n"
        "@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n"
        "@@ -5,5 +6,5 @@\n 5\n 6\n 7\n-8\n+x\n 9\n");
}

TEST_CASE("a unified diff keeps line ends and odd names") {
  CHECK(unifiedDiff("a b.ll", "x\r\ny", "x\r\ny\r\n") ==
        "--- a/a b.ll\t\n+++ b/a b.ll\t\n@@ -1,2 +1,2 @@\n x\r\n"
        "-y\n\\ No newline at end of file\n+y\r\n");
  CHECK(unifiedDiff("\"", "", "x\n") ==
        "--- \"a/\\042\"\n+++ \"b/\\042\"\n@@ -0,0 +1,1 @@\n+x\n");
}
