#include "FunctionWriter.h"

#include "FirstMentionFinder.h"
#include "recheck/merge/LineSharing.h"
#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

using Separator = FunctionCheckWriter::Style::Separator;

merge::PrefixTable makeTable(ArrayRef<const GeneratedRunLine *> runs,
                             const SourceWithChecks &context,
                             const FunctionCheckWriter::Style &style) {
  std::vector<merge::PrefixTable::Column> columns;
  for (const GeneratedRunLine *run : runs)
    columns.push_back({run->prefixes, run->units});
  if (style.sharedPrefixesFirst)
    merge::preferSharedPrefixes(columns);
  return {std::move(columns),
          [&](const OutputUnit &kept,
              const OutputUnit &next) -> std::optional<OutputUnit> {
            if (style.lastLineFeedCounts &&
                kept.body.ends_with('\n') != next.body.ends_with('\n'))
              return std::nullopt;
            return runs.front()->format->reconcile(kept, next, context);
          }};
}

} // namespace

FunctionCheckWriter::FunctionCheckWriter(
    ArrayRef<const GeneratedRunLine *> runs, const SourceWithChecks &context,
    DeparturesFromScript repairs, Style style)
    : runs(runs), context(context), repairs(repairs),
      table(makeTable(runs, context, style)), style(style) {}

Error FunctionCheckWriter::write(const CheckSlot &slot, Lines &out) {
  if (slot.holds == CheckSlot::Holds::Unit)
    writeUnit(slot, out);
  else if (slot.holds == CheckSlot::Holds::AllUnits)
    writeAllUnits(slot, out);
  return Error::success();
}

void FunctionCheckWriter::writeUnit(const CheckSlot &slot, Lines &out) {
  using enum merge::PrefixTable::Strategy;
  std::vector<merge::CheckBlockText> blocks;
  for (const merge::PrefixTable::Choice &choice :
       table.choose(slot.name, repairs.exactCoverage ? ExactCover : FirstFit))
    blocks.push_back(render(choice, slot));

  bool first = true;
  auto write = [&](ArrayRef<merge::CheckBlockText> group) {
    if (!first && style.separator == Separator::Between &&
        !group.front().checks.empty())
      out.push_back(separator(slot.name, group.front().indent));
    first = false;
    writeGroup(slot.name, group, out);
  };
  if (context.options.mergeLines)
    llvm::for_each(merge::shareLines(blocks, table), write);
  else
    llvm::for_each(blocks, write);
}

/// Writes the checks of all functions in one place. Functions that the compiler
/// generates differ between RUN lines, so the checks are grouped by prefix.
void FunctionCheckWriter::writeAllUnits(const CheckSlot &slot, Lines &out) {
  PrefixSet done;
  bool first = true;
  for (const merge::PrefixTable::Column &column : table.columns())
    for (const std::string &prefix : column.prefixes) {
      bool isNew = done.insert(prefix).second;
      for (StringRef name : table.namesOf(prefix)) {
        const OutputUnit *unit = table.find(prefix, name);
        if (unit != nullptr && !isNew)
          continue;
        // Write the separator line even for a function that gets no checks
        // because its RUN lines conflict. LLVM's update scripts do so too.
        if (!first)
          out.push_back(separator(name, 0));
        if (unit != nullptr)
          writeGroup(name, render({unit, prefix}, slot), out);
        first &= unit == nullptr;
      }
    }
}

void FunctionCheckWriter::writeGroup(StringRef unit,
                                     ArrayRef<merge::CheckBlockText> blocks,
                                     Lines &out) {
  for (const merge::CheckBlockText &block : blocks) {
    usedPrefixes.insert(block.prefix);
    std::string start = fmt::format("{:{}}{} {}", "", block.indent,
                                    context.checkComment, block.prefix);
    auto owner = context.makeOwner(LineOwner::Role::Unit, unit, block.prefix);
    for (const std::string &check : block.checks) {
      out.push_back({.owner = owner});
      std::string &text = out.back().text;
      text.reserve(start.size() + check.size());
      text += start;
      text += check;
    }
  }
  if (style.separator == Separator::AfterEach && !blocks.back().onlyLabel)
    out.push_back(separator(unit, blocks.back().indent));
}

Line FunctionCheckWriter::separator(StringRef unit, size_t indent) const {
  return {.text = std::string(indent, ' ') + context.checkComment.str(),
          .owner = context.makeOwner(LineOwner::Role::Unit, unit, "")};
}

bool FunctionCheckWriter::needsAnchor(const OutputUnit &unit) {
  if (!repairs.anchoredLabels)
    return false;
  if (!mentionedEarly)
    mentionedEarly = findMentionedEarly();
  return mentionedEarly->contains(unit.label);
}

llvm::StringSet<> FunctionCheckWriter::findMentionedEarly() const {
  FirstMentionFinder mentions;
  std::vector<StringRef> labels;
  for (const GeneratedRunLine *run : runs)
    for (const OutputUnit &unit : run->units)
      if (mentions.add(style.sigil.str() + unit.label) == labels.size())
        labels.emplace_back(unit.label);

  llvm::StringSet<> early;
  for (const GeneratedRunLine *run : runs)
    for (auto [label, line] :
         llvm::zip(labels, mentions.linesIn(run->output->text)))
      if (!line.empty() && !defines(line, label))
        early.insert(label);
  return early;
}

bool FunctionCheckWriter::scopesVariables() const {
  return llvm::any_of(runs, [](const GeneratedRunLine *run) {
    return run->source->check.enableVarScope;
  });
}

void FunctionCheckWriter::addBody(ArrayRef<std::string> lines,
                                  merge::CheckBlockText &block) const {
  StringRef suffix = context.filter.leavesGaps() ? ":  " : "-NEXT:  ";
  for (const std::string &line : lines)
    block.checks.push_back(line.empty() ? "-EMPTY:" : (suffix + line).str());
}

void FunctionCheckWriter::addData(StringRef lines,
                                  merge::CheckBlockText &block) {
  for (StringRef line : splitLines(lines))
    block.checks.push_back(
        ((line.starts_with(" ") ? "-NEXT:  " : ":       ") + line).str());
}

} // namespace recheck::formats
