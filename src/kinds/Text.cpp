#include "Definitions.h"

#include "recheck/formats/Formats.h"
#include "recheck/languages/Languages.h"

namespace recheck::kinds {
namespace {

/// Whether the output can be checked as plain text. Not if a known compiler
/// prints nothing, or bitcode: the error from that compiler's own kind of test
/// gives better advice.
bool isText(const OutputForKindDetection &sample) {
  return sample.compiler.role.empty() ||
         (!sample.output.trim().empty() && !sample.output.contains('\0'));
}

} // namespace

TestKind text() {
  return {.name = "text",
          .options =
              "--filter --filter-out --filter-out-after --enable --disable",
          .ineffectiveOptions =
              "--all-functions --check-data --keep-indentation --merge-lines",
          .language = languages::anyText(),
          .format = formats::plainText(),
          .fits = isText,
          .isFallback = true};
}

} // namespace recheck::kinds
