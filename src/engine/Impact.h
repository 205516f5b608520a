// Which RUN lines an edit can affect. Only what is known to be safe is spared.
#pragma once

#include "recheck/engine/Workbench.h"

namespace recheck::engine {

class Impact {
public:
  Impact(const Document &before, const Document &after, const lit::Plan &plan,
         const profiles::Catalog &catalog);

  /// Whether the commands may print something else, as far as the call's checks
  /// can tell.
  bool mayChangeOutputOf(const lit::CheckCall &call) const;

  bool changesChecksOf(const lit::CheckCall &call) const;

  /// For a step that judges by other means than a FileCheck that must pass.
  bool mayFail(size_t step) const;

private:
  const Document &before;
  const Document &after;
  const lit::Plan &plan;
  /// Something other than comments and white space differs.
  bool editsSource = false;
  bool movesLines = false;
  /// The first step that may read the checks, and the first that may turn a
  /// line number into any other number. All later ones may read its files.
  size_t firstReader = SIZE_MAX;
  size_t firstLineCounter = SIZE_MAX;
};

} // namespace recheck::engine
