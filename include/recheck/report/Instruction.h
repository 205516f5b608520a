// Reads a check's pattern as the instruction it stands for. This is a guide for
// a reviewer, so it goes by the look of a line and knows no instruction set.
#pragma once

#include "recheck/testfile/Scripts.h"

#include <string>

namespace recheck {

struct Dialect {
  enum class Language { Assembly, IR, Other };
  Language language = Language::Other;
  /// `$2` is a register, not a constant.
  bool numberedRegisters = false;
};

Dialect dialectOf(KindId kind, StringRef target);

/// Empty for a label, a comment, a directive and the like.
StringRef opcodeOf(StringRef pattern, Dialect dialect);

StringRef withoutComment(StringRef pattern, Dialect dialect);

/// `pattern` with `_` for each register, value name and local label.
std::string shapeOf(StringRef pattern, Dialect dialect);

} // namespace recheck
