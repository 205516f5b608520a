#include "recheck/languages/mlir/ParsedSource.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Ownership.h"

namespace recheck::languages::mlir {
namespace {

constexpr StringLiteral chunkWord = "chunk ";

StringRef codeIn(StringRef line, StringRef path) {
  if (path.ends_with(".ll"))
    return withoutIrComment(line).rtrim();
  return path.ends_with(".mlir") ? withoutComment(line) : "";
}

std::vector<ParsedMlirSource::Chunk> readChunks(ArrayRef<Line> lines,
                                                StringRef path) {
  std::vector<ParsedMlirSource::Chunk> chunks(1);
  MlirBracketTracker reader;
  for (auto [index, line] : llvm::enumerate(lines)) {
    StringRef text = line.text;
    StringRef code = codeIn(text, path);
    if (!code.empty())
      chunks.back().statements.push_back(reader.read(code, index));
    if (text.contains(splitMarker)) {
      chunks.back().end = index;
      chunks.emplace_back();
      reader = {};
    }
  }
  chunks.back().end = lines.size();
  return chunks;
}

std::shared_ptr<const ParsedMlirSource>
readSource(const SourceWithChecks &context) {
  return std::make_shared<const ParsedMlirSource>(context.lines, context.path);
}

} // namespace

ParsedMlirSource::ParsedMlirSource(ArrayRef<Line> lines, StringRef path)
    : allChunks(readChunks(lines, path)) {
  for (auto [index, chunk] : llvm::enumerate(allChunks)) {
    chunk.items = findItems(chunk.statements);
    if (path.ends_with(".ll"))
      std::erase_if(chunk.items, [](const MlirTopLevelItem &item) {
        return item.sort != MlirTopLevelItem::Sort::Symbol;
      });
    for (const MlirTopLevelItem &item : chunk.items)
      if (item.sort != MlirTopLevelItem::Sort::Aliases) {
        byName[item.name].push_back(allDefinitions.size());
        allDefinitions.push_back({&item, index});
      }
  }
  std::map<std::pair<size_t, StringRef>, unsigned> counts;
  for (auto [index, definition] : llvm::enumerate(allDefinitions)) {
    StringRef name = definition.item->name;
    definition.unit =
        unitName(name, definition.chunk, counts[{definition.chunk, name}]++);
    byUnit[definition.unit] = index;
  }
}

const ParsedMlirSource &ParsedMlirSource::of(const SourceWithChecks &context) {
  return *context.once(readSource);
}

ArrayRef<size_t> ParsedMlirSource::definitionsOf(StringRef name) const {
  auto found = byName.find(name);
  if (found == byName.end())
    return {};
  return found->second;
}

const ParsedMlirSource::Definition *
ParsedMlirSource::definitionOfUnit(StringRef unit) const {
  auto found = byUnit.find(unit);
  return found == byUnit.end() ? nullptr : &allDefinitions[found->second];
}

std::string ParsedMlirSource::unitName(StringRef name, size_t chunk,
                                       unsigned ordinal) const {
  ArrayRef<size_t> same = definitionsOf(name);
  bool isOnly = ordinal == 0 && same.size() == 1 &&
                allDefinitions[same.front()].chunk == chunk;
  std::vector<std::string> details;
  if (allChunks.size() > 1 && !isOnly)
    details.push_back(nameOfChunk(chunk));
  if (ordinal > 0)
    details.push_back(fmt::format("no. {}", ordinal + 1));
  return testfile::qualifiedName(name, llvm::join(details, ", "));
}

std::string ParsedMlirSource::nameOfChunk(size_t chunk) {
  return fmt::format("{}{}", chunkWord, chunk + 1);
}

size_t ParsedMlirSource::chunkOfUnit(StringRef unit) const {
  if (const Definition *definition = definitionOfUnit(unit))
    return definition->chunk;
  StringRef number = unit.rsplit(chunkWord).second;
  size_t chunk = 1;
  number.consumeInteger(10, chunk);
  return std::clamp<size_t>(chunk, 1, allChunks.size()) - 1;
}

} // namespace recheck::languages::mlir
