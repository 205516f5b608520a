// The ways in which LLVM's scripts differ from each other, and from themselves
// over time. Code asks for a quirk by name; profiles/ knows who has which.
#pragma once

#include "recheck/support/LLVM.h"

namespace recheck::testfile {

inline constexpr int newestFormatVersion = 7;

struct ScriptQuirks {
  /// It checks what lies outside functions, and evens out the indentation of
  /// IR.
  bool checksGlobals = false;
  /// It names captures afresh each time, since it never reads the old checks.
  bool forgetsOldNames = false;
  /// It leaves this machine's path in a `DIFile` whose directory is empty. Such
  /// a check would fail elsewhere, so we hide the path.
  bool leaksBarePaths = false;
  /// It takes the types for TBAA variables from the first stage of a pipeline,
  /// although a later one may number the nodes anew.
  bool typesFromFirstStage = false;
  /// It applies filters to MIR, where the others only record them.
  bool filtersMir = false;
  /// It tries a RUN line's most shared prefix first, and not the first written.
  bool sharedPrefixesFirst = false;
  /// It indents the checks of MIR like the code below them.
  bool indentsMirChecks = false;
  /// Its header holds no options, not even the version.
  bool recordsNothing = false;
  /// It takes a second header that differs from its own for a comment.
  bool keepsOtherHeaders = false;
  /// It tidies the source even if it takes no RUN line.
  bool tidiesWithoutRuns = false;
  /// It takes its header off a test in which it takes no RUN line. Hand-written
  /// tests get one by being copied from another.
  bool dropsIdleHeader = false;
};

struct Quirks {
  ScriptQuirks script;

  // By format version.
  /// A label has the return type, and the arguments are checked.
  bool typedLabels = false;
  /// A label ends in the `(` that would else open its `-SAME` line.
  bool parenthesisInLabel = false;
  /// The metadata that functions refer to is checked unasked.
  bool smartGlobalsByDefault = false;
  /// Basic blocks get captures, as values do.
  bool captureBlocks = false;
  /// `TBAA4` becomes `INT_TBAA4`.
  bool typedTbaaNames = false;
  /// A blank line in a function gets an `-EMPTY`.
  bool checkBlankLines = false;
  /// The cases of a `switch` in the source are indented by four.
  bool indentSwitchCases = false;

  // By release.
  /// The `%d` of `[label %a, label %d]` gets a capture.
  bool bracketEndsValue = false;
  /// Old lines that mention blocks pair with new ones, and pass their names on.
  bool blockCapturesPairUp = false;
  /// Only the directory of a `DIFile` is hidden, and not what follows it.
  bool keepFileChecksums = false;
  /// An llc line with `-stop-after=` gets checks of MIR in a test of assembly.
  bool mirBesideAsm = false;
  /// A function is found although no comment follows its label.
  bool optionalArmLabelComments = false;
  bool optionalWasmLabelComments = false;
  /// The name of an AArch64 function must have a letter first, or after one
  /// `_`.
  bool lettersFirstInAArch64 = false;
  /// It may have any number of `_` before that letter, as `__f` does.
  bool leadingUnderscoresInAArch64 = false;
  /// An AMDGPU function whose symbol starts with `.L` is found.
  bool privateAmdgpuFunctions = false;
  /// More triples have a row in the table of targets.
  bool triplesOf22 = false;
  bool triplesOf23 = false;
  /// More flags may stand between the `=` and the opcode of MIR.
  bool miFlagsOf22 = false;
  bool miFlagsOf23 = false;
  /// See `ScriptQuirks::filtersMir`, which holds from here on.
  bool mirFilters = false;
  /// Dumps of VPlans are reports, and their values get captures.
  bool vplan = false;
  /// The checks of one MC statement are sorted by prefix.
  bool mcSortedPrefixes = false;
  /// `--sort` works on bytes for the disassembler.
  bool mcSortDisassembly = false;
  /// Comments may list the instructions of an MC test.
  bool mcTemplates = false;
  /// The numbers that `-show-inst` prints get captures.
  bool mcMultiLine = false;
  /// A conflict is reported for each function, and not for each useless prefix.
  bool conflictWarningsByFunction = false;
  /// The block `.exit:` is called `DOTEXIT`, as its uses are, and not `_EXIT`.
  bool dotInEveryName = false;
  /// `--no_x86_scrub_sp` also keeps the offsets of spills and reloads.
  bool optionalSpillScrub = false;
  /// Filters cannot remove the label of a block of MIR.
  bool mirFiltersKeepBlocks = false;
  /// Filters see a line after its `[[` and `{{` were escaped, except in MIR.
  bool filtersSeeEscapes = false;
  /// Ends `ScriptQuirks::keepsOtherHeaders`.
  bool dropsEveryHeader = false;
  /// A profile's `laterRunLines` hold.
  bool laterRunLines = false;
};

} // namespace recheck::testfile
