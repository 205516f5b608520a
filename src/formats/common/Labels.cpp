#include "Labels.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::formats {

StringRef leadingName(StringRef text, StringRef enders) {
  if (text.starts_with("\"") || text.starts_with("'"))
    return text.take_front(text.find(text.front(), 1)).drop_front();
  // Skip over each `{{regex}}` in the name, since it may contain characters
  // that would otherwise end the name.
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("{{"))
      at = std::min(text.find("}}", at), text.size());
    else if (enders.contains(text[at]))
      return text.take_front(at);
  }
  return text;
}

std::string symbolInLabel(StringRef pattern) {
  if (pattern.starts_with("{{^"))
    pattern = pattern.split("}}").second;
  std::string plain = replaceAll(pattern, "{{[^@]+}}", "");
  StringRef text = plain;
  // In a label of IR, the name follows the `@`. A label of assembly ends in
  // `:`, and an `@` in it is part of a decorated name, so it is not cut there.
  if (!text.starts_with("\"") && !text.ends_with(":") && text.contains('@'))
    text = text.split('@').second;
  return languages::unquoteName(leadingName(text, ":(\" "));
}

} // namespace recheck::formats
