// Reads a check's pattern as the instruction it stands for. This is a guide for
// a reviewer, so it goes by the look of a line and knows no instruction set.
#pragma once

#include "recheck/formats/OutputFormat.h"

#include <string>

namespace recheck::report {

struct InstructionSyntax {
  formats::Instructions style = formats::Instructions::None;
  /// `$2` is a register, not a constant.
  bool numberedRegisters = false;
};

InstructionSyntax syntaxOf(formats::Instructions style, StringRef target);

/// Empty for a label, a comment, a directive and the like.
StringRef opcodeOf(StringRef pattern, InstructionSyntax syntax);

StringRef withoutComment(StringRef pattern, InstructionSyntax syntax);

/// `pattern` with `_` for each register, value name and local label.
std::string shapeOf(StringRef pattern, InstructionSyntax syntax);

} // namespace recheck::report
