#include "Definitions.h"

#include "recheck/support/Text.h"

namespace recheck::languages {
namespace {

bool introducesFunction(StringRef word) {
  return llvm::is_contained({"def", "entry", "fn", "fun", "func", "function",
                             "proc", "procedure", "program", "subroutine"},
                            word);
}

/// The name of the function that `code` starts to define; empty if there is
/// none. `code` is in lower case.
StringRef functionStartedBy(StringRef code) {
  StringRef previous;
  bool followsType = false;
  for (StringRef rest = code; !rest.empty();) {
    StringRef gap = consumeWhile(rest, std::not_fn(isWordChar));
    StringRef word = consumeWhile(rest, isWordChar);
    if (word == "end" || word.starts_with("endsub") ||
        word.starts_with("endfun"))
      return "";
    if (introducesFunction(previous) && gap.trim(" $").empty())
      return word;
    // `real(kind=4) function f` has an `=` before its keyword, but a statement
    // such as `int x = f(1)` defines nothing.
    followsType =
        !previous.empty() && gap.trim(" \t*&])>").empty() &&
        !spanning(code, word).contains('=') &&
        !llvm::is_contained({"call", "else", "new", "return"}, previous);
    if (followsType && rest.starts_with("(") && !introducesFunction(word) &&
        !llvm::is_contained({"extern", "if", "pragma", "while"}, word) &&
        !containsAny(rest, {"function ", "subroutine ", "::"}) &&
        (!code.ends_with(";") || code.contains('{')))
      return word;
    previous = word;
  }
  return "";
}

/// Whether `code` is an attribute, a documentation comment or the like, which
/// belongs to the definition below it.
bool leadsIntoDefinition(StringRef code) {
  return startsWithAny(code, {"#[", "@", "///", "pragma(", "template",
                              "__attribute__"}) &&
         !code.ends_with(";") && !code.ends_with("}") && !code.ends_with(":");
}

/// Follows string literals through `line`. `quote` is the mark that has opened
/// the current one, or 0. A mistake here only moves checks to the end of the
/// file.
void followStrings(StringRef line, StringRef comment, char &quote) {
  for (; !line.empty(); line = line.substr(1)) {
    if (quote == 0 && line.starts_with(comment))
      return;
    if (line.front() == '\\')
      line = line.substr(1);
    else if (quote == 0 && line.starts_with("'\"'"))
      line = line.substr(2);
    else if (line.front() == quote)
      quote = 0;
    else if (quote == 0 && (line.front() == '"' || line.front() == '`'))
      quote = line.front();
  }
}

} // namespace

std::vector<std::string> identifiersInSymbol(StringRef symbol) {
  std::vector<std::string> names{symbol.lower()};
  // In a flang symbol such as `_QMmathPadd`, each scope is a capital letter and
  // a lower-case name. Take the last name.
  if (symbol.starts_with("_Q")) {
    names.push_back(symbol.substr(symbol.find_last_of("FPQ") + 1).str());
    return names;
  }
  // Most other manglings put a length before each name, as in `_ZN4math3add`,
  // with the innermost name last.
  std::vector<std::string> scopes;
  for (StringRef rest = symbol.starts_with("_") ? symbol : ""; !rest.empty();) {
    size_t length = 0;
    if (!rest.consumeInteger(10, length) && length != 0 &&
        length <= rest.size())
      scopes.push_back(std::exchange(rest, rest.drop_front(length))
                           .take_front(length)
                           .lower());
    else
      rest = rest.substr(1);
  }
  llvm::append_range(names, llvm::reverse(scopes));
  names.push_back(symbol.trim('_').lower());
  return names;
}

llvm::StringMap<std::vector<size_t>> findDefinitionLines(ArrayRef<Line> lines,
                                                         StringRef comment) {
  llvm::StringMap<std::vector<size_t>> found;
  char quote = 0;
  for (auto [index, line] : llvm::enumerate(lines)) {
    bool startsInString = quote != 0;
    followStrings(line.text, comment, quote);
    std::string code = StringRef(line.text).split(comment).first.trim().lower();
    StringRef name = functionStartedBy(code);
    if (name.empty() || startsInString)
      continue;
    size_t first = index;
    while (first > 0 &&
           leadsIntoDefinition(StringRef(lines[first - 1].text).trim()))
      --first;
    found[name].push_back(first);
    // Also list a Fortran `program` under `main`, which is flang's symbol for
    // it.
    if (code.starts_with("program "))
      found["main"].push_back(first);
  }
  return found;
}

} // namespace recheck::languages
