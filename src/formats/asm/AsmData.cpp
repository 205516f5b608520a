#include "AsmData.h"

#include "../common/Scrub.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Ownership.h"

namespace recheck::formats {
namespace {

constexpr StringLiteral promotedStem = ".promoted_doubles.";

/// A label that the compiler has made up, such as `.LCPI3_0` or `.Ltmp7`.
struct LocalLabel {
  StringRef lead;
  StringRef stem;
  /// The first number in the label. If an `index` follows, as in `.LCPI3_0`, it
  /// is the number of the function. Otherwise, as in `.Ltmp7`, it counts such
  /// labels in the module.
  StringRef number;
  StringRef index;
  StringRef whole;

  bool isTable() const { return stem == "CPI" || stem == "JTI"; }
};

bool isCountedStem(StringRef stem) {
  return stem == "C" || stem.ends_with("_hi") ||
         startsWithAny(stem, {"exception", "func_", "loh", "pcrel", "tmp"});
}

std::optional<LocalLabel> labelAtStartOf(StringRef text) {
  LocalLabel label;
  StringRef rest = text;
  for (StringRef lead : {".L", "L..", "$L__", "L", "l", "$"})
    if (label.lead.empty() && rest.consume_front(lead))
      label.lead = lead;
  label.stem =
      consumeWhile(rest, [](char c) { return isAlpha(c) || c == '_'; });
  label.number = consumeWhile(rest, isDigit);
  if (llvm::is_contained({"BB", "CPI", "JTI", "PC"}, label.stem)) {
    label.index = rest.consume_front("_") ? consumeWhile(rest, isDigit) : "";
    if (label.index.empty())
      return std::nullopt;
  } else {
    // Also accept a label such as `.L3$pb`, x86's base for position-independent
    // code.
    bool isBase = label.stem.empty() && rest.consume_front("$pb");
    if (label.lead.empty() || !(isBase || isCountedStem(label.stem)))
      return std::nullopt;
  }
  label.whole = text.drop_back(rest.size());
  if (label.number.empty() || (!rest.empty() && isWordChar(rest.front())))
    return std::nullopt;
  return label;
}

/// Copies `text`, but for its labels, which `spell` rewrites.
std::string withLabels(StringRef text,
                       function_ref<std::string(const LocalLabel &)> spell) {
  std::string result;
  while (!text.empty())
    if (std::optional<LocalLabel> label = labelAtStartOf(text)) {
      result += spell(*label);
      text = text.drop_front(label->whole.size());
    } else {
      size_t size = std::max<size_t>(text.take_while(isWordChar).size(), 1);
      result += text.take_front(size);
      text = text.drop_front(size);
    }
  return result;
}

bool isValue(StringRef line) {
  return llvm::is_contained(
      {".2byte",  ".4byte",   ".8byte", ".ascii", ".asciz",   ".byte",
       ".double", ".dword",   ".fill",  ".float", ".gpdword", ".gpword",
       ".half",   ".hword",   ".int16", ".int32", ".int64",   ".int8",
       ".long",   ".octa",    ".quad",  ".rva",   ".short",   ".sleb128",
       ".space",  ".uleb128", ".vbyte", ".word",  ".xword",   ".zero"},
      line.ltrim().take_until(isBlank));
}

/// The text of a constant pool or jump table: from `label` to the last of the
/// data directives that open `rest`.
StringRef tableAt(StringRef label, StringRef rest) {
  StringRef table = label;
  // Read on past lines that start with a space, since the comment on a value
  // may take several lines.
  while (rest.starts_with("\t") || rest.starts_with(" "))
    if (StringRef line = consumeLine(rest); isValue(line))
      table = spanning(table, line);
    else if (line.starts_with("\t"))
      break;
  return table;
}

void appendPatterns(StringRef table, std::string &text) {
  for (StringRef line : splitLines(table)) {
    std::string scrubbed;
    appendAsmLine(line, scrubbed);
    text += filecheck::escape(std::move(scrubbed)) + "\n";
  }
}

/// Replaces the compiler's numbered labels in one function by captures.
class AsmLabelCaptures {
public:
  explicit AsmLabelCaptures(StringRef sigil) : sigil(sigil) {}

  void apply(std::string &text) {
    std::string result;
    for (StringRef line : splitLines(text)) {
      result += withLabels(blurSetName(line), [this](const LocalLabel &label) {
        return spell(label);
      });
      // Anchor a value at the end of its line, or else `.long 1` would match
      // `.long 10`.
      if (isValue(line) && !containsAny(line, {" #", " @", " //", " ;", " !"}))
        result += "{{$}}";
      result += '\n';
    }
    if (!text.empty() && !text.ends_with('\n'))
      result.pop_back();
    text = std::move(result);
  }

private:
  /// Replaces the function's number in a name such as `L3_0_set_2`, which
  /// Mach-O gives to an entry of a jump table, by a regex.
  static std::string blurSetName(StringRef line) {
    StringRef before = line.split("_set_").first.rtrim("0123456789");
    if (!line.contains("_set_") || !before.consume_back("_"))
      return line.str();
    StringRef lead = before.rtrim("0123456789");
    return lead.ends_with("L") && lead != before
               ? (lead + "{{[0-9]+}}" + line.substr(before.size())).str()
               : line.str();
  }

  std::string spell(const LocalLabel &label) {
    // A label without its `.L` or `L` is in a comment, such as
    // `in Loop: Header=BB3_1`. It gets a regex for the function's number, and
    // no variable.
    if (label.lead.empty())
      return (label.stem + "{{[0-9]+}}_" + label.index).str();
    auto [name, isNew] = names.try_emplace(label.whole);
    if (!isNew)
      return "[[" + name->second + "]]";
    std::string stem = label.stem.empty()  ? "PB"
                       : label.stem == "C" ? "TOC"
                                           : label.stem.upper();
    name->second = sigil.str() + stem +
                   (label.index.empty() ? std::to_string(counts[stem]++)
                                        : label.index.str());
    // Accept both `.L` and `L`, so that ELF and Mach-O can share the check.
    std::string lead = label.lead == ".L" || label.lead == "L"
                           ? "\\.?L"
                           : escapeRegex(label.lead);
    return fmt::format("[[{}:{}{}[0-9]+{}]]", name->second, lead, label.stem,
                       escapeRegex({label.number.end(),
                                    static_cast<size_t>(label.whole.end() -
                                                        label.number.end())}));
  }

  StringRef sigil;
  llvm::StringMap<std::string> names;
  llvm::StringMap<unsigned> counts;
};

} // namespace

ConstantPoolsAndJumpTables::ConstantPoolsAndJumpTables(StringRef output)
    : output(output) {
  for (StringRef rest = output; !rest.empty();) {
    StringRef line = consumeLine(rest);
    std::optional<LocalLabel> label = labelAtStartOf(line);
    if (isPromotedLabel(line))
      promoted.push_back(tableAt(line, rest));
    else if (label && label->isTable() && !label->lead.empty() &&
             line.substr(label->whole.size()).starts_with(":"))
      tables.emplace(label->number, tableAt(line, rest));
  }
}

StringRef ConstantPoolsAndJumpTables::numberOf(StringRef body) const {
  StringRef number;
  withLabels(body, [&](const LocalLabel &label) {
    if (number.empty() && !label.index.empty() && !label.lead.empty())
      number = label.number;
    return "";
  });
  if (!number.empty() || body.empty())
    return number;
  // No label in the body has the function's number, so look for a constant pool
  // just above the function. PowerPC may reach its pool through the TOC, by
  // another name.
  StringRef above = output.take_front(body.begin() - output.begin());
  while (!above.empty()) {
    StringRef line = above.substr(above.rfind('\n') + 1);
    above = above.drop_back(std::min(line.size() + 1, above.size()));
    if (containsAny(line, {"-- End function", "func_end"}))
      break;
    if (std::optional<LocalLabel> label = labelAtStartOf(line))
      if (label->stem == "CPI" || label->stem == "BB")
        return label->stem == "CPI" ? label->number : "";
  }
  return "";
}

void ConstantPoolsAndJumpTables::addTo(OutputUnit &unit, StringRef body,
                                       StringRef sigil) const {
  for (const auto &[number, table] :
       llvm::make_range(tables.equal_range(numberOf(body)))) {
    // Skip a table that is inside the body, as ARM's are.
    if (table.begin() >= body.begin() && table.begin() < body.end())
      continue;
    appendPatterns(table,
                   table.begin() < body.begin() ? unit.above : unit.below);
  }
  AsmLabelCaptures captures(sigil);
  for (std::string *text : {&unit.above, &unit.body, &unit.below})
    captures.apply(*text);
}

OutputUnits ConstantPoolsAndJumpTables::promotedConstants() const {
  OutputUnits units;
  for (StringRef table : promoted) {
    std::string label = "{{^}}" + filecheck::escape(consumeLine(table).str());
    OutputUnit &unit = units.emplace_back(
        OutputUnit{.name = promotedInLabel(label), .label = label});
    appendPatterns(table, unit.below);
    AsmLabelCaptures("").apply(unit.below);
  }
  return units;
}

bool isPromotedLabel(StringRef line) {
  return line.ltrim('"').starts_with(promotedStem) && line.ends_with(":");
}

std::string promotedInLabel(StringRef pattern) {
  if (!pattern.consume_front("{{^}}") || !isPromotedLabel(pattern))
    return "";
  return testfile::dataUnitOf(
      pattern.drop_back().trim('"').drop_front(promotedStem.size()));
}

} // namespace recheck::formats
