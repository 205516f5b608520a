#include "recheck/kinds/clang/Places.h"

namespace recheck {

Labels::Labels(ArrayRef<Run> runs, const Context &context) {
  // Assembly may decorate a name.
  llvm::StringMap<StringRef> decorated;
  for (const Run &run : runs)
    if (run.kind->traits.id == KindId::Asm)
      for (const Unit &unit : run.units)
        decorated[unquoteName(unit.label)] = unit.name;

  for (const CheckLine &check : context.existing.all()) {
    if (check.suffix != "LABEL")
      continue;
    std::string function = functionInLabel(check.pattern);
    if (auto unit = decorated.find(function); unit != decorated.end())
      function = unit->second;
    if (context.optionSpans.at(check.index).enabled)
      lines[function].push_back(check.index);
    else
      handWritten.insert(function);
  }
}

ArrayRef<size_t> Labels::linesOf(StringRef function) const {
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

} // namespace recheck
