#include "recheck/support/Json.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

namespace recheck::inline support {

Expected<llvm::json::Value> parseJson(StringRef text) {
  constexpr int maxDepth = 64;
  text.consume_front(byteOrderMark);
  int depth = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == '"')
      inString = !inString;
    else if (inString)
      at += c == '\\' ? 1 : 0;
    else if (c == ']' || c == '}')
      --depth;
    else if ((c == '[' || c == '{') && ++depth > maxDepth)
      return makeError(ErrorCode::Limit, unplaced,
                       "it is nested more than {} deep", maxDepth);
  }
  return llvm::json::parse(text);
}

} // namespace recheck::inline support
