#include "Splice.h"

#include "IrTokens.h"
#include "recheck/languages/mir/MirSyntax.h"
#include "recheck/support/Diagnostic.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::generate {
namespace {

using Names = std::vector<std::string>;

Error alreadyThere(StringRef name, const Line &line) {
  return makeError(Code::BadInput, line.number, "the test has '{}' already",
                   name)
      .withHint("rename it in the input, or narrow the template with --set");
}

/// Below the last line that `isEnd` takes, or else at the end.
void insertBelow(function_ref<bool(StringRef)> isEnd, StringRef text,
                 Lines &lines) {
  auto last = llvm::find_if(llvm::reverse(lines), [&](const Line &line) {
    return isEnd(StringRef(line.text).rtrim());
  });
  Lines added;
  for (StringRef line : splitLines(text))
    added.push_back({line.str()});
  lines.insert(last == lines.rend() ? lines.end() : last.base(), added.begin(),
               added.end());
}

/// What a top-level line of IR defines or declares, with its sigil.
StringRef symbolOf(StringRef line) {
  if (startsWithAny(line, {"define ", "declare "}))
    return line.substr(line.find('@')).split('(').first.rtrim();
  return startsWithAny(line, {"@", "%", "$"}) && line.contains(" = ")
             ? line.split(" = ").first
             : "";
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
  std::string result;
  for (StringRef line : splitLines(input)) {
    while (!line.empty())
      if (StringRef token = consumeToken(line); !isNumbered(token, sigil))
        result += token;
      else if (uint64_t number = 0; !token.substr(1).getAsInteger(10, number))
        result += sigil.str() + std::to_string(first + number);
    result += '\n';
  }
  return result;
}

Expected<Names> spliceIr(StringRef input, Lines &lines) {
  llvm::StringMap<const Line *> known;
  for (const Line &line : lines)
    known.try_emplace(symbolOf(line.text), &line);
  known.erase("");
  Names functions;
  languages::DefinitionReader reader;
  std::string module = renumbered(renumbered(input, "#", lines), "!", lines);
  std::string text = "\n";
  for (StringRef line : splitLines(module)) {
    if (std::optional<languages::Definition> definition = reader.read(line))
      functions.push_back(definition->name());
    const Line *same = known.lookup(symbolOf(line));
    if (same != nullptr && !line.starts_with("declare ") &&
        (line.starts_with("define ") || StringRef(same->text).rtrim() != line))
      return alreadyThere(symbolOf(line), *same);
    if (same == nullptr && !line.starts_with("target ") &&
        !(line.empty() && (text == "\n" || text.ends_with("\n\n"))))
      text += line.str() + "\n";
  }
  insertBelow([](StringRef line) { return line.ltrim() == "}"; },
              StringRef(text).rtrim(), lines);
  return functions;
}

Expected<Names> spliceMir(StringRef input, Lines &lines) {
  auto opensModule = [](StringRef line) { return line.starts_with("--- |"); };
  if (llvm::any_of(splitLines(input), opensModule))
    return makeError(Code::Unsupported, wholeFile,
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

  // In a file with a module, llc wants each function in that too.
  auto module = std::ranges::find_if(lines, opensModule, &Line::text);
  auto end = std::find_if(module, lines.end(), [&](const Line &line) {
    return &line != &*module && startsWithAny(line.text, {"...", "---"});
  });
  if (module != lines.end())
    for (const std::string &name : llvm::reverse(functions))
      end = lines.insert(
          end, {fmt::format("  define void @\"{}\"() {{ ret void }}", name)});

  auto isCode = [](StringRef line) {
    return !line.empty() && !line.starts_with("#");
  };
  auto last = llvm::find_if(llvm::reverse(lines), [&](const Line &line) {
    return isCode(StringRef(line.text).trim());
  });
  bool isClosed = last == lines.rend() || last->text.starts_with("...");
  insertBelow(isCode, ((isClosed ? "" : "...\n") + input).str(), lines);
  return functions;
}

} // namespace

Expected<Names> splice(StringRef input, Language language, Lines &lines) {
  if (language == Language::IR)
    return spliceIr(input, lines);
  if (language == Language::MIR)
    return spliceMir(input, lines);
  insertBelow(
      [](StringRef line) {
        return !line.empty() && !line.ltrim().starts_with("//");
      },
      ("\n" + input).str(), lines);
  return Names();
}

} // namespace recheck::generate
