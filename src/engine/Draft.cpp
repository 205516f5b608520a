#include "recheck/engine/Draft.h"

#include "KindSelection.h"
#include "SlotOrder.h"
#include "recheck/testfile/Footer.h"

namespace recheck::engine {
namespace {

using languages::CheckSlot;
using Writers = std::vector<std::unique_ptr<formats::CheckWriter>>;

Error fill(const languages::SourceWithCheckSlots &outline, StringRef comment,
           const Writers &writers, Lines &out) {
  for (const auto &piece : outline) {
    const auto *slot = std::get_if<CheckSlot>(&piece);
    if (slot == nullptr) {
      out.push_back(std::get<Line>(piece));
      continue;
    }
    if (slot->sharesLine && !out.empty() &&
        StringRef(out.back().text).ltrim() != comment)
      out.push_back({comment.str()});
    for (const auto &writer : writers)
      if (Error error = writer->write(*slot, out))
        return locate(std::move(error), slot->line);
  }
  for (const auto &writer : writers)
    writer->finish(out);
  return Error::success();
}

PrefixSet prefixesIn(ArrayRef<Line> lines) {
  PrefixSet prefixes;
  const LineOwner *previous = nullptr;
  for (const Line &line : lines)
    if (line.owner &&
        std::exchange(previous, line.owner.get()) != line.owner.get())
      prefixes.insert(line.owner->prefix);
  return prefixes;
}

/// The "These prefixes are unused" footer, for the prefixes that have no check
/// in `lines`. If LLVM's update script for the output writes such a footer,
/// `isUsed` says which prefixes that script would count as used.
Lines footerFor(const CheckGenerationSetup &setup,
                ArrayRef<GeneratedRunLine> runs, StringRef part,
                ArrayRef<Line> lines,
                function_ref<bool(StringRef)> isUsed = nullptr) {
  PrefixSet present = prefixesIn(lines);
  std::set<std::string> unused;
  for (const GeneratedRunLine &run : runs) {
    bool byScript = run.format->traits.scriptWritesFooter;
    if (run.part != part ||
        (!byScript && run.source->check.allowUnusedPrefixes))
      continue;
    for (const std::string &prefix : run.prefixes)
      if (byScript && isUsed ? !isUsed(prefix) : !present.contains(prefix))
        unused.insert(prefix);
  }
  return testfile::makeFooter(std::vector(unused.begin(), unused.end()),
                              setup.comment(), part);
}

Expected<Lines> draftSection(const TestSection &section,
                             formats::DeparturesFromScript repairs) {
  Writers writers;
  for (const std::vector<const GeneratedRunLine *> &runs :
       section.runsByFormat())
    if (Error error = runs.front()
                          ->format->writer(runs, section.context, repairs)
                          .moveInto(writers.emplace_back()))
      return error;

  Lines lines;
  lines.reserve(section.context.lines.size());
  StringRef comment = section.context.checkComment;
  if (Error error = repairs.exactCoverage
                        ? fill(inOutputOrder(section.outline, section.runs),
                               comment, writers, lines)
                        : fill(section.outline, comment, writers, lines))
    return error;

  // LLVM's scripts list a prefix as unused in the footer even if hand-written
  // checks use it.
  auto isUsed = [&](StringRef prefix) {
    return llvm::any_of(writers, [&](const auto &writer) {
      return writer->usedPrefixes.contains(prefix);
    });
  };
  if (section.optionSpans.last().footer)
    llvm::append_range(lines, footerFor(section.setup, section.runs,
                                        section.part, lines, isUsed));
  return lines;
}

} // namespace

Expected<RegeneratedTestDrafter>
RegeneratedTestDrafter::create(const TestWithOutputs &observed,
                               const InputForGeneratingChecks &piece,
                               Diagnostics &notes) {
  Expected<TestSections> sections =
      divide(piece.setup, piece.lines, piece.runs);
  if (!sections)
    return sections.takeError();
  for (TestSection &section : *sections)
    if (Error error = observed.layouts.at(section.part)(section.context, notes)
                          .moveInto(section.outline))
      return error;
  return RegeneratedTestDrafter(piece.setup, piece.lines, std::move(*sections));
}

std::vector<GeneratedRunLine> RegeneratedTestDrafter::runs() const {
  std::vector<GeneratedRunLine> all;
  for (const TestSection &section : parts)
    llvm::append_range(all, section.runs);
  std::ranges::sort(all, {}, &GeneratedRunLine::source);
  return all;
}

std::set<CheckedUnitId> RegeneratedTestDrafter::placedUnits() const {
  std::set<CheckedUnitId> placed;
  for (const TestSection &section : parts)
    for (const auto &piece : section.outline) {
      const auto *slot = std::get_if<CheckSlot>(&piece);
      if (slot != nullptr && slot->holds == CheckSlot::Holds::Unit)
        placed.insert({section.part, slot->name});
      else if (slot != nullptr && slot->holds == CheckSlot::Holds::AllUnits)
        for (const GeneratedRunLine &run : section.runs)
          for (const merge::OutputUnit &unit : run.units)
            placed.insert({section.part, unit.name});
    }
  return placed;
}

Lines RegeneratedTestDrafter::makeHeader() const {
  std::vector<GeneratedRunLine> all = runs();
  if (all.empty() && setup.quirks.script.dropsIdleHeader)
    return {};
  testfile::CheckOptions options = setup.options;
  options.alsoGenerate = prefixesToRecord(all);
  std::vector<const testfile::HeaderOptionSpec *> others;
  for (const TestKind *testKind : setup.otherKinds)
    llvm::append_range(others, testKind->acceptedOptions());
  return testfile::makeHeader(setup.testKind->script,
                              setup.testKind->acceptedOptions(), others,
                              options, setup.quirks, setup.comment());
}

Expected<Document>
RegeneratedTestDrafter::draft(formats::DeparturesFromScript repairs) const {
  Lines draft = makeHeader();
  const Line *copied = lines.begin();
  for (const TestSection &section : parts) {
    Expected<Lines> filled = draftSection(section, repairs);
    if (!filled)
      return filled.takeError();
    draft.insert(draft.end(), copied, section.context.lines.begin());
    draft.insert(draft.end(), std::make_move_iterator(filled->begin()),
                 std::make_move_iterator(filled->end()));
    copied = section.context.lines.end();
  }
  draft.insert(draft.end(), copied, lines.end());
  if (setup.hasMarkers)
    for (Line &line : draft)
      if (line.isAdded())
        line.text = formats::revealPatterns(std::move(line.text));
  return Document(std::move(draft));
}

void renewHeaderAndFooter(Lines &lines, const Document &draft,
                          const OriginOfGeneratedChecks &generation) {
  const TestWithOutputs &observed = *generation.observed;
  removeHeader(lines);
  removeFooter(lines);
  if (observed.setup.options.footer)
    for (const std::string &part : llvm::make_first_range(observed.layouts)) {
      ArrayRef<Line> stretch = linesOfPart(lines, part, generation.runs);
      Lines footer = footerFor(observed.setup, generation.runs, part, stretch);
      lines.insert(lines.begin() + (stretch.end() - lines.data()),
                   footer.begin(), footer.end());
    }
  ArrayRef<Line> header = draft.lines().take_while(
      [](const Line &line) { return line.has(LineOwner::Role::Header); });
  lines.insert(lines.begin(), header.begin(), header.end());
}

} // namespace recheck::engine
