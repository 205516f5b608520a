#include "Excerpt.h"

#include "recheck/testfile/VariableIndex.h"

namespace recheck::edits {
namespace {

using testfile::Document;
using testfile::VariableMention;

/// The indices in `draft` of the generated checks of the functions `units`, and
/// of the checks that define variables for them, as for an MLIR alias.
std::set<size_t> chooseLines(const Document &draft,
                             const engine::UnitSet &units,
                             ArrayRef<engine::GeneratedRunLine> runs) {
  std::set<size_t> chosen;
  for (auto [index, line] : llvm::enumerate(draft.lines()))
    if (line.isAdded() && line.has(LineOwner::Role::Unit) &&
        units.contains(line.owner->unit))
      chosen.insert(index);
  engine::UnitSet needed = engine::unitsNeededBy(units, draft);
  for (const engine::GeneratedRunLine &run : runs) {
    testfile::VariableIndex variables(draft.checksOf(run.prefixes));
    // Visit the uses from last to first, since one MLIR alias may use another.
    for (const VariableMention &use : llvm::reverse(variables.uses()))
      if (chosen.contains(use.check->index) && use.definition != nullptr &&
          needed.contains(use.definition->check->owner->unit))
        chosen.insert(use.definition->check->index);
  }
  return chosen;
}

/// Copies the `chosen` lines of `draft`, the regenerated test. If a variable's
/// definition is not among them, its first use becomes the definition.
Lines copyLines(const Document &draft, const std::set<size_t> &chosen,
                ArrayRef<engine::GeneratedRunLine> runs) {
  Lines lines;
  for (size_t index : chosen)
    lines.push_back(draft.lines()[index]);
  testfile::VariableIndex whole(draft);
  for (const engine::GeneratedRunLine &run : runs)
    defineAtFirstUse(
        lines, run.prefixes, whole,
        [](const VariableMention &use) { return use.definition == nullptr; });
  return lines;
}

unsigned nextSourceLine(ArrayRef<Line> lines, size_t end) {
  const Line *next = llvm::find_if_not(lines, std::mem_fn(&Line::isAdded));
  return next == lines.end() ? end : next->number;
}

} // namespace

Expected<std::vector<GeneratedChecksToInsert>>
cutExcerpts(const Document &draft, const engine::UnitSet &units,
            const engine::OriginOfGeneratedChecks &generation) {
  const engine::TestWithOutputs &observed = *generation.observed;
  std::set<size_t> chosen = chooseLines(draft, units, generation.runs);
  Lines copies = copyLines(draft, chosen, generation.runs);
  std::vector<GeneratedChecksToInsert> excerpts;
  std::map<size_t, size_t> excerptOf;
  for (auto [index, line] : llvm::zip_equal(chosen, copies)) {
    bool isSupport = !units.contains(line.owner->unit);
    if (isSupport || !chosen.contains(index - 1) || excerpts.back().isSupport ||
        excerpts.back().lines.back().owner->unit != line.owner->unit)
      excerpts.push_back(
          {.place = nextSourceLine(draft.lines().drop_front(index),
                                   observed.document.lines().size() + 1),
           .isSupport = isSupport});
    excerpts.back().lines.push_back(line);
    excerptOf[index] = excerpts.size() - 1;
  }
  for (const engine::GeneratedRunLine &run : generation.runs) {
    Expected<std::vector<NewCheckMatch>> hits =
        traceNewChecks(run, draft, observed.env);
    if (!hits)
      return hits.takeError();
    for (const NewCheckMatch &hit : *hits)
      if (auto entry = excerptOf.find(hit.check->index);
          entry != excerptOf.end())
        excerpts[entry->second]
            .hits
            .try_emplace(run.source, filecheck::MatchedLines{.first = hit.line})
            .first->second.last = hit.line;
  }
  return excerpts;
}

} // namespace recheck::edits
