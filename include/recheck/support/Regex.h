#pragma once

#include "recheck/support/LLVM.h"

#include <memory>
#include <string>
#include <vector>

namespace recheck::inline support {

/// A pattern written by a user, in Python's syntax. It runs in linear time
/// where RE2 can express it, and otherwise under a limit on backtracking, which
/// is why matching can fail.
class UserRegex {
public:
  /// The whole match, then the groups. Empty if nothing matched.
  using Match = std::vector<StringRef>;

  static Expected<UserRegex> compile(StringRef pattern);

  /// Puts off compiling until a text comes that may match. Of the hundred
  /// substitutions of LLVM's suite, a RUN line uses two or three. If the
  /// pattern is invalid, matching fails.
  static UserRegex compileOnDemand(StringRef pattern);

  const std::string &pattern() const;

  Expected<bool> foundIn(StringRef text) const;

  /// The first match that starts at or after `from`.
  Expected<Match> find(StringRef text, size_t from = 0) const;

  Expected<std::string>
  replaceAll(StringRef text,
             function_ref<std::string(const Match &)> replacement) const;

private:
  struct Engine;
  std::shared_ptr<Engine> engine;
};

Expected<bool> anyFoundIn(ArrayRef<UserRegex> patterns, StringRef text);

/// Puts a backslash before each character that is special in a pattern.
std::string escapeRegex(StringRef text);

} // namespace recheck::inline support
