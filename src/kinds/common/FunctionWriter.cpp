#include "recheck/kinds/common/FunctionWriter.h"

#include "recheck/merge/LineSharing.h"

namespace recheck {
namespace {

using Separator = FunctionWriter::Style::Separator;

PrefixTable makeTable(ArrayRef<const Run *> runs, const Context &context,
                      bool sharedPrefixesFirst) {
  std::vector<PrefixTable::Column> columns;
  for (const Run *run : runs)
    columns.push_back({run->prefixes, run->units});
  if (sharedPrefixesFirst)
    preferSharedPrefixes(columns);
  return {std::move(columns), [&](const Unit &kept, const Unit &next) {
            return runs.front()->kind->reconcile(kept, next, context);
          }};
}

} // namespace

FunctionWriter::FunctionWriter(ArrayRef<const Run *> runs,
                               const Context &context, Repairs repairs,
                               Style style)
    : runs(runs), context(context), repairs(repairs),
      table(makeTable(runs, context, style.sharedPrefixesFirst)), style(style) {
}

Error FunctionWriter::write(const Slot &slot, Lines &out) {
  if (slot.holds == Slot::Holds::Unit)
    writeUnit(slot, out);
  else if (slot.holds == Slot::Holds::AllUnits)
    writeAllUnits(slot, out);
  return Error::success();
}

void FunctionWriter::writeUnit(const Slot &slot, Lines &out) {
  using enum PrefixTable::Strategy;
  std::vector<Block> blocks;
  for (const PrefixTable::Choice &choice :
       table.choose(slot.name, repairs.exactCoverage ? ExactCover : FirstFit))
    blocks.push_back(render(choice, slot));

  bool first = true;
  auto write = [&](ArrayRef<Block> passage) {
    if (!first && style.separator == Separator::Between &&
        !passage.front().checks.empty())
      out.push_back(separator(passage.front().indent));
    first = false;
    writePassage(passage, out);
  };
  if (context.options.mergeLines)
    llvm::for_each(shareLines(blocks, table), write);
  else
    llvm::for_each(blocks, write);
}

/// Generated functions differ between RUN lines, so each prefix gets all its
/// functions in a row.
void FunctionWriter::writeAllUnits(const Slot &slot, Lines &out) {
  PrefixSet done;
  bool first = true;
  for (const PrefixTable::Column &column : table.columns())
    for (const std::string &prefix : column.prefixes) {
      bool isNew = done.insert(prefix).second;
      for (StringRef name : table.namesOf(prefix)) {
        const Unit *unit = table.find(prefix, name);
        if (unit != nullptr && !isNew)
          continue;
        // As in the scripts, a conflict leaves a separator behind.
        if (!first)
          out.push_back(separator(0));
        if (unit != nullptr)
          writePassage(render({unit, prefix}, slot), out);
        first &= unit == nullptr;
      }
    }
}

void FunctionWriter::writePassage(ArrayRef<Block> blocks, Lines &out) {
  for (const Block &block : blocks) {
    usedPrefixes.insert(block.prefix);
    std::string start = separator(block.indent).text + " " + block.prefix;
    for (const std::string &check : block.checks) {
      std::string &text = out.emplace_back().text;
      text.reserve(start.size() + check.size());
      text += start;
      text += check;
    }
  }
  if (style.separator == Separator::AfterEach && !blocks.back().onlyLabel)
    out.push_back(separator(blocks.back().indent));
}

Line FunctionWriter::separator(size_t indent) const {
  return {std::string(indent, ' ') + context.checkComment().str()};
}

bool FunctionWriter::needsAnchor(StringRef text,
                                 function_ref<bool(StringRef)> defines) const {
  return repairs.anchoredLabels && llvm::any_of(runs, [&](const Run *run) {
           StringRef output = run->output->text;
           size_t at = output.find(text);
           return at != StringRef::npos &&
                  !defines(output.slice(output.rfind('\n', at) + 1,
                                        output.find('\n', at)));
         });
}

void FunctionWriter::addBody(ArrayRef<std::string> lines, Block &block) const {
  StringRef suffix = context.filter.leavesGaps() ? ":  " : "-NEXT:  ";
  for (const std::string &line : lines)
    block.checks.push_back(line.empty() ? "-EMPTY:" : (suffix + line).str());
}

} // namespace recheck
