// Machine functions, and GlobalISel's value tracking, which is laid out alike.

#include "../common/Labels.h"
#include "../common/Scrub.h"
#include "MirWriter.h"
#include "VirtualRegisters.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/formats/Formats.h"
#include "recheck/languages/mir/MirSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

/// Consumes `text` through the first line for which `isLast` holds, and returns
/// the lines before that one.
StringRef consumeUpTo(StringRef &text, function_ref<bool(StringRef)> isLast) {
  StringRef start = text;
  while (!text.empty())
    if (StringRef line = consumeLine(text); isLast(line))
      return start.take_front(line.begin() - start.begin());
  return start;
}

/// Replaces each `<0x...>` by a regex. Metadata without a number is printed as
/// its address, new on every run.
std::string blurAddresses(std::string body) {
  constexpr StringLiteral lead = "<0x";
  for (size_t at = body.find(lead); at != std::string::npos;
       at = body.find(lead, at + 1)) {
    size_t start = at + lead.size();
    size_t end = body.find_first_not_of("0123456789abcdef", start);
    if (end != std::string::npos && body[end] == '>' && end - start >= 7)
      body.replace(start, end - start, "{{[0-9a-f]+}}");
  }
  return body;
}

/// The fields of a machine function that its body refers to by number.
std::string findData(StringRef document) {
  std::string data;
  bool isWanted = false;
  for (StringRef line : splitLines(document)) {
    line = line.rtrim();
    if (!line.starts_with(" "))
      isWanted =
          llvm::is_contained({"constants:", "jumpTable:", "stack:"}, line);
    // Anchor the check at the end of the line, or else `value: i32 1` would
    // match `value: i32 10`.
    if (isWanted && !line.empty())
      data += blurAddresses(filecheck::escape(line.str())) +
              (isWordChar(line.back()) ? "{{$}}\n" : "\n");
  }
  return data;
}

Error applyFilter(const SourceWithChecks &context, std::string &body) {
  Expected<std::vector<StringRef>> lines = context.filter.apply(
      body, {.isExempt = context.quirks.mirFiltersKeepBlocks
                             ? languages::isMirBlockLabel
                             : nullptr});
  if (!lines)
    return lines.takeError();
  std::string kept;
  const char *next = body.data();
  for (StringRef line : *lines) {
    if (line.begin() != next)
      kept += afterGap;
    kept += line;
    kept += '\n';
    next = line.end() + 1;
  }
  body = std::move(kept);
  return Error::success();
}

class MachineFunctionFormat : public OutputFormat {
public:
  using OutputFormat::OutputFormat;

  std::string unitInLabel(StringRef pattern) const override {
    if (pattern.starts_with("{{^"))
      pattern = pattern.split("}}").second;
    pattern.consume_front("name:");
    pattern.consume_back("{{$}}");
    return leadingName(pattern.ltrim().ltrim('@'), " {").str();
  }
};

class MirFormat final : public MachineFunctionFormat {
public:
  using MachineFunctionFormat::MachineFunctionFormat;

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &) const override {
    // Apply `--filter` only if the update script of this release does. Earlier
    // releases record the option in the header, but ignore it for MIR.
    bool filters = context.quirks.script.filtersMir &&
                   context.quirks.mirFilters &&
                   !context.options.filters.empty();
    OutputUnits units;
    for (StringRef output = run.output->text; !output.empty();) {
      if (consumeLine(output) != "---")
        continue;
      StringRef document =
          consumeUpTo(output, [](StringRef line) { return line == "..."; });
      std::optional<OutputUnit> unit = parseDocument(document, context.quirks);
      if (!unit)
        continue;
      if (context.options.checkData)
        unit->preamble = findData(document);
      if (filters)
        if (Error error = applyFilter(context, unit->body))
          return error;
      units.push_back(std::move(*unit));
    }
    return units;
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const override {
    return makeMirWriter(runs, context, repairs,
                         MirOutputKind::MachineFunction);
  }

private:
  static std::optional<OutputUnit> parseDocument(StringRef document,
                                                 const Quirks &quirks) {
    StringRef nameLine = consumeLine(document);
    StringRef name = languages::parseMirName(nameLine);
    if (name.empty())
      return std::nullopt;
    StringRef spelling = nameLine.split(':').second.trim();
    OutputUnit unit{.name = name.str(),
                    .label = filecheck::escape(spelling.str()),
                    .missedByScript = !languages::isPlainMirName(spelling)};
    while (!document.empty()) {
      StringRef line = consumeLine(document);
      if (line.starts_with("fixedStack:") && document.contains("\nstack:"))
        unit.frame = consumeUpTo(document, [](StringRef next) {
          return next.starts_with("stack:");
        });
      if (!line.starts_with("body:") || !line.ends_with("|"))
        continue;
      // Drop the blank line with which the MIR printer ends each body.
      if (document.ends_with("\n\n"))
        document = document.drop_back();
      unit.body = captureVirtualRegisters(
          blurAddresses(filecheck::escape(document.str())), quirks);
      return unit;
    }
    return std::nullopt;
  }
};

class ValueTrackingFormat final : public MachineFunctionFormat {
public:
  using MachineFunctionFormat::MachineFunctionFormat;

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &) const override {
    OutputUnits units;
    for (StringRef output = run.output->text; !output.empty();) {
      StringRef name = languages::parseMirName(consumeLine(output));
      if (!name.consume_front("@"))
        continue;
      StringRef body = output.take_front(0);
      while (output.ltrim(' ').starts_with("%"))
        body = spanning(body, consumeLine(output));
      if (body.empty())
        continue;
      Expected<std::vector<StringRef>> lines = context.filtered(body);
      if (!lines)
        return lines.takeError();
      units.push_back({.name = name.str(),
                       .label = "@" + name.str(),
                       .body = squeezeLines(*lines)});
    }
    return units;
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const override {
    return makeMirWriter(runs, context, repairs, MirOutputKind::ValueTracking);
  }
};

} // namespace

const OutputFormat &machineIr() {
  static const MirFormat format({.name = "MIR",
                                 .instructions = LanguageOfCheckedCode::IR,
                                 .scriptWritesFooter = false});
  return format;
}

const OutputFormat &valueTracking() {
  static const ValueTrackingFormat format(
      {.name = "ANALYSIS", .scriptWritesFooter = false});
  return format;
}

} // namespace recheck::formats
