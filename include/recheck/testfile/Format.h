// The one place that knows what each release and format version changed.
#pragma once

#include "recheck/support/LLVM.h"

namespace recheck {

inline constexpr unsigned oldestRelease = 21;
inline constexpr unsigned newestRelease = 23;
inline constexpr int newestFormatVersion = 7;

struct Format {
  // By format version.
  bool typedLabels = false;
  bool parenthesisInLabel = false;
  bool smartGlobalsByDefault = false;
  bool captureBlocks = false;
  bool typedTbaaNames = false;
  bool checkBlankLines = false;
  bool indentSwitchCases = false;

  // By release.
  bool bracketEndsValue = false;
  bool blockCapturesPairUp = false;
  bool keepFileChecksums = false;
  bool mirBesideAsm = false;
  bool optionalArmLabelComments = false;
  bool optionalWasmLabelComments = false;
  bool leadingUnderscoresInAArch64 = false;
  bool privateAmdgpuFunctions = false;
  bool triplesOf22 = false;
  bool triplesOf23 = false;
  bool miFlagsOf22 = false;
  bool miFlagsOf23 = false;
  bool mirFilters = false;
  bool vplan = false;
  bool mcSortedPrefixes = false;
  bool mcSortDisassembly = false;
  bool mcTemplates = false;
  bool mcMultiLine = false;
};

/// An older release than we know is taken as the oldest, a newer as the newest.
Format resolveFormat(unsigned release, int version);

/// The format version that `release` gives to a new test.
int defaultFormatVersion(unsigned release);

} // namespace recheck
