// The lines of a test that lit reads.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::lit {

struct Directive {
  enum class Keyword {
    Run,
    Define,
    Redefine,
    Requires,
    Unsupported,
    XFail,
    AllowRetries
  };
  Keyword keyword = Keyword::Run;
  /// What follows the keyword, with continuations joined.
  std::string text;
  unsigned line = 0;
  unsigned lastLine = 0;
  /// Only `;`, `#` or `//` stands before the keyword.
  bool plainComment = true;
};

/// Finds directives as lit does: anywhere in a line, up to `END.`.
Expected<std::vector<Directive>> parseDirectives(StringRef test);

/// Whether a colon after `text` would make a directive.
bool endsInKeyword(StringRef text);

} // namespace recheck::lit
