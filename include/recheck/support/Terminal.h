// Colours, and what a terminal can show.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::inline support {

enum class TerminalStyle {
  Bold,
  Note,
  Warning,
  Error,
  Removed,
  Added,
  /// The tokens that differ, in a removed or an added line.
  RemovedPart,
  AddedPart,
  Position
};

/// `text` in that style if `color` is set, and else as it is.
std::string paint(StringRef text, TerminalStyle style, bool color);

/// Spells out control characters, which a terminal would obey, apart from those
/// in `kept`.
std::string printable(StringRef text, StringRef kept = "");

/// The width of the terminal on the standard error, which must be a terminal.
unsigned terminalColumns();

/// Moves to the start of the line, and clears it.
inline constexpr StringLiteral eraseLine = "\r\033[K";

} // namespace recheck::inline support
