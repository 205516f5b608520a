#include "Changes.h"

#include <map>

namespace recheck::report {

std::vector<FunctionChange> classifyChanges(ArrayRef<engine::Change> changes,
                                            Detail detail) {
  using Patterns = std::vector<StringRef>;
  std::map<std::tuple<StringRef, StringRef, Patterns, Patterns>, size_t>
      positions;
  std::vector<FunctionChange> classified;
  for (const auto &[run, unit, before, after] : changes) {
    // The rest of a triple is spelled in too many ways to group by.
    StringRef target = StringRef(run->target).split('-').first;
    auto [known, isNew] =
        positions.try_emplace({unit, target, before, after}, classified.size());
    if (isNew) {
      InstructionSyntax syntax = unit.empty()
                                     ? InstructionSyntax()
                                     : syntaxOf(run->instructions, target);
      classified.push_back(compareChecks(before, after, syntax, detail));
      classified.back().function = unit;
      classified.back().target = target;
    }
    // One RUN line may call FileCheck twice.
    std::vector<unsigned> &runLines = classified[known->second].runLines;
    if (!llvm::is_contained(runLines, run->line))
      runLines.push_back(run->line);
  }
  return classified;
}

} // namespace recheck::report
