#include "Splice.h"

#include "recheck/languages/Items.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/languages/mir/MirSyntax.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::generate {
namespace {

using languages::consumeIrToken;
using languages::isNumbered;

using Names = std::vector<std::string>;

Error alreadyThere(StringRef name, const Line &line) {
  return makeError(ErrorCode::BadInput, line.number,
                   "the test has '{}' already", name)
      .withHint("rename it in the input, or narrow the template with --set");
}

/// The index after the last line that is not blank and does not start with
/// `comment`.
size_t endOfCode(const Lines &lines, StringRef comment) {
  return lines.rend() -
         llvm::find_if(llvm::reverse(lines), [&](const Line &line) {
           StringRef text = StringRef(line.text).trim();
           return !text.empty() && !text.starts_with(comment);
         });
}

size_t endOfLastFunction(const Lines &lines) {
  size_t end = lines.size();
  for (const languages::SourceItem &item :
       findItems(lines, languages::SourceSyntax::IR))
    if (!item.function.empty())
      end = item.end;
  return end;
}

/// What a caller must know of a function: its types, and how they are passed.
std::string interfaceOf(StringRef line) {
  std::string interface;
  bool isNamed = false;
  for (int depth = 0; !line.empty();) {
    StringRef token = consumeIrToken(line);
    isNamed |= token.starts_with("@");
    depth += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0);
    if (isNamed && depth == 0 && token == ")")
      break;
    bool isParameterName =
        token.starts_with("%") && depth == 1 &&
        startsWithAny(line, {",", ")"}) &&
        !startsWithAny(StringRef(interface).take_back(), {",", "("});
    if (!token.trim().empty() && !isParameterName &&
        !llvm::is_contained({"declare", "define", "dso_local", "internal",
                             "noundef", "private"},
                            token))
      interface += token;
  }
  return interface;
}

/// Whether the top-level IR `line` is redundant, and need not be added to the
/// test. `known` is the line that the test already has for the same symbol.
bool saysNoMore(StringRef line, StringRef known) {
  if (line.starts_with("declare "))
    return line.contains(" @llvm.") || interfaceOf(line) == interfaceOf(known);
  return !line.starts_with("define ") && known.rtrim() == line;
}

/// What a top-level line of IR defines or declares, with its sigil.
StringRef symbolOf(StringRef line) {
  if (startsWithAny(line, {"define ", "declare "}))
    return line.substr(line.find('@')).split('(').first.rtrim();
  return startsWithAny(line, {"@", "%", "$"}) && line.contains(" = ")
             ? line.split(" = ").first
             : "";
}

std::string mapTokens(StringRef module,
                      function_ref<std::string(StringRef)> replace) {
  std::string result;
  for (StringRef line : splitLines(module)) {
    while (!line.empty())
      result += replace(consumeIrToken(line));
    result += '\n';
  }
  return result;
}

/// Moves the numbers of attribute groups or metadata past those in `lines`.
std::string renumbered(StringRef input, StringRef sigil, const Lines &lines) {
  uint64_t first = 0;
  for (const Line &line : lines) {
    StringRef text = StringRef(line.text).ltrim();
    text.consume_front("attributes ");
    if (uint64_t number = 0;
        text.consume_front(sigil) && !text.consumeInteger(10, number))
      first = std::max(first, number + 1);
  }
  return mapTokens(input, [&](StringRef token) {
    uint64_t number = 0;
    return isNumbered(token, sigil) && !token.substr(1).getAsInteger(10, number)
               ? fmt::format("{}{}", sigil, first + number)
               : token.str();
  });
}

/// Renames the private globals of `module` whose names the test already uses,
/// as when clang calls each module's first string `@.str`. If any differs from
/// its namesake in the test, all are renamed, since one may point to another.
std::string withFreshPrivates(StringRef module,
                              const llvm::StringMap<const Line *> &known) {
  llvm::StringMap<std::string> names;
  unsigned count = 0;
  bool anyDiffers = false;
  for (StringRef line : splitLines(module)) {
    StringRef symbol = symbolOf(line);
    const Line *same = known.lookup(symbol);
    if (same == nullptr || symbol.ends_with("\"") ||
        !line.substr(symbol.size()).starts_with(" = private "))
      continue;
    anyDiffers |= !saysNoMore(line, same->text);
    std::string &name = names[symbol];
    do
      name = fmt::format("{}.{}", isNumbered(symbol, "@") ? "@unnamed" : symbol,
                         ++count);
    while (known.contains(name) || module.contains(name));
  }
  if (!anyDiffers)
    return module.str();
  return mapTokens(module, [&](StringRef token) {
    return names.contains(token) ? names.at(token) : token.str();
  });
}

Expected<Names> spliceIr(StringRef input, Lines &lines) {
  llvm::StringMap<const Line *> known;
  for (const Line &line : lines)
    known.try_emplace(symbolOf(line.text), &line);
  known.erase("");
  Names functions;
  languages::IrDefinitionFinder reader;
  std::string module = withFreshPrivates(
      renumbered(renumbered(input, "#", lines), "!", lines), known);
  std::string text = "\n";
  for (StringRef line : splitLines(module)) {
    if (std::optional<languages::IrDefineLine> definition = reader.read(line))
      functions.push_back(definition->name());
    const Line *same = known.lookup(symbolOf(line));
    if (same != nullptr && !saysNoMore(line, same->text))
      return alreadyThere(symbolOf(line), *same);
    if (same == nullptr && !line.starts_with("target ") &&
        !(line.empty() && (text == "\n" || text.ends_with("\n\n"))))
      text += line.str() + "\n";
  }
  insertLines(endOfLastFunction(lines), StringRef(text).rtrim(), lines);
  return functions;
}

Expected<Names> spliceMir(StringRef input, Lines &lines) {
  auto opensModule = [](StringRef line) { return line.starts_with("--- |"); };
  if (llvm::any_of(splitLines(input), opensModule))
    return makeError(ErrorCode::Unsupported, wholeFile,
                     "the new machine functions need an IR module, which "
                     "cannot be appended")
        .withHint("write them to a test of their own");
  Names functions;
  for (StringRef line : splitLines(input))
    if (line.starts_with("name:"))
      functions.push_back(languages::parseMirName(line).str());
  for (const Line &line : lines)
    if (StringRef name = languages::parseMirName(line.text);
        line.text.starts_with("name:") && llvm::is_contained(functions, name))
      return alreadyThere(name, line);

  // If the file has an IR module, llc wants each machine function defined there
  // too, so add stubs.
  auto module = std::ranges::find_if(lines, opensModule, &Line::text);
  auto end = std::find_if(module, lines.end(), [&](const Line &line) {
    return &line != &*module && startsWithAny(line.text, {"...", "---"});
  });
  if (module != lines.end())
    for (const std::string &name : llvm::reverse(functions))
      end = lines.insert(
          end, {fmt::format("  define void @\"{}\"() {{ ret void }}", name)});

  size_t index = endOfCode(lines, "#");
  bool isClosed = index == 0 || lines[index - 1].text.starts_with("...");
  insertLines(index, ((isClosed ? "" : "...\n") + input).str(), lines);
  return functions;
}

} // namespace

void insertLines(size_t index, StringRef text, Lines &lines) {
  Lines added;
  for (StringRef line : splitLines(text))
    added.push_back({line.str()});
  lines.insert(lines.begin() + static_cast<ptrdiff_t>(index), added.begin(),
               added.end());
}

Expected<Names> splice(StringRef input, InputKind language, Lines &lines) {
  if (language == InputKind::IR)
    return spliceIr(input, lines);
  if (language == InputKind::MIR)
    return spliceMir(input, lines);
  insertLines(endOfCode(lines, "//"), ("\n" + input).str(), lines);
  return Names();
}

} // namespace recheck::generate
