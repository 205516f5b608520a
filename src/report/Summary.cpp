#include "recheck/report/Summary.h"
#include "recheck/report/MarkedDiff.h"
#include "recheck/support/Text.h"

#include "MendedLines.h"

#include <numeric>

namespace recheck::report {

namespace {

/// Adds to `list` the worst change of `test` for which `counts` is true, if
/// there is one.
void addWorst(Shortlist<RunSummary::Finding> &list, const TestRecord &test,
              function_ref<bool(const FunctionChange &)> counts,
              bool keepsFlags) {
  std::vector<FunctionChange> found;
  for (const FunctionChange &change : test.changes)
    if (counts(change) && !change.isDrift())
      found.push_back(
          {.function = change.function,
           .target = change.target,
           .runLines = change.runLines,
           .line = change.line,
           .changeClass = change.changeClass,
           .before = change.before,
           .after = change.after,
           .cycles = keepsFlags ? change.cycles : std::nullopt,
           .flags = keepsFlags ? change.flags : std::vector<ReviewFlag>(),
           .inputChanged = change.inputChanged});
  if (!found.empty())
    list.add({test.path, std::ranges::min(found, {}, &FunctionChange::rank),
              found.size() - 1});
}

/// Up to `most` of the items that occur more than once, the commonest first.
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

bool RunSummary::Finding::operator<(const Finding &other) const {
  return std::pair(change.rank(), StringRef(path)) <
         std::pair(other.change.rank(), StringRef(other.path));
}

void RunSummary::add(const TestRecord &test) {
  ++outcomes[static_cast<size_t>(test.outcome)];
  if (test.outcome == TestOutcome::Skipped)
    ++skipReasons[test.skipReason];
  compilers.insert(test.compilers.begin(), test.compilers.end());

  bool sawError = false;
  for (const Diagnostic &diagnostic : test.diagnostics) {
    Message message{
        diagnostic.file.empty() ? test.path : diagnostic.file,
        diagnostic.place.line,
        replaceAll(StringRef(diagnostic.message).split('\n').first, "\t", " ")};
    if (diagnostic.severity == Severity::Warning &&
        (diagnostic.file.empty() || sharedWarnings.insert(message).second))
      warnings.add(std::move(message));
    else if (diagnostic.severity == Severity::Error &&
             !std::exchange(sawError, true))
      errors.add(std::move(message));
  }

  stillFailing += sawError && test.outcome == TestOutcome::Changed ? 1 : 0;
  if (test.changes.empty() ||
      !llvm::all_of(test.changes, std::mem_fn(&FunctionChange::isDrift)))
    for (const CheckTextEdit &edit : textEditsOf(test.mends))
      ++mends[edit];
  addChanges(test);
  addBaselineFindings(test);
}

void RunSummary::addBaselineFindings(const TestRecord &test) {
  std::set<StringRef> stale;
  // For each new function, whether the user's change to the compiler affects
  // its output in some RUN line.
  std::map<StringRef, bool> added;
  for (const FunctionChange &change : test.changes)
    if (change.cause && change.changeClass == ChangeClass::Added)
      added[change.function] |= !change.isDrift();
    else if (change.isDrift() || change.cause == ChangeCause::Both)
      stale.insert(change.function);
  if (!stale.empty())
    drift.add({test.path, 0, countOf(stale.size(), "function")});
  for (const auto &[function, isAffected] : added)
    if (!isAffected && !function.empty())
      unaffectedFunctions.add({test.path, 0, function.str()});
  for (const engine::LineEdit &edit : test.unnoticed)
    unnoticed.add(
        {test.path, edit.line,
         fmt::format("'{}' became '{}'", withSingleBlanks(edit.before),
                     withSingleBlanks(edit.after))});
}

void RunSummary::addChanges(const TestRecord &test) {
  std::set<std::pair<StringRef, OpcodeEdit>> counted;
  for (const FunctionChange &change : test.changes) {
    heldBack += change.heldBack ? 1 : 0;
    if (change.isDrift())
      continue;
    bool isCode = change.function != expectationsName;
    ++classes[static_cast<size_t>(change.changeClass)];
    if (isCode)
      ++codeClasses[static_cast<size_t>(change.changeClass)];
    else
      ++withChangedExpectations;
    for (const ReviewFlag &flag : change.flags)
      ++flags[static_cast<size_t>(flag.kind)];
    withChangedInput += change.inputChanged ? 1 : 0;
    if (change.isFlagged())
      flagged.add({test.path, change});
    else if (needsLook(change.changeClass))
      unflagged.add({test.path, change});
    if (isCode && change.isComparable()) {
      instructionsBefore += change.before;
      instructionsAfter += change.after;
    }
    for (const OpcodeEdit &edit : change.edits)
      if (counted.emplace(change.function, edit).second)
        ++edits[edit];
  }

  addWorst(flaggedTests, test, std::mem_fn(&FunctionChange::isFlagged),
           /*keepsFlags=*/true);
  addWorst(
      growth, test,
      [](const FunctionChange &change) {
        return change.changeClass == ChangeClass::More &&
               change.function != expectationsName;
      },
      /*keepsFlags=*/false);
}

size_t RunSummary::testCount() const {
  return std::accumulate(outcomes.begin(), outcomes.end(), size_t{0});
}

std::vector<std::pair<OpcodeEdit, size_t>>
RunSummary::commonEdits(size_t most) const {
  return commonest(edits, most);
}

std::vector<std::pair<CheckTextEdit, size_t>>
RunSummary::commonMends(size_t most) const {
  return commonest(mends, most);
}

} // namespace recheck::report
