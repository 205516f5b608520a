// A RUN line's output for another text than the test's own.
#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck::mc {

struct Rerun {
  /// What stood for `%s`.
  std::string path;
  std::string printed;
  std::string errors;
};

/// Runs the commands of `source` on `text`, with the two streams kept apart.
Expected<Rerun> rerun(const lit::CheckRun &source, StringRef text,
                      exec::Runner &runner);

/// What FileCheck would read in place of `output` if the test were `draft`.
/// The commands run again only if source lines were dropped or reordered.
Expected<std::string> outputForDraft(const lit::CheckRun &source,
                                     StringRef output, ArrayRef<Line> draft,
                                     const Context &context);

} // namespace recheck::mc
