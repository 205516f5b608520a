#include "IrWriter.h"

#include "../common/FunctionWriter.h"
#include "Declarations.h"
#include "IrGlobals.h"
#include "IrValues.h"
#include "LongLines.h"
#include "TbaaNames.h"
#include "recheck/support/Text.h"

#include "llvm/Support/StringSaver.h"

namespace recheck::formats {
namespace {

/// Consumes `!name` or `!name !0`, unless the name is `dbg`.
bool consumeAttachment(StringRef &text) {
  StringRef rest = text;
  if (!rest.consume_front("!"))
    return false;
  StringRef name = consumeWhile(rest, isWordChar);
  if (name.empty() || isDigit(name.front()) || name == "dbg")
    return false;
  text = rest.ltrim();
  if (rest = text;
      rest.consume_front("!") && !consumeWhile(rest, isDigit).empty())
    text = rest.ltrim();
  return true;
}

std::string blurAttachments(StringRef signature) {
  std::string result;
  while (!signature.empty()) {
    if (consumeAttachment(signature)) {
      while (consumeAttachment(signature)) {
      }
      result += "{{.*}}";
    } else {
      result += signature.front();
      signature = signature.drop_front();
    }
  }
  return result;
}

/// Whether the old checks below `label` may pass on their variable names. The
/// scripts keep those only if they can read the label, which they cannot in
/// some labels of format versions 1 and 2.
bool offersNames(StringRef label) {
  auto [before, name] = label.split('@');
  consumeWhile(name, isGlobalNameChar);
  return (before.empty() || before.starts_with("define ")) &&
         name.ltrim().starts_with("(");
}

/// For each function, the old checks to take variable names from: its last
/// label for which `offersNames` holds, and the checks after that.
using OldBlocks = llvm::StringMap<std::vector<const testfile::Check *>>;

using ChecksByPrefix = llvm::StringMap<std::vector<const testfile::Check *>>;

ChecksByPrefix checksOfUnits(ArrayRef<testfile::Check> checks) {
  ChecksByPrefix byPrefix;
  for (const testfile::Check &check : checks)
    if (check.owner->role == LineOwner::Role::Unit)
      byPrefix[check.prefix].push_back(&check);
  return byPrefix;
}

OldBlocks findOldBlocks(ChecksByPrefix &byPrefix,
                        ArrayRef<std::string> prefixes) {
  std::vector<const testfile::Check *> checks;
  for (StringRef prefix : prefixes)
    llvm::append_range(checks, byPrefix[prefix]);
  // Sorting the pointers restores the order of the file, since they all point
  // into one list of checks.
  if (prefixes.size() > 1)
    llvm::sort(checks);

  OldBlocks blocks;
  std::vector<const testfile::Check *> *open = nullptr;
  for (const testfile::Check &check : llvm::make_pointee_range(checks)) {
    if (check.kind == filecheck::DirectiveKind::Label) {
      open = offersNames(check.pattern) ? &blocks[check.owner->unit.name]
                                        : nullptr;
      if (open != nullptr)
        *open = {&check};
    } else if (open != nullptr &&
               check.owner->unit == open->front()->owner->unit) {
      open->push_back(&check);
    }
  }
  return blocks;
}

llvm::StringMap<std::string> tbaaTypesOf(const GeneratedRunLine &run) {
  llvm::StringMap<std::string> types = findTbaaTypeNames(run.output->text);
  if (!run.units.empty() && run.units.front().firstStage)
    for (auto &[node, type] : findTbaaTypeNames(*run.units.front().firstStage))
      types[node] = std::move(type);
  return types;
}

class IrCheckWriter final : public FunctionCheckWriter {
public:
  IrCheckWriter(ArrayRef<const GeneratedRunLine *> runs,
                const SourceWithChecks &context, DeparturesFromScript repairs,
                IrGlobals globals)
      : FunctionCheckWriter(
            runs, context, repairs,
            {.separator = Style::Separator::AfterEach, .sigil = "@"}),
        globals(std::move(globals)), captures(captureOptions()),
        oldByPrefix(checksOfUnits(context.oldChecks.all())) {}

  Error write(const CheckSlot &slot, Lines &out) override {
    if (slot.holds == CheckSlot::Holds::LeadingGlobals ||
        slot.holds == CheckSlot::Holds::TrailingGlobals)
      return writeGlobals(slot, out);
    return FunctionCheckWriter::write(slot, out);
  }

private:
  /// Writes the checks of globals, and with `--check-data` of declarations.
  /// Declarations come after variables, and before attributes and metadata.
  Error writeGlobals(const CheckSlot &slot, Lines &out) {
    if (!context.options.checkData)
      return globals.write(slot, captures, out);
    Lines declarations;
    writeOuterDeclarations(runs, slot.holds, context, declarations);
    for (const Line &line : declarations)
      usedPrefixes.insert(line.owner->prefix);
    Lines lines;
    if (Error error = globals.write(slot, captures, lines))
      return error;
    lines.insert(slot.holds == CheckSlot::Holds::LeadingGlobals ? lines.end()
                                                                : lines.begin(),
                 declarations.begin(), declarations.end());
    std::ranges::unique_copy(lines, std::back_inserter(out),
                             [](const Line &above, const Line &line) {
                               return above.owner->prefix.empty() &&
                                      line.owner->prefix.empty();
                             });
    return Error::success();
  }

  CaptureAssigner::Options captureOptions() {
    CaptureAssigner::Options options{
        .clashPrefix = context.options.clashPrefix,
        .blockCapturesPairUp = context.quirks.blockCapturesPairUp,
        .dotInEveryName = context.quirks.dotInEveryName};
    if (repairs.safeGlobals) {
      options.reservedStems = globalStems();
      options.separatePrefixes = true;
      options.reservedNames = &context.prefixes;
      options.dollarGlobals = scopesVariables();
    }
    if (context.quirks.typedTbaaNames)
      options.renameGlobal = [this](StringRef prefix, StringRef node,
                                    std::string &variable) {
        addTbaaType(prefix, node, variable);
      };
    return options;
  }

  /// The RUN line whose `!tbaa` types give the names of the TBAA captures under
  /// `prefix`. Of the RUN lines with the same list of prefixes as the first
  /// that has `prefix`, it is the last: LLVM's scripts keep one table for each
  /// list.
  const GeneratedRunLine &namesTbaaFor(StringRef prefix) const {
    const GeneratedRunLine &first = *runs[table.columnsOf(prefix).front()];
    return **llvm::find_if(llvm::reverse(runs),
                           [&](const GeneratedRunLine *run) {
                             return run->prefixes == first.prefixes;
                           });
  }

  void addTbaaType(StringRef prefix, StringRef node, std::string &variable) {
    if (variable != "TBAA" + node.drop_front().str())
      return;
    auto [types, isNew] = tbaaTypes.try_emplace(prefix);
    if (isNew)
      types->second = tbaaTypesOf(namesTbaaFor(prefix));
    if (auto type = types->second.find(node); type != types->second.end())
      variable = type->second + "_" + variable;
  }

  /// The patterns that the test has for `function`, after its label.
  std::vector<StringRef> oldChecks(StringRef prefix, StringRef function) {
    if (context.options.resetNames || context.quirks.script.forgetsOldNames)
      return {};
    auto [blocks, isNew] = oldBlocks.try_emplace(prefix);
    const GeneratedRunLine &run = *runs[table.columnsOf(prefix).front()];
    ArrayRef<std::string> prefixes = run.oldPrefixes;
    // Look for the old checks under all old prefixes of the RUN line if
    // `--merge-lines` may have spread a function's checks over them, or if the
    // prefixes are changing.
    bool scattered =
        context.options.mergeLines || !llvm::equal(prefixes, run.prefixes);
    if (isNew)
      blocks->second = findOldBlocks(
          oldByPrefix, scattered ? prefixes : *llvm::find(prefixes, prefix));

    std::vector<StringRef> patterns;
    ArrayRef<const testfile::Check *> checks = blocks->second[function];
    for (auto [at, check] : llvm::enumerate(checks)) {
      if (at > 0 && !scattered && check->index != checks[at - 1]->index + 1)
        break;
      if (check->kind != filecheck::DirectiveKind::Label &&
          check->kind != filecheck::DirectiveKind::Same)
        patterns.push_back(check->pattern);
      else if (!patterns.empty() && continuesLongLine(check->pattern))
        patterns.back() =
            rejoined.save(rejoinLongLine(patterns.back(), check->pattern));
    }
    return patterns;
  }

  StringRef withoutNoise(StringRef line) const {
    if (!context.options.checkInstructionComments)
      return withoutComment(line);
    return line.split("; preds = ").first.rtrim();
  }

  merge::CheckBlockText render(const merge::PrefixTable::Choice &choice,
                               const CheckSlot &slot) override {
    const OutputUnit &unit = *choice.unit;
    std::vector<StringRef> body = splitLines(unit.body);
    std::vector<std::string> lines{withoutComment(unit.signature).str()};
    if (context.options.globalsIn(context.quirks) ==
        testfile::CheckGlobalsMode::None)
      lines.front() = blurAttachments(lines.front());
    lines.reserve(body.size() + 1);
    for (StringRef line : body)
      lines.push_back(withoutNoise(line).str());

    if (!slot.options->preserveNames ||
        slot.holds == CheckSlot::Holds::AllUnits)
      captures.apply(lines,
                     [&](StringRef line, std::vector<IrValueMention> &refs) {
                       scanFunctionLine(line, context.quirks, refs);
                     },
                     {.prefixes = choice.prefixes,
                      .oldChecks = oldChecks(choice.prefix(), unit.name),
                      .fixedLines = 1,
                      .rememberGlobals = !body.empty()});

    merge::CheckBlockText block{.prefix = choice.prefix().str(),
                                .onlyLabel = body.empty()};
    addLabel(unit, lines.front(), *slot.options, block);
    addInstructions(body, ArrayRef(lines).drop_front(), block);
    addData(unit.below, block);
    breakLongLines(block);
    return block;
  }

  bool defines(StringRef line, StringRef label) const override {
    return line.starts_with("define ") &&
           line.contains(("@" + label + "(").str());
  }

  void addLabel(const OutputUnit &unit, StringRef signature,
                const CheckOptions &options, merge::CheckBlockText &block) {
    if (!unit.attributes.empty())
      block.checks.push_back(": Function Attrs: " + unit.attributes);
    bool anchored = needsAnchor(unit);
    std::string label = "-LABEL: ";
    if (context.quirks.typedLabels)
      label += "define " + unit.returnType;
    else if (options.functionSignature)
      label += "define {{[^@]+}}";
    else if (anchored)
      label += "define {{.*}}";
    label += "@" + unit.label;
    // A label cannot hold a capture, so the arguments go on a SAME line.
    if (!signature.contains("[[")) {
      block.checks.push_back(label + signature.str());
      return;
    }
    if ((context.quirks.parenthesisInLabel || anchored) &&
        signature.consume_front("("))
      label += "(";
    block.checks.push_back(label);
    block.checks.push_back("-SAME: " + signature.str());
  }

  void addInstructions(ArrayRef<StringRef> printed,
                       ArrayRef<std::string> patterns,
                       merge::CheckBlockText &block) const {
    bool afterSkipped = false;
    for (auto [line, pattern] : llvm::zip(printed, patterns)) {
      bool skipped =
          pattern.empty() && !(line.empty() && context.quirks.checkBlankLines);
      if (afterSkipped && pattern.empty())
        continue;
      if (afterSkipped)
        block.checks.push_back(":       " + pattern);
      else if (!skipped)
        addBody(pattern, block);
      afterSkipped = skipped;
    }
  }

  IrGlobals globals;
  CaptureAssigner captures;
  ChecksByPrefix oldByPrefix;
  /// Holds the old checks that were continued in `-SAME` lines.
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver rejoined{allocator};
  /// Caches of old checks and of TBAA type names: by prefix, then by function
  /// or metadata node.
  llvm::StringMap<OldBlocks> oldBlocks;
  llvm::StringMap<llvm::StringMap<std::string>> tbaaTypes;
};

} // namespace

Expected<std::unique_ptr<CheckWriter>>
makeIrWriter(ArrayRef<const GeneratedRunLine *> runs,
             const SourceWithChecks &context, DeparturesFromScript repairs) {
  Expected<IrGlobals> globals = IrGlobals::find(runs, context, repairs);
  if (!globals)
    return globals.takeError();
  return std::make_unique<IrCheckWriter>(runs, context, repairs,
                                         std::move(*globals));
}

} // namespace recheck::formats
