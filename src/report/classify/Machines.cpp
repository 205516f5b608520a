#include "Machines.h"

#include "recheck/support/Text.h"
#include "targets/Targets.h"

namespace recheck::report {
namespace {

/// Into how many globs the braces of one pattern may expand.
constexpr size_t mostAlternatives = 100;

std::deque<std::pair<llvm::GlobPattern, bool>>
compileGlobs(StringRef patterns) {
  std::deque<std::pair<llvm::GlobPattern, bool>> globs;
  for (StringRef pattern : llvm::split(patterns, ' ')) {
    bool isMatch = !pattern.consume_front("!");
    globs.emplace_back(
        cantFail(llvm::GlobPattern::create(pattern, mostAlternatives)),
        isMatch);
  }
  return globs;
}

std::vector<TargetFacts> allMachines() {
  std::vector<TargetFacts> machines;
  for (auto make : {x86Machine, aarch64Machine, riscv32Machine, riscv64Machine,
                    amdgpuMachine, powerMachine})
    machines.push_back(make());
  for (TargetFacts &machine : otherMachines())
    machines.push_back(std::move(machine));
  return machines;
}

} // namespace

std::pair<StringRef, unsigned> splitNumber(StringRef word) {
  StringRef letters = consumeWhile(word, isLower);
  unsigned number = 0;
  if (word.getAsInteger(10, number))
    return {"", 0};
  return {letters, number};
}

WordGlobList::WordGlobList(const char *patterns)
    : globs(std::async(std::launch::deferred, compileGlobs, patterns)) {}

bool WordGlobList::match(StringRef word) const {
  for (const auto &[glob, isMatch] : globs.get())
    if (glob.match(word))
      return isMatch;
  return false;
}

unsigned TargetFacts::traitsOf(StringRef opcode) const {
  unsigned traits = 0;
  for (const auto &[trait, patterns] : opcodes)
    traits |= patterns.match(opcode) ? trait : 0;
  return traits;
}

const TargetFacts &machineFor(StringRef target) {
  static const std::vector<TargetFacts> machines = allMachines();
  return *llvm::find_if(machines, [&](const TargetFacts &machine) {
    return machine.architectures.match(target.split('-').first);
  });
}

} // namespace recheck::report
