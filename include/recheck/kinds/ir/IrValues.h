// Finds the values, attribute groups and metadata that a line of IR mentions.
#pragma once

#include "recheck/kinds/common/Captures.h"
#include "recheck/testfile/Format.h"

namespace recheck {

inline constexpr char localSpace = '%';
inline constexpr char metadataSpace = '!';

/// For a line of a function.
void scanFunctionLine(StringRef line, const Format &format,
                      std::vector<ValueRef> &refs);

/// For the definition of a global. Names stay literal; only numbers shift.
void scanGlobalLine(StringRef line, const Format &format,
                    std::vector<ValueRef> &refs);

/// The stems of the variables that outlive a function.
std::vector<StringRef> globalStems();

/// A character of a global's name, quoted or not.
bool isGlobalNameChar(char c);

/// `line` up to its first `;`, even one in a string, as the scripts cut it.
StringRef withoutComment(StringRef line);

} // namespace recheck
