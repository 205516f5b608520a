// Works out which function and prefix each check line of a file belongs to.
// This is done once, as the file is read.
#pragma once

#include "recheck/testfile/Line.h"

#include "llvm/ADT/StringSet.h"

#include <functional>

namespace recheck::testfile {

/// What must be known about one FileCheck call to read its checks.
struct HowFileCheckReadsChecks {
  std::vector<std::string> prefixes;
  std::vector<std::string> commentPrefixes;
  /// The part of a `split-file` test that has its checks; empty if none.
  std::string part;
  /// Extracts the function's name from the pattern of a `-LABEL`. If unset, the
  /// whole pattern is the name.
  std::function<std::string(StringRef)> unitInLabel;
  /// Whether a check with this pattern belongs to the `-LABEL` below it, as
  /// `Function Attrs:` does. If the check is itself the label of some data,
  /// such as a constant pool, the `-NEXT` checks below it belong there too. May
  /// be unset.
  std::function<bool(StringRef)> leadsIntoLabel;
};

/// Assigns each check to the function of the `-LABEL` above it, if no source
/// stands between them and some FileCheck call reads both lines. If several
/// calls have a label's prefix, the first in `readers` extracts the function's
/// name.
void assignOwners(Lines &lines, ArrayRef<HowFileCheckReadsChecks> readers);

/// Renames the function that each check belongs to, as `rename` says. The text
/// of the lines does not change.
void renameUnits(Lines &lines, function_ref<StringRef(StringRef)> rename);

/// Appends `detail`, unless it is empty, to tell apart functions that have the
/// same name: `f (chunk 3)`.
std::string qualifiedName(StringRef name, StringRef detail);

/// Undoes `qualifiedName`: `f` for `f (chunk 3)`.
StringRef withoutDetail(StringRef name);

/// The unit name, `f (data)`, for the checks of data that belongs to `function`
/// but that the output has below all functions, such as RISC-V's promoted
/// constants.
std::string dataUnitOf(StringRef function);
bool isDataUnit(StringRef name);

} // namespace recheck::testfile
