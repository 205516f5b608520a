#include "../common/Captures.h"
#include "../common/FunctionWriter.h"
#include "../common/Labels.h"
#include "../common/Scrub.h"
#include "AsmData.h"
#include "AsmFunctions.h"
#include "AsmScrub.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/formats/Formats.h"
#include "recheck/languages/Triple.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

using enum IrValueKind::Naming;

constexpr IrValueKind mcInst{"MCINST", 'I', "", Counted};
constexpr IrValueKind mcRegister{"MCREG", 'R', "", Counted};

/// Finds the opcode and register numbers that `-asm-show-inst` prints, which
/// change with every new opcode.
void scanMcNumbers(StringRef line, std::vector<IrValueMention> &refs) {
  for (size_t at = line.find("<MC"); at != StringRef::npos;
       at = line.find("<MC", at + 1)) {
    StringRef marker = line.take_front(at).rtrim();
    StringRef rest = line.drop_front(at);
    bool isInst = rest.consume_front("<MCInst #");
    if ((!isInst && !rest.consume_front("<MCOperand Reg:")) ||
        (!marker.ends_with("#") && !marker.ends_with("//")))
      continue;
    StringRef lead = line.slice(at, line.size() - rest.size());
    StringRef number = consumeWhile(rest, isDigit);
    if (!number.empty() && (rest.empty() || rest[0] == '>' || isBlank(rest[0])))
      refs.push_back(
          {isInst ? &mcInst : &mcRegister, lead, number, rest.take_front(0)});
  }
}

/// Whether two function bodies that differ only in a final line feed can be
/// treated as different, as LLVM's script treats them, and still all get
/// checks. For that, each RUN line needs a prefix that it shares only with RUN
/// lines whose functions end in the same way.
bool canKeepEndingsApart(ArrayRef<const GeneratedRunLine *> runs) {
  auto endsInLineFeed = [](const GeneratedRunLine *run) {
    return run->units.empty() || run->units.front().body.ends_with('\n');
  };
  std::array<PrefixSet, 2> prefixes;
  for (const GeneratedRunLine *run : runs)
    prefixes[endsInLineFeed(run) ? 1 : 0].insert_range(run->prefixes);
  return llvm::all_of(runs, [&](const GeneratedRunLine *run) {
    return llvm::any_of(run->prefixes, [&](StringRef prefix) {
      return !prefixes[endsInLineFeed(run) ? 0 : 1].contains(prefix);
    });
  });
}

/// Drops the checks of numbered `.file` lines, and hides the file number in
/// `.loc`. clang cuts the path of a source where it leaves the working folder.
/// Whether the file gets a `.file` line and a number of its own depends on that
/// cut.
void hideFileNumbers(std::vector<std::string> &checks) {
  bool followsGap = false;
  for (const std::string &check : std::exchange(checks, {})) {
    auto [suffix, text] = StringRef(check).split(':');
    auto [directive, operands] = text.ltrim().split(' ');
    StringRef number = operands.take_while(isDigit);
    if (directive == ".file" && !number.empty()) {
      followsGap = true;
      continue;
    }
    checks.push_back(check);
    if (directive == ".loc" && !number.empty())
      checks.back().replace(number.begin() - check.data(), number.size(),
                            "{{[0-9]+}}");
    if (std::exchange(followsGap, false) && suffix == "-NEXT")
      checks.back().replace(0, suffix.size() + 1, ":     ");
  }
}

class AsmCheckWriter final : public FunctionCheckWriter {
public:
  AsmCheckWriter(ArrayRef<const GeneratedRunLine *> runs,
                 const SourceWithChecks &context, DeparturesFromScript repairs)
      : FunctionCheckWriter(runs, context, repairs,
                            {.separator = Style::Separator::Between,
                             .lastLineFeedCounts = canKeepEndingsApart(runs)}),
        captures({.dollarGlobals = scopesVariables(),
                  .separatePrefixes = repairs.safeGlobals}) {}

private:
  merge::CheckBlockText render(const merge::PrefixTable::Choice &choice,
                               const CheckSlot &) override {
    const OutputUnit &unit = *choice.unit;
    // In a `.mir` file, indent the checks. The IR there is a block of YAML,
    // which an unindented line would end.
    merge::CheckBlockText block{.prefix = choice.prefix().str(),
                                .indent =
                                    context.path.ends_with(".mir") ? 2U : 0U};
    addData(unit.above, block);
    bool anchored = unit.label.ends_with(":") && needsAnchor(unit);
    block.checks.push_back((anchored ? "-LABEL: {{^(_|\\.L?)?}}" : "-LABEL: ") +
                           unit.label);

    StringRef body = unit.body;
    // The body's first line gets a plain check and no `-NEXT`, since unchecked
    // lines may lie between it and the label.
    if (!context.filter.leavesGaps()) {
      body = body.ltrim('\n');
      if (!body.empty())
        block.checks.push_back(":       " + consumeLine(body).str());
    }
    std::vector<std::string> lines;
    for (StringRef line : splitLines(body))
      lines.push_back(line.str());
    if (body.contains("<MC"))
      captures.apply(lines, scanMcNumbers, {.prefixes = choice.prefixes});
    addBody(lines, block);
    addData(unit.below, block);
    if (llvm::any_of(runs, std::mem_fn(&GeneratedRunLine::dependsOnFile)))
      hideFileNumbers(block.checks);
    return block;
  }

  bool defines(StringRef line, StringRef label) const override {
    return line.ltrim("_.L").starts_with(label.ltrim("_.L"));
  }

  CaptureAssigner captures;
};

AsmFunctions findFunctions(StringRef output, const AsmDialect &dialect,
                           const SourceWithChecks &context) {
  if (dialect.label == AsmDialect::Label::SpirV)
    return findSpirVFunctions(
        output, [&](StringRef name) { return context.wantsExtra(name); });
  if (dialect.label == AsmDialect::Label::Ptx)
    return findPtxFunctions(output, context.options.checkData);
  return findAsmFunctions(output, dialect, context.quirks,
                          languages::definedFunctions(context));
}

/// Warns about new calls to a symbol `llvm.*`. A compiler takes an intrinsic
/// that it does not know for a plain function.
void warnAboutIntrinsicCalls(const GeneratedRunLine &run,
                             const languages::OldChecks &before,
                             llvm::StringSet<> &reported,
                             Diagnostics &diagnostics) {
  for (const OutputUnit &unit : run.units) {
    StringRef body = unit.body;
    for (size_t at = body.find("llvm."); at != StringRef::npos;
         at = body.find("llvm.", at + 1)) {
      StringRef symbol = body.drop_front(at).take_while(
          [](char c) { return isWordChar(c) || c == '.'; });
      StringRef lead = body.slice(body.rfind('\n', at) + 1, at).rtrim('_');
      bool isOperand = lead.starts_with(" ") && lead.ends_with(" ") &&
                       !lead.trim().empty() && isAlpha(lead.trim().front());
      if (isOperand && reported.insert(symbol).second &&
          llvm::none_of(before.all(), [&](const testfile::Check &check) {
            return check.pattern.contains(symbol);
          }))
        diagnostics.push_back(
            makeWarning(run.line, "'{}' now calls the symbol '{}'", unit.name,
                        symbol)
                .withHint("the compiler may no longer know that intrinsic"));
    }
  }
}

/// Warns about each hand-written check of a constant pool. Such a check stays,
/// and matches the pool's label before the generated one can.
void warnAboutOwnPoolChecks(const SourceWithChecks &context,
                            Diagnostics &diagnostics) {
  for (const testfile::Check &check : context.oldChecks.all())
    if ((check.pattern.contains("CPI") || isPromotedLabel(check.pattern)) &&
        check.pattern.ends_with(":") && !opensConstantPool(check.pattern) &&
        (check.owner->role == LineOwner::Role::Loose ||
         check.kind == filecheck::DirectiveKind::Label))
      diagnostics.push_back(
          makeWarning(context.lines[check.index].number,
                      "this hand-written check of a constant pool is in the "
                      "way of --check-data")
              .withHint("remove it, with the checks of its values"));
}

class AsmFormat final : public OutputFormat {
public:
  using OutputFormat::OutputFormat;

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &) const override {
    bool isDag = run.compiler->valueOf("debug-only") == "isel";
    const AsmDialect &dialect =
        isDag ? genericDialect() : dialectOf(*run.compiler, context);
    StringRef output = run.output->text;
    std::optional<ConstantPoolsAndJumpTables> data;
    if (context.options.checkData)
      data.emplace(output);
    bool scopesVariables =
        llvm::any_of(run.plan->calls, [](const lit::CheckCall &call) {
          return call.check.enableVarScope;
        });
    OutputUnits units;
    for (AsmFunction &function :
         isDag ? findSelectionDags(output)
               : findFunctions(output, dialect, context)) {
      Expected<std::vector<StringRef>> lines = context.filtered(function.body);
      if (!lines)
        return lines.takeError();
      if (!function.nameInSource.empty() &&
          !context.options.includeGeneratedFunctions) {
        function.name = function.nameInSource;
        function.missedByScript = true;
      }
      OutputUnit &unit = units.emplace_back(
          OutputUnit{.name = std::move(function.name),
                     .label = filecheck::escape(std::move(function.label)) +
                              function.labelPattern,
                     .body = scrubAssembly(*lines, dialect, context),
                     .missedByScript = function.missedByScript});
      if (data)
        data->addTo(unit, function.body, scopesVariables ? "$" : "");
      trimStressTest(unit.name, unit.body);
    }
    if (data)
      llvm::append_range(units, data->promotedConstants());
    return units;
  }

  std::string unitInLabel(StringRef pattern) const override {
    std::string name = promotedInLabel(pattern);
    if (name.empty())
      name = functionInUnusualLabel(pattern);
    return name.empty() ? symbolInLabel(pattern) : name;
  }

  bool leadsIntoLabel(StringRef pattern) const override {
    return opensConstantPool(pattern);
  }

  Error addWarnings(ArrayRef<const GeneratedRunLine *> runs,
                    const SourceWithChecks &context,
                    Diagnostics &diagnostics) const override {
    if (context.options.checkData)
      warnAboutOwnPoolChecks(context, diagnostics);
    llvm::StringSet<> reported;
    for (const GeneratedRunLine *run : runs)
      warnAboutIntrinsicCalls(*run, context.oldChecks, reported, diagnostics);
    return Error::success();
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const override {
    return std::make_unique<AsmCheckWriter>(runs, context, repairs);
  }

  std::optional<OutputUnit> reconcile(const OutputUnit &kept,
                                      const OutputUnit &next,
                                      const SourceWithChecks &) const override {
    StringRef keptBody = kept.body;
    StringRef nextBody = next.body;
    keptBody.consume_back("\n");
    nextBody.consume_back("\n");
    if (kept.label != next.label || !kept.hasSameData(next) ||
        keptBody.count('\n') != nextBody.count('\n'))
      return std::nullopt;
    if (keptBody == nextBody)
      return kept;
    if (blurReturnWidth(keptBody) != blurReturnWidth(nextBody))
      return std::nullopt;
    OutputUnit common = next;
    common.body = blurReturnWidth(next.body);
    return common;
  }

private:
  static const AsmDialect &dialectOf(const lit::Command &compiler,
                                     const SourceWithChecks &context) {
    StringRef triple = languages::findTriple(compiler, {});
    if (triple.empty())
      triple = context.once(+[](const SourceWithChecks &all) {
        return languages::findTriple(all.lines);
      });
    if (triple.empty())
      triple =
          tripleForMarch(compiler.has("march") ? compiler.valueOf("march")
                                               : context.options.defaultMarch);
    return dialectFor(triple, context.quirks);
  }
};

} // namespace

const OutputFormat &assembly() {
  static const AsmFormat format(
      {.name = "ASM", .instructions = LanguageOfCheckedCode::Assembly});
  return format;
}

} // namespace recheck::formats
