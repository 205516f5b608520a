#include "Places.h"

namespace recheck::languages {

OldLabelChecks::OldLabelChecks(const SourceWithChecks &context) {
  for (const testfile::Check &check : context.oldChecks.all()) {
    if (check.kind != filecheck::DirectiveKind::Label)
      continue;
    const std::string &function = check.owner->unit.name;
    if (context.optionSpans.at(check.index).enabled)
      lines[function].push_back(check.index);
    else
      handWritten.insert(function);
  }
}

ArrayRef<size_t> OldLabelChecks::linesOf(StringRef function) const {
  auto found = lines.find(function);
  if (found == lines.end())
    return {};
  return found->second;
}

bool isBareComment(const Line &line) {
  return !line.inLiteral && StringRef(line.text).ltrim() == "//";
}

bool isGlobalsSeparator(const Line &line) {
  return !line.inLiteral && StringRef(line.text).ltrim() == "//.";
}

} // namespace recheck::languages
