#include "recheck/languages/Context.h"

namespace recheck::languages {

bool isCheckOf(const Line &line, const PrefixSet &prefixes) {
  if (!line.owner || line.inLiteral || !prefixes.contains(line.owner->prefix))
    return false;
  std::optional<filecheck::Directive> check =
      filecheck::parseComment(line.text);
  return check && !check->literal && check->prefix == line.owner->prefix;
}

OldChecks::OldChecks(ArrayRef<Line> lines, const PrefixSet &prefixes)
    : checks(testfile::findChecks(lines)) {
  std::erase_if(checks, [&](const testfile::Check &check) {
    return !check.standsAlone || check.literal ||
           !prefixes.contains(check.prefix);
  });
  for (const testfile::Check &check : checks)
    if (check.kind == filecheck::Kind::Label)
      labelled.insert(check.owner->unit.name);
}

} // namespace recheck::languages
