#include "Namer.h"

#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {

Namer::Namer(ArrayRef<StringRef> lines) {
  size_t lower = 0;
  for (StringRef line : lines) {
    filecheck::Variables variables;
    if (line.contains("[["))
      variables.add(line);
    taken.insert_range(variables.used);
    for (StringRef name : variables.defined)
      lower += taken.insert(name).second && llvm::none_of(name, isUpper);
  }
  lowerCase = 2 * lower > taken.size();
}

StringRef Namer::nameFor(StringRef hint, StringRef place) {
  std::string &name = given[(hint + " " + place).str()];
  if (!name.empty())
    return name;
  hint = hint.drop_until(llvm::isAlpha).take_front(24);
  std::string stem = hint.empty() ? "value" : hint.str();
  std::replace_if(stem.begin(), stem.end(), std::not_fn(isWordChar), '_');
  stem = lowerCase ? StringRef(stem).lower() : StringRef(stem).upper();
  name = stem;
  while (!taken.insert(name).second)
    name = fmt::format("{}{}", stem, 1 + ++nextNumber[stem]);
  return name;
}

} // namespace recheck::edits::mending
