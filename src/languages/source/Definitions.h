// Finds where a source in an unknown language defines a symbol. A miss only
// moves some checks to another place, so a guess is good enough.
#pragma once

#include "recheck/testfile/Line.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::languages {

/// The identifiers that a symbol may be named after, the likeliest first: `add`
/// for `_QMmathPadd`, `_D4math3addFiiZi`, `_ZN4math3add17h…E` and `add_`.
std::vector<std::string> identifiersInSymbol(StringRef symbol);

/// For each identifier, in lower case: the indices of the lines that seem to
/// start a function of that name. `comment` is the language's marker.
llvm::StringMap<std::vector<size_t>> findDefinitionLines(ArrayRef<Line> lines,
                                                         StringRef comment);

} // namespace recheck::languages
