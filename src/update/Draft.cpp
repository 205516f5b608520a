#include "recheck/update/Draft.h"

#include "recheck/update/SlotOrder.h"

#include <set>

namespace recheck {
namespace {

/// The writers of all the kinds that check one section.
class Writers {
public:
  Error create(const Section &section, Repairs repairs) {
    // The kind that lays out the file writes first.
    std::vector<const Kind *> kinds;
    for (const Run &run : section.runs)
      if (!llvm::is_contained(kinds, run.kind))
        kinds.insert(run.kind->traits.id == section.context.fileKind
                         ? kinds.begin()
                         : kinds.end(),
                     run.kind);
    for (const Kind *kind : kinds) {
      std::vector<const Run *> runs;
      for (const Run &run : section.runs)
        if (run.kind == kind)
          runs.push_back(&run);
      if (Error error = kind->writer(runs, section.context, repairs)
                            .moveInto(writers.emplace_back()))
        return error;
    }
    return Error::success();
  }

  Error write(const Slot &slot, Lines &out) {
    for (const auto &writer : writers)
      if (Error error = writer->write(slot, out))
        return locate(std::move(error), slot.line);
    return Error::success();
  }

  Error finish(Lines &lines) {
    for (const auto &writer : writers)
      if (Error error = writer->finish(lines))
        return error;
    return Error::success();
  }

  bool used(StringRef prefix) const {
    return llvm::any_of(writers, [&](const auto &writer) {
      return writer->usedPrefixes.contains(prefix);
    });
  }

private:
  std::vector<std::unique_ptr<Writer>> writers;
};

Error fill(const Outline &outline, Writers &writers, Lines &out) {
  for (const auto &piece : outline) {
    if (const auto *line = std::get_if<Line>(&piece))
      out.push_back(*line);
    else if (Error error = writers.write(std::get<Slot>(piece), out))
      return error;
  }
  return writers.finish(out);
}

/// The old checks of `function`, with the lines that frame them, by index.
std::set<size_t> oldLinesOf(StringRef function, const Section &section) {
  ArrayRef<Line> lines = section.context.lines;
  auto text = [&](size_t index) {
    return index < lines.size() ? StringRef(lines[index].text).trim() : "";
  };
  std::set<size_t> indices;
  for (const Run &run : section.runs)
    for (const CheckBlock &block :
         section.existing.blocksOf(run.source->check.prefixes)) {
      if (block.function != function)
        continue;
      for (const CheckLine &check : block.checks) {
        indices.insert(check.index);
        if (text(check.index + 1) == section.context.checkComment())
          indices.insert(check.index + 1);
        if (text(check.index - 1).contains(": Function Attrs: "))
          indices.insert(check.index - 1);
      }
    }
  return indices;
}

/// Changes nothing but the checks of one function. The other slots are written
/// and thrown away, so that it uses the globals that they define.
Error fillOne(StringRef function, const Section &section, Writers &writers,
              Lines &out) {
  Lines checks;
  Lines others;
  // The number of the source line that the checks go above.
  std::optional<unsigned> next;
  bool seen = false;
  for (const auto &piece : section.outline) {
    if (const auto *slot = std::get_if<Slot>(&piece)) {
      seen |= slot->name == function;
      if (Error error =
              writers.write(*slot, slot->name == function ? checks : others))
        return error;
    } else if (seen && !next) {
      next = std::get<Line>(piece).number;
    }
  }
  std::set<size_t> stale = oldLinesOf(function, section);
  for (auto [index, line] : llvm::enumerate(section.context.lines)) {
    if (line.number == next)
      llvm::append_range(out, std::exchange(checks, {}));
    if (!stale.contains(index))
      out.push_back(line);
  }
  llvm::append_range(out, checks);
  return Error::success();
}

std::vector<std::string> unusedPrefixes(const TestSetup &setup,
                                        const Section &section,
                                        const Writers &writers,
                                        ArrayRef<Line> filled) {
  std::optional<ExistingChecks> written;
  std::set<std::string> unused;
  for (const Run &run : section.runs)
    for (const std::string &prefix : run.prefixes) {
      // The scripts list a prefix even if hand-written checks use it.
      if (run.kind->traits.scriptWritesFooter && setup.onlyFunction.empty()) {
        if (!writers.used(prefix))
          unused.insert(prefix);
        continue;
      }
      if (!written)
        written.emplace(filled, section.prefixes);
      if (!written->uses(prefix) && (run.kind->traits.scriptWritesFooter ||
                                     !run.source->check.allowUnusedPrefixes))
        unused.insert(prefix);
    }
  return {unused.begin(), unused.end()};
}

Expected<Lines> draftSection(const TestSetup &setup, const Section &section,
                             Repairs repairs) {
  Writers writers;
  if (Error error = writers.create(section, repairs))
    return error;
  Lines lines;
  lines.reserve(section.context.lines.size());
  if (Error error = !setup.onlyFunction.empty()
                        ? fillOne(setup.onlyFunction, section, writers, lines)
                    : repairs.exactCoverage
                        ? fill(inOutputOrder(section.outline, section.runs),
                               writers, lines)
                        : fill(section.outline, writers, lines))
    return error;
  if (section.optionSpans.last().footer)
    llvm::append_range(
        lines, makeFooter(unusedPrefixes(setup, section, writers, lines),
                          setup.comment()));
  return lines;
}

} // namespace

Expected<Lines> makeDraft(const TestSetup &setup, const Sections &sections,
                          Repairs repairs) {
  std::vector<KindId> kinds;
  for (const auto &section : sections)
    for (const Run &run : section->runs)
      kinds.push_back(run.kind->traits.id);
  Lines draft = makeHeader(scriptFor(setup.kind->traits.id), kinds,
                           setup.options, setup.format, setup.comment());

  const Line *copied = setup.lines.data();
  for (const auto &section : sections) {
    Expected<Lines> lines = draftSection(setup, *section, repairs);
    if (!lines)
      return lines.takeError();
    draft.insert(draft.end(), copied, section->context.lines.begin());
    draft.insert(draft.end(), std::make_move_iterator(lines->begin()),
                 std::make_move_iterator(lines->end()));
    copied = section->context.lines.end();
  }
  draft.insert(draft.end(), copied, setup.lines.data() + setup.lines.size());
  return draft;
}

} // namespace recheck
