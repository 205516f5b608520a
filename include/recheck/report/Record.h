// What a report keeps of a test. docs/results-format.md describes the fields.
#pragma once

#include "recheck/engine/LineEdit.h"
#include "recheck/support/Diagnostic.h"

#include <array>

namespace recheck::report {

/// How a function's checks have changed, from the most to the least worrying.
enum class ChangeClass {
  More,
  Different,
  Fewer,
  Reordered,
  Renamed,
  OtherLines,
  Added,
  Removed,
};

/// The two names of a `ChangeClass` or of a review flag: one for JSON and
/// options, and one for people to read.
struct JsonKeyAndDisplayTitle {
  StringLiteral key;
  StringLiteral title;
};

inline constexpr std::array<JsonKeyAndDisplayTitle, 8> changeClassNames{{
    {"more", "more instructions"},
    {"different", "same count, other instructions"},
    {"fewer", "fewer instructions"},
    {"reordered", "only reordered"},
    {"renamed", "only registers or names"},
    {"other-lines", "only other lines"},
    {"added", "newly checked"},
    {"removed", "no longer checked"},
}};

inline const JsonKeyAndDisplayTitle &nameOf(ChangeClass changeClass) {
  return changeClassNames[static_cast<size_t>(changeClass)];
}

/// Whether a change of this class may make the code do something else, so that
/// a person should review it.
inline bool needsLook(ChangeClass changeClass) {
  return changeClass <= ChangeClass::Fewer;
}

/// What a reviewer should notice in a change, from the most to the least
/// worrying.
enum class ReviewFlagKind {
  EffectLost,
  BecameUnreachable,
  ChecksLost,
  ChecksWeakened,
  Slower,
  NewCall,
  VectorsLost,
  NewSpill,
  NewBranch,
  FlagsDropped,
  FlagsAdded,
  MemoryReordered,
  OperandsChanged,
};

inline constexpr std::array<JsonKeyAndDisplayTitle, 13> flagNames{{
    {"effect-lost", "a store, call, fence or atomic is gone"},
    {"became-unreachable", "code became unreachable, or a result poison"},
    {"checks-lost", "something is no longer checked"},
    {"checks-weakened", "a check demands less than it did"},
    {"slower", "llvm-mca's static estimate is clearly worse"},
    {"new-call", "a new call"},
    {"vectors-lost", "vector code became scalar"},
    {"new-spill", "a new spill"},
    {"new-branch", "a new branch"},
    {"flags-dropped", "an instruction lost a flag"},
    {"flags-added", "an instruction gained a flag"},
    {"memory-reordered", "memory accesses changed places"},
    {"operands-changed", "an instruction that stayed has other operands"},
}};

/// A suspicious kind of change that a reviewer should look at, such as a lost
/// side effect, and the first check that shows it.
struct ReviewFlag {
  enum class Side { Old, New };

  ReviewFlagKind kind = ReviewFlagKind::EffectLost;
  /// The version of the test that has the line.
  Side side = Side::New;
  unsigned line = 0;
  /// The check's pattern.
  std::string text;

  const JsonKeyAndDisplayTitle &name() const {
    return flagNames[static_cast<size_t>(kind)];
  }
  bool pointsAt(StringRef diffLine) const;
};

/// With a baseline: why the checks of a function change.
enum class ChangeCause {
  /// The user's compiler change is the cause: the baseline still passes the old
  /// checks, or the function is new and the two compilers differ on it.
  Change,
  /// The test was already stale: the baseline would get the same new checks.
  Stale,
  Both,
};

inline constexpr std::array<StringLiteral, 3> causeNames{"change", "stale",
                                                         "both"};

/// Whether to compute diffs. A summary needs only counts, and diffs take most
/// of the time.
enum class WhetherToComputeDiffs {
  Counts,
  Diffs,
  /// Diffs from the old checks to the new ones, including checks that were out
  /// of date before the user's compiler change. A review shows these, since the
  /// user accepts the whole change.
  AsWritten,
};

/// The opcodes that a change has removed, and those that it put in their place.
/// One side may be empty.
struct OpcodeEdit {
  std::vector<std::string> from;
  std::vector<std::string> to;

  auto operator<=>(const OpcodeEdit &) const = default;
};

/// `llvm-mca`'s static estimate for one pass through all blocks of a function.
struct CycleEstimate {
  unsigned before = 0;
  unsigned after = 0;

  /// By how many percent the new code is slower; 0 if it is not.
  unsigned loss() const {
    return after > before ? (after - before) * 100 / std::max(before, 1U) : 0;
  }
};

/// The name that stands in `FunctionChange::function` when the change is to a
/// test's `expected-*` comments.
inline constexpr StringLiteral expectationsName = "expected-*";

/// How the checks of a function changed, for all RUN lines of one target that
/// see the same change.
struct FunctionChange {
  /// The function's name; empty for the checks outside functions.
  std::string function;
  std::string target;
  std::vector<unsigned> runLines;
  /// The line of the function's first new check; 0 if there is none.
  unsigned line = 0;
  ChangeClass changeClass = ChangeClass::OtherLines;
  /// How many instructions the old and the new checks have.
  unsigned before = 0;
  unsigned after = 0;
  std::optional<CycleEstimate> cycles;
  std::vector<OpcodeEdit> edits;
  /// The diff of the checks. Each line starts with ` `, `-`, `+`, or `@` for
  /// lines left out.
  std::vector<std::string> diff;
  /// What a reviewer should notice, the worst first.
  std::vector<ReviewFlag> flags;
  /// The function's source differs too, or the command of a RUN line.
  bool inputChanged = false;
  /// The function keeps its old checks, since this or another of its changes
  /// was not accepted.
  bool heldBack = false;
  /// Why the checks change; set only if a baseline was given. For
  /// `ChangeCause::Both`, the other fields compare the baseline's checks with
  /// the new ones.
  std::optional<ChangeCause> cause;
  /// A key that is equal for all changes that make the same edit, so that a
  /// review can group them. It is not saved.
  std::string gist;

  /// Whether the checks change for another reason than the user's change.
  bool isDrift() const { return cause == ChangeCause::Stale; }
  bool isFlagged() const { return !flags.empty(); }
  /// Whether there are both old and new checks.
  bool isComparable() const { return changeClass < ChangeClass::Added; }
  int growth() const { return static_cast<int>(after - before); }
  /// The change's class and instruction counts, in words.
  std::string describe() const;
  /// The numbers of the RUN lines, as `line 2` or `lines 2, 5`.
  std::string describeRunLines() const;
  /// The estimate as `; 12 to 103 cycles (static estimate)`; empty if there is
  /// none.
  std::string describeCycles() const;
  /// The sort key of the change; lower is worse. The same growth weighs more in
  /// a shorter function.
  std::tuple<size_t, int, ChangeClass, int, unsigned> rank() const;
};

struct RunLineRecord {
  unsigned line = 0;
  std::string command;
};

enum class TestOutcome { Changed, Unchanged, Skipped, Failed };

inline constexpr std::array<StringLiteral, 4> outcomeNames{
    "changed", "unchanged", "skipped", "failed"};

struct TestRecord {
  std::string path;
  TestOutcome outcome = TestOutcome::Failed;
  std::string skipReason;
  Diagnostics diagnostics;
  std::vector<std::string> compilers;
  std::vector<RunLineRecord> runs;
  std::vector<FunctionChange> changes;
  std::vector<engine::LineEdit> mends;
  /// The test's earlier path, if git shows it as renamed.
  std::string oldPath;
  /// With a baseline: for each RUN line whose output has changed although its
  /// checks have not, the first line of output that differs.
  std::vector<engine::LineEdit> unnoticed;
};

} // namespace recheck::report
