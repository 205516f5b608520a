#include "recheck/update/Section.h"

#include "recheck/support/Text.h"
#include "recheck/testfile/Parts.h"

#include <map>
#include <set>

namespace recheck {
namespace {

PrefixSet prefixesOf(ArrayRef<Run> runs) {
  PrefixSet prefixes;
  for (const Run &run : runs) {
    prefixes.insert_range(run.prefixes);
    prefixes.insert_range(run.source->check.prefixes);
  }
  return prefixes;
}

} // namespace

Section::Section(const TestSetup &setup, ArrayRef<Line> lines,
                 std::vector<Run> runs, OptionSpans optionSpans)
    : runs(std::move(runs)), prefixes(prefixesOf(this->runs)),
      existing(lines, prefixes), optionSpans(std::move(optionSpans)),
      context{.path = setup.path,
              .fileKind = setup.kind->traits.id,
              .options = setup.options,
              .format = setup.format,
              .filter = setup.filter,
              .lines = lines,
              .optionSpans = this->optionSpans,
              .existing = existing,
              .prefixes = prefixes,
              .fresh = setup.fresh && !setup.asScript,
              .runner = *setup.runner,
              .pool = *setup.pool} {}

Expected<Sections> Section::divide(const TestSetup &setup,
                                   std::vector<Run> runs) {
  std::map<std::string, std::vector<Run>> byPart;
  if (runs.empty())
    byPart[""];
  for (Run &run : runs) {
    const std::string &part = run.source->part;
    byPart[findPart(setup.lines, part).empty() ? "" : part].push_back(
        std::move(run));
  }

  Sections sections;
  const Line *firstPart = setup.lines.data() + setup.lines.size();
  // The nameless part comes last, since it ends where the others begin.
  for (auto &[part, partRuns] : llvm::reverse(byPart)) {
    ArrayRef<Line> lines = part.empty()
                               ? ArrayRef(setup.lines.data(), firstPart)
                               : findPart(setup.lines, part);
    if (!part.empty())
      firstPart = std::min(firstPart, lines.begin() - 1);
    Expected<OptionSpans> spans = OptionSpans::find(
        lines, scriptFor(setup.kind->traits.id), setup.options);
    if (!spans)
      return spans.takeError();
    sections.push_back(std::make_unique<Section>(
        setup, lines, std::move(partRuns), std::move(*spans)));
  }
  llvm::sort(sections, [](const auto &a, const auto &b) {
    return a->context.lines.begin() < b->context.lines.begin();
  });
  return sections;
}

std::vector<Run> takeRuns(Sections &sections) {
  std::vector<Run> runs;
  for (const auto &section : sections)
    std::ranges::move(section->runs, std::back_inserter(runs));
  llvm::sort(runs,
             [](const Run &a, const Run &b) { return a.source < b.source; });
  sections.clear();
  return runs;
}

Error Section::split(const TestSetup &setup, Diagnostics &diagnostics) {
  if (Error error = context.pool.tryEach(runs.size(), [&](size_t index) {
        Run &run = runs[index];
        return locate(run.kind->split(run, context).moveInto(run.units),
                      run.line());
      }))
    return error;

  // A test without checks, in which the script would find nothing at all, has
  // no bytes to match.
  auto scriptFinds = [](const Unit &unit) { return !unit.beyondScript; };
  if (!setup.asScript && existing.all().empty() &&
      llvm::none_of(runs, [&](const Run &run) {
        return llvm::any_of(run.units, scriptFinds);
      }))
    return Error::success();
  std::set<std::string> passedOver;
  for (Run &run : runs)
    std::erase_if(run.units, [&](const Unit &unit) {
      if (scriptFinds(unit) || run.beyondScript ||
          context.wantsExtra(unit.name) ||
          context.wantsExtra(functionInLabel(unit.label)))
        return false;
      passedOver.insert(unit.name);
      return true;
    });
  if (!passedOver.empty())
    diagnostics.push_back(
        makeNote(wholeFile, "left unchecked, as LLVM's script leaves them: {}",
                 listSome(std::vector(passedOver.begin(), passedOver.end())))
            .withHint("--all-functions checks them too"));
  return Error::success();
}

} // namespace recheck
