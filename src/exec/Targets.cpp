#include "recheck/exec/Targets.h"

#include "llvm/TargetParser/Triple.h"

namespace recheck::exec {

StringRef namedArchitecture(const lit::Command &command) {
  // Ignore clang's `-march`, which names a processor and not an architecture.
  if (command.role != "clang" && command.has("march"))
    return command.valueOf("march");
  if (command.has("arch"))
    return command.valueOf("arch");
  for (StringRef option : {"mtriple", "triple", "target"})
    if (command.has(option))
      return command.valueOf(option).split('-').first;
  return "";
}

bool needsBackend(const lit::Command &command) {
  return command.role != "clang" ||
         !(command.has("emit-llvm") || command.has("fsyntax-only") ||
           command.has("emit-pch"));
}

bool canHaveTarget(StringRef architecture) {
  using enum llvm::Triple::ArchType;
  return !llvm::is_contained({amdil, amdil64, hsail, hsail64, kalimba,
                              renderscript32, renderscript64, shave, spir,
                              spir64, tce, tcele},
                             llvm::Triple(architecture).getArch());
}

bool complainsOfTarget(StringRef messages) {
  return llvm::any_of(
      std::initializer_list<StringRef>{
          "unable to get target for", "invalid target '",
          "failed to create target machine", "No available targets"},
      [&](StringRef complaint) { return messages.contains(complaint); });
}

bool stopsForTarget(StringRef message) {
  return message.contains("error: unable to get target for");
}

} // namespace recheck::exec
