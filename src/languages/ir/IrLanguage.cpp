// Where checks go in a test written in LLVM IR.

#include "../ChecksAtEnd.h"
#include "../PassedOver.h"
#include "recheck/languages/Items.h"
#include "recheck/languages/Languages.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Ownership.h"

namespace recheck::languages {
namespace {

bool isSwitchCase(StringRef text) {
  return text.consume_front("i") && !consumeWhile(text, isDigit).empty() &&
         text.consume_front(" ") && !consumeWhile(text, isDigit).empty() &&
         text.starts_with(", label %");
}

bool endsFunction(const Line &line) {
  StringRef code = StringRef(line.text).split(';').first.trim();
  return code == "}" || (code.starts_with("define") && code.ends_with("}"));
}

/// Whether `line` is a generated check of a function's data (`--check-data`).
/// Only the `-LABEL` and its unbroken chain of `-NEXT` are generated; other
/// checks below them are hand-written.
bool isGeneratedData(const Line &line, bool followsData) {
  if (!line.owner || !testfile::isDataUnit(line.owner->unit.name))
    return false;
  std::optional<filecheck::Directive> check =
      filecheck::parseComment(line.text);
  if (check && check->kind == filecheck::DirectiveKind::Label)
    return true;
  return followsData &&
         (!check || check->kind == filecheck::DirectiveKind::Next);
}

/// What must be known about the RUN lines' outputs to decide where checks go.
struct IrOutputFactsForLayout {
  llvm::StringSet<> functions;
  bool hasAttributesOrMetadata;
};

IrOutputFactsForLayout summarize(ArrayRef<CompilerOutput> compilations) {
  IrOutputFactsForLayout printed{printedFunctions(compilations), false};
  // Only a module without functions needs `hasAttributesOrMetadata`.
  if (printed.functions.empty())
    printed.hasAttributesOrMetadata =
        llvm::any_of(compilations, [](const CompilerOutput &each) {
          return each.output.contains("\nattributes #") ||
                 each.output.contains("\n!0 = ");
        });
  return printed;
}

/// Removes the old checks from IR, and adds slots for the new ones.
class IrCheckSlotPlacer {
public:
  IrCheckSlotPlacer(const SourceWithChecks &context,
                    const IrOutputFactsForLayout &printed)
      : context(context), printed(printed),
        wholeModule(context.quirks.script.checksGlobals) {}

  SourceWithCheckSlots run(Diagnostics &diagnostics) {
    outline.reserve(context.lines.size() - context.oldChecks.all().size());
    for (auto [index, line] : llvm::enumerate(context.lines)) {
      const CheckOptions &options = context.optionSpans.at(index);
      inData = isGeneratedData(line, inData);
      if (!options.enabled || line.inLiteral) {
        outline.emplace_back(line);
      } else {
        lastOptions = &options;
        if (!pending || startsBody(line))
          addLine(line, options);
      }
      if (endsFunction(line) || inData || !placeOfData)
        placeOfData =
            options.enabled ? std::optional(outline.size()) : std::nullopt;
    }
    if (pending)
      outline.emplace_back(std::move(*pending));
    addSlotsOfData();
    notePassedOver(std::move(passedOver), printed.functions, diagnostics);
    if (wholeModule && !sawDefinition && wantsVariablesAtEnd())
      outline.emplace_back(CheckSlot{.holds = CheckSlot::Holds::LeadingGlobals,
                                     .options = lastOptions});
    if (wholeModule)
      outline.emplace_back(CheckSlot{.holds = CheckSlot::Holds::TrailingGlobals,
                                     .options = lastOptions});
    return std::move(outline);
  }

private:
  void addSlotsOfData() {
    SourceWithCheckSlots slots;
    for (const std::string &function : functions)
      if (std::string name = testfile::dataUnitOf(function);
          printed.functions.contains(name))
        slots.emplace_back(CheckSlot{.name = name, .options = lastOptions});
    if (placeOfData)
      outline.insert(outline.begin() + static_cast<ptrdiff_t>(*placeOfData),
                     slots.begin(), slots.end());
  }

  /// Whether a module without functions gets checks of its global variables at
  /// the end. LLVM's script checks them above the first function, so here it
  /// checks none. We follow the script only if it has something else to check.
  bool wantsVariablesAtEnd() const {
    return !context.followsScript || context.options.allFunctions ||
           !printed.hasAttributesOrMetadata ||
           llvm::any_of(context.oldChecks.all(),
                        [](const testfile::Check &check) {
                          return check.pattern.starts_with("@");
                        });
  }

  /// Whether `line` starts a function's body; if so, adds the pending slot.
  /// Checks go below the comments that open a function, and blank lines there
  /// are dropped.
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
    std::optional<IrDefineLine> definition = reader.read(line.text);
    if (reader.atDefine())
      latestDefine = outline.size();
    if (definition && !opensSlot(*definition)) {
      passedOver.push_back(definition->name());
      definition.reset();
    }
    if (definition && wholeModule && !std::exchange(sawDefinition, true))
      outline.emplace(outline.begin() + static_cast<ptrdiff_t>(latestDefine),
                      CheckSlot{.holds = CheckSlot::Holds::LeadingGlobals,
                                .options = &options});
    outline.emplace_back(wholeModule ? reindent(line) : line);

    if (definition) {
      std::string name = definition->name();
      inOtherFunction = !options.function.empty() && name != options.function;
      inFunction = !inOtherFunction;
      if (inFunction) {
        pending = {.name = name, .line = line.number, .options = &options};
        functions.push_back(std::move(name));
      }
    } else if (StringRef(line.text).ltrim() == "}") {
      inFunction = inOtherFunction = false;
    }
  }

  /// Whether `definition` gets a slot for checks. LLVM's scripts miss a
  /// definition whose name is unusual or on a later line, and one that follows
  /// a function whose closing brace shares its line.
  bool opensSlot(const IrDefineLine &definition) const {
    return (!inFunction && reader.atDefine() &&
            consistsOf(definition.spelling.trim('"'), isNameChar)) ||
           context.wantsExtra(definition.name());
  }

  bool isStale(const Line &line) const {
    if (inData)
      return true;
    if (inOtherFunction || (!inFunction && !wholeModule))
      return false;
    StringRef text = StringRef(line.text).ltrim();
    if (text == ";." || (text == ";" && inFunction))
      return true;
    if (!isCheckOf(line, context.prefixes))
      return false;
    // Between functions, drop only what looks like the check of a global, and
    // the checks that continue it.
    return inFunction || droppedPrevious || text.contains('@') ||
           text.contains("[[");
  }

  Line reindent(const Line &line) const {
    StringRef text = StringRef(line.text).ltrim();
    if (text.size() == line.text.size() || context.options.keepIndentation)
      return line;
    bool deeper = text.starts_with("#dbg_") ||
                  (context.quirks.indentSwitchCases && isSwitchCase(text));
    return {((deeper ? "    " : "  ") + text).str(), line.number,
            line.inLiteral, line.owner};
  }

  const SourceWithChecks &context;
  const IrOutputFactsForLayout &printed;
  bool wholeModule;
  const CheckOptions *lastOptions = &context.options;
  SourceWithCheckSlots outline;
  IrDefinitionFinder reader;
  /// The index in the outline of the latest `define` line.
  size_t latestDefine = 0;
  /// The index in the outline for the checks of functions' data: below the last
  /// function, or where such checks stood. Unset if checks are disabled from
  /// there on.
  std::optional<size_t> placeOfData;
  std::vector<std::string> functions;
  /// The functions that get no checks, since LLVM's script would miss them.
  std::vector<std::string> passedOver;
  std::optional<CheckSlot> pending;
  bool inData = false;
  bool inFunction = false;
  /// The line is in a function that the header's `--function` leaves out.
  bool inOtherFunction = false;
  bool sawDefinition = false;
  bool droppedPrevious = false;
};

class IrLanguage final : public TestLanguage {
public:
  IrLanguage() : TestLanguage(OutputSplitGranularity::Function) {}

  /// The comment marker is `;` except in a `.mir` file. LLVM's scripts would
  /// start a `.txt` file of IR with a `#`, which no parser of IR takes.
  StringRef comment(StringRef path) const override {
    return path.ends_with(".mir") ? "#" : ";";
  }

  /// Checks start with `;`, since IR has its own comments even in a `.mir`
  /// file.
  StringRef checkComment(StringRef /*path*/) const override { return ";"; }

  void markLiterals(Lines &lines) const override {
    languages::markLiterals(lines, SourceSyntax::IR);
  }

  std::vector<DefinedFunction>
  findFunctions(const SourceWithChecks &context) const override {
    std::vector<DefinedFunction> functions;
    IrDefinitionFinder reader;
    for (const Line &line : context.lines)
      if (std::optional<IrDefineLine> definition = reader.read(line.text))
        functions.push_back({definition->name(), line.number});
    return functions;
  }

  Expected<CheckSlotPlacement> survey(const SourceWithChecks &,
                                      ArrayRef<CompilerOutput> compilations,
                                      exec::Runner &) const override {
    return [printed = summarize(compilations)](const SourceWithChecks &context,
                                               Diagnostics &diagnostics) {
      return context.options.includeGeneratedFunctions
                 ? layOutWithChecksAtEnd(context)
                 : IrCheckSlotPlacer(context, printed).run(diagnostics);
    };
  }
};

} // namespace

const TestLanguage &llvmIr() {
  static const IrLanguage language;
  return language;
}

} // namespace recheck::languages
