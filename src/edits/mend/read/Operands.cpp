#include "Operands.h"

#include "CheckList.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits::mending {
namespace {

/// The most lines that mention an operand that are searched for its definition.
constexpr size_t maxMentions = 2000;

StringRef firstWordOf(StringRef operand) {
  return operand.drop_until(isWordChar).take_while(isWordChar);
}

bool opensWith(StringRef line, StringRef operand,
               ArrayRef<StringLiteral> followers) {
  return line.consume_front(operand) && startsWithAny(line, followers);
}

} // namespace

std::vector<OutputSpan> operandsIn(const IndexedOutput &output,
                                   OutputSpan span) {
  OutputSpan line = output.line(output.lineOf(span.begin));
  StringRef text = output.text();
  std::vector<OutputSpan> operands;
  for (size_t at = line.begin; at < span.end;) {
    size_t end = at + (isSigil(text[at]) || text[at] == '$');
    // A dash continues a `%` name, since LLVM allows `%a-b`. In any other
    // operand it is a minus sign.
    auto continues = [&](char c) {
      return isWordChar(c) ||
             (c == '.' && !consistsOf(text.slice(at + 1, end), isDigit)) ||
             (c == '-' && text[at] == '%');
    };
    while (end < line.end && continues(text[end]))
      ++end;
    if (OutputSpan operand{at, end};
        operand.overlaps(span) &&
        llvm::any_of(output.text(operand), isWordChar))
      operands.push_back(operand);
    at = std::max(end, at + 1);
  }
  return operands;
}

std::optional<size_t> definingLine(const IndexedOutput &output,
                                   StringRef operand, size_t line) {
  ArrayRef<unsigned> lines = output.linesWith(firstWordOf(operand));
  lines = ArrayRef(lines.begin(), llvm::upper_bound(lines, line))
              .take_back(maxMentions);
  for (size_t index : llvm::reverse(lines)) {
    StringRef text = output.text(output.trimmedLine(index));
    if (opensWith(text, operand, {" =", ":"}))
      return index;
    if (!text.contains(" = ") && llvm::any_of(operand, llvm::isAlpha) &&
        opensWith(text.split(' ').second, operand, {","}))
      return index;
  }
  return std::nullopt;
}

std::optional<size_t> firstMention(const IndexedOutput &output,
                                   StringRef operand, OutputSpan range) {
  for (size_t line :
       output.linesWith(firstWordOf(operand), output.lineOf(range.begin))
           .take_front(maxMentions)) {
    OutputSpan whole = output.line(line);
    if (whole.end > range.end)
      break;
    if (whole.begin >= range.begin &&
        llvm::any_of(operandsIn(output, whole), [&](OutputSpan span) {
          return output.text(span) == operand;
        }))
      return line;
  }
  return std::nullopt;
}

bool isNumbered(const IndexedOutput &output, StringRef operand) {
  if (!isSigil(operand.front()) || !consistsOf(operand.drop_front(), isDigit))
    return false;
  std::string definition = (operand + " = ").str();
  return operand.front() == '%' ||
         llvm::any_of(
             output.linesWith(operand.drop_front()).take_back(maxMentions),
             [&](size_t line) {
               return output.text(output.line(line)).contains(definition);
             });
}

} // namespace recheck::edits::mending
