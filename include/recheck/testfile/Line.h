// A line of a test, and whose it is.
#pragma once

#include "recheck/support/LLVM.h"

#include <memory>
#include <string>
#include <vector>

namespace recheck::testfile {

/// What a block of checks is about: as a rule, a function.
struct UnitId {
  /// The part of a `split-file` test; empty for the test itself.
  std::string part;
  /// Empty for checks that belong to no one unit.
  std::string name;

  auto operator<=>(const UnitId &) const = default;
};

/// Why a line that is not source is there.
struct Owner {
  enum class Role {
    Header,
    /// The list of unused prefixes.
    Footer,
    /// The label of a unit, and what goes with it.
    Unit,
    /// Checks of variables, attributes and metadata, between `;.` lines.
    Globals,
    /// Any other check.
    Loose,
  };

  Role role = Role::Loose;
  UnitId unit;
  /// Empty if the line is no check, like the `;` between two blocks.
  std::string prefix;

  bool operator==(const Owner &) const = default;
};

struct Line {
  /// Without the line end.
  std::string text;
  /// Where it stood in the file, from 1; 0 for a line that an edit added.
  unsigned number = 0;
  /// It starts inside a string literal, so none of it may be touched.
  bool inLiteral = false;
  /// Null for source, which includes prose and RUN lines. The owner is set
  /// once, when the file is read or the line is made, and travels with each
  /// copy.
  std::shared_ptr<const Owner> owner;

  bool isAdded() const { return number == 0; }
  bool has(Owner::Role role) const { return owner && owner->role == role; }
};

using Lines = std::vector<Line>;

} // namespace recheck::testfile

namespace recheck {
// Nearly every area speaks of these.
using testfile::Line;
using testfile::Lines;
using testfile::Owner;
using testfile::UnitId;
} // namespace recheck
