// The files that a step names, by what it seems to do with them.
#pragma once

#include "recheck/lit/Plan.h"

#include <vector>

namespace recheck::lit {

/// It points into its step.
struct FileUse {
  /// Targets of `-o` and `>`.
  std::vector<StringRef> overwritten;
  std::vector<StringRef> maybeWritten;
  /// Any word may name a file that an earlier step wrote.
  std::vector<StringRef> maybeRead;
  /// Those of `maybeRead` that must exist, as `%t.s` in `cat %t.s`.
  std::vector<StringRef> inputs;
  /// Those that follow an option, as in `-MF %t.d` and `-include-pch %t`.
  std::vector<StringRef> optionValues;
  /// It names no output, so it may derive one: `llc %t.ll` writes `%t.s`.
  bool derivesNames = false;
  /// It runs a script, which may change any file: `sh -c "sed -i ... a.ll"`.
  bool runsScript = false;
  /// `cd`, `export` and the like, which bear on everything after them.
  bool changesShell = false;
};

FileUse fileUseOf(const Step &step);

/// A script, or an interpreter that is given one.
bool isScript(StringRef program);

bool isSedInPlace(const Command &command);

/// Without the `./` that it may start with or the `/` that it may end in.
StringRef plainPath(StringRef path);

/// Whether `word` seems to name a file under `%t` or in the working folder.
bool isPrivateFile(StringRef word);

} // namespace recheck::lit
