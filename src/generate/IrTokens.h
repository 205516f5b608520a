#pragma once

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::generate {

/// Removes a string, a comment, a name with its sigil, or else one character.
inline StringRef consumeIrToken(StringRef &text) {
  size_t size = 1;
  if (text.front() == ';')
    size = text.size();
  else if (text.front() == '"')
    size = std::min(text.find('"', 1), text.size() - 1) + 1;
  else if (languages::isNameChar(text.front()) ||
           StringRef("%@!#").contains(text.front()))
    size = std::min(text.find_if_not(languages::isNameChar, 1), text.size());
  StringRef token = text.take_front(size);
  text = text.drop_front(size);
  return token;
}

inline bool isNumbered(StringRef token, StringRef sigil) {
  return token.consume_front(sigil) && consistsOf(token, isDigit);
}

} // namespace recheck::generate
