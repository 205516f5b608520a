// Finds the values, attribute groups and metadata that a line of IR mentions.
#pragma once

#include "../common/Captures.h"
#include "recheck/testfile/Quirks.h"

namespace recheck::formats {

inline constexpr char localSpace = '%';
inline constexpr char metadataSpace = '!';

/// Appends to `refs` each value that a line of a function mentions.
void scanFunctionLine(StringRef line, const testfile::Quirks &quirks,
                      std::vector<IrValueMention> &refs);

/// Appends to `refs` the numbered globals, attribute groups and metadata in the
/// definition of a global. Names stay literal, since only numbers shift.
void scanGlobalLine(StringRef line, const testfile::Quirks &quirks,
                    std::vector<IrValueMention> &refs);

/// The stems of the FileCheck variables for numbered globals, attribute groups
/// and metadata, which stay in use across functions.
std::vector<StringRef> globalStems();

/// A character of a global's name, quoted or not.
bool isGlobalNameChar(char c);

/// `line` up to its first `;`, even one in a string, as the scripts cut it.
StringRef withoutComment(StringRef line);

} // namespace recheck::formats
