#include "Namer.h"

#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {

CaptureNamer::CaptureNamer(ArrayRef<StringRef> lines, PrefixSet prefixes)
    : names(std::move(prefixes)) {
  filecheck::MentionedVariables variables;
  for (StringRef line : lines)
    if (line.contains("[["))
      variables.add(line);
  int lead = 0;
  for (StringRef name :
       llvm::concat<StringRef>(variables.defined, variables.used))
    if (names.take(name))
      lead += llvm::any_of(name, isUpper) ? -1 : 1;
  lowerCase = lead > 0;
}

StringRef CaptureNamer::nameFor(StringRef hint, StringRef place) {
  std::string &name = given[(hint + " " + place).str()];
  if (!name.empty())
    return name;
  hint = hint.drop_until(llvm::isAlpha).take_front(24);
  std::string stem = hint.empty() ? "value" : hint.str();
  std::replace_if(stem.begin(), stem.end(), std::not_fn(isWordChar), '_');
  stem = lowerCase ? StringRef(stem).lower() : StringRef(stem).upper();
  return name = names.takeNumbered(stem);
}

} // namespace recheck::edits::mending
