// Removes needless fields from MIR. Which fields matter depends on the target,
// the pass and the release, so no table could tell. Each field is left out in
// turn, and stays out if the pass gives the same machine code without it.
#include "CleanMir.h"

#include "CleanIr.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"

#include <array>

namespace recheck::generate {
namespace {

/// Fields that are kept because they say what the function is, whether or not
/// today's pass looks at them.
constexpr auto essentialFields = std::to_array<StringLiteral>(
    {"name", "body", "tracksRegLiveness", "legalized", "regBankSelected",
     "selected", "fixedStack", "stack"});

struct MirLine {
  StringRef text;
  /// The top-level YAML field of the machine function that the line belongs to;
  /// empty between fields.
  StringRef field;
  /// If the line's field is a YAML mapping: the line's key within it, written
  /// as `field.key`.
  std::string subfield;
};

/// The key of `key: value`.
StringRef keyOf(StringRef line) {
  StringRef key = consumeWhile(line, isWordChar);
  return line.starts_with(":") ? key : "";
}

std::vector<MirLine> parseFields(StringRef functions) {
  std::vector<MirLine> lines;
  MirLine current;
  for (StringRef text : splitLines(functions)) {
    current.text = text.rtrim();
    if (!current.text.empty() && !isBlank(text.front()))
      current = {current.text, keyOf(text)};
    else if (StringRef key = keyOf(text.substr(2));
             !key.empty() && current.field != "body")
      current.subfield = (current.field + "." + key).str();
    lines.push_back(current);
  }
  return lines;
}

bool isAtDefault(const MirLine &line) {
  StringRef value = line.text.split(':').second.trim();
  return llvm::is_contained(essentialFields, line.field) &&
         line.text.starts_with(line.field) && line.field != "name" &&
         (value == "false" || value == "[]");
}

std::string printWithout(ArrayRef<MirLine> lines,
                         const llvm::StringSet<> &dropped) {
  auto kept = llvm::filter_to_vector(lines, [&](const MirLine &line) {
    return !dropped.contains(line.field) && !dropped.contains(line.subfield) &&
           !isAtDefault(line);
  });
  std::string text;
  for (auto [index, line] : llvm::enumerate(kept)) {
    if (line.field.empty() || !line.text.starts_with(line.field)) {
      text += line.text.str() + "\n";
      continue;
    }
    StringRef value = line.text.split(':').second.trim();
    if (!value.empty())
      text += (line.field + ": " + value + "\n").str();
    else if (index + 1 < kept.size() && kept[index + 1].field == line.field)
      text += (line.field + ":\n").str();
  }
  return text;
}

/// Removes an IR name, which may be in quotes.
void consumeIrName(StringRef &text) {
  if (text.consume_front("\""))
    text = text.split('"').second;
  else
    consumeWhile(text, languages::isNameChar);
}

/// Removes a reference to IR, such as ` from %ir.p`, from the start of the MIR
/// `text`. Gives the text to put in its place; nothing if there is no
/// reference.
std::optional<std::string> consumeIrLink(StringRef &text) {
  for (StringRef word : {" from ", " into ", " on "})
    if (text.starts_with(word) &&
        text.substr(word.size()).starts_with("%ir.")) {
      text = text.split("%ir.").second;
      consumeIrName(text);
      return text.starts_with(" + ") ? (word + "unknown-address").str() : "";
    }
  if (text.consume_front(" (%ir-block.")) {
    text = text.drop_until([](char c) { return c == ')' || c == ','; });
    return text.consume_front(")") || !text.consume_front(", ") ? "" : " (";
  }
  if (text.consume_front(", name: ")) {
    text = text.drop_until([](char c) { return c == ','; });
    return "";
  }
  for (StringRef start : {" bb.", "%bb.", "%stack."})
    if (text.consume_front(start)) {
      StringRef number = consumeWhile(text, isDigit);
      if (text.consume_front("."))
        consumeIrName(text);
      return (start + number).str();
    }
  return std::nullopt;
}

std::string withoutIrLinks(StringRef functions) {
  std::string text;
  while (!functions.empty())
    if (std::optional<std::string> replacement = consumeIrLink(functions)) {
      text += *replacement;
    } else {
      text += functions.front();
      functions = functions.drop_front();
    }
  return text;
}

/// Numbers virtual registers in their order of appearance.
std::string renumberRegisters(StringRef line,
                              llvm::StringMap<size_t> &numbers) {
  std::string text;
  while (!line.empty()) {
    text += consumeWhile(line, [](char c) { return c != '%'; });
    if (line.consume_front("%"))
      text += '%';
    if (StringRef old = consumeWhile(line, isDigit); !old.empty())
      text += std::to_string(
          numbers.try_emplace(old, numbers.size()).first->second);
  }
  return text;
}

/// Runs `trial` on `mir`, and gives the function bodies that it prints, with
/// registers renumbered and without references to IR. Nothing if it fails.
std::optional<std::string> machineCodeOf(StringRef mir, MirTrial trial) {
  std::optional<std::string> output = trial(mir);
  if (!output)
    return std::nullopt;
  std::string code;
  llvm::StringMap<size_t> numbers;
  for (const MirLine &line : parseFields(*output))
    if (line.field == "body")
      code += renumberRegisters(line.text, numbers) + "\n";
    else
      numbers.clear();
  return withoutIrLinks(code);
}

struct MirFile {
  std::string module;
  std::string functions;
};

MirFile splitModule(StringRef mir) {
  MirFile file;
  bool inModule = false;
  for (StringRef line : splitLines(mir)) {
    if (line.rtrim() == "--- |")
      inModule = true;
    else if (inModule && (line.empty() || isBlank(line.front())))
      file.module += line.substr(line.starts_with("  ") ? 2 : 1).str() + "\n";
    else if (!std::exchange(inModule, false) || line.rtrim() != "...")
      file.functions += line.str() + "\n";
  }
  return file;
}

std::string embed(StringRef module) {
  if (module.empty())
    return "";
  std::string text = "--- |\n";
  for (StringRef line : splitLines(module))
    text += line.empty() ? "\n" : "  " + line.str() + "\n";
  return text + "...\n";
}

} // namespace

std::string cleanMir(StringRef mir, MirTrial trial) {
  MirFile file = splitModule(mir);
  std::string module =
      embed(cleanIr(file.module, {.fromFrontend = mir.contains("!llvm.ident"),
                                  .forBackend = true,
                                  .otherUsers = file.functions}));
  std::optional<std::string> wanted =
      machineCodeOf(module + file.functions, trial);
  // If the test's commands reject this MIR, remove no fields and report
  // nothing. The caller meets the same failure when it generates the checks.
  if (!wanted)
    return module + file.functions;

  if (std::string alone = withoutIrLinks(file.functions);
      !module.empty() && machineCodeOf(alone, trial) == wanted) {
    module.clear();
    file.functions = std::move(alone);
  }

  std::vector<MirLine> lines = parseFields(file.functions);
  llvm::SetVector<StringRef> candidates;
  for (const MirLine &line : lines)
    if (!line.field.empty() && !llvm::is_contained(essentialFields, line.field))
      candidates.insert(line.subfield.empty() ? line.field
                                              : StringRef(line.subfield));
  llvm::StringSet<> dropped;
  for (StringRef field : candidates) {
    dropped.insert(field);
    if (machineCodeOf(module + printWithout(lines, dropped), trial) != wanted)
      dropped.erase(field);
  }
  return module + printWithout(lines, dropped);
}

} // namespace recheck::generate
