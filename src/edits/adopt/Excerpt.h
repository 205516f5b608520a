// The checks of one function, cut out of a draft so that they stand alone.
#pragma once

#include "OldChecks.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {

/// Lines of a draft that go into the test together.
struct Excerpt {
  Lines lines;
  /// The number of the source line that they stand above in the draft.
  unsigned place = 0;
  /// It is the one line that defines a variable for the function's checks, as
  /// that of an alias does.
  bool isSupport = false;
  /// The lines that it matches in each output.
  std::map<const lit::CheckCall *, filecheck::Hit> hits;
};

/// In order. A variable that another function defines in `draft` is defined at
/// its first use instead.
Expected<std::vector<Excerpt>>
cutExcerpts(const testfile::Document &draft, const engine::UnitSet &units,
            const engine::Generation &generation);

} // namespace recheck::edits
