// What a report keeps of a test. docs/results-format.md describes the fields.
#pragma once

#include "recheck/engine/LineEdit.h"
#include "recheck/support/Diagnostic.h"

#include <array>

namespace recheck::report {

/// From the most to the least worrying.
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

struct ChangeClassName {
  StringLiteral key;
  StringLiteral title;
};

inline constexpr std::array<ChangeClassName, 8> changeClassNames{{
    {"more", "more instructions"},
    {"different", "same count, other instructions"},
    {"fewer", "fewer instructions"},
    {"reordered", "only reordered"},
    {"renamed", "only registers or names"},
    {"other-lines", "only other lines"},
    {"added", "newly checked"},
    {"removed", "no longer checked"},
}};

/// Opcodes that gave way to others. One side may be empty.
struct OpcodeEdit {
  std::vector<std::string> from;
  std::vector<std::string> to;

  auto operator<=>(const OpcodeEdit &) const = default;
};

/// How the checks of a function changed, for all RUN lines of one target that
/// see the same change.
struct FunctionChange {
  /// Empty for the checks outside functions.
  std::string function;
  std::string target;
  std::vector<unsigned> runLines;
  ChangeClass changeClass = ChangeClass::OtherLines;
  /// Numbers of instructions.
  unsigned before = 0;
  unsigned after = 0;
  std::vector<OpcodeEdit> edits;
  /// Each line starts with ` `, `-`, `+`, or `@` for lines left out.
  std::vector<std::string> diff;

  /// Whether there are both old and new checks.
  bool isComparable() const { return changeClass < ChangeClass::Added; }
  int growth() const { return static_cast<int>(after - before); }
};

struct RunRecord {
  unsigned line = 0;
  std::string command;
};

enum class Outcome { Changed, Unchanged, Skipped, Failed };

inline constexpr std::array<StringLiteral, 4> outcomeNames{
    "changed", "unchanged", "skipped", "failed"};

struct TestRecord {
  std::string path;
  Outcome outcome = Outcome::Failed;
  std::string skipReason;
  Diagnostics diagnostics;
  std::vector<std::string> compilers;
  std::vector<RunRecord> runs;
  std::vector<FunctionChange> changes;
  std::vector<engine::LineEdit> mends;
};

} // namespace recheck::report
