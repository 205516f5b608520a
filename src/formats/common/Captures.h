// Replaces the names in output by FileCheck variables.
#pragma once

#include "recheck/testfile/Document.h"

#include "llvm/ADT/StringMap.h"

#include <functional>

namespace recheck::formats {

/// A sort of value, such as attribute groups.
struct IrValueKind {
  /// The start of a numbered value's variable: `TMP` gives `TMP3` for `%3`.
  StringLiteral stem;
  /// The namespace of these values. Two mentions are of the same value only if
  /// both the name and the namespace are equal.
  char space;
  /// The regex in the variable's definition; empty for a numeric variable.
  StringLiteral pattern;
  enum class Naming {
    /// The variable is named after the value, and holds within one function.
    Local,
    /// The variable is named after the value, and holds throughout the test.
    Global,
    /// The variable is numbered in order of appearance, because the value's own
    /// number means nothing.
    Counted,
  } naming = Naming::Global;
};

/// One mention of a value. The three texts are adjacent parts of a line.
struct IrValueMention {
  const IrValueKind *valueClass;
  StringRef before;
  StringRef name;
  StringRef after;
};

using ValueScanner =
    function_ref<void(StringRef, std::vector<IrValueMention> &)>;

/// Turns the values in one test's checks into FileCheck captures, and remembers
/// the global ones for each prefix.
class CaptureAssigner {
public:
  struct Options {
    /// From `--prefix-filecheck-ir-name`: goes before the variable of a value
    /// such as `%tmp1`, which would otherwise clash with the `TMP1` of `%1`.
    std::string clashPrefix;
    /// The stems of the variables for globals, such as `ATTR`. No local value's
    /// variable may be one of these followed by digits.
    std::vector<StringRef> reservedStems;
    /// Names that no variable may have. FileCheck would take `[[NAME:` for a
    /// check with the prefix `NAME`.
    const PrefixSet *reservedNames = nullptr;
    /// The variables of globals start with `$`, so that `--enable-var-scope`
    /// does not clear them at each `-LABEL`.
    bool dollarGlobals = false;
    /// The checks of one prefix must not use the variables for globals that the
    /// checks of another prefix have defined.
    bool separatePrefixes = false;
    bool blockCapturesPairUp = false;
    bool dotInEveryName = false;
    /// A hook that may rename a global's FileCheck variable. It gets the check
    /// prefix, the global's name, and the variable's name to change.
    std::function<void(StringRef, StringRef, std::string &)> renameGlobal;
  };

  struct Request {
    /// The prefixes whose captures of globals this block may use. New captures
    /// are recorded under the last prefix.
    ArrayRef<std::string> prefixes;
    /// Checks whose variable names should stay, where they still fit.
    ArrayRef<StringRef> oldChecks;
    /// How many leading lines take no names from the old checks.
    size_t fixedLines = 0;
    bool rememberGlobals = true;
  };

  explicit CaptureAssigner(Options options) : options(std::move(options)) {}

  /// Replaces each value that `scan` finds in one block of checks by the
  /// definition or a use of its variable.
  void apply(std::vector<std::string> &lines, ValueScanner scan,
             const Request &request);

  /// The names of the globals in `space` that `prefixes` have defined.
  std::vector<StringRef> globalsOf(ArrayRef<std::string> prefixes,
                                   char space) const;

  void forgetGlobals() { scopes.clear(); }

private:
  struct Variable {
    const IrValueKind *valueClass = nullptr;
    std::string name;
    /// The text before and after a local value's name. It becomes part of the
    /// capture if it is the same at every mention.
    std::string before;
    std::string after;
    bool defined = false;
  };
  /// FileCheck variables, keyed by the namespace and the name of their value.
  using Variables = llvm::StringMap<Variable>;
  struct Scope {
    Variables variables;
    llvm::StringSet<> names;
  };
  class BlockRewriter;

  Options options;
  llvm::StringMap<Scope> scopes;
  llvm::StringMap<llvm::StringMap<size_t>> counters;
};

} // namespace recheck::formats
