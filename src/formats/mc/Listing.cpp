#include "Listing.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace recheck::formats::mc {
namespace {

/// Whether `line` looks like `.text`. Old releases open every output with that
/// line, so the script never checks it.
bool namesTextSection(StringRef line) {
  return line.starts_with(".") && line.contains("text");
}

bool sameButForBlanks(StringRef a, StringRef b) {
  auto visible = [](StringRef text) {
    return llvm::make_filter_range(text, [](char c) { return c > ' '; });
  };
  return a == b || llvm::equal(visible(a), visible(b));
}

using Bytes = llvm::SmallVector<uint8_t, 16>;

/// Reads a list of bytes such as `0x0f, 0x1f`, up to the first word that is no
/// byte.
Bytes parseBytes(StringRef text) {
  Bytes bytes;
  while (true) {
    consumeWhile(text, [](char c) { return c == ',' || isBlank(c); });
    StringRef word = consumeWhile(text, isWordChar);
    uint8_t byte = 0;
    bool isHexPair = word.size() == 4 && word[1] == 'x' &&
                     llvm::tryGetHexFromNibbles(word[2], word[3], byte);
    if (!isHexPair && word.getAsInteger(0, byte))
      return bytes;
    bytes.push_back(byte);
  }
}

} // namespace

std::vector<StringRef> splitInstructions(StringRef printed) {
  std::vector<StringRef> instructions;
  while (!printed.empty()) {
    StringRef line = consumeLine(printed);
    StringRef text = line;
    consumeWhile(text, isBlank);
    if (text.empty() || (instructions.empty() && namesTextSection(text)))
      continue;
    if (!instructions.empty() && line.front() == ' ' &&
        StringRef("#;/@!|").contains(text.front()))
      instructions.back() = spanning(instructions.back(), line);
    else
      instructions.push_back(line);
  }
  return instructions;
}

std::string stripListing(StringRef printed) {
  std::string lines;
  bool gap = false;
  while (!printed.empty()) {
    StringRef line = consumeLine(printed);
    consumeWhile(line, isBlank);
    if (line.empty() || namesTextSection(line)) {
      gap = true;
      continue;
    }
    if (!lines.empty())
      lines += gap ? "\n\n" : "\n";
    lines += line;
    gap = false;
  }
  return lines;
}

void placeMessages(ArrayRef<AssemblerMessage> messages,
                   ArrayRef<languages::AsmStatement> statements,
                   function_ref<unsigned(unsigned)> testLine,
                   StatementOutputs &responses) {
  while (!messages.empty()) {
    const AssemblerMessage &message = messages.consume_front();
    // A message from inside a macro belongs to the line that called the macro,
    // which the last "macro instantiation" note gives.
    const AssemblerMessage *place = &message;
    while (!messages.empty() && messages.front().isNote())
      if (const AssemblerMessage &note = messages.consume_front();
          message.line == 0 && note.text.contains("macro instantiation"))
        place = &note;

    unsigned number = testLine(place->line);
    const languages::AsmStatement *statement = llvm::partition_point(
        statements, [&](const languages::AsmStatement &candidate) {
          return candidate.lines.back().number < number;
        });
    // Ignore a message unless the source line that it quotes is the test's line
    // of that number. It may come from a later stage of the pipeline, which
    // reads another input.
    if (statement == statements.end() ||
        llvm::none_of(statement->lines, [&](const Line &line) {
          return line.number == number &&
                 sameButForBlanks(line.text, place->quotedSource);
        }))
      continue;

    McOutputForStatement &response = responses[statement - statements.begin()];
    if (response.messages.empty())
      response.column = message.column;
    else
      response.messages += '\n';
    if (place == &message)
      response.messages +=
          std::to_string(number) + ":" + std::to_string(message.column) + ": ";
    response.messages += message.text;
    response.rejected |= startsWithAny(
        message.text, {"error: ", "warning: invalid instruction encoding"});
  }
}

bool placeByCounting(ArrayRef<StringRef> instructions,
                     ArrayRef<languages::AsmStatement> statements,
                     StatementOutputs &responses) {
  std::vector<McOutputForStatement *> printing;
  for (auto [statement, response] : llvm::zip(statements, responses)) {
    if (response.rejected || statement.isComment())
      continue;
    if (!statement.isInstruction())
      return false;
    printing.push_back(&response);
  }
  if (printing.size() != instructions.size())
    return false;
  for (auto [response, instruction] : llvm::zip(printing, instructions))
    response->printed = stripListing(instruction);
  return true;
}

bool decodedLineByLine(ArrayRef<languages::AsmStatement> statements,
                       ArrayRef<McOutputForStatement> responses) {
  // Set if the disassembler may have consumed more or fewer bytes for the
  // previous line than that line has.
  bool inDoubt = false;
  for (auto [statement, response] : llvm::zip(statements, responses)) {
    StringRef text = statement.text();
    if (text.starts_with("[") && text.contains(']')) {
      inDoubt = false;
      continue;
    }
    Bytes source = parseBytes(text);
    Bytes encoding =
        parseBytes(StringRef(response.printed).split("encoding: [").second);
    bool startsAfresh =
        response.rejected
            ? response.column ==
                  indentOf(statement.lines.front().text).size() + 1
            : source == encoding;
    if (inDoubt && !startsAfresh)
      return false;
    inDoubt = source.size() != encoding.size();
  }
  return true;
}

} // namespace recheck::formats::mc
