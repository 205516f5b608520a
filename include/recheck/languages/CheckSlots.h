// A test with its old checks taken out, and slots where the new ones go.
#pragma once

#include "recheck/testfile/CheckOptions.h"
#include "recheck/testfile/TestFile.h"

#include <variant>

namespace recheck::languages {

struct CheckSlot {
  enum class Holds { Unit, AllUnits, LeadingGlobals, TrailingGlobals };
  Holds holds = Holds::Unit;
  /// The function whose checks go here. If checks of globals go here, the name
  /// of their module if there are several.
  std::string name;
  /// The number of the source line that these checks belong to.
  unsigned line = 0;
  /// The `UTC_ARGS` options in force at this place in the test.
  const testfile::CheckOptions *options = nullptr;
  /// MLIR: the indentation of the operation below the slot.
  size_t indent = 0;
  /// MIR: the slot lies below the label of the function's only block.
  bool belowBlockLabel = false;
  /// For C: the checks just above are for another function on the same source
  /// line, as with two instances of a template. A bare `//` separates the two
  /// blocks.
  bool sharesLine = false;
};

using SourceWithCheckSlots = std::vector<std::variant<Line, CheckSlot>>;

} // namespace recheck::languages
