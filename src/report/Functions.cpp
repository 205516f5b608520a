#include "Functions.h"

#include "recheck/languages/Items.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Parts.h"

#include "llvm/ADT/Hashing.h"

namespace recheck::report {
namespace {

using formats::LanguageOfCheckedCode;
using testfile::Check;

/// The name that `text` starts with, which may be in quotes.
std::string leadingName(StringRef text) {
  if (startsWithAny(text, {"\"", "'"}))
    return languages::unquoteName(text.drop_front().split(text.front()).first);
  return text.take_until([](char c) { return StringRef(":( <").contains(c); })
      .str();
}

bool looksLikeIr(const Check *check) {
  StringRef pattern = check->pattern;
  if (check->kind == filecheck::DirectiveKind::Label)
    return pattern.contains('@') ? !pattern.starts_with("name: @")
                                 : pattern.starts_with("name:");
  return startsWithAny(pattern,
                       {"define ", "ret ", "store ", "br ", "call "}) ||
         (startsWithAny(pattern, {"%", "[[", "@", "!", "attributes "}) &&
          pattern.contains(" = "));
}

/// A function's lines up to the brace of its body, without comments.
std::string signatureIn(ArrayRef<Line> function) {
  std::string signature;
  for (const Line &line : function) {
    signature += StringRef(line.text).split(';').first.trim();
    if (signature.ends_with('{') || signature.ends_with('}'))
      break;
    signature += ' ';
  }
  return signature;
}

/// The text of each group, such as `#0`, that `signature` names.
std::string attributesOf(StringRef signature,
                         const llvm::StringMap<std::string> &groups) {
  std::string attributes;
  for (StringRef rest : llvm::drop_begin(llvm::split(signature, '#')))
    attributes += groups.lookup(("#" + rest.take_while(isDigit)).str());
  return attributes;
}

} // namespace

CompilerInputHashes::CompilerInputHashes(const testfile::Document &document) {
  ArrayRef<Line> lines = document.lines();
  languages::SourceSyntax syntax = languages::findSyntax(lines);
  hasOperations = syntax == languages::SourceSyntax::MLIR;
  auto add = [](uint64_t &hash, StringRef code) {
    hash = llvm::hash_combine(hash, code);
  };
  StringRef part;
  CheckedUnitId checked;
  llvm::StringMap<std::string> groups;
  for (const languages::SourceItem &item : findItems(lines, syntax)) {
    // Add each source line to the hash of the function whose checks are above
    // that line. One top-level item, such as a C++ namespace, may hold many
    // functions with checks.
    for (const Line &line : lines.slice(item.begin, item.end - item.begin)) {
      StringRef text = StringRef(line.text).trim();
      part = testfile::partStartedBy(line.text).value_or(part);
      if (line.has(LineOwner::Role::Unit))
        checked = line.owner->unit;
      else if (!line.owner && &line >= &lines[item.firstCode] &&
               !text.empty() && !startsWithAny(text, {";", "//"}))
        add(belowChecks[checked], text);
    }
    add(whole, item.code);
    if (StringRef code = item.code; code.consume_front("attributes "))
      groups[code.take_until(isBlank)] += code.split('{').second;
    if (item.function.empty())
      continue;
    add(bodies[{"", item.function}], item.code);
    if (!part.empty())
      add(bodies[{part.str(), item.function}], item.code);
    if (containsAny(item.code, {"volatile", "atomic", "cmpxchg"}))
      withOrderedAccess.insert(item.function);
    if (item.code.starts_with("define"))
      definitions[item.function] =
          signatureIn(lines.slice(item.firstCode, item.end - item.firstCode));
  }
  for (auto &[function, definition] : definitions)
    definition += attributesOf(definition, groups);
}

uint64_t CompilerInputHashes::hashOf(const CheckedUnitId &function) const {
  if (bodies.contains(function))
    return bodies.at(function);
  if (defines(function.name))
    return bodies.at({"", function.name});
  return !function.name.empty() && belowChecks.contains(function)
             ? belowChecks.at(function)
             : whole;
}

std::string functionInLabel(StringRef pattern,
                            const CompilerInputHashes &source) {
  std::string plain;
  for (StringRef rest = pattern; !rest.empty();)
    if (filecheck::PatternPiece piece = filecheck::consumePiece(rest);
        piece.type == filecheck::PatternPiece::Type::Text ||
        // Drop the label's regexes, except one that starts the function's name,
        // as in `@{{[a-z]+}}_kernel(`.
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
  // Strip the `_` or `.` that Darwin and AIX put before a symbol, if the source
  // defines only the bare name.
  if (StringRef bare = StringRef(name).substr(1);
      startsWithAny(name, {"_", "."}) && !source.defines(name) &&
      source.defines(bare))
    return bare.str();
  return name.empty() ? pattern.str() : name;
}

LanguageOfCheckedCode guessStyle(StringRef command,
                                 ArrayRef<const Check *> checks) {
  if (containsAny(command, {"llvm-mc", "llvm-objdump", "llvm-read", "dwarfdump",
                            "-ast-dump"}))
    return LanguageOfCheckedCode::None;
  bool printsMir = containsAny(command, {"-stop-", "-run-pass", "-print-"});
  bool compiles = containsAny(command, {"llc ", "llc-"}) ||
                  (command.contains("clang") && command.contains(" -S") &&
                   !command.contains("-emit-llvm"));
  if (compiles && !printsMir)
    return command.contains("-debug-only=isel")
               ? LanguageOfCheckedCode::None
               : LanguageOfCheckedCode::Assembly;
  // Do not read the output of an analysis pass as IR. It quotes instructions,
  // but has no check that starts with `define` or `@`.
  bool isAnalysis = command.contains("-disable-output") &&
                    llvm::none_of(checks, [](const Check *check) {
                      return startsWithAny(check->pattern, {"define ", "@"});
                    });
  bool isValueTracking = llvm::any_of(checks, [](const Check *check) {
    return check->pattern.starts_with("name: @");
  });
  if (isAnalysis || isValueTracking)
    return LanguageOfCheckedCode::None;
  if (llvm::any_of(checks, [](const Check *check) {
        return check->pattern.contains(" %bb.0:");
      }))
    return LanguageOfCheckedCode::Assembly;
  return llvm::any_of(checks, looksLikeIr) ? LanguageOfCheckedCode::IR
                                           : LanguageOfCheckedCode::None;
}

} // namespace recheck::report
