#include "IrFunctions.h"

#include "../common/Scrub.h"
#include "IrValues.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

/// The text of a `; Function Attrs:` comment. The scripts leave out one that
/// has more than words and parentheses.
StringRef attributesIn(StringRef line) {
  line = line.ltrim();
  bool plain =
      line.consume_front("; Function Attrs: ") && consistsOf(line, [](char c) {
        return isWordChar(c) || StringRef(" ():,").contains(c);
      });
  return plain ? line.rtrim() : "";
}

StringRef withoutAttributeNumbers(StringRef line) {
  while (true) {
    line = line.rtrim(" \t");
    StringRef head = line.rtrim("0123456789");
    if (head.size() == line.size() || !head.consume_back("#"))
      return line;
    line = head;
  }
}

/// A FileCheck regex made of a `--replace-value-regex` pattern, with each group
/// narrowed to the text that it matched.
std::string patternFor(StringRef pattern, const UserRegex::Match &match) {
  std::string result = "{{";
  for (StringRef group : llvm::drop_begin(match)) {
    auto [before, rest] = pattern.split('(');
    result += before.str() + escapeRegex(group);
    pattern = rest.split(')').second;
  }
  return result + pattern.str() + "}}";
}

Error replaceValues(const UserRegex &regex, const SourceWithChecks &context,
                    OutputUnit &unit) {
  auto replace = [&](const UserRegex::Match &match) {
    return patternFor(regex.pattern(), match);
  };
  Expected<UserRegex::Match> inName = regex.find(unit.label);
  if (!inName)
    return inName.takeError();
  bool renames =
      !inName->empty() && inName->front().data() == unit.label.data();
  // Do not replace the name of a function that the source defines, since that
  // name cannot vary. LLVM's script would look for the definition under the
  // regex, find none, and so skip the function.
  if (renames && !context.options.includeGeneratedFunctions &&
      languages::definedFunctions(context).contains(unit.name)) {
    unit.missedByScript = true;
  } else if (renames) {
    if (Error error =
            regex.replaceAll(unit.label, replace).moveInto(unit.label))
      return error;
    unit.name = unit.label;
  }
  return regex.replaceAll(unit.body, replace).moveInto(unit.body);
}

Expected<OutputUnit> makeUnit(const languages::IrDefineLine &definition,
                              StringRef lineAbove, StringRef body,
                              const SourceWithChecks &context) {
  const CheckOptions &options = context.options;
  OutputUnit unit{.name = definition.name(),
                  .label = filecheck::escape(definition.spelling.str()),
                  .signature = "(",
                  .missedByScript = definition.spelling.starts_with("\"")};
  if (options.checkAttributes)
    unit.attributes = attributesIn(lineAbove);
  if (options.functionSignature || context.quirks.typedLabels) {
    unit.returnType = filecheck::escape(definition.returnType.str());
    unit.signature = filecheck::escape(squeezeLines(definition.signature));
    unit.signature.pop_back();
  }

  Expected<std::vector<StringRef>> lines = context.filtered(body);
  if (!lines)
    return lines.takeError();
  if (options.scrubAttributes)
    for (StringRef &line : *lines)
      line = withoutAttributeNumbers(line);
  unit.body = filecheck::escape(squeezeLines(*lines));
  // Cut a `stress...` function down to its last line only if a filter is in
  // use. Otherwise that line would get a `-NEXT`, and fail right after the
  // label.
  if (context.filter.leavesGaps())
    trimStressTest(unit.name, unit.body);
  return unit;
}

/// `text` without comments, and with the values in `names` replaced by their
/// positions. With `learn`, every local value joins `names` first.
std::string withoutValues(StringRef text, llvm::StringMap<size_t> &names,
                          bool learn, const SourceWithChecks &context) {
  std::string result;
  std::vector<IrValueMention> refs;
  for (StringRef line : splitLines(text)) {
    if (!context.options.checkInstructionComments) {
      if (line.ltrim().starts_with(";"))
        continue;
      line = withoutComment(line);
    }
    refs.clear();
    scanFunctionLine(line, context.quirks, refs);
    for (const IrValueMention &ref : refs) {
      if (ref.valueClass->space != localSpace)
        continue;
      if (learn)
        names.try_emplace(ref.name, names.size());
      if (!names.contains(ref.name))
        continue;
      result.append(line.begin(), ref.before.begin());
      // Put the value's position in place of its name. LLVM's scripts just drop
      // the name, and so take `%a, %b` for the same as `%b, %a`.
      result += "%<" + std::to_string(names.at(ref.name)) + ">";
      line = line.drop_front(ref.after.end() - line.begin());
    }
    result += line;
    result += '\n';
  }
  return result;
}

} // namespace

Expected<OutputUnits> findIrFunctions(StringRef output,
                                      const SourceWithChecks &context) {
  std::vector<UserRegex> replacements;
  for (const std::string &pattern : context.options.replaceValues)
    if (Error error =
            UserRegex::compile(pattern).moveInto(replacements.emplace_back()))
      return error;

  OutputUnits units;
  for (StringRef above; !output.empty();) {
    StringRef line = consumeLine(output);
    std::optional<languages::IrDefineLine> definition =
        line.ends_with("{") ? languages::parseDefinition(line) : std::nullopt;
    if (!definition) {
      above = line;
      continue;
    }
    const char *start = output.begin();
    do
      line = consumeLine(output);
    while (line != "}" && !output.empty());
    if (line != "}")
      break;
    Expected<OutputUnit> unit = makeUnit(
        *definition, above, StringRef(start, line.begin() - start), context);
    if (!unit)
      return unit.takeError();
    for (const UserRegex &regex : replacements)
      if (Error error = replaceValues(regex, context, *unit))
        return error;
    units.push_back(std::move(*unit));
    above = "";
  }
  return units;
}

bool differOnlyInArgumentNames(const OutputUnit &a, const OutputUnit &b,
                               const SourceWithChecks &context) {
  llvm::StringMap<size_t> ofA;
  llvm::StringMap<size_t> ofB;
  return a.returnType == b.returnType && a.attributes == b.attributes &&
         withoutValues(a.signature, ofA, /*learn=*/true, context) ==
             withoutValues(b.signature, ofB, /*learn=*/true, context) &&
         withoutValues(a.body, ofA, /*learn=*/false, context) ==
             withoutValues(b.body, ofB, /*learn=*/false, context);
}

} // namespace recheck::formats
