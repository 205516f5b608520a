// An MLIR test's source, cut into `-split-input-file` chunks and their
// top-level operations, with a unique name for each that gets checks.
#pragma once

#include "recheck/languages/Context.h"
#include "recheck/languages/mlir/Items.h"

namespace recheck::languages::mlir {

class ParsedMlirSource {
public:
  /// What lies between two split markers.
  struct Chunk {
    /// The index of the line after the chunk's last line.
    size_t end = 0;
    std::vector<MlirCodeLine> statements;
    std::vector<MlirTopLevelItem> items;
  };

  struct Definition {
    const MlirTopLevelItem *item;
    size_t chunk;
    std::string unit;

    size_t firstLine() const { return item->statements.front().line; }
    size_t lastLine() const { return item->statements.back().line; }
  };

  /// Parses `lines`, and keeps pointers into them. Finds items only in `.mlir`
  /// and `.ll` files.
  ParsedMlirSource(ArrayRef<Line> lines, StringRef path);
  ParsedMlirSource(const ParsedMlirSource &) = delete;

  /// The parsed source of `context`, which is computed once and then shared.
  static const ParsedMlirSource &of(const SourceWithChecks &context);

  /// The chunks of `-split-input-file`. There is at least one.
  ArrayRef<Chunk> chunks() const { return allChunks; }
  /// All items but aliases, from the top.
  ArrayRef<Definition> definitions() const { return allDefinitions; }
  /// The indices in `definitions` of the items called `name`.
  ArrayRef<size_t> definitionsOf(StringRef name) const;
  /// The item of the source that defines the function or other `unit` of the
  /// output; null if the tool has created that unit.
  const Definition *definitionOfUnit(StringRef unit) const;

  /// A unique name for the item called `name` that follows `ordinal` others of
  /// that name in its chunk. Symbols repeat in an MLIR test, so the result may
  /// be `f (chunk 3)` or `f (no. 2)`.
  std::string unitName(StringRef name, size_t chunk, unsigned ordinal) const;
  size_t chunkOfUnit(StringRef unit) const;

  /// Names a chunk: `chunk 1` for the chunk at index 0.
  static std::string nameOfChunk(size_t chunk);

private:
  std::vector<Chunk> allChunks;
  std::vector<Definition> allDefinitions;
  llvm::StringMap<std::vector<size_t>> byName;
  llvm::StringMap<size_t> byUnit;
};

} // namespace recheck::languages::mlir
