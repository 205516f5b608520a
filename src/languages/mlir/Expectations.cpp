#include "Expectations.h"

#include "recheck/support/Text.h"

namespace recheck::languages::mlir {
namespace {

/// Indices of lines.
struct Expectation {
  size_t comment;
  size_t target;
};

/// What follows `expected-error` or the like, if `line` has it.
std::optional<StringRef> expectationIn(StringRef line) {
  while (line.contains("expected-")) {
    line = line.split("expected-").second;
    if (llvm::is_contained({"error", "warning", "remark", "note"},
                           consumeWhile(line, isLower))) {
      line.consume_front("-re");
      return line.ltrim();
    }
  }
  return std::nullopt;
}

std::vector<Expectation> findExpectations(ArrayRef<Line> lines) {
  std::vector<Expectation> found;
  // `@above` and `@below` pass over other such comments, and nothing else.
  size_t lastOther = 0;
  std::vector<size_t> waiting;
  for (auto [index, line] : llvm::enumerate(lines)) {
    std::optional<StringRef> place = expectationIn(line.text);
    if (!place) {
      lastOther = index;
      for (size_t comment : std::exchange(waiting, {}))
        found.push_back({comment, index});
      continue;
    }
    unsigned offset = 0;
    if (place->starts_with("@below"))
      waiting.push_back(index);
    else if (place->starts_with("@above"))
      found.push_back({index, lastOther});
    else if (place->consume_front("@+") && !place->consumeInteger(10, offset))
      found.push_back({index, std::min(index + offset, lines.size() - 1)});
    else if (place->consume_front("@-") && !place->consumeInteger(10, offset))
      found.push_back({index, index - std::min<size_t>(offset, index)});
    else
      found.push_back({index, index});
  }
  return found;
}

} // namespace

std::vector<size_t> findSafePlaces(ArrayRef<Line> lines) {
  // How far down the stretches reach that start at each line.
  std::vector<size_t> reach(lines.size() + 1);
  for (auto [comment, target] : findExpectations(lines)) {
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
    for (auto [comment, target] : findExpectations(lines))
      numbers.emplace_back(lines[comment].number, lines[target].number);
    return numbers;
  };
  return numbersIn(before) == numbersIn(after);
}

} // namespace recheck::languages::mlir
