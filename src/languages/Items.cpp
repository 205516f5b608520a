#include "recheck/languages/Items.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/languages/mir/MirSyntax.h"
#include "recheck/languages/mlir/ParsedSource.h"
#include "recheck/support/Text.h"

namespace recheck::languages {
namespace {

class SourceItemListBuilder {
public:
  /// Adds the line at `index` to the top-level item, such as a function, that
  /// is being read.
  void add(size_t index, StringRef code) {
    if (open.code.empty())
      open.firstCode = index;
    open.code.append(code.trim()).push_back('\n');
    open.end = index + 1;
  }

  void close() {
    if (!open.code.empty())
      items.push_back(std::exchange(open, {.begin = open.end}));
  }

  std::vector<SourceItem> finish() && {
    close();
    return std::move(items);
  }

  SourceItem open;

private:
  std::vector<SourceItem> items;
};

/// How many more brackets `code` opens than it closes, outside its strings.
int countOpenBrackets(StringRef code) {
  int depth = 0;
  while (!(code = code.substr(code.find_first_of("\"(){}"))).empty()) {
    if (code.front() == '"') {
      mlir::consumeString(code);
      continue;
    }
    depth += code.front() == '(' || code.front() == '{' ? 1 : -1;
    code = code.drop_front();
  }
  return depth;
}

/// Reads the lines from `first` to `end` as IR.
void addIrItems(ArrayRef<Line> lines, size_t first, size_t end,
                SourceItemListBuilder &list) {
  IrDefinitionFinder reader;
  int depth = 0;
  for (size_t index = first; index < end; ++index) {
    StringRef code = withoutIrComment(lines[index].text).trim();
    if (code.empty() || lines[index].inLiteral)
      continue;
    std::optional<IrDefineLine> definition = reader.read(code);
    // Start a new item at each `define`, even if a bracket is open. A stray
    // bracket in text that is not IR must not hide the functions below it.
    if (reader.atDefine()) {
      list.close();
      depth = 0;
    }
    list.add(index, code);
    if (definition)
      list.open.function = definition->name();
    depth += countOpenBrackets(code);
    if (depth <= 0 &&
        (code.ends_with("}") || !list.open.code.starts_with("define"))) {
      list.close();
      depth = 0;
    }
  }
  list.close();
}

void addMirItems(ArrayRef<Line> lines, SourceItemListBuilder &list) {
  auto isAtMargin = [](const Line &line) {
    return !line.text.empty() && !isBlank(line.text.front());
  };
  for (size_t index = 0; index < lines.size(); ++index) {
    StringRef text = StringRef(lines[index].text).rtrim();
    if (text.starts_with("---"))
      list.close();
    if (StringRef code = withoutIrComment(text).trim();
        !code.empty() && !code.starts_with("#"))
      list.add(index, code);
    if (text.starts_with("name:"))
      list.open.function = parseMirName(text);
    // Leave the closing `...` out of the item's code, since a file may omit it
    // for its last document.
    if (text == "...")
      list.open.code.resize(list.open.code.size() - text.size() - 1);
    if (text.starts_with("--- |")) {
      size_t end = llvm::find_if(lines.drop_front(index + 1), isAtMargin) -
                   lines.begin();
      addIrItems(lines, index + 1, end, list);
      index = end - 1;
    }
  }
}

void addMlirItems(ArrayRef<Line> lines, SourceItemListBuilder &list) {
  mlir::ParsedMlirSource source(lines, ".mlir");
  for (const mlir::ParsedMlirSource::Chunk &chunk : source.chunks()) {
    ArrayRef<mlir::MlirTopLevelItem> items = chunk.items;
    for (const mlir::MlirCodeLine &statement : chunk.statements) {
      list.add(statement.line, statement.text);
      // The opening and closing lines of a bare `module {` lie outside all MLIR
      // items, so each is listed by itself.
      bool isInItem =
          !items.empty() && &statement >= items.front().statements.begin();
      if (isInItem && &statement != &items.front().statements.back())
        continue;
      if (isInItem && isSignature(list.open.code))
        list.open.function = items.front().name;
      items = items.drop_front(isInItem ? 1 : 0);
      list.close();
    }
  }
}

/// The name of the C function that `code` defines: `f` for
/// `__attribute__((cold)) int *f(int a) { ... }`.
StringRef functionOfC(StringRef code) {
  StringRef head = code.split('{').first;
  while (head.split("))").second.contains('('))
    head = head.split("))").second;
  head = head.contains('(') ? head.split('(').first.rtrim() : "";
  return head.substr(head.find_last_of(" *&\n") + 1);
}

void addCItems(ArrayRef<Line> lines, SourceItemListBuilder &list) {
  int depth = 0;
  for (auto [index, line] : llvm::enumerate(lines)) {
    // Use MLIR's function to strip the comment from this line of C. The two
    // languages have the same strings and `//` comments.
    StringRef code = mlir::withoutComment(line.text).trim();
    if (code.empty())
      continue;
    list.add(index, code);
    depth += countOpenBrackets(code);
    if (depth == 0 && code.ends_with("}"))
      list.open.function = functionOfC(list.open.code);
    if (depth == 0 && (code.ends_with("}") || code.ends_with(";") ||
                       list.open.code.starts_with("#")))
      list.close();
  }
}

} // namespace

SourceSyntax findSyntax(ArrayRef<Line> lines) {
  bool hasDocument = false;
  SourceSyntax syntax = SourceSyntax::IR;
  for (const Line &line : lines) {
    StringRef text = StringRef(line.text).ltrim();
    hasDocument |= line.text.starts_with("---");
    if (hasDocument && line.text.starts_with("name:"))
      return SourceSyntax::MIR;
    if (!hasDocument && isSignature(text) && text.contains('@'))
      return text.starts_with("define") ? SourceSyntax::IR : SourceSyntax::MLIR;
    if (text.starts_with("// RUN:"))
      syntax = SourceSyntax::C;
  }
  return syntax;
}

std::vector<SourceItem> findItems(ArrayRef<Line> lines, SourceSyntax syntax) {
  SourceItemListBuilder list;
  switch (syntax) {
  case SourceSyntax::IR:
    addIrItems(lines, 0, lines.size(), list);
    break;
  case SourceSyntax::MIR:
    addMirItems(lines, list);
    break;
  case SourceSyntax::MLIR:
    addMlirItems(lines, list);
    break;
  case SourceSyntax::C:
    addCItems(lines, list);
    break;
  }
  return std::move(list).finish();
}

bool isSignature(StringRef text) {
  // Each dialect of MLIR has its own word, as in `func.func private @f(`.
  StringRef word = text.take_until(isBlank).split("{{").first;
  return word == "define" ||
         (!word.empty() && isAlpha(word.front()) &&
          (word.ends_with_insensitive("func") ||
           (word.ends_with("module") && text.contains('@'))));
}

} // namespace recheck::languages
