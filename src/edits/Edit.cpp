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
  return locateInFile(
      std::move(error), proposal.after().lines().size(),
      [&](size_t index) { return proposal.after().placeOf(index); });
}

Error locateInFile(Error error, size_t lineCount,
                   function_ref<Place(size_t)> placeOf) {
  Diagnostics diagnostics = toDiagnostics(std::move(error));
  for (Diagnostic &diagnostic : diagnostics)
    if (unsigned line = diagnostic.place.line;
        diagnostic.file.empty() && line != 0 && line <= lineCount)
      diagnostic.place = placeOf(line - 1);
  return toError(diagnostics);
}

} // namespace recheck::edits
