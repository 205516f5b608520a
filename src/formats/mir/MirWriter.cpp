#include "MirWriter.h"

#include "../common/FunctionWriter.h"
#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

class MirCheckWriter final : public FunctionCheckWriter {
public:
  MirCheckWriter(ArrayRef<const GeneratedRunLine *> runs,
                 const SourceWithChecks &context, DeparturesFromScript repairs,
                 MirOutputKind kind)
      : FunctionCheckWriter(
            runs, context, repairs,
            {.separator = Style::Separator::Between,
             .sharedPrefixesFirst = context.quirks.script.sharedPrefixesFirst,
             .sigil = " "}),
        tracksValues(kind == MirOutputKind::ValueTracking) {}

private:
  merge::CheckBlockText render(const merge::PrefixTable::Choice &choice,
                               const CheckSlot &slot) override {
    const OutputUnit &unit = *choice.unit;
    merge::CheckBlockText block{.prefix = choice.prefix().str()};
    StringRef body = unit.body;
    // If the checks go below the label of the only basic block, leave that
    // label out of them, unless a filter has dropped it already.
    if (slot.belowBlockLabel && !tracksValues && !body.starts_with(afterGap))
      consumeLine(body);
    if (body.empty() && !context.filter.leavesGaps())
      return block;

    size_t indent = indentOf(body.ltrim(afterGap)).size();
    if (ownsFile())
      block.indent = body.empty() ? emptyBodyIndent : indent;
    // The first line of a YAML block sets its indentation, so checks above the
    // first label must not stand deeper, as they would if filters dropped it.
    if (!slot.belowBlockLabel && context.path.ends_with(".mir"))
      block.indent = std::min(block.indent, labelIndent);

    block.checks.push_back("-LABEL: name: " + unit.label +
                           (needsAnchor(unit) ? "{{$}}" : ""));
    if (context.options.printFixedStack) {
      block.checks.emplace_back(": fixedStack:");
      for (StringRef line : splitLines(unit.frame))
        block.checks.push_back("-NEXT: " + line.str());
    }
    for (StringRef line : splitLines(unit.preamble))
      block.checks.push_back(
          ((line.starts_with(" ") ? "-NEXT: " : ": ") + line).str());

    bool follows = tracksValues && !context.filter.leavesGaps();
    for (StringRef line : splitLines(body)) {
      follows &= !line.consume_front(StringRef(&afterGap, 1));
      if (!line.trim().empty()) {
        block.checks.push_back(
            ((follows ? "-NEXT: " : ": ") + line.substr(indent).rtrim()).str());
        follows = !tracksValues || !context.filter.leavesGaps();
      } else if (follows || !context.filter.leavesGaps()) {
        // Check a blank line with a regex. The MIR printer indents blank lines,
        // so `-EMPTY` would not match.
        block.checks.push_back(("-NEXT: {{" + line + "$}}").str());
      }
    }
    return block;
  }

  bool defines(StringRef line, StringRef label) const override {
    return line.starts_with("name:") && line.consume_back(label) &&
           line.ends_with(" ");
  }

  /// Whether the MIR checks choose their own indentation. Beside the checks of
  /// another kind of test, they line up with those instead.
  bool ownsFile() const {
    return context.quirks.script.indentsMirChecks ||
           context.path.ends_with(".mir");
  }

  static constexpr size_t labelIndent = 2;
  static constexpr size_t emptyBodyIndent = 4;
  bool tracksValues;
};

} // namespace

std::unique_ptr<CheckWriter>
makeMirWriter(ArrayRef<const GeneratedRunLine *> runs,
              const SourceWithChecks &context, DeparturesFromScript repairs,
              MirOutputKind kind) {
  return std::make_unique<MirCheckWriter>(runs, context, repairs, kind);
}

} // namespace recheck::formats
