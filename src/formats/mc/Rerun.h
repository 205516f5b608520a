// Runs a RUN line's commands again, with another input in place of the test.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats::mc {

struct OutputOfAssemblerRerun {
  /// The path of the scratch file that stood for `%s`.
  std::string path;
  std::string printed;
  std::string errors;
};

/// Runs the commands of `source` with `text` in place of the test. Standard
/// output and standard error are kept apart.
Expected<OutputOfAssemblerRerun> rerun(const lit::CheckCall &source,
                                       StringRef text, exec::Runner &runner);

} // namespace recheck::formats::mc
