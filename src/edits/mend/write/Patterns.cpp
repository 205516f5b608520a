// Spells the pattern of one mended check. What still matches keeps the author's
// text, and the rest becomes literal text, a capture or a use of a variable.
#include "Writer.h"

#include "../read/Operands.h"
#include "Spelling.h"

#include "recheck/formats/MachineSpecifics.h"
#include "recheck/formats/OutputSyntax.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits::mending {
namespace {

using Type = PatternToken::Type;

bool isUse(const PatternToken &atom) {
  return atom.hasVariable() && !atom.defines;
}

/// Whether `text` names a register or a value, and is not just a word or
/// number.
bool isValueName(StringRef text) {
  return isSigil(text.front()) || formats::isSurelyAddress(text) ||
         (!isDigit(text.front()) && isDigit(text.back()) && text.size() <= 5 &&
          !formats::isScalarType(text));
}

/// Whether the definition of `variable`, put in the place of its use `atom`,
/// would capture more than `span`.
bool wouldTakeMore(const PatternToken &atom, OutputSpan span,
                   const TokenizedCheck &check, const CheckVariable &variable,
                   const IndexedOutput &output) {
  size_t longest =
      variable.wildcard->longest(output.text(), span.begin).value_or(span.end);
  if (longest <= span.end)
    return false;
  std::string next;
  for (const PatternToken *after = &atom + 1;
       after != std::to_address(check.atoms.end()) && after->isLiteral();
       ++after)
    next += after->text;
  return output.text({span.end + 1, longest}).contains(next);
}

} // namespace

/// Finds each use `[[X]]` in the check where the output no longer has the value
/// of `X`, or `X` has none. Clears its entry in `spans`, and returns the
/// operands that the output has there instead.
std::vector<OutputSpan>
PatternWriter::dropRebound(const CheckWithOutputMatch &step,
                           std::vector<std::optional<OutputSpan>> &spans) {
  std::vector<OutputSpan> rebound;
  llvm::SmallDenseMap<unsigned, StringRef> local;
  for (auto [atom, span] : llvm::zip_equal(step.check->atoms, spans)) {
    if (atom.type != Type::Capture || !span)
      continue;
    StringRef found = output.text(*span);
    const CheckVariable &variable = checkList.variables[atom.variable];
    std::optional<StringRef> value = values[atom.variable];
    // If lines were reordered, a use may come before its definition. Let the
    // use capture the value only if that is an SSA name, since a register may
    // hold another value there.
    if (!value && placed.contains(atom.variable) &&
        (atom.defines || local.contains(atom.variable) || variable.sigil != 0 ||
         (!found.empty() && isSigil(found.front()))))
      value = local.try_emplace(atom.variable, found).first->second;
    if (value && (value->equals_insensitive(found) || step.match->isExact() ||
                  (variable.format && variable.format->parse(*value) ==
                                          variable.format->parse(found))))
      continue;
    if (!value && variable.definition.empty())
      continue;
    // The capture that should define the variable does not match its value
    // here. Make the mend fail, since the test would stop checking that the
    // definition and the uses are the same value.
    if (atom.defines || (!value && placed.contains(atom.variable))) {
      spelledUse = &atom;
      missingUses = INT_MAX / 2;
    }
    abandoned.push_back(variable.name);
    llvm::append_range(rebound, operandsIn(output, *span));
    span.reset();
  }
  return rebound;
}

Expected<std::string> PatternWriter::reword(const CheckWithOutputMatch &step) {
  const TokenizedCheck &check = *step.check;
  ArrayRef<PatternToken> atoms = check.atoms;
  std::vector<std::optional<OutputSpan>> spans = step.match->atoms;
  missingUses = 0;
  for (const PatternToken &atom : llvm::make_filter_range(atoms, isUse))
    ownNames.push_back(checkList.variables[atom.variable].name);
  std::vector<OutputSpan> rebound = dropRebound(step, spans);
  if (!step.match->isExact() || !rebound.empty())
    widenEdits(output, step, spans);

  std::string pattern;
  size_t at = step.match->span.begin;
  size_t firstLost = 0;
  for (size_t index = 0; index <= atoms.size(); ++index) {
    bool isEnd = index == atoms.size();
    if (!isEnd && !spans[index])
      continue;
    Gap gap{{at, isEnd ? step.match->span.end : spans[index]->begin},
            atoms.slice(firstLost, index - firstLost),
            rebound};
    if (gap.span.begin < gap.span.end)
      append(pattern, spellGap(gap));
    if (isEnd)
      break;
    std::string spelling = spellAtom(atoms[index], *spans[index], check);
    if (gap.span.begin < gap.span.end || !gap.lost.empty())
      append(pattern, spelling);
    else
      pattern += spelling;
    at = spans[index]->end;
    firstLost = index + 1;
  }
  if (missingUses > 0 && spelledUse->defines)
    return leaveToPerson(
        check,
        fmt::format("{} captures another value here than the checks that use "
                    "it find; their lines may have a new order",
                    spelledUse->spelling),
        output, step.match->line);
  if (missingUses > 0)
    return leaveToPerson(
        check,
        fmt::format(
            "the output has another value in place of {}, and no earlier check "
            "captures that one",
            spelledUse->spelling),
        output, step.match->line);
  if (step.match->isExact() || literal || checkList.call.matchFullLines)
    return pattern;
  return pinEnds(StringRef(pattern).trim().str(), step, output);
}

std::string PatternWriter::spellAtom(const PatternToken &atom, OutputSpan span,
                                     const TokenizedCheck &check) {
  if (atom.type == Type::Line || atom.type == Type::Offset) {
    std::optional<int64_t> base = check.line;
    if (atom.type == Type::Offset) {
      const std::optional<NumberFormat> &format =
          checkList.variables[atom.variable].format;
      base = format && values[atom.variable]
                 ? format->parse(*values[atom.variable])
                 : std::nullopt;
    }
    std::optional<int64_t> found = atom.format->parse(output.text(span));
    if (base && found)
      if (auto offset = static_cast<int64_t>(static_cast<uint64_t>(*found) -
                                             static_cast<uint64_t>(*base));
          offset != atom.offset && offset == static_cast<int32_t>(offset))
        return withOffset(atom.spelling, offset);
  }
  if (atom.type != Type::Capture)
    return atom.spelling.str();
  const CheckVariable &variable = checkList.variables[atom.variable];
  if (values[atom.variable] || variable.definition.empty()) {
    captures.noteUse(variable.name, span);
    return atom.defines ? useOfName(variable.name, variable.format.has_value())
                        : atom.spelling.str();
  }
  values[atom.variable] = output.text(span);
  captures.define(variable.name, span, variable.format.has_value());
  if (atom.defines || variable.format ||
      !wouldTakeMore(atom, span, check, variable, output))
    return variable.definition.str();
  return fmt::format("[[{}:{}]]", variable.name, regexFor(output.text(span)));
}

std::string PatternWriter::spellGap(const Gap &gap) {
  if (literal)
    return spellText(gap.span);
  size_t line = output.lineOf(gap.span.begin);
  const PatternToken *lostUse = llvm::find_if(gap.lost, isUse);
  const PatternToken *lostDefinition =
      llvm::find_if(gap.lost, std::mem_fn(&PatternToken::defines));
  if (lostUse != gap.lost.end() &&
      llvm::any_of(output.text(gap.span), isWordChar)) {
    missingUses += static_cast<int>(llvm::count_if(gap.lost, isUse));
    spelledUse = lostUse;
  }
  std::string text;
  size_t at = gap.span.begin;
  for (OutputSpan operand : operandsIn(output, gap.span)) {
    if (operand.begin < at || operand.end > gap.span.end)
      continue;

    StringRef name = output.text(operand);
    bool wasUse = llvm::any_of(
        gap.rebound, [&](OutputSpan span) { return span.overlaps(operand); });
    std::optional<std::string> use;
    if (wasUse || (isValueName(name) && lostUse != gap.lost.end())) {
      use = useOf(name, line);
      if (!use && wasUse && lostUse != gap.lost.end())
        use = redefine(*lostUse, operand);
      if (!use && captureAtDefinition(operand))
        use = useOf(name, line);
    }
    // If the regex of a definition `[[X:...]]` no longer matches the operand,
    // write a new capture under the same name.
    if (!use && lostDefinition != gap.lost.end() && isValueName(name) &&
        !values[lostDefinition->variable] &&
        !llvm::is_contained(ownNames,
                            checkList.variables[lostDefinition->variable].name))
      use = capture(checkList
                        .variables[std::exchange(lostDefinition, gap.lost.end())
                                       ->variable]
                        .name,
                    operand, operand.begin == output.trimmedLine(line).begin);
    if (!use && wasUse && lostUse != gap.lost.end())
      use = replaceUse(*lostUse, operand);
    if (!use)
      use = placeholderFor(operand, gap.lost);
    if (!use)
      continue;
    filecheck::MentionedVariables variables;
    variables.add(*use);
    missingUses -= static_cast<int>(variables.used.size());
    append(text, spellText({at, operand.begin}));
    append(text, *use);
    at = operand.end;
  }
  append(text, spellText({at, gap.span.end}));
  return text;
}

/// Turns `lostUse` into the definition of its variable, if a baseline has shown
/// that the variable's defining line is gone, and that this check's line is
/// not. Nothing then ties the operand to a definition, so this warns. A name
/// that other checks spell out, such as `%buf`, is spelled out here too.
std::optional<std::string> PatternWriter::redefine(const PatternToken &lostUse,
                                                   OutputSpan operand) {
  const CheckVariable &variable = checkList.variables[lostUse.variable];
  if (!isVouchedFor || values[lostUse.variable] ||
      placed.contains(lostUse.variable) ||
      !output.text(operand).starts_with("%") ||
      !definingLine(output, output.text(operand), output.lineOf(operand.begin)))
    return std::nullopt;
  --missingUses;
  if (StringRef name = output.text(operand);
      !isNumbered(output, name) &&
      llvm::any_of(checkList.checks, [&](const TokenizedCheck &check) {
        return check.directive.pattern.contains(name);
      }))
    return spellText(operand);
  warnings.push_back(makeWarning(testLine,
                                 "{} now takes any value here, since the line "
                                 "that defined it is gone",
                                 lostUse.spelling));
  values[lostUse.variable] =
      output.text(operand).drop_front(variable.sigil ? 1 : 0);
  return capture(variable.name, operand, /*isResult=*/false);
}

/// Replaces `lostUse` by a new capture of `operand`, which no variable holds,
/// and warns. That is only safe if a baseline has shown that the line is the
/// right one.
std::optional<std::string>
PatternWriter::replaceUse(const PatternToken &lostUse, OutputSpan operand) {
  if (!isVouchedFor || !values[lostUse.variable] ||
      !isValueName(output.text(operand)))
    return std::nullopt;
  --missingUses;
  Diagnostic warning = makeWarning(testLine,
                                   "this check no longer uses {}, since the "
                                   "output has another value there",
                                   lostUse.spelling);
  warnings.push_back(std::move(warning));
  return capture(nameFor(operand, /*isResult=*/false), operand,
                 /*isResult=*/false);
}

/// The capture, use or regex to write for the operand at `span`. Returns
/// nothing for an operand that is best spelled out.
std::optional<std::string>
PatternWriter::placeholderFor(OutputSpan span, ArrayRef<PatternToken> lost) {
  StringRef operand = output.text(span);
  size_t line = output.lineOf(span.begin);
  char sigil = operand.front();
  bool wasSpelled = false;
  for (size_t index = 0; index + 1 < lost.size(); ++index)
    wasSpelled |=
        lost[index].text == StringRef(&sigil, 1) &&
        lost[index + 1].type == Type::Word &&
        (isDigit(lost[index + 1].text.front()) || !isNumbered(output, operand));
  if (wasSpelled ||
      (!isSigil(sigil) && !formats::isSurelyAddress(operand) && !lost.empty()))
    return std::nullopt;

  bool isResult = span.begin == output.trimmedLine(line).begin &&
                  definingLine(output, operand, line) == line && isSigil(sigil);
  bool numbered = isNumbered(output, operand) && !style.spellsNumbers(sigil);
  if (operand == toCapture) {
    toCapture = "";
    return capture(nameFor(span, isResult), span, isResult);
  }
  if (isResult && !inLabel &&
      (numbered || (sigil == '%' && style.captures(sigil))))
    return capture(nameFor(span, isResult), span, isResult);
  if (isValueName(operand))
    if (std::optional<std::string> use = useOf(operand, line))
      return use;
  if (formats::isSurelyAddress(operand))
    return style.anyAddress().str();
  if (!numbered)
    return std::nullopt;
  // In a test without variables, a numbered operand gets a regex and no
  // capture. An attribute group such as `#0` is the exception: several lines
  // share it, and a capture checks that they still do.
  return (checkList.variables.empty() && sigil != '#') || inLabel
             ? fmt::format("{}{{{{[0-9]+}}}}", sigil)
             : capture(nameFor(span, false), span, false);
}

std::optional<std::string> PatternWriter::useOf(StringRef operand,
                                                size_t line) const {
  return inLabel ? std::nullopt : captures.useOf(operand, line, ownNames);
}

std::string PatternWriter::spellText(OutputSpan span) const {
  if (literal)
    return output.shown(span).str();
  return patternFor(output, span,
                    keepsColumns || checkList.call.strictWhitespace, style);
}

StringRef PatternWriter::nameFor(OutputSpan span, bool isResult) {
  StringRef operand = output.text(span);
  StringRef hint = operand;
  if (llvm::none_of(operand, llvm::isAlpha) || !isSigil(operand.front())) {
    // Name the capture of a numbered value or a register after its operation:
    // `%5 = add ...` gives `ADD`.
    StringRef line = output.text(output.trimmedLine(output.lineOf(span.begin)));
    StringRef operation =
        (isResult ? line.split("= ").second : line).split(' ').first;
    operation = operation.substr(operation.rfind('.') + 1)
                    .drop_until(llvm::isAlpha)
                    .take_while(isWordChar);
    hint = isResult || !isSigil(operand.front()) ? operation
           : operand.front() == '#'              ? "attr"
           : operand.front() == '!'              ? "meta"
                                                 : "value";
  }
  return namer.nameFor(hint, fmt::format("{} {}", testLine, ++newCaptures));
}

std::string PatternWriter::capture(StringRef name, OutputSpan span,
                                   bool isResult) {
  StringRef operand = output.text(span);
  std::string definition = style.capture(name, operand, /*exactly=*/!isResult);
  captures.define(name, {span.begin + definition.find("[["), span.end},
                  StringRef(definition).contains("[[#"));
  return definition;
}

} // namespace recheck::edits::mending
