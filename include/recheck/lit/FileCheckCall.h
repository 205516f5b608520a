#pragma once

#include "recheck/lit/Shell.h"

#include <string>
#include <vector>

namespace recheck::lit {

/// What one FileCheck command line asks for.
struct FileCheckCall {
  /// As written; `CHECK` if none is given.
  std::vector<std::string> prefixes;
  std::vector<std::string> commentPrefixes;
  std::vector<std::string> definitions;
  std::vector<std::string> implicitCheckNot;
  std::string checkFile;
  /// Empty if the input comes down a pipe.
  std::string inputFile;
  bool defaultPrefix = false;
  bool strictWhitespace = false;
  bool matchFullLines = false;
  bool ignoreCase = false;
  bool enableVarScope = false;
  bool allowEmpty = false;
  bool allowUnusedPrefixes = false;
  bool allowDagOverlap = false;

  bool operator==(const FileCheckCall &) const = default;
};

bool isFileCheck(const Command &command);

Expected<FileCheckCall> parseFileCheckCall(const Command &command);

} // namespace recheck::lit
