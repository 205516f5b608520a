// The ways in which LLVM's scripts differ from each other, and from themselves
// over time. Code asks for a quirk by name; kinds/ knows which script has
// which.
#pragma once

#include "recheck/support/LLVM.h"

namespace recheck::testfile {

inline constexpr int newestFormatVersion = 7;

struct ScriptQuirks {
  /// The script checks what lies outside functions, and evens out the
  /// indentation of IR.
  bool checksGlobals = false;
  /// The script names captures afresh each time, since it never reads the old
  /// checks.
  bool forgetsOldNames = false;
  /// The script leaves this machine's path in a `DIFile` whose directory is
  /// empty. Such a check would fail elsewhere, so we hide the path.
  bool leaksBarePaths = false;
  /// The script names TBAA variables after the types in the output of a
  /// pipeline's first command, although a later command may renumber the
  /// metadata nodes.
  bool typesFromFirstStage = false;
  /// The script applies `--filter` to MIR, where the others only record it.
  bool filtersMir = false;
  /// The script tries a RUN line's most shared prefix first, and not the first
  /// written.
  bool sharedPrefixesFirst = false;
  /// The script indents the checks of MIR like the code below them.
  bool indentsMirChecks = false;
  /// The script's header holds no options, not even the version.
  bool recordsNothing = false;
  /// If the test has a second `NOTE: Assertions ...` line that differs from the
  /// one that the update script writes, the script keeps it as a comment.
  bool keepsOtherHeaders = false;
  /// The script tidies the source even if it generates checks for no RUN line.
  bool tidiesWithoutRuns = false;
  /// The script removes its header from a test in which it generates no checks.
  /// Hand-written tests get such a header by being copied from another.
  bool dropsIdleHeader = false;
};

struct Quirks {
  ScriptQuirks script;

  // The quirks that depend on the test's format version.
  /// A label has the return type, and the arguments are checked.
  bool typedLabels = false;
  /// The `(` before a function's arguments ends the `-LABEL` line, instead of
  /// starting the `-SAME` line.
  bool parenthesisInLabel = false;
  /// `--check-globals` defaults to `smart`, so the metadata that functions
  /// refer to is checked without an option.
  bool smartGlobalsByDefault = false;
  /// Basic blocks get captures, as values do.
  bool captureBlocks = false;
  /// The variable for a `!tbaa` tag is named after its type: `INT_TBAA4`
  /// instead of `TBAA4`.
  bool typedTbaaNames = false;
  /// A blank line in a function gets an `-EMPTY`.
  bool checkBlankLines = false;
  /// The cases of a `switch` in the source are indented by four.
  bool indentSwitchCases = false;

  // The quirks that depend on the release of LLVM.
  /// The `%d` of `[label %a, label %d]` gets a capture.
  bool bracketEndsValue = false;
  /// Old checks that mention basic blocks are paired with new ones, so that
  /// their variables keep their names.
  bool blockCapturesPairUp = false;
  /// In a `!DIFile`, the `{{.*}}` for the directory does not also swallow the
  /// later fields, such as the checksum.
  bool keepFileChecksums = false;
  /// An llc line with `-stop-after=` gets checks of MIR in a test of assembly.
  bool mirBesideAsm = false;
  /// A function is found although no comment follows its label.
  bool optionalArmLabelComments = false;
  bool optionalWasmLabelComments = false;
  /// The script finds an AArch64 function only if its name starts with a
  /// letter, or with one `_` and a letter.
  bool lettersFirstInAArch64 = false;
  /// An AArch64 function may have any number of `_` before its first letter, as
  /// `__f` does.
  bool leadingUnderscoresInAArch64 = false;
  /// An AMDGPU function whose symbol starts with `.L` is found.
  bool privateAmdgpuFunctions = false;
  /// The llc script knows the triples that LLVM 22 added.
  bool triplesOf22 = false;
  bool triplesOf23 = false;
  /// The MIR script knows the instruction flags that LLVM 22 added.
  bool miFlagsOf22 = false;
  bool miFlagsOf23 = false;
  /// Every script applies `--filter` to MIR, as in `ScriptQuirks::filtersMir`.
  bool mirFilters = false;
  /// The analysis script checks VPlan dumps, and captures values such as
  /// `vp<%1>`.
  bool vplan = false;
  /// The checks of one MC statement are sorted by prefix.
  bool mcSortedPrefixes = false;
  /// The MC script's `--sort` also works on disassembler tests (`.txt`).
  bool mcSortDisassembly = false;
  /// The MC script expands a template in the test's opening comments (`INSTS=`)
  /// into the instructions to test.
  bool mcTemplates = false;
  /// The numbers that `-show-inst` prints get captures.
  bool mcMultiLine = false;
  /// When RUN lines that share a prefix disagree, the update scripts warn once
  /// for each function, and not once for each prefix that is left without
  /// checks.
  bool conflictWarningsByFunction = false;
  /// The variable for the basic block `.exit:` is called `DOTEXIT`, as it is at
  /// the uses of `%.exit`, and not `_EXIT`.
  bool dotInEveryName = false;
  /// `--no_x86_scrub_sp` also keeps the offsets of spills and reloads.
  bool optionalSpillScrub = false;
  /// Filters cannot remove the label of a block of MIR.
  bool mirFiltersKeepBlocks = false;
  /// Filters see a line after its `[[` and `{{` were escaped, except in MIR.
  bool filtersSeeEscapes = false;
  /// No script keeps a second header any more; see
  /// `ScriptQuirks::keepsOtherHeaders`.
  bool dropsEveryHeader = false;
  /// The update scripts choose their RUN lines by the rules of later releases,
  /// which are in `TestKind::laterRunLines`.
  bool laterRunLines = false;
};

} // namespace recheck::testfile
