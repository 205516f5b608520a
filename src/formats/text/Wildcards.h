// A line of output is checked as it stands, except for the parts that wildcards
// replace.
#pragma once

#include "recheck/filecheck/Directive.h"

#include <string>
#include <vector>

namespace recheck::formats::text {

inline constexpr StringLiteral anything = "{{.*}}";

/// A part of a line, perhaps an empty one, and the pattern that stands for it.
struct WildcardInLine {
  StringRef text;
  std::string pattern = anything.str();
};

using Wildcards = std::vector<WildcardInLine>;

/// Adds wildcards for what cannot stand in a comment: bytes that are not text,
/// and words that lit, a compiler or a FileCheck call with one of `prefixes`
/// would act on.
void findUnquotable(StringRef line, const PrefixSet &prefixes,
                    Wildcards &wildcards);

/// Sorts `wildcards`, and drops each that starts inside an earlier one.
void sortAndDropOverlaps(Wildcards &wildcards);

/// Whether `other` has all the literal text of `line`, that is, all its text
/// outside `wildcards`.
bool hasSameText(StringRef line, const Wildcards &wildcards, StringRef other);

/// The FileCheck pattern for `line`, with its wildcards filled in. `wildcards`
/// must be sorted and must not overlap, here and in `hasSameText`.
std::string patternOf(StringRef line, const Wildcards &wildcards);

} // namespace recheck::formats::text
