// A line of a test, and whether it is source or a check of some function.
#pragma once

#include "recheck/support/LLVM.h"

#include <memory>
#include <string>
#include <vector>

namespace recheck::testfile {

/// Names the *unit* that some checks are about. As a rule that is a function;
/// it may also be an MLIR alias, or a whole text output.
struct CheckedUnitId {
  /// The part of a `split-file` test; empty for the test itself.
  std::string part;
  /// The function's name; empty for checks outside functions.
  std::string name;

  auto operator<=>(const CheckedUnitId &) const = default;
};

/// What a line that is not source belongs to: the header, the footer, or the
/// checks of some function.
struct LineOwner {
  enum class Role {
    Header,
    /// The list of unused prefixes.
    Footer,
    /// A function's `-LABEL`, and the checks that go with it.
    Unit,
    /// Checks of variables, attributes and metadata, between `;.` lines.
    Globals,
    /// Any other check.
    Loose,
  };

  Role role = Role::Loose;
  CheckedUnitId unit;
  /// Empty if the line is no check, like the `;` between two blocks.
  std::string prefix;

  bool operator==(const LineOwner &) const = default;
};

struct Line {
  /// The line's text, without the line end.
  std::string text;
  /// The line's number in the file, from 1; 0 for a line that an edit added.
  unsigned number = 0;
  /// The line starts inside a string literal, so it must not be edited.
  bool inLiteral = false;
  /// What the line belongs to. Null for source, which includes prose and RUN
  /// lines. The owner is set once, when the file is read or the line is made,
  /// and travels with each copy.
  std::shared_ptr<const LineOwner> owner;

  bool isAdded() const { return number == 0; }
  bool has(LineOwner::Role role) const { return owner && owner->role == role; }
};

using Lines = std::vector<Line>;

} // namespace recheck::testfile

namespace recheck {
// Nearly all areas use these types, so they need no qualification.
using testfile::CheckedUnitId;
using testfile::Line;
using testfile::LineOwner;
using testfile::Lines;
} // namespace recheck
