// Which RUN lines an edit can affect, judged without knowing their tools.
#pragma once

#include "recheck/engine/Workbench.h"

namespace recheck::engine {

class Impact {
public:
  Impact(const Document &before, const Document &after,
         const profiles::Catalog &catalog);

  /// Whether the commands may print something else, as far as the call's checks
  /// can tell.
  bool mayChangeOutputOf(const lit::CheckCall &call) const;

  /// Whether `call` reads other checks than it did with `oldPrefixes`.
  bool changesChecksOf(const lit::CheckCall &call,
                       ArrayRef<std::string> oldPrefixes) const;

  /// For a step that judges by other means than a FileCheck that must pass.
  bool mayFail(const lit::Step &step) const;

private:
  const Document &before;
  const Document &after;
  const profiles::Catalog &catalog;
  /// Something other than comments and white space differs.
  bool editsSource = false;
  bool movesLines = false;
};

} // namespace recheck::engine
