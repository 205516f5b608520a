#include "recheck/testfile/Scripts.h"

#include <array>

namespace recheck {
namespace {

/// In the order of `KindId`.
constexpr auto scripts = std::to_array<Script>({
    {KindId::IR, "ir", "update_test_checks.py", "opt", "",
     "--tool --tool-binary --function --preserve-names --function-signature "
     "--scrub-attributes --check-attributes --check-globals "
     "--check-inst-comments --reset-variable-names"},
    {KindId::Asm, "asm", "update_llc_test_checks.py", "llc", "",
     "--llc-binary --function --extra_scrub --x86_scrub_sp --no_x86_scrub_sp "
     "--x86_scrub_rip --no_x86_scrub_rip --no_x86_scrub_mem_shuffle --tool "
     "--default-march"},
    {KindId::MIR, "mir", "update_mir_test_checks.py", "llc", "",
     "--llc-binary --print-fixed-stack"},
    {KindId::Clang, "clang", "update_cc_test_checks.py", "clang", "//",
     "--llvm-bin --clang --clang-args --opt --functions --x86_extra_scrub "
     "--function-signature --check-attributes --check-globals"},
    {KindId::Analysis, "analysis", "update_analyze_test_checks.py", "opt", "",
     "--tool-binary --function"},
    {KindId::MC, "mc", "update_mc_test_checks.py", "llvm-mc", "",
     "--llvm-mc-binary --tool --default-march --unique --sort"},
    {KindId::MCA, "mca", "update_mca_test_checks.py", "llvm-mca", "#",
     "-w -Werror --llvm-mca-binary"},
    {KindId::ValueTracking, "valuetracking",
     "update_givaluetracking_test_checks.py", "llc", "", "--llc-binary"},
});

} // namespace

ArrayRef<Script> allScripts() { return scripts; }

const Script &scriptFor(KindId kind) {
  return scripts[static_cast<size_t>(kind)];
}

const Script *findScript(StringRef fileName) {
  fileName.consume_back(".py");
  for (const Script &script : scripts)
    if (script.fileName.drop_back(3) == fileName)
      return &script;
  return nullptr;
}

const Script *findKind(StringRef kindName) {
  for (const Script &script : scripts)
    if (script.kindName == kindName)
      return &script;
  return nullptr;
}

StringRef commentMarker(KindId kind, StringRef path) {
  if (StringRef fixed = scriptFor(kind).comment; !fixed.empty())
    return fixed;
  if (path.ends_with(".mir") || path.ends_with(".txt"))
    return "#";
  return path.ends_with(".s") ? "//" : ";";
}

} // namespace recheck
