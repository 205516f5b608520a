#include "Outputs.h"

#include "recheck/formats/Formats.h"
#include "recheck/languages/assembly/Statements.h"
#include "recheck/support/Text.h"

namespace recheck::kinds {
namespace {

bool hasLineStarting(StringRef text, StringRef start) {
  return text.starts_with(start) || text.contains(("\n" + start).str());
}

/// Whether the test's source has a place for the checks of the functions in
/// this output. A tool that recheck does not know may print functions that the
/// test does not define.
bool hasFunctions(const OutputForKindDetection &sample) {
  // Say no for an unknown tool that runs under `not`. Any functions in its
  // output are only quoted in its error messages.
  if (sample.compiler.role.empty() &&
      sample.compiler.expect != lit::Command::Expect::Success)
    return false;
  return llvm::is_contained({"opt", "llc"}, sample.compiler.role) ||
         sample.fromFrontend || sample.isOtherLanguage ||
         sample.path.ends_with(".mir") ||
         sample.options.includeGeneratedFunctions ||
         hasLineStarting(sample.source, "define ");
}

/// Whether `output` has both the start and the end of an IR function. A message
/// may quote the `define` line alone.
bool hasWholeFunction(StringRef output) {
  return hasLineStarting(output, "define ") && hasLineStarting(output, "}");
}

/// Whether the output is YAML remarks, whose `Function:` lines look like the
/// headings of an analysis report. False for a test that has already been
/// generated as an analysis test.
bool hasRemarks(const OutputForKindDetection &sample) {
  return sample.output.starts_with("--- !") &&
         !sample.source.contains("update_analyze_test_checks");
}

/// Whether `output` has the `body:` of a MIR function. IR may have a block
/// called `body`, whose label a comment follows.
bool hasMachineBody(StringRef output) {
  return llvm::any_of(
      llvm::drop_begin(llvm::split(output, "\nbody: ")),
      [](StringRef rest) { return !rest.ltrim(' ').starts_with(";"); });
}

bool asksForIr(const testfile::CheckOptions &options) {
  return options.checkInstructionComments || options.functionSignature ||
         options.checkAttributes || options.scrubAttributes ||
         options.preserveNames;
}

/// Whether `output` has assembler directives such as `.globl`. They tell a
/// compiler's assembly from a disassembler's listing.
bool hasDirectives(StringRef output) {
  while (!output.empty()) {
    StringRef line = consumeLine(output).ltrim();
    StringRef word = line.take_until(isBlank);
    // `.text` counts only if it is alone on its line. A table of sections has
    // `.text` too, but with numbers after it.
    if (line.rtrim() == ".text" ||
        llvm::is_contained({".file", ".section", ".globl", ".type", ".p2align",
                            ".csect", ".cfi_startproc", ".visible",
                            "OpCapability"},
                           word) ||
        line.ends_with("-- End function"))
      return true;
  }
  return false;
}

} // namespace

bool isAnalysis(const OutputForKindDetection &sample) {
  // Output with a whole module counts as IR and not as an analysis report,
  // unless it has a "Printing analysis" heading.
  bool isModule = hasLineStarting(sample.output, "; ModuleID") &&
                  !sample.output.contains("Printing analysis ");
  // Printers such as that of MemorySSA annotate IR, which could be checked as
  // IR or as a report. Take it as IR if the options ask for checks of IR.
  bool isAnnotated =
      asksForIr(sample.options) && hasLineStarting(sample.output, "define ");
  StringRef role = sample.compiler.role;
  return (role == "opt" || (role.empty() && !sample.fromFrontend &&
                            !sample.isOtherLanguage && hasFunctions(sample))) &&
         !isModule && !isAnnotated && !hasRemarks(sample) &&
         (sample.source.contains("define") ||
          sample.options.includeGeneratedFunctions) &&
         formats::hasAnalysisReports(sample.output);
}

bool isValueTracking(const OutputForKindDetection &sample) {
  return hasFunctions(sample) && hasLineStarting(sample.output, "name: @");
}

bool isMir(const OutputForKindDetection &sample) {
  return hasFunctions(sample) && hasMachineBody(sample.output) &&
         !isValueTracking(sample);
}

bool isAssembly(const OutputForKindDetection &sample) {
  const lit::Command &compiler = sample.compiler;
  if (compiler.role == "opt" || compiler.has("emit-llvm") ||
      (compiler.role == "clang" && !compiler.has("S")))
    return false;
  return hasFunctions(sample) && !compiler.has("emit-obj") &&
         compiler.valueOf("filetype") != "obj" &&
         (hasDirectives(sample.output) ||
          compiler.valueOf("debug-only") == "isel") &&
         !isMir(sample) && !isValueTracking(sample);
}

bool isIr(const OutputForKindDetection &sample) {
  bool isKnown = llvm::is_contained({"opt", "clang"}, sample.compiler.role);
  return hasFunctions(sample) &&
         (hasWholeFunction(sample.output) ||
          (isKnown && hasLineStarting(sample.output, "; ModuleID"))) &&
         !isAnalysis(sample) && !isAssembly(sample) && !isMir(sample);
}

bool isMcListing(const OutputForKindDetection &sample) {
  // If llvm-mc writes an object, only its messages can be checked.
  if (sample.compiler.role == "llvm-mc")
    return sample.compiler.valueOf("filetype") != "obj" ||
           llvm::is_contained(
               llvm::map_range(sample.compiler.redirects,
                               std::mem_fn(&Redirect::descriptor)),
               2);
  return sample.compiler.role.empty() &&
         languages::holdsAssembly(sample.path) &&
         sample.output.contains(" encoding: [");
}

bool isMcaReport(const OutputForKindDetection &sample) {
  return sample.compiler.role == "llvm-mca" ||
         (languages::holdsAssembly(sample.path) &&
          hasLineStarting(sample.output, "Total Cycles: "));
}

} // namespace recheck::kinds
