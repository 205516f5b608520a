#include "recheck/kinds/Releases.h"

namespace recheck::kinds {

testfile::Quirks quirksOf(unsigned release, int version) {
  return {
      .typedLabels = version >= 2,
      .parenthesisInLabel = version >= 3,
      .smartGlobalsByDefault = version >= 4,
      .captureBlocks = version >= 5,
      .typedTbaaNames = version >= 6,
      .checkBlankLines = version >= 7,
      .indentSwitchCases = version >= 7,

      .bracketEndsValue = release >= 22,
      .blockCapturesPairUp = release >= 22,
      .keepFileChecksums = release >= 23,
      .mirBesideAsm = release >= 22,
      .optionalArmLabelComments = release >= 22,
      .optionalWasmLabelComments = release >= 23,
      .lettersFirstInAArch64 = release >= 22,
      .leadingUnderscoresInAArch64 = release >= 24,
      .privateAmdgpuFunctions = release >= 22,
      .triplesOf22 = release >= 22,
      .triplesOf23 = release >= 23,
      .miFlagsOf22 = release >= 22,
      .miFlagsOf23 = release >= 23,
      .mirFilters = release >= 23,
      .vplan = release >= 23,
      .mcSortedPrefixes = release >= 22,
      .mcSortDisassembly = release >= 22,
      .mcTemplates = release >= 22,
      .mcMultiLine = release >= 22,
      .conflictWarningsByFunction = release >= 22,
      .dotInEveryName = release >= 24,
      .optionalSpillScrub = release >= 24,
      .mirFiltersKeepBlocks = release >= 24,
      .filtersSeeEscapes = release >= 24,
      .dropsEveryHeader = release >= 24,
      .laterRunLines = release >= 24,
  };
}

int defaultFormatVersion(unsigned release) { return release >= 22 ? 6 : 5; }

} // namespace recheck::kinds
