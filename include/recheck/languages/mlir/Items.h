// Cuts a chunk of MLIR (the text between two `// -----` markers) into the items
// that are checked one by one. Source and output are cut alike, which is how an
// item of the output finds its place in the source.
#pragma once

#include "recheck/languages/mlir/Syntax.h"

namespace recheck::languages::mlir {

// The names that stand for top-level MLIR items which have no symbol.
inline constexpr StringLiteral leadingAliases = "<aliases>";
/// The name for alias definitions below the operations, where MLIR's printer
/// puts the aliases of locations (`#loc1 = ...`).
inline constexpr StringLiteral trailingAliases = "<trailing aliases>";
inline constexpr StringLiteral unnamedModule = "<module>";
inline constexpr StringLiteral unnamedScript = "<script>";
inline constexpr StringLiteral unnamedOperations = "<operations>";

struct MlirTopLevelItem {
  enum class Sort {
    /// An operation that defines a symbol, such as `func.func @f`. For a named
    /// module, the item is only its first line.
    Symbol,
    /// Consecutive operations that define no symbol, or the first line of a
    /// module without one.
    Operations,
    Aliases,
  };

  Sort sort;
  /// The decoded symbol, or for an item without one a name such as `<module>`.
  std::string name;
  ArrayRef<MlirCodeLine> statements;
  /// The item is in the transform dialect, so it may be a script that only says
  /// what to do to the other items.
  bool isScript = false;
};

/// Splits a chunk into its items, and descends into modules. A bare `module {`
/// is no item, unless it is empty.
std::vector<MlirTopLevelItem> findItems(ArrayRef<MlirCodeLine> chunk);

/// Whether the operation is `module {`, with no name or attributes to check.
bool isBareModule(const MlirOperationHead &head);

/// The name of an item without a symbol that starts with this operation.
StringRef nameOfOperations(StringRef text);

} // namespace recheck::languages::mlir
