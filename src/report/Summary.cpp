#include "recheck/report/Summary.h"

#include <numeric>

namespace recheck {

bool Summary::Growth::operator<(const Growth &other) const {
  // Two more instructions weigh more in a short function than in a long one.
  auto key = [](const Growth &growth) {
    const FunctionChange &change = growth.change;
    return std::tuple_cat(
        std::tuple(-change.growth(), change.before),
        std::tie(growth.path, change.function, change.runLines));
  };
  return key(*this) < key(other);
}

void Summary::add(const TestRecord &test) {
  ++outcomes[static_cast<size_t>(test.outcome)];
  if (test.outcome == Outcome::Skipped)
    ++skipReasons[test.skipReason];
  compilers.insert(test.compilers.begin(), test.compilers.end());

  bool sawError = false;
  for (const Diagnostic &diagnostic : test.diagnostics) {
    Message message{diagnostic.file.empty() ? test.path : diagnostic.file,
                    diagnostic.line,
                    StringRef(diagnostic.message).split('\n').first.str()};
    if (diagnostic.severity == Severity::Warning)
      warnings.add(std::move(message));
    else if (diagnostic.severity == Severity::Error &&
             !std::exchange(sawError, true))
      errors.add(std::move(message));
  }

  std::set<std::pair<StringRef, OpcodeEdit>> counted;
  for (const FunctionChange &change : test.changes) {
    ++classes[static_cast<size_t>(change.changeClass)];
    if (change.isComparable()) {
      instructionsBefore += change.before;
      instructionsAfter += change.after;
    }
    if (change.changeClass == ChangeClass::More)
      growth.add({test.path,
                  {change.function, change.target, change.runLines,
                   change.changeClass, change.before, change.after}});
    for (const OpcodeEdit &edit : change.edits)
      if (counted.emplace(change.function, edit).second)
        ++edits[edit];
  }
}

size_t Summary::testCount() const {
  return std::accumulate(outcomes.begin(), outcomes.end(), size_t{0});
}

std::vector<std::pair<OpcodeEdit, size_t>>
Summary::commonEdits(size_t most) const {
  std::vector<std::pair<OpcodeEdit, size_t>> common;
  for (const auto &[edit, functions] : edits)
    if (functions > 1)
      common.emplace_back(edit, functions);
  std::ranges::stable_sort(common, std::greater(),
                           &std::pair<OpcodeEdit, size_t>::second);
  common.resize(std::min(common.size(), most));
  return common;
}

} // namespace recheck
