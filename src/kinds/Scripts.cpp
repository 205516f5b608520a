#include "Definitions.h"

#include "Outputs.h"
#include "recheck/formats/Formats.h"
#include "recheck/languages/Languages.h"

namespace recheck::kinds {
namespace {

using Stage = RulesForChoosingRunLines::Stage;

bool stopsAtMir(const lit::Command &llc, const testfile::Quirks &quirks) {
  return quirks.mirBesideAsm &&
         (llc.has("stop-before") || llc.has("stop-after"));
}

TestKind ir() {
  return {.name = "ir",
          .script = "update_test_checks.py",
          .options =
              "--tool --tool-binary --function --preserve-names "
              "--function-signature --scrub-attributes --check-attributes "
              "--check-globals --check-inst-comments --reset-variable-names",
          .language = languages::llvmIr(),
          .format = formats::llvmIr(),
          .fits =
              [](const OutputForKindDetection &sample) {
                return isIr(sample) && !sample.fromFrontend &&
                       !sample.path.ends_with(".mlir");
              },
          .tool = "opt",
          .runLines = {.toolStage = Stage::Last,
                       .takesFirstBranch = true,
                       .toolOptionReplaces = true},
          .quirks = {.checksGlobals = true, .tidiesWithoutRuns = true}};
}

TestKind assembly() {
  return {.name = "asm",
          .script = "update_llc_test_checks.py",
          .options = "--llc-binary --function --extra_scrub --x86_scrub_sp "
                     "--no_x86_scrub_sp --x86_scrub_rip --no_x86_scrub_rip "
                     "--no_x86_scrub_mem_shuffle --tool --default-march",
          .language = languages::llvmIr(),
          .format = formats::assembly(),
          .fits = isAssembly,
          .tool = "llc",
          .runLines = {.toolStage = Stage::Last},
          .laterRunLines = RulesForChoosingRunLines{.toolStage = Stage::Last,
                                                    .takesFirstBranch = true},
          .secondFormat = &formats::machineIr(),
          .writesSecondFormat = stopsAtMir};
}

TestKind analysis() {
  return {.name = "analysis",
          .script = "update_analyze_test_checks.py",
          .options = "--tool-binary --function",
          .ineffectiveOptions = "--check-data",
          .language = languages::llvmIr(),
          .format = formats::analysisReports(),
          .fits = isAnalysis,
          .tool = "opt",
          .laterRunLines = RulesForChoosingRunLines{.toolStage = Stage::Last,
                                                    .takesFirstBranch = true}};
}

TestKind mir() {
  return {.name = "mir",
          .script = "update_mir_test_checks.py",
          .options = "--llc-binary --print-fixed-stack",
          .ineffectiveOptions = "--keep-indentation",
          .language = languages::machineIr(),
          .format = formats::machineIr(),
          .fits = isMir,
          .tool = "llc",
          .ownExtension = ".mir",
          .quirks = {.filtersMir = true,
                     .sharedPrefixesFirst = true,
                     .indentsMirChecks = true,
                     .keepsOtherHeaders = true}};
}

TestKind valueTracking() {
  return {.name = "valuetracking",
          .script = "update_givaluetracking_test_checks.py",
          .options = "--llc-binary",
          .ineffectiveOptions = "--check-data --keep-indentation",
          .language = languages::machineIr(),
          .format = formats::valueTracking(),
          .fits = isValueTracking,
          .tool = "llc",
          .quirks = {.indentsMirChecks = true, .keepsOtherHeaders = true}};
}

TestKind clang() {
  return {
      .name = "clang",
      .script = "update_cc_test_checks.py",
      .options =
          "--llvm-bin --clang --clang-args --opt --functions --x86_extra_scrub "
          "--function-signature --check-attributes --check-globals",
      .language = languages::cFamily(),
      .format = formats::llvmIr(),
      .fits =
          [](const OutputForKindDetection &sample) {
            return isIr(sample) && sample.fromFrontend;
          },
      .tool = "clang",
      .toolAlias = "clang++",
      .isFrontend = true,
      .sourceExtensions = {".c", ".cc", ".cpp", ".cxx", ".cppm", ".m", ".mm",
                           ".cl", ".clcpp", ".cu", ".hip", ".hlsl"},
      .otherLanguages = {{".ll", &languages::llvmIr()}},
      .runLines = {.toolStage = Stage::First,
                   .starts = {"%clang ", "%clang_cc1 ", "%clangxx "}},
      .quirks = {.checksGlobals = true,
                 .forgetsOldNames = true,
                 .leaksBarePaths = true,
                 .typesFromFirstStage = true},
      .givesUpOn = &formats::assembly()};
}

TestKind mc() {
  return {.name = "mc",
          .script = "update_mc_test_checks.py",
          .options = "--llvm-mc-binary --tool --default-march --unique --sort",
          .ineffectiveOptions =
              "--all-functions --check-data --keep-indentation --merge-lines",
          .language = languages::assemblyByStatement(),
          .format = formats::mcListing(),
          .fits = isMcListing,
          .tool = "llvm-mc",
          // Checks below each line make sense only if the test file is
          // llvm-mc's input.
          .onlyExtensions = {".s", ".S", ".asm", ".txt"},
          .runLines = {.toolStage = Stage::First, .takesNot = true}};
}

TestKind mca() {
  return {.name = "mca",
          .script = "update_mca_test_checks.py",
          .options = "-w -Werror --llvm-mca-binary",
          .ineffectiveOptions =
              "--all-functions --check-data --keep-indentation --merge-lines",
          .language = languages::assemblyWithReport(),
          .format = formats::mcaReport(),
          .fits = isMcaReport,
          .tool = "llvm-mca",
          .runLines = {.needsSpaceAfterTool = true},
          .quirks = {.recordsNothing = true, .dropsIdleHeader = true}};
}

} // namespace

std::vector<TestKind> llvmScripts() {
  return {ir(),    assembly(), analysis(), mir(), valueTracking(),
          clang(), mc(),       mca()};
}

} // namespace recheck::kinds
