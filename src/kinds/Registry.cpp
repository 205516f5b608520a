#include "recheck/kinds/Registry.h"

#include "recheck/kinds/analysis/Reports.h"

namespace recheck {
namespace {

bool hasLineStarting(StringRef output, StringRef start) {
  return output.starts_with(start) || output.contains(("\n" + start).str());
}

} // namespace

const Kind &kindFor(KindId id) {
  switch (id) {
  case KindId::IR:
    return irKind();
  case KindId::Asm:
    return asmKind();
  case KindId::MIR:
    return mirKind();
  case KindId::Clang:
    return clangKind();
  case KindId::Analysis:
    return analysisKind();
  case KindId::MC:
    return mcKind();
  case KindId::MCA:
    return mcaKind();
  case KindId::ValueTracking:
    return valueTrackingKind();
  }
  llvm_unreachable("unknown kind");
}

KindId inferKind(StringRef tool, const lit::Command &compiler,
                 StringRef output) {
  if (tool == "llvm-mc")
    return KindId::MC;
  if (tool == "llvm-mca")
    return KindId::MCA;
  if (tool == "clang")
    return compiler.has("S") && !compiler.has("emit-llvm") ? KindId::Asm
                                                           : KindId::Clang;
  if (tool == "llc") {
    if (hasLineStarting(output, "name: @"))
      return KindId::ValueTracking;
    return hasLineStarting(output, "body: ") ? KindId::MIR : KindId::Asm;
  }
  // A whole module is IR, whatever else a pass has printed.
  if (hasLineStarting(output, "; ModuleID") &&
      !output.contains("Printing analysis "))
    return KindId::IR;
  return findReports(output).empty() ? KindId::IR : KindId::Analysis;
}

} // namespace recheck
