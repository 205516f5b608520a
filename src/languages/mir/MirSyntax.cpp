#include "recheck/languages/mir/MirSyntax.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::languages {

StringRef parseMirName(StringRef line) {
  line = line.ltrim(' ');
  if (!line.consume_front("name:"))
    return "";
  line = line.ltrim(' ');
  if (line.starts_with("'") || line.starts_with("\""))
    return line.take_front(line.rfind(line.front())).substr(1);
  return line.take_until([](char c) { return isBlank(c) || c == ','; });
}

bool isPlainMirName(StringRef name) {
  return consistsOf(name, [](char c) { return isNameChar(c) && c != '$'; });
}

bool isMirBlockLabel(StringRef line) {
  line = line.ltrim(' ');
  return line.consume_front("bb.") && !line.empty() && isDigit(line.front()) &&
         line.ends_with(":");
}

} // namespace recheck::languages
