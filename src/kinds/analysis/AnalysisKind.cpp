#include "recheck/filecheck/Pattern.h"
#include "recheck/kinds/Registry.h"
#include "recheck/kinds/analysis/Reports.h"
#include "recheck/kinds/common/Captures.h"
#include "recheck/kinds/common/FunctionWriter.h"
#include "recheck/kinds/common/IrSource.h"
#include "recheck/kinds/common/Scrub.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck {
namespace {

constexpr ValueClass address{"GRP", '#', "0x[0-9a-f]+",
                             ValueClass::Naming::Counted};
constexpr ValueClass vplanValue{"VP", 'v', "%[0-9]+"};

bool endsValue(StringRef rest) {
  return rest.empty() || StringRef(" \t,()}]:").contains(rest.front());
}

/// Consumes an address that changes from run to run.
bool consumeAddress(StringRef before, StringRef &rest, const Format &format) {
  if (!rest.consume_front("0x") || consumeWhile(rest, [](char c) {
                                     return isDigit(c) ||
                                            (c >= 'a' && c <= 'f');
                                   }).empty())
    return false;
  bool labelsSomething = rest.starts_with(":") || rest.starts_with("):");
  return labelsSomething ||
         (format.vplan && before.rtrim().ends_with("group") && endsValue(rest));
}

void scanReportLine(StringRef line, const Format &format,
                    std::vector<ValueRef> &refs) {
  for (size_t at = 0; at < line.size(); ++at) {
    StringRef rest = line.drop_front(at);
    const ValueClass *found = nullptr;
    if (line[at] == '0' && consumeAddress(line.take_front(at), rest, format))
      found = &address;
    else if (format.vplan && line[at] == '%' &&
             line.take_front(at).ends_with("vp<") && rest.consume_front("%") &&
             !consumeWhile(rest, isDigit).empty() && rest.starts_with(">") &&
             endsValue(rest.drop_front()))
      found = &vplanValue;
    if (found == nullptr)
      continue;
    StringRef name = line.slice(at, line.size() - rest.size());
    refs.push_back({found, name.take_front(0), name, rest.take_front(0)});
    at += name.size() - 1;
  }
}

/// The script escapes runs of `}` too. They need none, but get the same bytes.
std::string escapeBraces(StringRef text) {
  std::string escaped;
  for (size_t at = text.find("}}"); at != StringRef::npos;
       at = text.find("}}")) {
    escaped += filecheck::escape(text.take_front(at).str());
    text = text.drop_front(at);
    escaped +=
        "{{" +
        escapeRegex(consumeWhile(text, [](char c) { return c == '}'; })) + "}}";
  }
  return escaped + filecheck::escape(text.str());
}

class AnalysisWriter final : public FunctionWriter {
public:
  AnalysisWriter(ArrayRef<const Run *> runs, const Context &context,
                 Repairs repairs)
      : FunctionWriter(runs, context, repairs, {Style::Separator::AfterEach}),
        captures({.separatePrefixes = repairs.safeGlobals}) {}

  Error write(const Slot &slot, Lines &out) override {
    captures.forgetGlobals();
    return FunctionWriter::write(slot, out);
  }

private:
  Block render(const PrefixTable::Choice &choice, const Slot &) override {
    std::vector<std::string> lines;
    for (StringRef line : splitLines(choice.unit->body))
      lines.push_back(line.trim().empty() ? "" : line.str());
    captures.apply(lines,
                   [&](StringRef line, std::vector<ValueRef> &refs) {
                     scanReportLine(line, context.format, refs);
                   },
                   {.prefixes = choice.prefixes});
    Block block{.prefix = choice.prefix().str(),
                .checks = {"-LABEL: " + choice.unit->label},
                .onlyLabel = lines.empty()};
    for (const std::string &line : lines) {
      if (context.format.vplan && StringRef(line).contains("VPlan"))
        block.checks.push_back(":  " + line);
      else
        addBody(line, block);
    }
    return block;
  }

  Captures captures;
};

class AnalysisKind final : public Kind {
public:
  using Kind::Kind;

  Expected<Units> split(const Run &run, const Context &context) const override {
    Units units;
    for (const Report &report : findReports(run.output->text)) {
      Expected<std::vector<StringRef>> lines =
          context.filter.apply(report.body);
      if (!lines)
        return lines.takeError();
      bool isPlan = report.form == Report::Form::VPlan;
      Unit &unit = units.emplace_back(
          Unit{.name = report.function.str(),
               .label = filecheck::escape(report.label),
               .body = escapeBraces(isPlan ? llvm::join(*lines, "\n")
                                           : squeezeLines(*lines)),
               .beyondScript = isPlan ? !context.format.vplan
                                      : report.form == Report::Form::Generic});
      if (context.filter.leavesGaps())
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
    return std::make_unique<AnalysisWriter>(runs, context, repairs);
  }
};

} // namespace

const Kind &analysisKind() {
  static const AnalysisKind kind(
      {.id = KindId::Analysis, .syntax = Syntax::IR});
  return kind;
}

} // namespace recheck
