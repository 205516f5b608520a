#include "recheck/engine/Section.h"

#include "recheck/testfile/Parts.h"

#include "llvm/ADT/MapVector.h"

namespace recheck::engine {
namespace {

PrefixSet prefixesOf(ArrayRef<GeneratedRunLine> runs) {
  PrefixSet prefixes;
  for (const GeneratedRunLine &run : runs) {
    prefixes.insert_range(run.prefixes);
    prefixes.insert_range(run.oldPrefixes);
  }
  return prefixes;
}

} // namespace

TestSection::TestSection(const CheckGenerationSetup &setup,
                         ArrayRef<Line> lines, StringRef part,
                         std::vector<GeneratedRunLine> runs,
                         testfile::UtcArgsByLine optionSpans)
    : setup(setup), part(part), runs(std::move(runs)),
      prefixes(prefixesOf(this->runs)), oldChecks(lines, prefixes),
      optionSpans(std::move(optionSpans)),
      context{.path = setup.path,
              .part = this->part,
              .checkComment = setup.checkComment(),
              .options = setup.options,
              .quirks = setup.quirks,
              .filter = setup.filter,
              .lines = lines,
              .optionSpans = this->optionSpans,
              .oldChecks = oldChecks,
              .prefixes = prefixes,
              .followsScript =
                  setup.mode != ReasonForWritingChecks::FirstChecks} {}

std::vector<std::vector<const GeneratedRunLine *>>
TestSection::runsByFormat() const {
  llvm::MapVector<const formats::OutputFormat *,
                  std::vector<const GeneratedRunLine *>>
      byFormat;
  byFormat[&setup.testKind->format];
  for (const GeneratedRunLine &run : runs)
    byFormat[run.format].push_back(&run);
  std::vector<std::vector<const GeneratedRunLine *>> groups;
  for (auto &[format, group] : byFormat)
    if (!group.empty())
      groups.push_back(std::move(group));
  return groups;
}

ArrayRef<Line> linesOfPart(ArrayRef<Line> lines, StringRef part,
                           ArrayRef<GeneratedRunLine> runs) {
  if (!part.empty())
    return testfile::findPart(lines, part);
  const Line *end = lines.end();
  for (const GeneratedRunLine &run : runs)
    if (!run.part.empty())
      end = std::min(end, testfile::findPart(lines, run.part).begin() - 1);
  return {lines.begin(), end};
}

Expected<TestSections> divide(const CheckGenerationSetup &setup,
                              ArrayRef<Line> lines,
                              ArrayRef<GeneratedRunLine> runs) {
  std::map<StringRef, std::vector<GeneratedRunLine>> byPart;
  if (runs.empty())
    byPart[""];
  for (const GeneratedRunLine &run : runs)
    byPart[run.part].push_back(run);
  std::vector<std::pair<ArrayRef<Line>, StringRef>> stretches;
  for (StringRef part : llvm::make_first_range(byPart))
    stretches.emplace_back(linesOfPart(lines, part, runs), part);
  std::ranges::sort(stretches, {},
                    [](const auto &stretch) { return stretch.first.begin(); });

  TestSections sections;
  for (auto [stretch, part] : stretches) {
    auto spans = testfile::UtcArgsByLine::find(
        stretch, setup.testKind->acceptedOptions(), setup.options);
    if (!spans)
      return spans.takeError();
    sections.emplace_back(setup, stretch, part, std::move(byPart[part]),
                          std::move(*spans));
  }
  return sections;
}

} // namespace recheck::engine
