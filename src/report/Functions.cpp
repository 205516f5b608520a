#include "Functions.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/Hashing.h"

namespace recheck::report {
namespace {

using formats::Instructions;
using testfile::Check;

bool isComment(StringRef text) {
  // `#define` and `#map` are source.
  return text.empty() || startsWithAny(text, {";", "//"}) ||
         (text.consume_front("#") && (text.empty() || !isAlpha(text.front())));
}

/// Takes off quotes, and reads their `\22`.
std::string leadingName(StringRef text) {
  if (!text.consume_front("\"") && !text.consume_front("'"))
    return text.take_until([](char c) { return StringRef(":( <").contains(c); })
        .str();
  char quote = text.begin()[-1];
  std::string name;
  for (text = text.split(quote).first; !text.empty(); text = text.drop_front())
    if (unsigned char byte = 0; text.size() > 2 && text.front() == '\\' &&
                                !text.substr(1, 2).getAsInteger(16, byte)) {
      name += static_cast<char>(byte);
      text = text.drop_front(2);
    } else {
      name += text.front();
    }
  return name;
}

/// The function that a line of IR, MIR or MLIR opens.
std::string functionOpenedBy(StringRef text) {
  if (text.consume_front("name:"))
    return leadingName(text.ltrim());
  StringRef word = text.take_until(isBlank);
  if (word == "define" || word == "hw.module" ||
      (word.ends_with(".func") && isAlpha(word.front())))
    return leadingName(text.split('@').second);
  return "";
}

bool looksLikeIr(const Check *check) {
  StringRef pattern = check->pattern;
  if (check->kind == filecheck::Kind::Label)
    return pattern.contains('@') ? !pattern.starts_with("name: @")
                                 : pattern.starts_with("name:");
  return startsWithAny(pattern,
                       {"define ", "ret ", "store ", "br ", "call "}) ||
         (startsWithAny(pattern, {"%", "[[", "@", "!", "attributes "}) &&
          pattern.contains(" = "));
}

} // namespace

SourceHashes::SourceHashes(const testfile::Document &document) {
  std::string function;
  size_t indent = 0;
  StringRef checked;
  for (const Line &line : document.lines()) {
    if (line.has(Owner::Role::Unit))
      checked = line.owner->unit.name;
    StringRef text = StringRef(line.text).trim();
    if (line.owner || isComment(text))
      continue;
    if (std::string name = functionOpenedBy(text); !name.empty()) {
      function = std::move(name);
      indent = indentOf(line.text).size();
      if (text.starts_with("define"))
        definitions[function] = text;
      else if (!text.starts_with("name:"))
        hasOperations = true;
    }
    whole = llvm::hash_combine(whole, text);
    belowChecks[checked] = llvm::hash_combine(belowChecks[checked], text);
    if (!function.empty())
      bodies[function] = llvm::hash_combine(bodies[function], text);
    if (text == "..." ||
        (text.starts_with("}") && indentOf(line.text).size() <= indent))
      function.clear();
  }
}

uint64_t SourceHashes::hashOf(StringRef function) const {
  if (defines(function))
    return bodies.at(function);
  return !function.empty() && belowChecks.contains(function)
             ? belowChecks.at(function)
             : whole;
}

std::string functionInLabel(StringRef pattern, const SourceHashes &source) {
  std::string plain;
  for (StringRef rest = pattern; !rest.empty();)
    if (filecheck::Piece piece = filecheck::consumePiece(rest);
        piece.type == filecheck::Piece::Type::Text ||
        // A pattern may be the start of a name, as in `@{{[a-z]+}}_kernel(`.
        (plain.ends_with('@') && piece.whole != "{{.*}}"))
      plain += piece.whole;

  StringRef text = StringRef(plain).trim();
  if (text.consume_front("name:"))
    text = text.ltrim(" \t@");
  else if (text.contains(" for function"))
    text = text.split(" for function").second.ltrim(": @");
  else if (!startsWithAny(text, {"\"", "'"}) && !text.ends_with(":") &&
           text.contains('@'))
    text = text.split('@').second;
  else if (text.contains(' ') && !startsWithAny(text, {"\"", "'"}) &&
           !text.take_until(isBlank).ends_with(":"))
    return pattern.str();

  std::string name = leadingName(text);
  // Darwin and AIX decorate their symbols.
  if (StringRef bare = StringRef(name).substr(1);
      startsWithAny(name, {"_", "."}) && !source.defines(name) &&
      source.defines(bare))
    return bare.str();
  return name.empty() ? pattern.str() : name;
}

Instructions guessStyle(StringRef command, ArrayRef<const Check *> checks) {
  if (containsAny(command, {"llvm-mc", "llvm-objdump", "llvm-read", "dwarfdump",
                            "-ast-dump"}))
    return Instructions::None;
  bool printsMir = containsAny(command, {"-stop-", "-run-pass", "-print-"});
  bool compiles = containsAny(command, {"llc ", "llc-"}) ||
                  (command.contains("clang") && command.contains(" -S") &&
                   !command.contains("-emit-llvm"));
  if (compiles && !printsMir)
    return command.contains("-debug-only=isel") ? Instructions::None
                                                : Instructions::Assembly;
  // An analysis quotes instructions, but does not open with their function.
  bool isAnalysis = command.contains("-disable-output") &&
                    llvm::none_of(checks, [](const Check *check) {
                      return startsWithAny(check->pattern, {"define ", "@"});
                    });
  bool isValueTracking = llvm::any_of(checks, [](const Check *check) {
    return check->pattern.starts_with("name: @");
  });
  if (isAnalysis || isValueTracking)
    return Instructions::None;
  if (llvm::any_of(checks, [](const Check *check) {
        return check->pattern.contains(" %bb.0:");
      }))
    return Instructions::Assembly;
  return llvm::any_of(checks, looksLikeIr) ? Instructions::IR
                                           : Instructions::None;
}

} // namespace recheck::report
