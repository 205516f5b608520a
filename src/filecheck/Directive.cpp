#include "recheck/filecheck/Directive.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringSwitch.h"

#include <array>

namespace recheck::filecheck {
namespace {

DirectiveKind kindNamed(StringRef name) {
  return llvm::StringSwitch<DirectiveKind>(name)
      .Case("NEXT", DirectiveKind::Next)
      .Case("SAME", DirectiveKind::Same)
      .Case("EMPTY", DirectiveKind::Empty)
      .Case("NOT", DirectiveKind::Not)
      .Case("DAG", DirectiveKind::Dag)
      .Case("LABEL", DirectiveKind::Label)
      .Default(DirectiveKind::Plain);
}

/// Reads the directive that opens `text`, with the shortest prefix that it can
/// have: `A-NEXT:` has the prefix `A`.
std::optional<Directive> parseAt(StringRef text) {
  StringRef word = consumeWhile(text, isPrefixChar);
  Directive directive{.prefix = word};
  directive.literal = text.consume_front("{LITERAL}");
  if (word.empty() || !text.starts_with(":"))
    return std::nullopt;

  auto [head, last] = word.rsplit('-');
  directive.kind = kindNamed(last);
  if (head.consume_back("-COUNT") && !last.getAsInteger(10, directive.count))
    directive.kind = DirectiveKind::Count;
  if (directive.kind == DirectiveKind::Count)
    directive.prefix = head;
  else if (directive.kind != DirectiveKind::Plain)
    directive.prefix = word.drop_back(last.size() + 1);
  const char *suffix = directive.prefix.end();
  directive.suffix = {suffix, static_cast<size_t>(text.begin() - suffix)};
  directive.pattern = text.drop_front().split('\n').first.trim();
  return directive;
}

/// Like `parseAt`, but only for a prefix that `isPrefix` knows. That may itself
/// end like a suffix, as `--check-prefix=O0-DAG` does.
std::optional<Directive> parseAt(StringRef text,
                                 function_ref<bool(StringRef)> isPrefix) {
  std::optional<Directive> directive = parseAt(text);
  if (!directive || isPrefix(directive->prefix))
    return directive;
  StringRef word = text.take_while(isPrefixChar);
  if (directive->kind == DirectiveKind::Plain || !isPrefix(word))
    return std::nullopt;
  return Directive{.prefix = word,
                   .suffix = directive->suffix.substr(word.size() -
                                                      directive->prefix.size()),
                   .pattern = directive->pattern,
                   .literal = directive->literal};
}

} // namespace

StringRef suffixOf(DirectiveKind kind) {
  constexpr std::array<StringLiteral, 8> suffixes = {
      "", "-NEXT", "-SAME", "-EMPTY", "-NOT", "-DAG", "-LABEL", "-COUNT"};
  return suffixes[static_cast<size_t>(kind)];
}

bool isPrefixChar(char c) { return isWordChar(c) || c == '-'; }

std::optional<Directive> findDirective(StringRef line,
                                       const PrefixSet &prefixes,
                                       ArrayRef<std::string> comments) {
  // Search for colons and look back from each for a prefix. That is quick,
  // since most lines have no colon, or only an early one.
  for (size_t colon = line.find(':'); colon != StringRef::npos;
       colon = line.find(':', colon + 1)) {
    StringRef before = line.take_front(colon);
    bool modified = before.consume_back("{LITERAL}");
    size_t start = before.size();
    while (start > 0 && isPrefixChar(line[start - 1]))
      --start;
    StringRef word = before.drop_front(start);
    if (word.empty())
      continue;
    if (!modified && (comments.empty() ? word == "RUN" || word == "COM"
                                       : llvm::is_contained(comments, word)))
      break;
    if (auto found = parseAt(line.drop_front(start), [&](StringRef prefix) {
          return prefixes.contains(prefix);
        }))
      return found;
  }
  return std::nullopt;
}

std::optional<Directive> parseComment(StringRef line) {
  consumeWhile(line, isBlank);
  if (!line.consume_front(";") && !line.consume_front("#") &&
      !line.consume_front("//") && !line.consume_front("!"))
    return std::nullopt;
  // Skip no-break spaces (U+00A0) too. They come from text that was pasted from
  // a web page, or from a slip on a Mac's keyboard.
  do
    consumeWhile(line, isBlank);
  while (line.consume_front("\xC2\xA0"));
  return parseAt(line);
}

bool hasDirective(StringRef text, StringRef prefix) {
  for (size_t at = text.find(prefix); at != StringRef::npos;
       at = text.find(prefix, at + 1))
    if ((at == 0 || !isPrefixChar(text[at - 1])) &&
        parseAt(text.drop_front(at),
                [&](StringRef found) { return found == prefix; }))
      return true;
  return false;
}

bool isReservedPrefix(StringRef name) {
  return name == "COM" || name == "RUN" ||
         llvm::any_of(llvm::split(name, '-'), [](StringRef part) {
           return part == "COUNT" || kindNamed(part) != DirectiveKind::Plain;
         });
}

} // namespace recheck::filecheck
