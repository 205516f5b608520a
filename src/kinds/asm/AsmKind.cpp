#include "recheck/filecheck/Pattern.h"
#include "recheck/kinds/Registry.h"
#include "recheck/kinds/asm/AsmFunctions.h"
#include "recheck/kinds/asm/AsmScrub.h"
#include "recheck/kinds/common/Captures.h"
#include "recheck/kinds/common/FunctionWriter.h"
#include "recheck/kinds/common/IrSource.h"
#include "recheck/kinds/common/Scrub.h"
#include "recheck/support/Text.h"

namespace recheck {
namespace {

using enum ValueClass::Naming;

constexpr ValueClass mcInst{"MCINST", 'I', "", Counted};
constexpr ValueClass mcRegister{"MCREG", 'R', "", Counted};

/// The numbers that `-asm-show-inst` prints change with every new opcode.
void scanMcNumbers(StringRef line, std::vector<ValueRef> &refs) {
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

class AsmWriter final : public FunctionWriter {
public:
  AsmWriter(ArrayRef<const Run *> runs, const Context &context, Repairs repairs)
      : FunctionWriter(runs, context, repairs, {Style::Separator::Between}),
        captures({.separatePrefixes = repairs.safeGlobals}) {}

private:
  Block render(const PrefixTable::Choice &choice, const Slot &) override {
    const Unit &unit = *choice.unit;
    // In a MIR file the IR is a block of YAML, which must stay indented.
    Block block{.prefix = choice.prefix().str(),
                .indent = context.path.ends_with(".mir") ? 2U : 0U};
    bool anchored = unit.label.ends_with(":") &&
                    needsAnchor(unit.label, [&](StringRef line) {
                      return line.ltrim("_.L").starts_with(
                          StringRef(unit.label).ltrim("_.L"));
                    });
    block.checks.push_back((anchored ? "-LABEL: {{^(_|\\.L?)?}}" : "-LABEL: ") +
                           unit.label);

    StringRef body = unit.body;
    // Unchecked lines may lie between the label and the first line.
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
    return block;
  }

  Captures captures;
};

llvm::StringSet<> definedFunctions(ArrayRef<Line> lines) {
  llvm::StringSet<> names;
  for (const Line &line : lines)
    if (std::optional<Definition> definition = parseDefinition(line.text))
      names.insert(definition->name());
  return names;
}

class AsmKind final : public Kind {
public:
  using Kind::Kind;

  Expected<Units> split(const Run &run, const Context &context) const override {
    bool isDag = run.compiler->valueOf("debug-only") == "isel";
    const Dialect &dialect =
        isDag ? genericDialect() : dialectOf(*run.compiler, context);
    StringRef output = run.output->text;
    Units units;
    for (AsmFunction &function :
         isDag ? findSelectionDags(output)
               : findAsmFunctions(output, dialect, context.format,
                                  definedFunctions(context.lines))) {
      Expected<std::vector<StringRef>> lines =
          context.filter.apply(function.body);
      if (!lines)
        return lines.takeError();
      Unit &unit = units.emplace_back(
          Unit{.name = std::move(function.name),
               .label = filecheck::escape(std::move(function.label)),
               .body = scrubAssembly(*lines, dialect, context.options),
               .beyondScript = function.beyondScript});
      trimStressTest(unit.name, unit.body);
    }
    return units;
  }

  Expected<Outline> outline(ArrayRef<Run>, const Context &context,
                            Diagnostics &) const override {
    return outlineIrSource(context, IrLayout::Functions);
  }

  Expected<std::unique_ptr<Writer>> writer(ArrayRef<const Run *> runs,
                                           const Context &context,
                                           Repairs repairs) const override {
    return std::make_unique<AsmWriter>(runs, context, repairs);
  }

  std::optional<Unit> reconcile(const Unit &kept, const Unit &next,
                                const Context &) const override {
    if (kept.label != next.label ||
        StringRef(kept.body).count('\n') != StringRef(next.body).count('\n'))
      return std::nullopt;
    Unit common = next;
    common.body = blurReturnWidth(next.body);
    if (common.body != blurReturnWidth(kept.body))
      return std::nullopt;
    return common;
  }

private:
  static const Dialect &dialectOf(const lit::Command &compiler,
                                  const Context &context) {
    StringRef triple = findTriple(compiler, context.lines);
    if (triple.empty())
      triple =
          tripleForMarch(compiler.has("march") ? compiler.valueOf("march")
                                               : context.options.defaultMarch);
    return dialectFor(triple, context.format);
  }
};

} // namespace

const Kind &asmKind() {
  static const AsmKind kind({.id = KindId::Asm,
                             .syntax = Syntax::IR,
                             .toolStage = Kind::Traits::Stage::Last});
  return kind;
}

} // namespace recheck
