// A RUN line as its author wrote it, before any substitution, with the place of
// each word in the file. Edits of RUN lines work on this; `RunPlan` tells what
// the line does.
#pragma once

#include "recheck/support/Diagnostic.h"

namespace recheck::lit {

/// Some characters of one line of the test.
struct SourceRange {
  /// The index of the line.
  size_t line = 0;
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
};

struct ShellToken {
  enum class Type {
    Word,
    /// `|`, `;` or `&&`, one character at a time.
    Operator,
    /// The `%{` and `%}` around a branch of a `%if`.
    BranchStart,
    BranchEnd
  };

  Type type = Type::Word;
  /// The word without its quotes.
  std::string text;
  SourceRange range;
};

/// The lines of one directive, joined as lit joins them.
class JoinedRunLine {
public:
  JoinedRunLine() = default;
  /// Wraps the text of a directive whose place in the file does not matter.
  explicit JoinedRunLine(StringRef text) : text(text), starts(1) {}

  /// Adds what follows `RUN:` or `DEFINE:` in the line at `index`. Gives false
  /// for any other line, which lit passes over between continuations.
  bool addLine(StringRef line, size_t index);

  Expected<std::vector<ShellToken>> tokenize() const;

  /// Each prefix that a `--check-prefix` or `--check-prefixes` names, wherever
  /// that stands: also after `not`, or inside the quotes of `sh -c`.
  std::vector<ShellToken> findPrefixes() const;

private:
  SourceRange rangeOf(StringRef part) const;

  /// Where the piece of one source line starts: its offset in the joined
  /// `text`, and its line and column in the test.
  struct Start {
    size_t offset = 0;
    size_t line = 0;
    size_t column = 0;
  };

  std::string text;
  std::vector<Start> starts;
};

} // namespace recheck::lit
