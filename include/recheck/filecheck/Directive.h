// FileCheck's directives, such as `; CHECK-NEXT: ret`.
#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/StringSet.h"

#include <optional>

namespace recheck::filecheck {

using PrefixSet = llvm::StringSet<>;

enum class DirectiveKind { Plain, Next, Same, Empty, Not, Dag, Label, Count };

/// One check, such as `CHECK-NEXT: ret void`. Its parts point into its line.
struct Directive {
  StringRef prefix;
  /// All between the prefix and the colon, such as `-COUNT-2{LITERAL}`.
  StringRef suffix;
  /// The text after the colon, without the blanks around it.
  StringRef pattern;
  DirectiveKind kind = DirectiveKind::Plain;
  /// How often the pattern must match.
  unsigned count = 1;
  /// `{{` and `[[` in the pattern stand for themselves.
  bool literal = false;

  /// Whether the check is a `-NEXT`, `-SAME` or `-EMPTY`, which must match
  /// right after the previous one.
  bool continues() const {
    return kind == DirectiveKind::Next || kind == DirectiveKind::Same ||
           kind == DirectiveKind::Empty;
  }
};

/// The suffix of a kind of check, such as `-NEXT`. For `-COUNT-2`, the number
/// is left out.
StringRef suffixOf(DirectiveKind kind);

bool isPrefixChar(char c);

/// The directive that FileCheck finds anywhere in `line`, given its check
/// prefixes and its comment prefixes. No comment prefixes means `RUN` and
/// `COM`.
std::optional<Directive> findDirective(StringRef line,
                                       const PrefixSet &prefixes,
                                       ArrayRef<std::string> comments = {});

/// The directive that follows the `;`, `#` or `//` that opens `line`. Any word
/// counts as a prefix, so `; TODO: more` is one.
std::optional<Directive> parseComment(StringRef line);

/// Whether a directive with `prefix` stands anywhere in `text`.
bool hasDirective(StringRef text, StringRef prefix);

/// Whether FileCheck could mistake `name`, or a part of it, for a suffix or a
/// comment prefix.
bool isReservedPrefix(StringRef name);

} // namespace recheck::filecheck

namespace recheck {
using filecheck::PrefixSet;
} // namespace recheck
