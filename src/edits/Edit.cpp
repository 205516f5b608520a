#include "recheck/edits/Edit.h"

namespace recheck::edits {

std::vector<std::string> compilersOf(const Proposal &proposal,
                                     const Workbench &bench) {
  std::vector<std::string> paths;
  if (!proposal.generation)
    return paths;
  for (const engine::Run &run : proposal.generation->runs)
    for (const lit::Command &command : run.source->producers)
      if (&command == run.compiler || bench.catalog.isFrontend(command))
        if (auto path = llvm::expectedToOptional(
                bench.settings.toolchain->find(command.words.front()));
            path && !llvm::is_contained(paths, *path))
          paths.push_back(*path);
  return paths;
}

Error locateInFile(Error error, const Proposal &proposal) {
  Diagnostics diagnostics = toDiagnostics(std::move(error));
  for (Diagnostic &diagnostic : diagnostics)
    if (unsigned line = diagnostic.place.line;
        line != 0 && line <= proposal.after().lines().size())
      diagnostic.place = proposal.after().placeOf(line - 1);
  return toError(diagnostics);
}

} // namespace recheck::edits
