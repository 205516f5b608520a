// What can be told about C-like source without preprocessing it.
#pragma once

#include "recheck/testfile/TestFile.h"

#include "llvm/ADT/StringMap.h"

#include <limits>

namespace recheck::languages {

/// The names that a C-like source mentions and defines. Lines are given by
/// their index.
struct CSourceIndex {
  /// What looks like a function definition: a name, a parenthesis, and then a
  /// body. The name may also be a macro or an attribute in a function's head.
  struct Definition {
    size_t line = 0;
    /// The function is neither a member nor a template, and nothing else ends
    /// on its line.
    bool plain = false;
  };

  /// How often each word and string occurs outside the bodies of functions.
  llvm::StringMap<unsigned> mentions;
  /// The definitions by name. Operators are under `operator`, and destructors
  /// under their class.
  llvm::StringMap<std::vector<Definition>> definitions;
  /// For each line, whether it may have the name in a declaration of a function
  /// or class.
  std::vector<bool> mayDeclare;
  /// The index of the line on which the first declaration ends. No line above
  /// it can declare a function.
  size_t firstDeclarationEnd = std::numeric_limits<size_t>::max();
  bool includesFiles = false;
  /// False if conditionals or raw strings hide which braces pair up.
  bool reliable = true;
};

CSourceIndex indexSource(ArrayRef<Line> lines);

} // namespace recheck::languages
