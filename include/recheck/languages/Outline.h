// A test with its old checks taken out, and slots where the new ones go.
#pragma once

#include "recheck/testfile/CheckOptions.h"
#include "recheck/testfile/TestFile.h"

#include <variant>

namespace recheck::languages {

struct CheckSlot {
  enum class Holds { Unit, AllUnits, LeadingGlobals, TrailingGlobals };
  Holds holds = Holds::Unit;
  /// The function whose checks go here. For a slot of globals, the name of
  /// their module if there are several.
  std::string name;
  /// The line of the source that the slot belongs to.
  unsigned line = 0;
  /// The options in force here.
  const testfile::CheckOptions *options = nullptr;
  /// MLIR: the indentation of the operation below the slot.
  size_t indent = 0;
  /// MIR: the slot lies below the label of the function's only block.
  bool belowBlockLabel = false;
  /// C: the slot above belongs to the same source line, as for two instances of
  /// a template, so a bare comment sets their checks apart.
  bool sharesLine = false;
};

using Outline = std::vector<std::variant<Line, CheckSlot>>;

} // namespace recheck::languages
