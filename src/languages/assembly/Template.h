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

/// The number of comment lines at the top of an MC test, if they hold a
/// template of its instructions (`INSTS=`); otherwise 0.
size_t templateExtent(ArrayRef<Line> lines);

/// The opening comments of `test`, followed by the instructions that their
/// template stands for. Nothing if there is no template.
Expected<std::optional<std::string>> expandTemplate(StringRef test);

} // namespace recheck::languages
