#include "Messages.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"

#include <optional>

namespace recheck::formats::mc {
namespace {

/// Removes `:12` from the end of `text`, and gives the digits.
StringRef consumeLastNumber(StringRef &text) {
  auto [rest, digits] = text.rsplit(':');
  if (!consistsOf(digits, isDigit))
    return "";
  text = rest;
  return digits;
}

/// Reads `FILE:LINE:COLUMN: SEVERITY: TEXT` from the end of `line`.
std::optional<AssemblerMessage> parseHeadline(StringRef line, StringRef path) {
  for (size_t at = line.find(": "); at != StringRef::npos;
       at = line.find(": ", at + 1)) {
    AssemblerMessage message{.whole = line, .text = line.substr(at + 2)};
    StringRef file = line.take_front(at);
    if (!startsWithAny(message.text, {"error: ", "warning: ", "note: "}) ||
        consumeLastNumber(file).getAsInteger(10, message.column))
      continue;
    message.lineDigits = consumeLastNumber(file);
    if (file.consume_back(path) || file.consume_back("<stdin>"))
      message.lineDigits.getAsInteger(10, message.line);
    else if (!file.consume_back("<instantiation>") &&
             !file.consume_back("<unknown>"))
      file = "";
    message.whole = line.drop_front(file.size());
    return message;
  }
  return std::nullopt;
}

bool isCaretLine(StringRef line) {
  return line.contains('^') && line.ltrim(" ~^").empty();
}

} // namespace

std::vector<AssemblerMessage> findMessages(StringRef output, StringRef path) {
  std::vector<AssemblerMessage> messages;
  if (!output.contains(": error: ") && !output.contains(": warning: "))
    return messages;
  while (!output.empty()) {
    const char *end = output.end();
    std::optional<AssemblerMessage> message =
        parseHeadline(consumeLine(output), path);
    if (!message)
      continue;
    StringRef rest = output;
    if (StringRef quoted = consumeLine(rest); isCaretLine(consumeLine(rest))) {
      message->quotedSource = quoted;
      output = rest;
    }
    const char *start = message->whole.begin();
    message->whole = StringRef(start, end - start).drop_back(output.size());
    messages.push_back(*message);
  }
  return messages;
}

std::string withoutMessages(StringRef output,
                            ArrayRef<AssemblerMessage> messages) {
  std::string printed;
  const char *copied = output.begin();
  for (const AssemblerMessage &message : messages) {
    printed.append(copied, message.whole.begin());
    copied = message.whole.end();
  }
  return printed.append(copied, output.end());
}

std::optional<std::string> renumberMessages(StringRef output, StringRef path,
                                            ArrayRef<Line> after) {
  std::vector<AssemblerMessage> messages = findMessages(output, path);
  if (messages.empty())
    return std::nullopt;
  llvm::DenseMap<unsigned, size_t> moved;
  for (auto [index, line] : llvm::enumerate(after))
    if (!line.isAdded())
      moved[line.number] = index + 1;
  std::string text;
  const char *copied = output.begin();
  for (const AssemblerMessage &message : messages)
    if (size_t line = moved.lookup(message.line); line != 0) {
      text.append(copied, message.lineDigits.begin());
      text += std::to_string(line);
      copied = message.lineDigits.end();
    }
  return text.append(copied, output.end());
}

} // namespace recheck::formats::mc
