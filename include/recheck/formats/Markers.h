// Output that depends on where a test lies: its folder, its inode, its
// checksum, or a hash of one of these.
//
// No list of spellings could be complete, so the test is run as two copies, and
// what differs between their outputs gets a pattern. Until the checks are
// written, a *marker* stands in for it: a word that passes through any format's
// scanner as a part of a name.
#pragma once

#include "recheck/exec/Runner.h"

namespace recheck::formats {

/// The start of a marker word, which one digit completes, as in `0varies1`. A
/// marker stands in for a part of the output that varies, until the check gets
/// a regex there.
inline constexpr StringLiteral markerStart = "0varies";

/// What a copy of the test printed when run in a scratch folder.
struct OutputInOtherFolder {
  StringRef output;
  exec::ScratchFoldersOfRunner folders;
  /// The device number of the copy's file system. Output may show it, but a
  /// second copy would not change it.
  uint64_t device = 0;
};

/// Compares the outputs of two copies of a test. Gives the output of `first`,
/// with a marker word such as `0varies1` for each part that varies.
std::string markVariation(const OutputInOtherFolder &first,
                          const OutputInOtherFolder &second);

/// `output` with a marker for each hash in a symbol of rustc, which changes
/// with the compiler's version.
std::string markSymbolHashes(StringRef output);

/// Replaces each marker word in `text` by its FileCheck regex: `0varies1`
/// becomes `{{[0-9]+}}`.
std::string revealPatterns(std::string text);

/// The facts from which `mayHoldPath` judges whether a test's path could get
/// into its output.
struct WaysPathReachesOutput {
  const exec::Runner &runner;
  StringRef oldText;
  /// Some command gets the test's path, as in `opt %s`, and not only its text,
  /// as in `opt < %s`.
  bool toolsKnowPath = false;
  bool isFrontend = false;
};

/// Whether one of `texts`, which are parts of new checks, may hold the test's
/// path or a number that follows from it.
bool mayHoldPath(ArrayRef<StringRef> texts, const WaysPathReachesOutput &clues);

} // namespace recheck::formats
