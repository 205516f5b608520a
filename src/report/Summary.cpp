#include "recheck/report/Summary.h"

#include "MendedLines.h"

#include <numeric>

namespace recheck::report {

namespace {

/// Lower is worse. The same growth weighs more in a shorter function.
auto rankOf(const FunctionChange &change) {
  return std::pair(-change.growth(), change.before);
}

/// Those that occur more than once, the commonest first.
template <typename Item>
std::vector<std::pair<Item, size_t>>
commonest(const std::map<Item, size_t> &counts, size_t most) {
  std::vector<std::pair<Item, size_t>> common;
  for (const auto &[item, count] : counts)
    if (count > 1)
      common.emplace_back(item, count);
  std::ranges::stable_sort(common, std::greater(),
                           &std::pair<Item, size_t>::second);
  common.resize(std::min(common.size(), most));
  return common;
}

} // namespace

bool Summary::Growth::operator<(const Growth &other) const {
  return std::pair(rankOf(change), StringRef(path)) <
         std::pair(rankOf(other.change), StringRef(other.path));
}

void Summary::add(const TestRecord &test) {
  ++outcomes[static_cast<size_t>(test.outcome)];
  if (test.outcome == Outcome::Skipped)
    ++skipReasons[test.skipReason];
  compilers.insert(test.compilers.begin(), test.compilers.end());

  bool sawError = false;
  for (const Diagnostic &diagnostic : test.diagnostics) {
    Message message{diagnostic.file.empty() ? test.path : diagnostic.file,
                    diagnostic.place.line,
                    StringRef(diagnostic.message).split('\n').first.str()};
    if (diagnostic.severity == Severity::Warning)
      warnings.add(std::move(message));
    else if (diagnostic.severity == Severity::Error &&
             !std::exchange(sawError, true))
      errors.add(std::move(message));
  }

  for (const TextEdit &edit : textEditsOf(test.mends))
    ++mends[edit];

  std::set<std::pair<StringRef, OpcodeEdit>> counted;
  for (const FunctionChange &change : test.changes) {
    ++classes[static_cast<size_t>(change.changeClass)];
    if (change.isComparable()) {
      instructionsBefore += change.before;
      instructionsAfter += change.after;
    }
    for (const OpcodeEdit &edit : change.edits)
      if (counted.emplace(change.function, edit).second)
        ++edits[edit];
  }

  std::vector<const FunctionChange *> grown;
  for (const FunctionChange &change : test.changes)
    if (change.changeClass == ChangeClass::More)
      grown.push_back(&change);
  if (grown.empty())
    return;
  const FunctionChange &worst = *std::ranges::min(
      grown, {}, [](const FunctionChange *change) { return rankOf(*change); });
  growth.add({test.path,
              {worst.function, worst.target, worst.runLines, worst.changeClass,
               worst.before, worst.after},
              grown.size() - 1});
}

size_t Summary::testCount() const {
  return std::accumulate(outcomes.begin(), outcomes.end(), size_t{0});
}

std::vector<std::pair<OpcodeEdit, size_t>>
Summary::commonEdits(size_t most) const {
  return commonest(edits, most);
}

std::vector<std::pair<TextEdit, size_t>>
Summary::commonMends(size_t most) const {
  return commonest(mends, most);
}

} // namespace recheck::report
