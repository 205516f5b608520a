// How each target frames a function in its assembly.
#pragma once

#include "recheck/support/LLVM.h"
#include "recheck/testfile/Quirks.h"

#include <array>

namespace recheck::formats {

/// How to find the start and the end of a function in one target's assembly,
/// and what to scrub from its lines.
struct AsmDialect {
  /// How the line that starts a function is recognised.
  enum class Label {
    /// `f:` or `_f:`, with a comment that names `@f`.
    Commented,
    /// Like `Commented`, but a name in quotes does not count.
    Unquoted,
    /// Like `Commented`, but the underscore is required.
    Underscored,
    /// Like `Underscored`, and the scripts see it only after a `.globl`.
    Exported,
    /// `f:` after `.type f,@function`.
    Typed,
    /// `f:` or `.f:` after a "Begin function" comment.
    Announced,
    /// Any label of a function that we know of.
    Any,
    /// No label starts a function: the target has a scanner of its own.
    Ptx,
    SpirV,
  };

  /// What may or must lie between the label and the checked lines.
  enum class Step : uint8_t {
    Done,
    SkipFuncBegin,
    SkipLocalAlias,
    SkipStartProc,
    /// Like `SkipStartProc`, but the first line of the body then loses its
    /// indentation, as in the scripts.
    SkipStartProcAndIndent,
    SkipUnwindInfo,
    SkipAnyPreamble,
    NeedFnStart,
    NeedBlockComment,
    FindBlockComment,
    FindAnyComment,
    FindMipsFrame,
  };

  /// The sorts of line that can end a function's checked body.
  enum End : uint16_t {
    FuncEnd = 1 << 0,
    EndComment = 1 << 1,
    EndProc = 1 << 2,
    Section = 1 << 3,
    NextSymbol = 1 << 4,
    DataRegion = 1 << 5,
    WasmEnd = 1 << 6,
    AnyBoundary = 1 << 7,
  };

  /// What is dropped from the end of the body.
  enum class Trim { Nothing, Blanks, EndProc, MipsEnd, Traceback };

  enum Scrub : uint8_t {
    Plain = 0,
    KillComment = 1,
    X86 = 2,
    LoopComments = 4,
    /// Drop the body's last line feed, as LLVM's scripts do. The function then
    /// never shares its checks with a target that keeps the line feed.
    LastLineFeed = 8
  };

  char comment;
  Label label = Label::Commented;
  std::array<Step, 4> steps{};
  uint16_t ends = FuncEnd;
  Trim trim = Trim::Nothing;
  uint8_t scrubs = Plain;
  /// The flag in `Quirks` that is set for the releases of LLVM's script that
  /// accept a function's label without its `@f` comment; null if none do.
  bool testfile::Quirks::*commentOptional = nullptr;
  /// The flag in `Quirks` that is set for the releases of LLVM's script that
  /// see only functions whose names start with a letter; null if none do.
  bool testfile::Quirks::*lettersFirst = nullptr;
};

struct AsmTarget {
  /// The start of the triples that use this dialect. The longest match wins.
  StringLiteral triplePrefix;
  const AsmDialect &dialect;
  /// The flag in `Quirks` that is set for the releases of LLVM's script that
  /// know this triple; null if all do.
  bool testfile::Quirks::*since = nullptr;
};

ArrayRef<AsmTarget> allTargets();

/// Rules for finding functions in any target's assembly. They are looser than
/// the rules for a known target.
const AsmDialect &genericDialect();

/// The assembly dialect of `triple`. It is the generic one if neither the
/// triple nor its architecture is in the table of targets.
const AsmDialect &dialectFor(StringRef triple, const testfile::Quirks &quirks);

/// The triple that the scripts assume for an `-march` value.
StringRef tripleForMarch(StringRef march);

} // namespace recheck::formats
