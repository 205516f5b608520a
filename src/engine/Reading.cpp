#include "Reading.h"

#include "recheck/engine/Model.h"
#include "recheck/engine/Section.h"
#include "recheck/formats/Markers.h"
#include "recheck/testfile/Footer.h"
#include "recheck/testfile/Parts.h"

namespace recheck::engine {
namespace {

using testfile::TestFile;

/// The test's lines, with each check assigned to the function that its label
/// names.
Lines readLines(const TestFile &file, const TestWithOutputs &observed) {
  std::vector<testfile::HowFileCheckReadsChecks> readers;
  for (const GeneratedRunLine &run : observed.runs)
    readers.push_back(
        {run.oldPrefixes, run.source->check.commentPrefixes, run.part,
         [&](StringRef pattern) { return run.format->unitInLabel(pattern); },
         [&](StringRef pattern) {
           return run.format->leadsIntoLabel(pattern);
         }});
  for (testfile::HowFileCheckReadsChecks &other :
       readersOf(observed.runner->plan())) {
    other.part.clear();
    readers.push_back(std::move(other));
  }
  const CheckGenerationSetup &setup = observed.setup;
  Lines lines = file.lines();
  setup.language().markLiterals(lines);
  assignOwners(lines, readers);
  markHeader(lines, testfile::findHeader(file.bytes()), setup.comment(),
             setup.quirks.script);
  setup.language().refineOwners(lines, setup.path);
  return lines;
}

/// Assigns checks to their function by its name in the output. A label may
/// decorate the function's name, as `_f:` and `"?f@@YAXXZ":` do.
void undecorate(Lines &lines, ArrayRef<GeneratedRunLine> runs) {
  llvm::StringMap<StringRef> names;
  for (const GeneratedRunLine &run : runs)
    for (const merge::OutputUnit &unit : run.units.take_front(
             run.format->hasFunctions() ? run.units.size() : 0)) {
      names.insert_or_assign(unit.name, unit.name);
      names.try_emplace(run.format->unitInLabel(unit.label), unit.name);
    }
  testfile::renameUnits(lines, [&](StringRef name) {
    if (!names.contains(name) && name.starts_with("_") &&
        names.contains(name.drop_front()))
      name = name.drop_front();
    return names.contains(name) ? names.at(name) : name;
  });
}

/// Whether the RUN line's checks go into the `split-file` part that it
/// compiles. They do if its output is checked in sections, such as functions,
/// or if FileCheck reads its checks from a part.
bool belongsInPart(const GeneratedRunLine &run) {
  return !run.source->part.empty() &&
         (run.format->traits.units !=
              languages::OutputSplitGranularity::Whole ||
          !run.source->checkedPart().empty());
}

void hideSymbolHashes(TestWithOutputs &observed) {
  for (GeneratedRunLine &run : observed.runs)
    if (std::string text = formats::markSymbolHashes(run.output->text);
        text != run.output->text) {
      run.output = &observed.markedOutputs.emplace_back(
          exec::OutputForFileCheck{std::move(text), run.output->errors});
      observed.setup.hasMarkers = true;
    }
}

} // namespace

Error splitOutputs(TestWithOutputs &observed) {
  Expected<TestSections> sections =
      divide(observed.setup, observed.source, observed.runs);
  if (!sections)
    return sections.takeError();
  observed.units.resize(observed.runs.size());
  return observed.env.pool.tryEach(observed.runs.size(), [&](size_t index) {
    GeneratedRunLine &run = observed.runs[index];
    const TestSection &section =
        *std::ranges::find(*sections, run.part, &TestSection::part);
    Error error = run.format->split(run, section.context, *observed.runner)
                      .moveInto(observed.units[index]);
    if (observed.setup.testKind->laysOutOtherLanguages)
      for (merge::OutputUnit &unit : observed.units[index])
        unit.name = formats::revealPatterns(unit.name);
    run.units = observed.units[index];
    return locate(std::move(error), run.line);
  });
}

Error readSource(const TestVersion &test, TestWithOutputs &observed) {
  TestFile file(test.text);
  if (llvm::any_of(observed.runs, belongsInPart))
    for (Lines lines = file.lines(); GeneratedRunLine &run : observed.runs)
      if (belongsInPart(run) &&
          !testfile::findPart(lines, run.source->part).empty())
        run.part = run.source->part;

  Lines lines = readLines(file, observed);
  // LLVM's update scripts remove trailing blanks from the source. Keep them in
  // the kinds of test that have no such script, such as MLIR.
  observed.source = observed.setup.testKind->isOwn() ? lines : trimmed(lines);
  removeHeader(observed.source);
  // Remove the old footer that lists unused prefixes. Keep it only when
  // updating a kind of test whose LLVM script writes no such footer, since that
  // script would leave it too.
  if (observed.setup.testKind->format.traits.scriptWritesFooter ||
      observed.setup.mode != ReasonForWritingChecks::Update)
    removeFooter(observed.source);
  if (observed.setup.testKind->laysOutOtherLanguages)
    hideSymbolHashes(observed);
  if (Error error = splitOutputs(observed))
    return error;
  undecorate(observed.source, observed.runs);
  undecorate(lines, observed.runs);
  observed.isExpanded = test.text != observed.file.bytes();
  observed.document = observed.isExpanded ? observed.read(observed.file)
                                          : Document(std::move(lines));
  return Error::success();
}

Document TestWithOutputs::read(const TestFile &version) const {
  Lines lines = readLines(version, *this);
  undecorate(lines, runs);
  return Document(std::move(lines));
}

} // namespace recheck::engine
