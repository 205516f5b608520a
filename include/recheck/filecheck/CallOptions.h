// FileCheck's command line.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::filecheck {

/// What one FileCheck command line asks for.
struct CallOptions {
  /// The check prefixes, in the order of the command line; `CHECK` if none is
  /// given.
  std::vector<std::string> prefixes;
  std::vector<std::string> commentPrefixes;
  std::vector<std::string> definitions;
  std::vector<std::string> implicitCheckNot;
  std::string checkFile;
  /// The file that FileCheck checks; empty if its input comes down a pipe.
  std::string inputFile;
  /// The options that FileCheck lacks, if `parseCall` was told to pass over
  /// them.
  std::vector<std::string> unknownOptions;
  /// The options that only FileCheck 23 and later take, such as `--diff`.
  std::vector<std::string> newerOptions;
  bool defaultPrefix = false;
  bool strictWhitespace = false;
  bool matchFullLines = false;
  bool ignoreCase = false;
  bool enableVarScope = false;
  bool allowEmpty = false;
  bool allowUnusedPrefixes = false;
  bool allowDagOverlap = false;

  bool operator==(const CallOptions &) const = default;
};

enum class OnUnknownOption { Reject, PassOver };

/// Parses a FileCheck command line. `arguments` are those after the program's
/// name. What FileCheck would reject is an error.
Expected<CallOptions>
parseCall(ArrayRef<std::string> arguments,
          OnUnknownOption unknown = OnUnknownOption::Reject);

/// A prefix for which FileCheck would reject `checks`, because no directive has
/// it. Empty if there is none.
std::string findUnusedPrefix(const CallOptions &call, StringRef checks);

} // namespace recheck::filecheck
