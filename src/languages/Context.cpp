#include "recheck/languages/Context.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/languages/mir/MirSyntax.h"

namespace recheck::languages {
namespace {

/// Whether only comments stand in `lines` before `function` is defined.
bool opensWithDefinitionOf(StringRef function, ArrayRef<Line> lines) {
  lines = lines.drop_while([](const Line &line) {
    StringRef text = StringRef(line.text).ltrim();
    return text.empty() || text.front() == ';' || text.front() == '#' ||
           text == "---";
  });
  if (lines.empty())
    return false;
  IrDefinitionFinder reader;
  std::optional<IrDefineLine> definition = reader.read(lines.front().text);
  return definition ? definition->name() == function
                    : parseMirName(lines.front().text) == function;
}

} // namespace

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
    if (check.kind == filecheck::DirectiveKind::Label)
      labels[check.owner->unit.name] = check.index;
}

std::optional<size_t> OldChecks::findLabel(StringRef unit) const {
  auto label = labels.find(unit);
  return label == labels.end() ? std::nullopt : std::optional(label->second);
}

bool SourceWithChecks::wantsExtra(StringRef function) const {
  if (!followsScript || options.allFunctions)
    return true;
  // LLVM's script would skip this function, so regenerate it only if it already
  // has a `-LABEL`. A label above the definition is hand-written and stays. But
  // a script that checks globals would remove that label, so then the function
  // does need new checks.
  std::optional<size_t> label = oldChecks.findLabel(function);
  return label && (quirks.script.checksGlobals ||
                   !opensWithDefinitionOf(function, lines.drop_front(*label)));
}

} // namespace recheck::languages
