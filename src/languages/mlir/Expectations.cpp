#include "Expectations.h"

#include "recheck/languages/Expectations.h"
#include "recheck/testfile/TestFile.h"

namespace recheck::languages::mlir {
namespace {

/// The indices of an expectation's line, and of the line that it points to.
struct ExpectationAndTargetLine {
  size_t comment;
  size_t target;
};

std::vector<ExpectationAndTargetLine> findTargets(ArrayRef<Line> lines) {
  std::vector<ExpectationAndTargetLine> found;
  if (llvm::none_of(lines, [](const Line &line) {
        return StringRef(line.text).contains("expected-");
      }))
    return found;
  std::string text = testfile::textOf(lines);
  for (const VerifyExpectation &each :
       findExpectations(text, lit::VerifierKind::Mlir))
    if (each.target != 0)
      found.push_back({each.commentLine - 1,
                       std::min<size_t>(each.target, lines.size()) - 1});
  return found;
}

} // namespace

std::vector<size_t> findSafePlaces(ArrayRef<Line> lines) {
  // An `expected-*` comment and its target line form a span, which checks must
  // not split. For each line, this has the end of the longest span that starts
  // there.
  std::vector<size_t> reach(lines.size() + 1);
  for (auto [comment, target] : findTargets(lines)) {
    size_t &end = reach[std::min(comment, target)];
    end = std::max({end, comment, target});
  }
  std::vector<size_t> places(lines.size() + 1);
  for (size_t index = 1, end = 0; index < places.size(); ++index) {
    end = std::max(end, reach[index - 1]);
    places[index] = index <= end ? places[index - 1] : index;
  }
  return places;
}

bool keepsExpectations(ArrayRef<Line> before, ArrayRef<Line> after) {
  auto numbersIn = [](ArrayRef<Line> lines) {
    std::vector<std::pair<unsigned, unsigned>> numbers;
    for (auto [comment, target] : findTargets(lines))
      numbers.emplace_back(lines[comment].number, lines[target].number);
    return numbers;
  };
  return numbersIn(before) == numbersIn(after);
}

} // namespace recheck::languages::mlir
