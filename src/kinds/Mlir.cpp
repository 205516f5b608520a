#include "Definitions.h"

#include "recheck/formats/Formats.h"
#include "recheck/languages/Languages.h"

namespace recheck::kinds {

TestKind mlir() {
  return {.name = "mlir",
          .options = "--filter --filter-out --filter-out-after --enable "
                     "--disable --reset-variable-names "
                     "--no-generate-body-for-unused-prefixes",
          .ineffectiveOptions =
              "--all-functions --check-data --keep-indentation",
          .language = languages::mlirSource(),
          .format = formats::mlirOperations(),
          .fits =
              [](const OutputForKindDetection &sample) {
                return formats::isMlir(sample.output);
              },
          .ownExtension = ".mlir",
          .scopesVariables = true};
}

TestKind otherSource() {
  return {.name = "source",
          .options = "--filter --filter-out --filter-out-after --enable "
                     "--disable --reset-variable-names --preserve-names "
                     "--scrub-attributes --check-attributes --check-globals "
                     "--global-value-regex "
                     "--no-generate-body-for-unused-prefixes --version",
          .ineffectiveOptions = "--keep-indentation --all-functions",
          .language = languages::anySource(),
          .format = formats::llvmIr(),
          // Never choose this kind of test by a RUN line's output. It only
          // decides where the checks go; the kinds for IR, assembly or MLIR
          // write them.
          .fits = [](const OutputForKindDetection &) { return false; },
          .laysOutOtherLanguages = true};
}

TestKind translation() {
  return {.name = "translation",
          .options = "--filter --filter-out --filter-out-after --enable "
                     "--disable --reset-variable-names --preserve-names "
                     "--scrub-attributes --check-attributes --check-globals "
                     "--global-value-regex "
                     "--no-generate-body-for-unused-prefixes --version",
          .ineffectiveOptions = "--keep-indentation",
          .language = languages::mlirSource(),
          .format = formats::translatedIr(),
          .fits = [](const OutputForKindDetection &sample) {
            return sample.path.ends_with(".mlir") &&
                   (sample.output.starts_with("; ModuleID = ") ||
                    sample.output.contains("\n; ModuleID = "));
          }};
}

} // namespace recheck::kinds
