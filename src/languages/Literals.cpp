#include "recheck/languages/Items.h"

#include "recheck/support/Text.h"

namespace recheck::languages {
namespace {

/// A string literal or block comment that is still open at the end of a line.
/// `closer` is the text that will close it.
struct OpenLiteralOrComment {
  std::string closer;
  bool isLiteral = false;
};

bool consumeThrough(StringRef &text, StringRef closer) {
  size_t at = text.find(closer);
  text = at == StringRef::npos ? "" : text.drop_front(at + closer.size());
  return at != StringRef::npos;
}

/// Moves to just after the next opening quote of the line.
OpenLiteralOrComment findOpenerInIr(StringRef &text) {
  consumeWhile(text, [](char c) { return c != '"' && c != ';'; });
  return text.consume_front("\"") ? OpenLiteralOrComment{"\"", true}
                                  : OpenLiteralOrComment{};
}

/// Moves to just after the next opener of a raw string or a block comment. In
/// C, only these span lines.
OpenLiteralOrComment findOpenerInC(StringRef &text) {
  while (!text.empty() && !text.starts_with("//")) {
    if (text.consume_front("/*"))
      return {"*/", false};
    StringRef word = consumeWhile(text, isWordChar);
    if (llvm::is_contained({"R", "LR", "uR", "UR", "u8R"}, word) &&
        text.consume_front("\"")) {
      auto [delimiter, rest] = text.split('(');
      text = rest;
      return {(")" + delimiter + "\"").str(), true};
    }
    if (!word.empty())
      continue;
    char quote = text.front();
    text = text.drop_front();
    if (quote != '"' && quote != '\'')
      continue;
    while (!text.empty() && text.front() != quote)
      text = text.substr(text.front() == '\\' ? 2 : 1);
    text = text.substr(1);
  }
  return {};
}

} // namespace

void markLiterals(Lines &lines, SourceSyntax syntax) {

  OpenLiteralOrComment open;
  size_t openedAt = 0;
  for (size_t index = 0; index < lines.size(); ++index) {
    StringRef text = lines[index].text;
    // Forget an open string at each `define`. A stray quote in text that is not
    // IR must not make the functions below it count as a string.
    if (syntax == SourceSyntax::IR && text.starts_with("define "))
      open = {};
    while (open.closer.empty() || consumeThrough(text, open.closer)) {
      // Mark the lines only once the literal closes, so that an unclosed quote
      // marks none.
      if (open.isLiteral)
        for (size_t inside = openedAt + 1; inside <= index; ++inside)
          lines[inside].inLiteral = true;
      open = syntax == SourceSyntax::IR ? findOpenerInIr(text)
                                        : findOpenerInC(text);
      openedAt = index;
      if (open.closer.empty())
        break;
    }
  }
}

} // namespace recheck::languages
