#include "recheck/languages/assembly/Statements.h"

#include "recheck/languages/Languages.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Document.h"

#include "llvm/ADT/StringSet.h"

namespace recheck::languages {
namespace {

StringRef directiveOf(StringRef line) {
  consumeWhile(line, isBlank);
  return line.consume_front(".") ? consumeWhile(line, isWordChar) : "";
}

/// Finds the extent of blocks of assembly, such as `.macro` to `.endm`.
class AsmBlockFinder {
public:
  explicit AsmBlockFinder(ArrayRef<Line> lines) {
    // Learn the target's own block directives from their ends:
    // `.end_amdhsa_kernel` shows that `.amdhsa_kernel` opens a block.
    for (const Line &line : lines)
      if (StringRef name = directiveOf(line.text); name.consume_front("end_"))
        openers.insert(name);
  }

  /// How many of `lines` belong to the block that the first line opens. Gives 1
  /// if it opens none, or if the block never closes.
  size_t extent(ArrayRef<Line> lines) const {
    int depth = 0;
    bool inComment = false;
    for (auto [index, line] : llvm::enumerate(lines)) {
      StringRef name = directiveOf(line.text);
      if (!inComment && !name.empty())
        depth += nesting(name.lower());
      inComment = endsInComment(line.text, inComment);
      if (depth <= 0 && !inComment)
        return index + 1;
    }
    return 1;
  }

private:
  int nesting(StringRef name) const {
    if (openers.contains(name))
      return 1;
    bool closes = name.starts_with("end_") || name == "endm" ||
                  name == "endmacro" || name == "endr";
    return closes ? -1 : 0;
  }

  static bool endsInComment(StringRef line, bool inComment) {
    for (size_t at = line.find('*'); at != StringRef::npos;
         at = line.find('*', at + 1)) {
      StringRef before = line.take_front(at);
      if (inComment)
        inComment = !line.substr(at).starts_with("*/");
      else
        inComment = before.consume_back("/") && !before.contains("//") &&
                    before.count('"') % 2 == 0;
    }
    return inComment;
  }

  llvm::StringSet<> openers{"macro", "rept", "rep", "irp", "irpc"};
};

bool startsComment(StringRef text) {
  return startsWithAny(text, {"#", ";", "//"});
}

} // namespace

bool AsmStatement::isComment() const {
  return lines.size() == 1 && startsComment(text());
}

bool AsmStatement::isInstruction() const {
  StringRef line = text();
  return lines.size() == 1 &&
         (isWordChar(line.front()) ||
          (line.size() > 1 && (line[0] == '[' || line[0] == '{')));
}

bool holdsAssembly(StringRef path) {
  return path.ends_with_insensitive(".s") || path.ends_with(".asm");
}

bool holdsBytes(StringRef path) { return path.ends_with(".txt"); }

bool isSourceLine(StringRef line, StringRef comment) {
  consumeWhile(line, isBlank);
  return !line.empty() && !line.starts_with(comment) &&
         !(startsComment(line) && line.contains(':'));
}

bool reservesPrefix(const Line &line, const filecheck::Directive &check) {
  return check.kind == filecheck::DirectiveKind::Not &&
         StringRef(line.text).starts_with("#");
}

AsmStatements findStatements(ArrayRef<Line> lines, StringRef path) {
  StringRef comment = assemblyByStatement().comment(path);
  AsmBlockFinder blocks(lines);
  AsmStatements statements;
  while (!lines.empty()) {
    size_t size = 1;
    if (isSourceLine(lines.front().text, comment)) {
      AsmStatement &statement =
          statements.emplace_back(AsmStatement{lines.take_front()});
      if (!statement.isComment())
        size = blocks.extent(lines);
      statement.lines = lines.take_front(size);
    }
    lines = lines.drop_front(size);
  }
  return statements;
}

const AsmStatements &statementsOf(const SourceWithChecks &context) {
  return context.once(+[](const SourceWithChecks &all) {
    return findStatements(all.lines, all.path);
  });
}

} // namespace recheck::languages
