// Templates: comments that list the instructions of a test.
//
//     //  INSTS=
//     //      add OPERAND, OPERAND
//     //
//     //  OPERAND=
//     //      r0
//     //      r1
#pragma once

#include "recheck/testfile/TestFile.h"

#include <optional>

namespace recheck::languages {

/// How many of `lines` are the opening comments, if those hold a template;
/// otherwise 0.
size_t templateExtent(ArrayRef<Line> lines);

/// The opening comments of `test`, followed by the instructions that their
/// template stands for. Nothing if there is no template.
Expected<std::optional<std::string>> expandTemplate(StringRef test);

} // namespace recheck::languages
