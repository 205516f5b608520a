// The functions, declarations and other top-level items of a test's source.
#pragma once

#include "recheck/testfile/Line.h"

namespace recheck::languages {

enum class SourceSyntax { IR, MIR, MLIR, C };

/// Guesses from the text whether a source is IR, MIR, MLIR or C. An unknown
/// language counts as IR, and each of its lines becomes a top-level item.
SourceSyntax findSyntax(ArrayRef<Line> lines);

/// A function, a declaration or the like, with the comments above it.
struct SourceItem {
  /// Indices of lines: the first after the previous item, the first that has
  /// code, and the one after the last.
  size_t begin = 0;
  size_t firstCode = 0;
  size_t end = 0;
  /// The item's lines, without comments, indentation and blank lines.
  std::string code;
  /// The function's name, if the item defines one; else empty.
  std::string function;
};

/// Splits a source into its top-level items, in order. The items of an MLIR
/// module, and of the IR in a MIR file, are listed one by one. Comments below
/// the last item belong to none.
std::vector<SourceItem> findItems(ArrayRef<Line> lines, SourceSyntax syntax);

/// Whether `text`, a line of IR or MLIR or a check of one, is the signature of
/// a function: `define i32 @f(`, `gpu.func @f(` or `hw.module @m(`.
bool isSignature(StringRef text);

/// Sets `inLiteral` on the lines that continue a string literal of IR or C.
void markLiterals(Lines &lines, SourceSyntax syntax);

} // namespace recheck::languages
