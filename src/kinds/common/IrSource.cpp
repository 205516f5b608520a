#include "recheck/kinds/common/IrSource.h"

#include "recheck/support/Text.h"

namespace recheck {
namespace {

bool isSwitchCase(StringRef text) {
  return text.consume_front("i") && !consumeWhile(text, isDigit).empty() &&
         text.consume_front(" ") && !consumeWhile(text, isDigit).empty() &&
         text.starts_with(", label %");
}

class IrOutliner {
public:
  IrOutliner(const Context &context, IrLayout layout)
      : context(context), wholeModule(layout == IrLayout::Module) {}

  Outline run() {
    outline.reserve(context.lines.size() - context.existing.all().size());
    for (auto [index, line] : llvm::enumerate(context.lines)) {
      const CheckOptions &options = context.optionSpans.at(index);
      if (!options.enabled || line.inLiteral) {
        outline.emplace_back(line);
        continue;
      }
      lastOptions = &options;
      if (pending && !startsBody(line))
        continue;
      addLine(line, options);
    }
    if (pending)
      outline.emplace_back(std::move(*pending));
    if (wholeModule)
      outline.emplace_back(
          Slot{.holds = Slot::Holds::TrailingGlobals, .options = lastOptions});
    return std::move(outline);
  }

private:
  /// Checks go below the comments that open a function. Blank lines there go.
  bool startsBody(const Line &line) {
    if (line.text.empty())
      return false;
    if (StringRef(line.text).ltrim().starts_with(";") &&
        !isCheckOf(line, context.prefixes)) {
      outline.emplace_back(line);
      return false;
    }
    if (pending) {
      pending->options = lastOptions;
      outline.emplace_back(std::move(*pending));
    }
    pending.reset();
    return true;
  }

  void addLine(const Line &line, const CheckOptions &options) {
    droppedPrevious = isStale(line);
    if (droppedPrevious)
      return;
    std::optional<Definition> definition = parseDefinition(line.text);
    if (definition && !opensSlot(*definition))
      definition.reset();
    if (definition && wholeModule && !std::exchange(sawDefinition, true))
      outline.emplace_back(
          Slot{.holds = Slot::Holds::LeadingGlobals, .options = &options});
    outline.emplace_back(wholeModule ? reindent(line) : line);

    if (definition) {
      std::string name = definition->name();
      inOtherFunction = !options.function.empty() && name != options.function;
      inFunction = !inOtherFunction;
      if (inFunction)
        pending = {.name = name, .line = line.number, .options = &options};
    } else if (StringRef(line.text).ltrim() == "}") {
      inFunction = inOtherFunction = false;
    }
  }

  /// The scripts miss a definition with an unusual name, and one that follows
  /// a function whose closing brace shares its line.
  bool opensSlot(const Definition &definition) const {
    return (!inFunction &&
            consistsOf(definition.spelling.trim('"'), isNameChar)) ||
           context.wantsExtra(definition.name());
  }

  bool isStale(const Line &line) const {
    if (inOtherFunction || (!inFunction && !wholeModule))
      return false;
    StringRef text = StringRef(line.text).ltrim();
    if (text == ";." || (text == ";" && inFunction))
      return true;
    if (!isCheckOf(line, context.prefixes))
      return false;
    // Between functions, only what looks like the check of a global goes, with
    // whatever continues it.
    return inFunction || droppedPrevious || text.contains('@') ||
           text.contains("[[");
  }

  Line reindent(const Line &line) const {
    StringRef text = StringRef(line.text).ltrim();
    if (text.size() == line.text.size())
      return line;
    bool deeper = text.starts_with("#dbg_") ||
                  (context.format.indentSwitchCases && isSwitchCase(text));
    return {((deeper ? "    " : "  ") + text).str(), line.number};
  }

  const Context &context;
  bool wholeModule;
  const CheckOptions *lastOptions = &context.options;
  Outline outline;
  std::optional<Slot> pending;
  bool inFunction = false;
  /// One that a recorded `--function` leaves out.
  bool inOtherFunction = false;
  bool sawDefinition = false;
  bool droppedPrevious = false;
};

} // namespace

bool isNameChar(char c) {
  return isWordChar(c) || c == '.' || c == '$' || c == '-';
}

std::optional<Definition> parseDefinition(StringRef line) {
  consumeWhile(line, isBlank);
  if (!line.consume_front("define") || consumeWhile(line, isBlank).empty())
    return std::nullopt;
  auto [returnType, rest] = line.split('@');
  StringRef spelling = rest.starts_with("\"")
                           ? rest.take_front(rest.find('"', 1) + 1)
                           : rest.take_while(isNameChar);
  rest = rest.drop_front(spelling.size()).ltrim();
  if (spelling.empty() || !rest.starts_with("("))
    return std::nullopt;
  return Definition{returnType, spelling, rest};
}

StringRef findTriple(const lit::Command &compiler, ArrayRef<Line> lines) {
  for (StringRef option : {"mtriple", "triple", "target"})
    if (compiler.has(option))
      return compiler.valueOf(option);
  for (const Line &line : lines) {
    StringRef text = line.text;
    consumeWhile(text, isBlank);
    if (text.consume_front("target ") && text.ltrim().starts_with("triple"))
      return text.split('"').second.split('"').first;
  }
  return "";
}

Outline outlineIrSource(const Context &context, IrLayout layout) {
  if (context.options.includeGeneratedFunctions)
    return outlineWithChecksAtEnd(context, layout);
  return IrOutliner(context, layout).run();
}

Outline outlineWithChecksAtEnd(const Context &context, IrLayout layout) {
  Outline outline;
  for (auto [index, line] : llvm::enumerate(context.lines)) {
    StringRef text = StringRef(line.text).ltrim();
    bool stale =
        text.consume_front(context.checkComment()) &&
        (text.empty() || text == "." || isCheckOf(line, context.prefixes));
    if (!stale || line.inLiteral || !context.optionSpans.at(index).enabled)
      outline.emplace_back(line);
  }
  using enum Slot::Holds;
  for (Slot::Holds holds : {LeadingGlobals, AllUnits, TrailingGlobals})
    if (holds == AllUnits || layout == IrLayout::Module)
      outline.emplace_back(
          Slot{.holds = holds, .options = &context.optionSpans.last()});
  return outline;
}

} // namespace recheck
