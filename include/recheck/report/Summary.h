// The totals of a run, and its few findings most worth a look.
#pragma once

#include "recheck/report/Record.h"

#include <map>
#include <set>

namespace recheck::report {

/// The first few of any number of items, in the order of their `<`.
template <typename Item, size_t Capacity = 10> struct Shortlist {
  void add(Item item) {
    ++total;
    items.insert(std::move(item));
    if (items.size() > Capacity)
      items.erase(std::prev(items.end()));
  }

  std::multiset<Item> items;
  size_t total = 0;
};

/// Text of a hand-written check that gave way to other text. One side may be
/// empty.
struct TextEdit {
  std::string from;
  std::string to;

  auto operator<=>(const TextEdit &) const = default;
};

/// It comes out the same in whatever order the tests are added.
struct Summary {
  struct Finding {
    std::string path;
    FunctionChange change;
    /// If it stands for its test: the number of other such changes there.
    size_t others = 0;

    bool operator<(const Finding &other) const;
  };

  struct Message {
    std::string path;
    unsigned line;
    /// Its first line.
    std::string text;

    auto operator<=>(const Message &) const = default;
  };

  void add(const TestRecord &test);

  size_t count(Outcome outcome) const {
    return outcomes[static_cast<size_t>(outcome)];
  }
  size_t testCount() const;

  /// The edits that several functions share, the commonest first.
  std::vector<std::pair<OpcodeEdit, size_t>> commonEdits(size_t most) const;

  /// The same for the edits of `--mend` that several tests share.
  std::vector<std::pair<TextEdit, size_t>> commonMends(size_t most) const;

  /// The changed tests were updated, not merely found to be out of date.
  bool written = true;
  /// The changes were found in git, not made by a run.
  bool isFromGit = false;
  std::array<size_t, outcomeNames.size()> outcomes{};
  std::array<size_t, changeClassNames.size()> classes{};
  /// Numbers of changes.
  std::array<size_t, flagNames.size()> flags{};
  size_t withChangedInput = 0;
  size_t heldBack = 0;
  /// The changed tests in which a line still fails.
  size_t stillFailing = 0;
  /// The tests whose results an earlier run has left.
  size_t fromCache = 0;
  /// In the changes that are comparable.
  uint64_t instructionsBefore = 0;
  uint64_t instructionsAfter = 0;
  /// The worst of each test, so that no test crowds out the others.
  Shortlist<Finding> flaggedTests;
  Shortlist<Finding> growth;
  /// With their diffs. More would not fit in a comment on a pull request.
  Shortlist<Finding, 100> flagged;
  Shortlist<Finding, 30> unflagged;
  Shortlist<Message> warnings;
  /// The first of each test.
  Shortlist<Message> errors;
  /// With the number of functions.
  std::map<OpcodeEdit, size_t> edits;
  /// With the number of tests.
  std::map<TextEdit, size_t> mends;
  std::map<std::string, size_t> skipReasons;
  std::set<std::string> compilers;

private:
  void addChanges(const TestRecord &test);
};

enum class SummaryStyle { Plain, Colored, Markdown };

struct SummaryOptions {
  SummaryStyle style = SummaryStyle::Plain;
  /// False where the reader has them in view anyway.
  bool listMessages = true;
};

std::string formatSummary(const Summary &summary, SummaryOptions options);

} // namespace recheck::report
