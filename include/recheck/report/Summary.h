// The totals of a run, and its few findings most worth a look.
#pragma once

#include "recheck/report/Record.h"

#include <map>
#include <set>

namespace recheck::report {

/// Keeps the smallest few of any number of items, by their `<`.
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

/// A piece of a hand-written check that `--mend` has replaced, and its
/// replacement. One side may be empty.
struct CheckTextEdit {
  std::string from;
  std::string to;
  /// Set if an `expected-*` comment changes its severity, as from `warning` to
  /// `error`: the start of the message that the comment expects.
  std::optional<std::string> diagnostic;

  auto operator<=>(const CheckTextEdit &) const = default;
};

/// The totals of a run. They come out the same in whatever order the tests are
/// added.
struct RunSummary {
  struct Finding {
    std::string path;
    FunctionChange change;
    /// A list shows only the worst change of each test. This is how many more
    /// changes of the same test would qualify for the list.
    size_t others = 0;

    bool operator<(const Finding &other) const;
  };

  struct Message {
    std::string path;
    unsigned line;
    /// The first line of the error or warning.
    std::string text;

    auto operator<=>(const Message &) const = default;
  };

  void add(const TestRecord &test);

  size_t count(TestOutcome outcome) const {
    return outcomes[static_cast<size_t>(outcome)];
  }
  size_t testCount() const;

  /// The edits that several functions share, the commonest first.
  std::vector<std::pair<OpcodeEdit, size_t>> commonEdits(size_t most) const;

  /// The edits of `--mend` that several tests share, the commonest first.
  std::vector<std::pair<CheckTextEdit, size_t>> commonMends(size_t most) const;

  /// The changed tests were updated, not merely found to be out of date.
  bool written = true;
  /// The changes were found in git, not made by a run.
  bool isFromGit = false;
  std::array<size_t, outcomeNames.size()> outcomes{};
  /// How many changes are of each `ChangeClass`, and have each review flag.
  std::array<size_t, changeClassNames.size()> classes{};
  std::array<size_t, flagNames.size()> flags{};
  size_t withChangedInput = 0;
  /// Like `classes`, but counts only changes of checked code, and not those of
  /// `expected-*` comments.
  std::array<size_t, changeClassNames.size()> codeClasses{};
  size_t withChangedExpectations = 0;
  size_t heldBack = 0;
  /// The changed tests in which a line still fails.
  size_t stillFailing = 0;
  /// How many results came from the cache.
  size_t fromCache = 0;
  /// The total number of instructions, in the functions that have both old and
  /// new checks.
  uint64_t instructionsBefore = 0;
  uint64_t instructionsAfter = 0;
  /// The worst flagged change of each test, so that no test crowds out the
  /// others.
  Shortlist<Finding> flaggedTests;
  Shortlist<Finding> growth;
  /// The worst flagged changes with their diffs. More would not fit in a
  /// comment on a pull request.
  Shortlist<Finding, 100> flagged;
  Shortlist<Finding, 30> unflagged;
  Shortlist<Message> warnings;
  /// The first error of each test.
  Shortlist<Message> errors;
  // With a baseline, the counts and lists above have only what the user's
  // change has caused.
  /// The tests that were stale before the user's change, each with the number
  /// of stale functions.
  Shortlist<Message> drift;
  /// The new functions that both compilers turn into the same code.
  Shortlist<Message> unaffectedFunctions;
  /// The RUN lines whose output differs from the baseline's, although their
  /// checks stay the same.
  Shortlist<Message> unnoticed;
  /// Each change of opcodes, with the number of functions that have it.
  std::map<OpcodeEdit, size_t> edits;
  /// Each edit of `--mend`, with the number of tests that have it.
  std::map<CheckTextEdit, size_t> mends;
  std::map<std::string, size_t> skipReasons;
  /// The tests that a search of folders has not taken, counted by a description
  /// such as "checks but no RUN line".
  std::map<std::string, size_t> passedOver;
  std::set<std::string> compilers;

private:
  void addChanges(const TestRecord &test);
  void addBaselineFindings(const TestRecord &test);

  /// The warnings about a file that many tests use, such as their compiler.
  /// Each is counted once.
  std::set<Message> sharedWarnings;
};

enum class SummaryStyle { Plain, Colored, Markdown };

struct SummaryOptions {
  SummaryStyle style = SummaryStyle::Plain;
  /// Whether the summary repeats errors and warnings. On a terminal they are in
  /// view already.
  bool listMessages = true;
};

std::string formatSummary(const RunSummary &summary, SummaryOptions options);

} // namespace recheck::report
