// Takes only some units from a new version of a test.
#pragma once

#include "recheck/testfile/Document.h"

namespace recheck::testfile {

/// The lines of `before`, but with the blocks of the chosen units from `after`,
/// whose lines must be numbered as in `before`.
Lines takeUnits(const Document &before, const Document &after,
                function_ref<bool(const UnitId &)> isChosen);

/// For each variable, its first definition, such as `[[META0:![0-9]+]]`.
llvm::StringMap<StringRef> definitionsIn(const Document &document);

/// An added check may use a variable that only a unit of `whole` defines which
/// was not taken. Its first such use for these prefixes becomes a definition.
void defineMissingVariables(Lines &lines, ArrayRef<std::string> prefixes,
                            const Document &whole);

} // namespace recheck::testfile
