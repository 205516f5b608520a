#include "recheck/edits/Edit.h"

namespace recheck::edits {

std::vector<std::string> compilersOf(const Proposal &proposal,
                                     const TestEnvironment &env) {
  std::vector<std::string> paths;
  if (!proposal.generation())
    return paths;
  for (const engine::GeneratedRunLine &run : proposal.generation()->runs)
    for (const lit::Command &command : run.source->producers)
      if (&command == run.compiler || env.catalog.isFrontend(command))
        if (auto path = llvm::expectedToOptional(
                env.settings.toolchain->find(command.words.front()));
            path && !llvm::is_contained(paths, *path))
          paths.push_back(*path);
  return paths;
}

} // namespace recheck::edits
