#include "ExpectationChanges.h"

#include "recheck/engine/Model.h"
#include "recheck/languages/Expectations.h"
#include "recheck/report/MarkedDiff.h"
#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

using languages::VerifyExpectation;

/// The expectations that some RUN line of a test reads.
struct ExpectationsReadByRunLines {
  explicit ExpectationsReadByRunLines(StringRef text) {
    Diagnostics unreadable;
    engine::Model model = engine::readText(text, unreadable);
    std::vector<lit::VerifyCall> calls = findVerifyCalls(model.plan);
    for (const lit::VerifyCall &call : calls)
      runLines.push_back(model.plan.steps[call.step].line);
    if (calls.empty())
      return;
    for (const VerifyExpectation &each :
         languages::findExpectations(text, calls.front().verifier))
      if (llvm::any_of(calls, [&](const lit::VerifyCall &call) {
            return llvm::is_contained(call.prefixes, each.prefix);
          })) {
        all.push_back(each);
        spellings.push_back(withSingleBlanks(each.whole));
        // The key leaves out a line offset such as `@+1`, which changes
        // whenever lines come or go in between.
        keys.push_back(fmt::format("{}-{} {} {} {}", each.prefix, each.severity,
                                   each.count, each.location.contains('*'),
                                   each.text()));
      }
  }

  std::vector<unsigned> runLines;
  std::vector<VerifyExpectation> all;
  std::vector<std::string> spellings;
  std::vector<std::string> keys;
};

unsigned countExpected(ArrayRef<VerifyExpectation> expectations) {
  unsigned count = 0;
  for (const VerifyExpectation &each : expectations)
    count += each.severity == languages::noDiagnostics ? 0 : each.leastCount();
  return count;
}

/// Finds an `expected-*` comment of `olds` that the change loses, or null. A
/// comment is lost if `news`, which replace `olds`, expect fewer diagnostics,
/// and no comment `added` elsewhere in the test expects the same text.
const VerifyExpectation *findLost(ArrayRef<VerifyExpectation> olds,
                                  ArrayRef<VerifyExpectation> news,
                                  ArrayRef<VerifyExpectation> added) {
  if (countExpected(olds) <= countExpected(news))
    return nullptr;
  const VerifyExpectation *lost =
      llvm::find_if(olds, [&](const VerifyExpectation &old) {
        return old.severity != languages::noDiagnostics &&
               llvm::none_of(added, [&](const VerifyExpectation &each) {
                 return each.text() == old.text() &&
                        each.leastCount() >= old.leastCount();
               });
      });
  return lost == olds.end() ? nullptr : lost;
}

/// The first words of a text, which tell one kind of diagnostic from another.
std::string subjectOf(StringRef text) {
  constexpr size_t mostWords = 3;
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text.split('\'').first, words);
  return llvm::join(ArrayRef(words).take_front(mostWords), " ");
}

} // namespace

std::optional<FunctionChange> compareExpectations(StringRef before,
                                                  StringRef after) {
  if (!before.contains("-verify") && !after.contains("-verify"))
    return std::nullopt;
  ExpectationsReadByRunLines olds(before);
  ExpectationsReadByRunLines news(after);
  std::vector<DiffRange> ranges =
      diffSequences(llvm::to_vector_of<StringRef>(olds.keys),
                    llvm::to_vector_of<StringRef>(news.keys));
  if (ranges.empty())
    return std::nullopt;

  FunctionChange change{.function = expectationsName.str(),
                        .runLines = news.runLines,
                        .changeClass = ChangeClass::Different,
                        .before = countExpected(olds.all),
                        .after = countExpected(news.all)};
  if (olds.all.empty() || news.all.empty())
    change.changeClass =
        olds.all.empty() ? ChangeClass::Added : ChangeClass::Removed;
  else if (change.before != change.after)
    change.changeClass =
        change.before < change.after ? ChangeClass::More : ChangeClass::Fewer;

  std::vector<VerifyExpectation> added;
  for (const DiffRange &range : ranges)
    llvm::append_range(added,
                       ArrayRef(news.all).slice(range.newStart, range.newSize));
  for (const DiffRange &range : ranges) {
    if (!change.diff.empty())
      change.diff.emplace_back("@");
    for (size_t index = range.oldStart; index < range.oldEnd(); ++index)
      change.diff.push_back("-" + olds.spellings[index]);
    for (size_t index = range.newStart; index < range.newEnd(); ++index)
      change.diff.push_back("+" + news.spellings[index]);
    const VerifyExpectation *lost = findLost(
        ArrayRef(olds.all).slice(range.oldStart, range.oldSize),
        ArrayRef(news.all).slice(range.newStart, range.newSize), added);
    if (lost != nullptr && change.flags.empty())
      change.flags.push_back({ReviewFlagKind::ChecksLost, ReviewFlag::Side::Old,
                              lost->commentLine,
                              withSingleBlanks(lost->whole)});
  }
  change.gist = llvm::join(change.diff, "\n");
  return change;
}

std::optional<std::vector<CheckTextEdit>>
editsOfExpectations(const engine::LineEdit &edit) {
  // Prepare both lines for the parser of clang's `expected-*` comments. Add
  // `//`, since a line may continue a comment, and turn MLIR's `error @+1` into
  // clang's `error@+1`.
  std::string before = "// " + replaceAll(edit.before, " @", "@");
  std::string after = "// " + replaceAll(edit.after, " @", "@");
  std::vector<VerifyExpectation> olds =
      languages::findExpectations(before, lit::VerifierKind::Clang);
  std::vector<VerifyExpectation> news =
      languages::findExpectations(after, lit::VerifierKind::Clang);
  if (olds.empty() && news.empty())
    return std::nullopt;
  std::vector<CheckTextEdit> edits;
  if (olds.size() != news.size())
    return edits;
  for (auto [old, now] : llvm::zip_equal(olds, news)) {
    if (old.severity != now.severity)
      edits.push_back(
          {old.severity.str(), now.severity.str(), subjectOf(now.spelling)});
    for (auto [from, to] : differences(old.spelling, now.spelling))
      edits.push_back({from.trim().str(), to.trim().str()});
  }
  return edits;
}

} // namespace recheck::report
