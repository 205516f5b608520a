#include "../common/Captures.h"
#include "../common/FunctionWriter.h"
#include "../common/Labels.h"
#include "../common/Scrub.h"
#include "Reports.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/formats/Formats.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::formats {
namespace {

constexpr IrValueKind address{"GRP", '#', "0x[0-9a-f]+",
                              IrValueKind::Naming::Counted};
constexpr IrValueKind vplanValue{"VP", 'v', "%[0-9]+"};

bool endsValue(StringRef rest) {
  return rest.empty() || StringRef(" \t,()}]:").contains(rest.front());
}

/// Consumes an address that changes from run to run.
bool consumeAddress(StringRef before, StringRef &rest, const Quirks &quirks) {
  if (!rest.consume_front("0x") || consumeWhile(rest, [](char c) {
                                     return isDigit(c) ||
                                            (c >= 'a' && c <= 'f');
                                   }).empty())
    return false;
  bool labelsSomething = rest.starts_with(":") || rest.starts_with("):");
  return labelsSomething ||
         (quirks.vplan && before.rtrim().ends_with("group") && endsValue(rest));
}

void scanReportLine(StringRef line, const Quirks &quirks,
                    std::vector<IrValueMention> &refs) {
  for (size_t at = 0; at < line.size(); ++at) {
    StringRef rest = line.drop_front(at);
    const IrValueKind *found = nullptr;
    if (line[at] == '0' && consumeAddress(line.take_front(at), rest, quirks))
      found = &address;
    else if (quirks.vplan && line[at] == '%' &&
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

class AnalysisCheckWriter final : public FunctionCheckWriter {
public:
  AnalysisCheckWriter(ArrayRef<const GeneratedRunLine *> runs,
                      const SourceWithChecks &context,
                      DeparturesFromScript repairs)
      : FunctionCheckWriter(runs, context, repairs,
                            {Style::Separator::AfterEach}),
        captures({.separatePrefixes = repairs.safeGlobals}) {}

  Error write(const CheckSlot &slot, Lines &out) override {
    captures.forgetGlobals();
    return FunctionCheckWriter::write(slot, out);
  }

private:
  merge::CheckBlockText render(const merge::PrefixTable::Choice &choice,
                               const CheckSlot &) override {
    std::vector<std::string> lines;
    for (StringRef line : splitLines(choice.unit->body))
      lines.push_back(line.trim().empty() ? "" : line.str());
    captures.apply(lines,
                   [&](StringRef line, std::vector<IrValueMention> &refs) {
                     scanReportLine(line, context.quirks, refs);
                   },
                   {.prefixes = choice.prefixes});
    merge::CheckBlockText block{.prefix = choice.prefix().str(),
                                .checks = {"-LABEL: " + choice.unit->label},
                                .onlyLabel = lines.empty()};
    for (const std::string &line : lines) {
      if (context.quirks.vplan && StringRef(line).contains("VPlan"))
        block.checks.push_back(":  " + line);
      else
        addBody(line, block);
    }
    return block;
  }

  CaptureAssigner captures;
};

class AnalysisFormat final : public OutputFormat {
public:
  using OutputFormat::OutputFormat;

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &) const override {
    OutputUnits units;
    for (const AnalysisReport &report : findReports(run.output->text)) {
      Expected<std::vector<StringRef>> lines = context.filtered(report.body);
      if (!lines)
        return lines.takeError();
      bool isPlan = report.form == AnalysisReport::Form::VPlan;
      OutputUnit &unit = units.emplace_back(OutputUnit{
          .name = report.function.str(),
          .label = filecheck::escape(report.label),
          .body = filecheck::escape(isPlan ? llvm::join(*lines, "\n")
                                           : squeezeLines(*lines)),
          .missedByScript =
              isPlan ? !context.quirks.vplan
                     : report.form == AnalysisReport::Form::Generic});
      if (context.filter.leavesGaps())
        trimStressTest(unit.name, unit.body);
    }
    return units;
  }

  std::string unitInLabel(StringRef pattern) const override {
    if (size_t region = pattern.find(" in function '");
        region != StringRef::npos)
      pattern = pattern.substr(region);
    if (size_t quote = pattern.find('\''); quote != StringRef::npos)
      return leadingName(pattern.substr(quote), "").str();
    for (StringRef heading : {" for function", "Function: "})
      if (pattern.contains(heading))
        return leadingName(pattern.split(heading).second.ltrim(": @"), ": ")
            .str();
    return symbolInLabel(pattern);
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const override {
    return std::make_unique<AnalysisCheckWriter>(runs, context, repairs);
  }
};

} // namespace

const OutputFormat &analysisReports() {
  static const AnalysisFormat format({.name = "ANALYSIS"});
  return format;
}

bool hasAnalysisReports(StringRef output) {
  return !findReports(output).empty();
}

} // namespace recheck::formats
