// The checks that one FileCheck call reads, cut into atoms: the parts that an
// edit keeps or replaces whole.
#pragma once

#include "Wildcard.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Pattern.h"

#include <map>

namespace recheck::edits::mending {

using filecheck::Kind;

/// As in `[[#%#.8x,...]]`.
struct NumberFormat {
  unsigned radix = 10;
  unsigned digits = 0;
  bool upper = false;
  bool prefixed = false;

  std::optional<int64_t> parse(StringRef text) const;
  std::string print(int64_t number) const;
};

/// One definition of a name. A name that is defined again is another variable.
struct Variable {
  StringRef name;
  /// With its brackets. Empty if no check defines it.
  StringRef definition;
  /// The character that stands before it, as in `%[[X:.*]]`, if that marks a
  /// value; else 0.
  char sigil = 0;
  const Wildcard *wildcard = nullptr;
  std::optional<NumberFormat> format;
  /// Its regex, but for one operand only: its `.*` stops at a blank. That is
  /// how a use can take the place of the definition.
  const Wildcard *narrow = nullptr;
  /// From the command line.
  std::optional<StringRef> preset;
};

struct Atom {
  enum class Type {
    Word,
    /// One character that is neither blank nor part of a word.
    Mark,
    Blank,
    /// `{{...}}`, or a numeric expression that we do not evaluate.
    Wildcard,
    /// A variable's definition or use. Which of them comes first, and so
    /// defines it, can change when lines move or go.
    Capture,
    /// `[[#N+1]]`
    Offset,
    /// `[[@LINE+1]]`
    Line,
  };

  Type type = Type::Word;
  /// As the author wrote it.
  StringRef spelling;
  /// What a literal atom must find in the output.
  std::string text;
  const Wildcard *wildcard = nullptr;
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

struct Check {
  /// Of the test; counts from 1.
  unsigned line = 0;
  filecheck::Directive directive;
  std::vector<Atom> atoms;

  Kind kind() const { return directive.kind; }
};

/// It points into the test and into the call.
class CheckList {
public:
  CheckList(ArrayRef<StringRef> lines, const filecheck::Call &call);

  /// The first check at or below `line`, or else the last. There must be one.
  const Check &checkNear(unsigned line) const;

  const filecheck::Call &call;
  std::vector<Check> checks;
  /// The patterns of `--implicit-check-not`.
  std::vector<Check> implicitNots;
  std::vector<Variable> variables;

private:
  void addAtoms(Check &check, StringRef pattern);
  void addText(Check &check, StringRef text) const;
  Atom numericAtom(const filecheck::Piece &piece);
  unsigned variableNamed(StringRef name);
  unsigned define(const Variable &variable);
  const Wildcard *wildcardFor(StringRef regex);

  llvm::StringMap<unsigned> latest;
  llvm::StringMap<std::unique_ptr<Wildcard>> wildcards;
};

/// Whether `c` opens the name of a value, as in `%5`, `!5`, `#5` and `@5`.
inline bool isSigil(char c) { return StringRef("%!#@^").contains(c); }

/// Splits `X + 1` into `X` and 1. Gives nothing for any other expression than a
/// name and an optional number.
std::optional<std::pair<StringRef, int64_t>> splitOffset(StringRef expression);

/// `piece`, a numeric one that `splitOffset` takes, with another offset.
std::string withOffset(StringRef piece, int64_t offset);

/// How many runs of atoms the blanks in `atoms` separate.
size_t countFields(ArrayRef<Atom> atoms);

} // namespace recheck::edits::mending
