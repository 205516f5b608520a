#include "IrValues.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

#include <array>

namespace recheck::formats {
namespace {

using Naming = IrValueKind::Naming;

constexpr IrValueKind block{"BB", localSpace, ".*", Naming::Local};
constexpr IrValueKind value{"TMP", localSpace, ".*", Naming::Local};
constexpr IrValueKind attributes{"ATTR", '#', "[0-9]+"};
constexpr IrValueKind numberedGlobal{"GLOB", '@', "[0-9]+"};
constexpr IrValueKind namedGlobal{
    "GLOBNAMED", '@',
    R"([a-zA-Z0-9_$\"\\.-]*[a-zA-Z_$\"\\.-][a-zA-Z0-9_$\"\\.-]*)"};
constexpr IrValueKind metadata{"META", metadataSpace, "![0-9]+"};

struct MetadataAttachment {
  StringLiteral lead;
  IrValueKind valueClass;
};

constexpr MetadataAttachment attachment(StringLiteral lead,
                                        StringLiteral stem) {
  return {lead, {stem, metadataSpace, metadata.pattern}};
}

constexpr std::array attachments{
    attachment("!dbg ", "DBG"),
    attachment("!DIAssignID ", "DIASSIGNID"),
    attachment("!prof ", "PROF"),
    attachment("!tbaa ", "TBAA"),
    attachment("!tbaa.struct ", "TBAA_STRUCT"),
    attachment("!range ", "RNG"),
    attachment("!llvm.loop ", "LOOP"),
    attachment("!llvm.access.group ", "ACC_GRP"),
};

class IrValueScanner {
public:
  IrValueScanner(StringRef line, const testfile::Quirks &quirks,
                 std::vector<IrValueMention> &refs)
      : rest(line), quirks(quirks), refs(refs) {}

  void scanFunctionLine() {
    while (!rest.empty()) {
      // Try the patterns that are anchored to the start of a line after each
      // value too. LLVM's scripts search the rest of the line afresh, so their
      // `^` also matches there.
      if (takeAnchored())
        continue;
      while (!rest.empty() && !takeAnywhere())
        rest = rest.drop_front();
    }
  }

  void scanGlobalLine() {
    while (!rest.empty())
      if (!takeNumber("attributes #", attributes) &&
          !takeNumber("@", numberedGlobal) && !takeMetadata(0, metadata))
        rest = rest.drop_front();
  }

private:
  bool takeAnchored() {
    if (quirks.captureBlocks &&
        take(0, rest.take_while(languages::isNameChar), ":", block))
      return true;
    return takeNumber("attributes #", attributes) ||
           takeNumber("@", numberedGlobal) ||
           (rest.starts_with("@") &&
            take(1, rest.drop_front().take_while(isGlobalNameChar), "",
                 namedGlobal)) ||
           takeMetadata(0, metadata);
  }

  bool takeAnywhere() {
    switch (rest.front()) {
    case 'l':
      return quirks.captureBlocks && takeName("label %", block);
    case '%':
      return takeName("%", value);
    case '#':
      return takeNumber("#", attributes);
    case '@':
      return takeNumber("@", numberedGlobal);
    case '!':
      return takeAttachment();
    case ',':
    case ' ':
    case '(':
      return takeMetadata(1, metadata);
    default:
      return false;
    }
  }

  bool takeAttachment() {
    for (const MetadataAttachment &known : attachments)
      if (rest.starts_with(known.lead))
        return takeMetadata(known.lead.size(), known.valueClass);
    StringRef after = rest.drop_front();
    return !consumeWhile(after, [](char c) { return isLower(c) || c == '.'; })
                .empty() &&
           after.consume_front(" ") &&
           takeMetadata(rest.size() - after.size(), metadata);
  }

  bool takeName(StringRef lead, const IrValueKind &valueClass) {
    StringRef after = rest;
    return after.consume_front(lead) &&
           take(lead.size(), consumeWhile(after, languages::isNameChar), "",
                valueClass);
  }

  bool takeNumber(StringRef lead, const IrValueKind &valueClass) {
    StringRef after = rest;
    return after.consume_front(lead) &&
           take(lead.size(), consumeWhile(after, isDigit), "", valueClass);
  }

  /// Records a metadata number such as `!7`, if one follows the next `leadSize`
  /// characters. The `!` is part of the value's name.
  bool takeMetadata(size_t leadSize, const IrValueKind &valueClass) {
    StringRef after = rest.substr(leadSize);
    if (!after.consume_front("!"))
      return false;
    size_t digits = consumeWhile(after, isDigit).size();
    return digits != 0 &&
           take(leadSize, rest.substr(leadSize, digits + 1), "", valueClass);
  }

  /// Records a value if `tail` and a delimiter follow it, and moves past both.
  bool take(size_t leadSize, StringRef name, StringRef tail,
            const IrValueKind &valueClass) {
    StringRef after = rest.drop_front(leadSize + name.size());
    StringRef tailInLine = after.take_front(tail.size());
    if (name.empty() || !after.consume_front(tail) ||
        (!after.empty() && !isDelimiter(after.front())))
      return false;
    refs.push_back({&valueClass, rest.take_front(leadSize), name, tailInLine});
    rest = after.substr(1);
    return true;
  }

  bool isDelimiter(char c) const {
    return c == ',' || c == '(' || c == ')' || c == '}' || isBlank(c) ||
           (c == ']' && quirks.bracketEndsValue);
  }

  StringRef rest;
  const testfile::Quirks &quirks;
  std::vector<IrValueMention> &refs;
};

} // namespace

void scanFunctionLine(StringRef line, const testfile::Quirks &quirks,
                      std::vector<IrValueMention> &refs) {
  IrValueScanner(line, quirks, refs).scanFunctionLine();
}

void scanGlobalLine(StringRef line, const testfile::Quirks &quirks,
                    std::vector<IrValueMention> &refs) {
  IrValueScanner(line, quirks, refs).scanGlobalLine();
}

std::vector<StringRef> globalStems() {
  std::vector<StringRef> stems{attributes.stem, numberedGlobal.stem,
                               metadata.stem};
  for (const MetadataAttachment &known : attachments)
    stems.push_back(known.valueClass.stem);
  return stems;
}

bool isGlobalNameChar(char c) {
  return languages::isNameChar(c) || c == '"' || c == '\\';
}

StringRef withoutComment(StringRef line) {
  size_t start = line.find(';');
  return start == StringRef::npos ? line : line.take_front(start).rtrim();
}

} // namespace recheck::formats
