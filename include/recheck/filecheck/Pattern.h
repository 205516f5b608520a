// The pattern of a directive, cut up as FileCheck cuts it.
#pragma once

#include "recheck/support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace recheck::filecheck {

/// A run of literal text, a regex or a variable. It points into its pattern.
struct PatternPiece {
  enum class Type {
    Text,
    /// `{{body}}`
    Regex,
    /// `[[name:body]]`
    Definition,
    /// `[[name]]`
    Use,
    /// `[[#%x,name:body]]`, where each part is optional, or `[[@LINE+1]]`.
    Numeric,
    /// A `{{` or `[[` that is not closed.
    Malformed,
  };

  Type type = Type::Text;
  /// The piece as it is written, with its brackets.
  StringRef whole;
  StringRef name;
  StringRef body;

  bool isVariable() const {
    return type == Type::Definition || type == Type::Use ||
           type == Type::Numeric;
  }
};

/// Removes the first piece of `pattern`, which must not be empty.
PatternPiece consumePiece(StringRef &pattern);

/// Removes the first token of some output, or of a pattern's text: a word, a
/// run of blanks, or any other one character.
StringRef consumeWordOrMark(StringRef &text);

/// The tokens of `text` without its blanks: `add`, `r0`, `,` and `1` for
/// `add r0, 1`.
std::vector<StringRef> wordsAndMarksOf(StringRef text);

/// Like `consumeWordOrMark`, but a `{{regex}}`, a `[[variable]]` and a
/// `"string"` are one token each.
StringRef consumePatternToken(StringRef &pattern);

/// The FileCheck variables that patterns mention, each as often as it is
/// mentioned.
struct MentionedVariables {
  std::vector<StringRef> defined;
  std::vector<StringRef> used;

  void add(const PatternPiece &piece);
  void add(StringRef pattern);
};

/// A pattern that matches `text`: its `[[` and `{{` are escaped.
std::string escape(std::string text);

/// A FileCheck pattern also matches a part of a longer line. These regexes
/// anchor a pattern at the end of the line, and at the end of the previous
/// match.
inline constexpr StringLiteral lineEnd = "{{$}}";
inline constexpr StringLiteral previousMatchEnd = "{{^}}";

/// Whether `pattern`, which is for the whole of `line`, would still match if
/// the line's last number or type grew, as from `1` to `16` or from `i1` to
/// `i16`.
bool lastTokenMayGrow(StringRef pattern, StringRef line);

/// The one text that `piece` matches: its own, or that of a regex that only
/// escapes it, such as `{{\[\[}}` or `{{[[]}}`.
std::optional<std::string> literalOf(const PatternPiece &piece);

/// Undoes `escape`. Variables and other regexes stay as they are.
std::string unescape(StringRef pattern);

} // namespace recheck::filecheck
