// As in FileCheck, the `-LABEL` checks are placed first, and cut the output
// into blocks. Edits are searched for only in a block whose checks fail.
#include "Planner.h"
#include "baseline/Counterparts.h"

#include "Tuning.h"

#include "align/Align.h"
#include "match/Similarity.h"
#include "refuse/Refusals.h"
#include "write/Writer.h"

#include "recheck/support/Sequence.h"

namespace recheck::edits::mending {
namespace {

/// The largest n of a `-COUNT-n` that mending follows. Each of the n matches is
/// placed by itself.
constexpr unsigned maxCount = 100'000;

/// A label and the checks up to the next one.
struct ChecksBetweenLabels {
  /// The block's `-LABEL`. For the checks above the first label, it is empty.
  CheckWithOutputMatch label;
  std::vector<CheckWithOutputMatch> steps;
  /// Where these checks match the old compiler's output, if that is known.
  std::shared_ptr<const ChecksMatchedInBaseline> baseline;
};

std::vector<ChecksBetweenLabels>
splitAtLabels(const TokenizedCheckList &checkList) {
  std::vector<ChecksBetweenLabels> sections(1);
  for (const TokenizedCheck &check : checkList.checks) {
    CheckWithOutputMatch step{&check, check.kind()};
    if (check.kind() == DirectiveKind::Label)
      sections.push_back({step});
    else
      sections.back().steps.insert(sections.back().steps.end(),
                                   std::min(check.directive.count, maxCount),
                                   step);
  }
  return sections;
}

/// The range of the output between the match of the `-LABEL` of
/// `sections[index]` and that of the next `-LABEL`.
OutputSpan rangeOfBlock(ArrayRef<ChecksBetweenLabels> sections, size_t index,
                        OutputSpan whole) {
  if (sections[index].label.check)
    whole.begin = sections[index].label.match->span.end;
  if (index + 1 < sections.size())
    whole.end =
        std::max(whole.begin, sections[index + 1].label.match->span.begin);
  return whole;
}

/// Places each block in `baseline` as FileCheck would.
void placeInBaseline(const TokenizedCheckList &checkList,
                     const IndexedOutput &baseline,
                     std::vector<ChecksBetweenLabels> &sections) {
  std::vector<std::optional<StringRef>> values;
  for (const CheckVariable &variable : checkList.variables)
    values.push_back(variable.preset);
  auto lookup = [&](unsigned variable) { return values[variable]; };
  OutputBetweenLabels whole{
      checkList, baseline, {0, baseline.text().size()}, lookup};

  std::vector<ChecksBetweenLabels> olds = sections;
  auto labelled = llvm::MutableArrayRef(olds).drop_front();
  auto labels =
      llvm::map_range(labelled, std::mem_fn(&ChecksBetweenLabels::label));
  std::optional<CheckAlignment> placed =
      placeUnchanged(whole, {labels.begin(), labels.end()});
  if (!placed)
    return;
  llvm::copy(placed->steps, labels.begin());
  for (auto [index, section] : llvm::enumerate(sections)) {
    OutputBetweenLabels block = whole;
    block.range = rangeOfBlock(olds, index, whole.range);
    placed = placeUnchanged(block, section.steps);
    if (!placed)
      return;
    for (const CheckWithOutputMatch &step : placed->steps)
      if (step.match)
        for (const VariableBinding &binding : step.match->bindings)
          values[binding.variable] = binding.value;
    section.baseline =
        std::make_shared<ChecksMatchedInBaseline>(ChecksMatchedInBaseline{
            baseline, block.range, std::move(placed->steps)});
  }
}

/// Whether a check that is about a value captured earlier, such as
/// `[[PROF]] = !{...}`, has been placed on the line of another value.
bool losesSubject(const CheckWithOutputMatch &step,
                  const CapturedValues &values, const IndexedOutput &output) {
  ArrayRef<PatternToken> atoms = step.check->atoms;
  const auto *subject =
      llvm::find_if(atoms, std::mem_fn(&PatternToken::hasVariable));
  if (!step.match || step.match->isExact() || subject == atoms.end() ||
      subject->defines ||
      !step.check->directive.pattern.split(subject->spelling)
           .second.starts_with(" = "))
    return false;
  std::optional<OutputSpan> span = step.match->atoms[subject - atoms.begin()];
  std::optional<StringRef> value = values.valueOf(subject->variable);
  return value && (!span || output.text(*span) != *value);
}

/// Whether a check is dropped although one of two equal lines is left, as when
/// a loop is no longer unrolled. The diff may have given that line to the copy
/// without a check. In a `-NEXT` chain, the check's place settles the question.
bool dropsCheckOfTwin(const CheckWithOutputMatch &step) {
  return step.isGone() && !isChained(step.check->kind()) && step.counterpart &&
         step.counterpart->hasSurvivingTwin;
}

Expected<CheckAlignment> alignBlock(const OutputBetweenLabels &block,
                                    const ChecksBetweenLabels &section) {
  std::optional<CheckAlignment> alignment =
      placeUnchanged(block, section.steps);
  if (!alignment && section.baseline) {
    ChecksMatchedInBaseline old = *section.baseline;
    for (CheckWithOutputMatch &step : old.steps)
      step.moved = section.label.moved;
    alignment = alignByBaseline(block, old);
    // Discard the placement by the diff of old and new output if the diff may
    // have paired the wrong lines. The checks' own text is then surer.
    CapturedValues values(block, alignment->steps);
    if (llvm::any_of(alignment->steps, [&](const CheckWithOutputMatch &step) {
          return losesSubject(step, values, block.output) ||
                 dropsCheckOfTwin(step);
        }))
      alignment.reset();
  }
  if (!alignment)
    alignment = alignWithMoves(block, section.steps);
  if (Error error = refuseUnsafeAlignment(block, alignment->steps))
    return error;
  return std::move(*alignment);
}

/// Whether an edited `-LABEL` keeps the words that no other label has. Those
/// words are what identifies a label without an `@name`.
bool keepsOwnWords(const CheckWithOutputMatch &label,
                   const llvm::StringMap<unsigned> &labelsWithWord) {
  if (label.check->directive.pattern.contains('@'))
    return true;
  llvm::StringSet<> kept;
  for (auto [atom, span] :
       llvm::zip_equal(label.check->atoms, label.match->atoms))
    if (span)
      kept.insert(atom.text);
  return llvm::all_of(label.check->atoms,
                      [&](const PatternToken &atom) {
                        return atom.type != PatternToken::Type::Word ||
                               kept.contains(atom.text) ||
                               labelsWithWord.lookup(atom.text) > 1;
                      }) &&
         label.match->similarity > tuning::mostlySimilar &&
         label.check->directive.pattern.contains(' ');
}

Error placeLabels(const OutputBetweenLabels &whole,
                  llvm::MutableArrayRef<ChecksBetweenLabels> sections) {
  std::vector<CheckWithOutputMatch> labels;
  llvm::StringMap<unsigned> labelsWithWord;
  for (const ChecksBetweenLabels &section : sections) {
    labels.push_back(section.label);
    llvm::StringSet<> words;
    for (const PatternToken &atom : section.label.check->atoms)
      if (words.insert(atom.text).second)
        ++labelsWithWord[atom.text];
  }
  std::optional<CheckAlignment> placed = placeUnchanged(whole, labels);
  if (!placed)
    placed = align(whole, labels);

  llvm::DenseSet<size_t> taken;
  for (const CheckWithOutputMatch &label : placed->steps)
    if (label.holds())
      taken.insert(label.match->line);
  for (auto [section, label] : llvm::zip_equal(sections, placed->steps)) {
    if (!label.holds()) {
      // The function may only have moved, so look for its label in the whole
      // output.
      CheckWithVariableValues query(whole.checkList, whole.output, *label.check,
                                    whole.lookup);
      std::optional<CheckMatch> first = query.find(whole.range);
      if (first && !query.find({first->span.end, whole.range.end}) &&
          taken.insert(first->line).second)
        label.match = std::move(first);
      else if (!label.match || !keepsFunctionName(label, whole.output) ||
               !keepsOwnWords(label, labelsWithWord))
        return leaveToPerson(*label.check,
                             "the output no longer has this function",
                             whole.output, nearestLine(query, whole.range));
    }
    section.label = label;
  }
  return Error::success();
}

/// Puts the sections in the order of the output, moving as few as can be.
void sortByPlace(llvm::MutableArrayRef<ChecksBetweenLabels> sections) {
  std::vector<size_t> places;
  for (ChecksBetweenLabels &section : sections) {
    places.push_back(section.label.match->span.begin);
    section.label.moved = true;
  }
  for (size_t index : longestIncreasing(places))
    sections[index].label.moved = false;
  for (ChecksBetweenLabels &section : sections)
    for (CheckWithOutputMatch &step : section.steps)
      step.moved = section.label.moved;
  llvm::stable_sort(
      sections, [](const ChecksBetweenLabels &a, const ChecksBetweenLabels &b) {
        return a.label.match->span.begin < b.label.match->span.begin;
      });
}

} // namespace

Expected<PlannedChecks> planCall(const TokenizedCheckList &checkList,
                                 const IndexedOutput &output,
                                 const IndexedOutput *baseline,
                                 CaptureNamer &namer, Diagnostics &warnings) {
  PatternWriter writer(checkList, output, namer);
  auto lookup = [&](unsigned variable) { return writer.valueOf(variable); };
  OutputBetweenLabels whole{
      checkList, output, {0, output.text().size()}, lookup};
  std::vector<ChecksBetweenLabels> sections = splitAtLabels(checkList);
  if (baseline != nullptr)
    placeInBaseline(checkList, *baseline, sections);
  auto labelled = llvm::MutableArrayRef(sections).drop_front();
  if (Error error = placeLabels(whole, labelled))
    return error;
  sortByPlace(labelled);

  for (auto [index, section] : llvm::enumerate(sections)) {
    OutputBetweenLabels block = whole;
    block.range = rangeOfBlock(sections, index, whole.range);
    if (section.label.check)
      if (Error error = writer.write(section.label.match->span, section.label))
        return error;

    Expected<CheckAlignment> alignment = alignBlock(block, section);
    if (!alignment)
      return alignment.takeError();
    finishLines(output, alignment->steps);
    if (Error error = writer.write(block.range, alignment->steps))
      return error;
  }
  llvm::append_range(warnings, writer.warnings);
  PlannedChecks plan = std::move(writer).takePlan();
  if (Error error = refuseUnsafePlan(whole, plan))
    return error;
  return plan;
}

} // namespace recheck::edits::mending
