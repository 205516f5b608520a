// lit's `%` substitutions.
//
// Paths are not pasted into the command text, where a space or a quote in them
// would be parsed. They become placeholders, which pass through the parser and
// are filled in word by word when a command runs.
#pragma once

#include "recheck/lit/Directives.h"

#include <string>
#include <utility>
#include <vector>

namespace recheck::lit {

namespace placeholder {
inline constexpr StringLiteral source = "\x01s";
inline constexpr StringLiteral sourceFolder = "\x01S";
inline constexpr StringLiteral sourceName = "\x01n";
inline constexpr StringLiteral temporary = "\x01t";
inline constexpr StringLiteral clangHeaders = "\x01i";
} // namespace placeholder

/// Pairs of name and replacement, applied in order.
using SubstitutionList = std::vector<std::pair<std::string, std::string>>;

class Substitutions {
public:
  /// `configured` take precedence over lit's own. `test` is an absolute path.
  explicit Substitutions(SubstitutionList configured, StringRef test = "")
      : custom(std::move(configured)), test(test) {}

  /// Takes in a `DEFINE:` or `REDEFINE:`.
  Error define(const Directive &directive);

  /// Substitutions that nobody defined stay as they are.
  Expected<std::string> apply(StringRef text) const;

private:
  /// The first `definedCount` are the test's own.
  SubstitutionList custom;
  size_t definedCount = 0;
  std::string test;
};

/// Replaces each `%if c %{ a %} %else %{ b %}` by the branch that `holds`
/// picks. It is asked about each condition once, from left to right.
Expected<std::string> chooseBranches(StringRef text,
                                     function_ref<bool(StringRef)> holds);

/// The substitution in `word` that nobody defined, or an empty string.
StringRef findUnknownSubstitution(StringRef word);

/// `word` with its placeholders spelled as a RUN line would.
std::string spellPlaceholders(StringRef word);

} // namespace recheck::lit
