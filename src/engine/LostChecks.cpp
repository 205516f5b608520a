#include "LostChecks.h"

namespace recheck::engine {

Diagnostics quoteLostChecks(const Proposal &proposal) {
  PrefixSet generated;
  if (proposal.generation)
    for (const Run &run : proposal.generation->runs)
      generated.insert_range(run.oldPrefixes);
  llvm::DenseSet<unsigned> kept = proposal.accountedFor;
  llvm::DenseSet<StringRef> added;
  for (const testfile::Check &check : proposal.after().checks()) {
    const Line &line = proposal.after().lines()[check.index];
    if (!line.isAdded())
      kept.insert(line.number);
    else if (check.isHandWritten() || !generated.contains(check.prefix))
      added.insert(StringRef(line.text).trim());
  }

  Diagnostics diagnostics;
  for (const testfile::Check &check : proposal.before().checks()) {
    const Line &line = proposal.before().lines()[check.index];
    StringRef text = StringRef(line.text).trim();
    bool isRegenerated =
        generated.contains(check.prefix) && !check.isHandWritten();
    if (isRegenerated || !check.hasContent() || kept.contains(line.number) ||
        added.contains(text))
      continue;
    Diagnostic warning = makeWarning(
        line.number, "this hand-written check is removed: {}", text);
    if (proposal.generation)
      warning.hint = "to keep it, put it between 'UTC_ARGS: --disable' and "
                     "'UTC_ARGS: --enable' comments";
    diagnostics.push_back(std::move(warning));
  }
  return diagnostics;
}

} // namespace recheck::engine
