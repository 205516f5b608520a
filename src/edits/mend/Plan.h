// What one FileCheck call needs its checks to become.
#pragma once

#include "CheckList.h"

#include "recheck/support/Diagnostic.h"

namespace recheck::edits::mending {

/// A directive, but for its prefix.
struct Wording {
  Kind kind = Kind::Plain;
  unsigned count = 1;
  bool literal = false;
  std::string pattern;

  auto operator<=>(const Wording &) const = default;
};

inline Wording wordingOf(const filecheck::Directive &directive) {
  return {directive.kind, directive.count, directive.literal,
          directive.pattern.str()};
}

struct PlannedCheck {
  /// The line of the test that it comes from; 0 if it is new.
  unsigned origin = 0;
  /// Whether it leaves that line for another place.
  bool moved = false;
  Wording wording;
  /// What it matches; empty for a `-NOT`.
  Span span;
  /// The variables that it used, where it now finds other values.
  llvm::SmallVector<StringRef, 1> abandoned;
};

/// All checks of a call, in their new order. Those that are left out are gone.
using Plan = std::vector<PlannedCheck>;

/// The error for a check that a person must look at. It shows the check beside
/// `line` of the output, if there is one.
Diagnostic leaveToPerson(const Check &check, StringRef reason,
                         const IndexedOutput &output, ArrayRef<size_t> lines);

} // namespace recheck::edits::mending
