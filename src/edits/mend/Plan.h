// What one FileCheck call needs its checks to become.
#pragma once

#include "read/CheckList.h"

#include "recheck/support/Diagnostic.h"

namespace recheck::edits::mending {

/// A check without its prefix: the suffix and the pattern.
struct DirectiveText {
  DirectiveKind kind = DirectiveKind::Plain;
  unsigned count = 1;
  bool literal = false;
  std::string pattern;

  auto operator<=>(const DirectiveText &) const = default;
};

inline DirectiveText wordingOf(const filecheck::Directive &directive) {
  return {directive.kind, directive.count, directive.literal,
          directive.pattern.str()};
}

struct PlannedMendedCheck {
  /// The line of the test that the check comes from; 0 if the check is new.
  unsigned origin = 0;
  /// Whether the check moves to another place in the test.
  bool moved = false;
  DirectiveText wording;
  /// The output that the check matches; empty for a `-NOT`.
  OutputSpan span;
  /// The variables that the check used at places where the output now has other
  /// values.
  llvm::SmallVector<StringRef, 1> abandoned;
  /// Whether the baseline's output has confirmed which line the check is for.
  bool isVouchedFor = false;
};

/// All checks of a FileCheck call, in their new order. An old check that is not
/// listed is removed.
using PlannedChecks = std::vector<PlannedMendedCheck>;

/// The error for a check that a person must look at. The message shows the
/// check beside `lines` of the output, if there are any.
Diagnostic leaveToPerson(const TokenizedCheck &check, StringRef reason,
                         const IndexedOutput &output, ArrayRef<size_t> lines);

} // namespace recheck::edits::mending
