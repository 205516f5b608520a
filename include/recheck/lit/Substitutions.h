// lit's `%` substitutions.
//
// Paths are not pasted into the command text, where a space or a quote in them
// would be parsed. They become placeholders, which pass through the parser and
// are filled in word by word when a command runs.
#pragma once

#include "recheck/lit/Directives.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Regex.h"

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace recheck::lit {

namespace placeholder {
/// Each placeholder starts with this character.
inline constexpr char mark = '\x01';
inline constexpr StringLiteral source = "\x01s";
inline constexpr StringLiteral sourceFolder = "\x01S";
inline constexpr StringLiteral sourceName = "\x01n";
inline constexpr StringLiteral temporary = "\x01t";
inline constexpr StringLiteral clangHeaders = "\x01i";
} // namespace placeholder

/// Substitutions as pairs of name and replacement, applied in order.
using SubstitutionList = std::vector<std::pair<std::string, std::string>>;

/// One of a suite's `config.substitutions`.
struct SuiteSubstitution {
  UserRegex pattern;
  /// The replacement, as Python's `re.sub` takes it: `\1` is a group, and `\\`
  /// a backslash.
  std::string replacement;
};

/// Expands the `%` words of RUN lines in lit's order: `DEFINE:` lines, the
/// latest first, then the suite's, then lit's own. Each applies once, unless
/// the suite sets a recursion limit.
class Substitutions {
public:
  Substitutions() = default;
  /// The `configured` substitutions, as from `.recheck.yaml`, come before the
  /// suite's, and may use each other.
  explicit Substitutions(SubstitutionList configured)
      : configured(std::move(configured)) {}

  /// Sets the suite's substitutions, which replace those that recheck assumes
  /// without a suite, such as `%clang_cc1`.
  void setSuite(std::shared_ptr<const std::vector<SuiteSubstitution>> rules) {
    suite = std::move(rules);
  }
  bool hasSuite() const { return suite != nullptr; }

  /// lit's `recursiveExpansionLimit`.
  void setRecursionLimit(std::optional<unsigned> limit) {
    recursionLimit = limit;
  }

  /// Adds `more` after the configured substitutions, which take precedence.
  void append(const SubstitutionList &more);

  /// All substitutions as strings, for the cache's key.
  std::vector<std::string> identity() const;

  /// Takes in a `DEFINE:` or `REDEFINE:`.
  Error define(const Directive &directive);

  /// Expands the substitutions in `text`. `holds` picks the branches of `%if`;
  /// without it they stay as they are, as do substitutions that nobody defined.
  /// `leftToLit` gets the first of those that lit may know, such as `%T` or
  /// `%{readfile:a}`.
  Expected<std::string> apply(StringRef text,
                              function_ref<bool(StringRef)> holds = nullptr,
                              std::string *leftToLit = nullptr) const;

  /// The substitutions that lit must add to its own and the suite's, so that it
  /// expands RUN lines as recheck does. Each name is a Python regex.
  Expected<SubstitutionList> forLit(function_ref<bool(StringRef)> holds) const;

private:
  Error applyOnce(std::string &text, function_ref<bool(StringRef)> holds) const;
  Error applyConfigured(std::string &text,
                        function_ref<bool(StringRef)> holds) const;
  Error applySuite(std::string &text) const;
  Error checkExpanded(StringRef text) const;

  SubstitutionList defined;
  SubstitutionList configured;
  std::shared_ptr<const std::vector<SuiteSubstitution>> suite;
  /// The values that `REDEFINE:` has given to patterns of the suite.
  std::map<std::string, std::string, std::less<>> redefined;
  std::optional<unsigned> recursionLimit;
};

/// Replaces each `%if c %{ a %} %else %{ b %}` by the branch that `holds`
/// picks. It is asked about each condition once, from left to right.
Expected<std::string> chooseBranches(StringRef text,
                                     function_ref<bool(StringRef)> holds);

/// The substitution in `word` that nobody defined, or an empty string.
StringRef findUnknownSubstitution(StringRef word);

Diagnostic unknownSubstitution(StringRef name);

/// `word` with its placeholders spelled as a RUN line would.
std::string spellPlaceholders(StringRef word);

/// Replaces the placeholders for the test's path, folder and file name in
/// `word`. `test` is the path that `%s` stands for.
std::string fillSource(StringRef word, StringRef test);

} // namespace recheck::lit
