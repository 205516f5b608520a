// Where checks go in MIR. This follows LLVM's script step for step; see NOTICE.

#include "../PassedOver.h"
#include "recheck/languages/Languages.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/languages/mir/MirSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::languages {
namespace {

/// Lines that may stand between a block's label and its checks.
bool isBlockPreamble(StringRef text) {
  if (text.empty() || text.starts_with(";") || isMirBlockLabel(text))
    return true;
  return !consumeWhile(text, isLower).empty() &&
         (text == ":" || text.starts_with(": "));
}

llvm::StringSet<> findSingleBlockFunctions(ArrayRef<Line> lines) {
  llvm::StringSet<> functions;
  StringRef function;
  size_t blocks = 0;
  for (const Line &line : lines) {
    if (StringRef name = parseMirName(line.text); !name.empty()) {
      if (blocks == 1)
        functions.insert(function);
      function = name;
      blocks = 0;
    }
    blocks += isMirBlockLabel(line.text) ? 1 : 0;
  }
  if (blocks == 1)
    functions.insert(function);
  return functions;
}

/// Removes the old checks from MIR, and adds slots for the new ones.
class MirCheckSlotPlacer {
public:
  explicit MirCheckSlotPlacer(const SourceWithChecks &context)
      : context(context), singleBlock(findSingleBlockFunctions(context.lines)) {
  }

  SourceWithCheckSlots run(const llvm::StringSet<> &printed,
                           Diagnostics &diagnostics) {
    for (auto [index, line] : llvm::enumerate(context.lines)) {
      slot.options = &context.optionSpans.at(index);
      StringRef text = StringRef(line.text).ltrim(' ');
      if ((place == Place::BlockStart && !isBlockPreamble(text)) ||
          (place == Place::IrStart && !text.empty() && text.front() != ';'))
        addSlot();
      bool stale = text == ";" || isCheckOf(line, context.prefixes);
      if (place == Place::Outside || !stale || !slot.options->enabled)
        outline.emplace_back(line);
      advance(line, text);
    }
    if (place == Place::IrStart)
      addSlot();
    // Do not report a function as unchecked if it got checks at its other
    // definition. A MIR file may define a function twice: as IR, and as a YAML
    // document.
    std::erase_if(passedOver,
                  [&](StringRef name) { return begun.contains(name); });
    notePassedOver(std::move(passedOver), printed, diagnostics);
    return std::move(outline);
  }

private:
  enum class Place { Outside, Document, Fields, BlockStart, Body, IrStart, Ir };

  void addSlot() {
    if (slot.options->enabled)
      outline.emplace_back(slot);
    place = place == Place::IrStart ? Place::Ir : Place::Body;
  }

  void begin(std::string name, const Line &line, Place next) {
    slot.belowBlockLabel = singleBlock.contains(name);
    begun.insert(name);
    slot.name = std::move(name);
    slot.line = line.number;
    place = next;
  }

  void advance(const Line &line, StringRef text) {
    if (StringRef name = parseMirName(line.text); !name.empty()) {
      // LLVM's scripts see a machine function only if `...` and `---` precede
      // it. Any other gets checks only if `wantsExtra` says so.
      bool topLevel = text.size() == line.text.size();
      if (place == Place::Document || (topLevel && context.wantsExtra(name)))
        begin(name.str(), line, Place::Fields);
      else if (topLevel)
        passedOver.push_back(name.str());
    } else if (place == Place::Outside || place == Place::Ir) {
      advanceInIr(line, text);
    } else if (place == Place::Fields && text.consume_front("body:") &&
               text.ltrim(' ').starts_with("|")) {
      // In a function with a single basic block, the checks go below the
      // block's label. Otherwise they go at the start of the body.
      if (slot.belowBlockLabel)
        place = Place::BlockStart;
      else
        addSlot();
    } else if ((place == Place::Document || place == Place::Body) &&
               text == "...") {
      place = Place::Outside;
    }
  }

  void advanceInIr(const Line &line, StringRef text) {
    if (std::optional<IrDefineLine> definition = reader.read(text)) {
      bool plain = reader.atDefine() &&
                   consistsOf(definition->spelling,
                              [](char c) { return isWordChar(c) || c == '.'; });
      if ((plain && place == Place::Outside) ||
          context.wantsExtra(definition->name()))
        begin(definition->name(), line, Place::IrStart);
      else
        passedOver.push_back(definition->name());
    } else if (place == Place::Ir && text == "}") {
      place = Place::Outside;
    } else if (place == Place::Outside &&
               StringRef(line.text).rtrim("| ") == "---") {
      place = Place::Document;
    }
  }

  const SourceWithChecks &context;
  llvm::StringSet<> singleBlock;
  IrDefinitionFinder reader;
  llvm::StringSet<> begun;
  std::vector<std::string> passedOver;
  SourceWithCheckSlots outline;
  Place place = Place::Outside;
  CheckSlot slot;
};

class MirLanguage final : public TestLanguage {
public:
  MirLanguage() : TestLanguage(OutputSplitGranularity::Function) {}

  /// Checks start with `;`, since in a function's body a `#` is no comment.
  StringRef checkComment(StringRef /*path*/) const override { return ";"; }

  Expected<CheckSlotPlacement> survey(const SourceWithChecks &,
                                      ArrayRef<CompilerOutput> compilations,
                                      exec::Runner &) const override {
    return [printed = printedFunctions(compilations)](
               const SourceWithChecks &context, Diagnostics &diagnostics) {
      return MirCheckSlotPlacer(context).run(printed, diagnostics);
    };
  }
};

} // namespace

const TestLanguage &machineIr() {
  static const MirLanguage language;
  return language;
}

} // namespace recheck::languages
