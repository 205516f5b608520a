#include "LongLines.h"

#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

constexpr size_t mostDefinitions = 32;
constexpr StringLiteral greedy = ".*]]";
/// The regex and brackets that end a capture, in a check that was split into
/// `-SAME` lines. Unlike `.*`, this regex cannot run on into the next operand.
constexpr StringLiteral bounded = "[^,)]*]]";

bool endsInRegex(StringRef text) {
  size_t open = text.rfind("{{");
  return open != StringRef::npos && !text.substr(open).contains("}}");
}

/// Consumes `check` up to the comma after its next definition of a variable. If
/// that is the last definition, consumes all of `check`.
StringRef consumePiece(StringRef &check) {
  size_t comma = check.find(", ", check.find(greedy));
  while (comma != StringRef::npos && endsInRegex(check.take_front(comma)))
    comma = check.find(", ", comma + 1);
  if (check.find(greedy, comma) == StringRef::npos)
    return std::exchange(check, "");
  StringRef piece = check.take_front(comma + 1);
  check = check.drop_front(comma + 2);
  return piece;
}

} // namespace

void breakLongLines(merge::CheckBlockText &block) {
  auto isLong = [](StringRef check) {
    return check.size() > mostDefinitions * greedy.size() &&
           check.count(greedy) > mostDefinitions;
  };
  if (llvm::none_of(block.checks, isLong))
    return;
  for (const std::string &check : std::exchange(block.checks, {})) {
    if (!isLong(check)) {
      block.checks.push_back(check);
      continue;
    }
    StringRef rest = check;
    for (StringRef kind; !rest.empty(); kind = "-SAME: ")
      block.checks.push_back(kind.str() +
                             replaceAll(consumePiece(rest), greedy, bounded));
  }
}

bool continuesLongLine(StringRef pattern) { return pattern.contains(bounded); }

std::string rejoinLongLine(StringRef start, StringRef continuation) {
  return replaceAll((start + " " + continuation).str(), bounded, greedy);
}

} // namespace recheck::formats
