// A RUN line's output for another text than the test's own.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats::mc {

struct OutputOfAssemblerRerun {
  /// The path of the scratch file that stood for `%s`.
  std::string path;
  std::string printed;
  std::string errors;
};

/// Runs the commands of `source` on `text`, with the two streams kept apart.
Expected<OutputOfAssemblerRerun> rerun(const lit::CheckCall &source,
                                       StringRef text, exec::Runner &runner);

} // namespace recheck::formats::mc
