// The checks that one FileCheck call reads, cut into tokens: the parts that an
// edit keeps or replaces whole.
#pragma once

#include "PatternRegex.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Pattern.h"

#include <map>

namespace recheck::edits::mending {

using filecheck::DirectiveKind;

/// How a numeric variable is printed, as the `%#.8x` of `[[#%#.8x,N:]]` says.
struct NumberFormat {
  unsigned radix = 10;
  unsigned digits = 0;
  bool upper = false;
  bool prefixed = false;

  std::optional<int64_t> parse(StringRef text) const;
  std::string print(int64_t number) const;
};

/// One definition of a FileCheck variable. A name that is defined again counts
/// as another variable.
struct CheckVariable {
  StringRef name;
  /// The `[[X:regex]]` as it is written; empty if no check defines the
  /// variable.
  StringRef definition;
  /// The character before the definition, as in `%[[X:.*]]`, if that marks a
  /// value; else 0.
  char sigil = 0;
  const PatternRegex *wildcard = nullptr;
  std::optional<NumberFormat> format;
  /// The variable's regex, narrowed to one operand: its `.*` stops at a blank
  /// or a comma. A use gets this when it has to become the definition.
  const PatternRegex *narrow = nullptr;
  /// The value that FileCheck's `-D` gives the variable.
  std::optional<StringRef> preset;
};

struct PatternToken {
  enum class Type {
    Word,
    /// One character that is neither blank nor part of a word.
    Mark,
    Blank,
    /// `{{...}}`, or a numeric expression that we do not evaluate.
    Regex,
    /// A variable's definition or use. Which of them comes first, and so
    /// defines it, can change when lines move or go.
    Capture,
    /// A numeric variable with an offset, `[[#N+1]]`.
    Offset,
    /// A line number, `[[@LINE+1]]`.
    Line,
  };

  Type type = Type::Word;
  /// The token as the test's author wrote it.
  StringRef spelling;
  /// The text that a literal token must find in the output.
  std::string text;
  const PatternRegex *wildcard = nullptr;
  unsigned variable = 0;
  int64_t offset = 0;
  bool defines = false;
  std::optional<NumberFormat> format;

  bool isLiteral() const { return type <= Type::Blank; }
  bool isAnchor() const { return spelling == "{{^}}" || spelling == "{{$}}"; }
  bool hasVariable() const {
    return type == Type::Capture || type == Type::Offset;
  }
};

struct TokenizedCheck {
  /// The check's line in the test, from 1.
  unsigned line = 0;
  filecheck::Directive directive;
  std::vector<PatternToken> atoms;

  DirectiveKind kind() const { return directive.kind; }
};

/// All checks of one FileCheck call, as tokens. The tokens point into the
/// test's text and into the call's options.
class TokenizedCheckList {
public:
  TokenizedCheckList(ArrayRef<StringRef> lines,
                     const filecheck::CallOptions &call);

  /// The first check at or below `line`, or else the last. There must be one.
  const TokenizedCheck &checkNear(unsigned line) const;

  const filecheck::CallOptions &call;
  std::vector<TokenizedCheck> checks;
  /// The patterns of `--implicit-check-not`.
  std::vector<TokenizedCheck> implicitNots;
  std::vector<CheckVariable> variables;

private:
  void addAtoms(TokenizedCheck &check, StringRef pattern);
  void addText(TokenizedCheck &check, StringRef text) const;
  PatternToken numericAtom(const filecheck::PatternPiece &piece);
  unsigned variableNamed(StringRef name);
  unsigned define(const CheckVariable &variable);
  const PatternRegex *wildcardFor(StringRef regex);

  llvm::StringMap<unsigned> latest;
  llvm::StringMap<std::unique_ptr<PatternRegex>> wildcards;
};

/// Whether `c` opens the name of a value, as in `%5`, `!5`, `#5` and `@5`.
inline bool isSigil(char c) { return StringRef("%!#@^").contains(c); }

/// Splits `X + 1` into `X` and 1. Gives nothing for any other expression than a
/// name and an optional number.
std::optional<std::pair<StringRef, int64_t>> splitOffset(StringRef expression);

/// Returns `piece`, a numeric block such as `[[#N+1]]` that `splitOffset`
/// accepts, with its offset replaced by `offset`.
std::string withOffset(StringRef piece, int64_t offset);

/// The number of blank-separated fields in `atoms`: 3 for `add r0, r1`.
size_t countFields(ArrayRef<PatternToken> atoms);

} // namespace recheck::edits::mending
