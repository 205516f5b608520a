#include "Declarations.h"

#include "../common/Labels.h"
#include "IrValues.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/merge/PrefixTable.h"
#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

StringRef symbolAfterSigil(StringRef text) {
  return leadingName(text, "(), \n");
}

/// The pattern for a `declare` line. The numbers of attribute groups and
/// metadata become regexes, since they shift with other functions.
std::string toPattern(StringRef declaration) {
  std::string pattern;
  std::string escaped = filecheck::escape(declaration.str());
  for (StringRef word : llvm::split(escaped, ' ')) {
    if (startsWithAny(word, {"#", "!"}) && consistsOf(word.substr(1), isDigit))
      pattern += (word.take_front() + "{{[0-9]+}}").str();
    else
      pattern += word;
    pattern += ' ';
  }
  pattern.back() = '\n';
  return pattern;
}

/// The patterns for the declarations that function bodies mention: first those
/// above the first definition, and then those below each definition.
std::vector<std::string> findDeclarations(StringRef output) {
  std::vector<StringRef> lines = splitLines(output);
  llvm::StringSet<> mentioned;
  for (StringRef line : lines)
    while (line.starts_with(" ") && line.contains('@')) {
      size_t at = line.find('@');
      mentioned.insert(symbolAfterSigil(line.substr(at + 1)));
      line = line.substr(line.find(' ', at));
    }
  std::vector<std::string> stretches(1);
  for (StringRef line : lines)
    if (line.starts_with("define ") && line.ends_with("{"))
      stretches.emplace_back();
    else if (line.starts_with("declare ") &&
             mentioned.contains(symbolAfterSigil(line.split('@').second)))
      stretches.back() += toPattern(line);
  return stretches;
}

} // namespace

void addDeclarations(StringRef output, OutputUnits &units) {
  std::vector<std::string> stretches = findDeclarations(output);
  stretches.pop_back();
  for (size_t index = 1; index < stretches.size() && index <= units.size();
       ++index)
    units[index - 1].below = std::move(stretches[index]);
}

std::vector<const GeneratedRunLine *>
writeOuterDeclarations(ArrayRef<const GeneratedRunLine *> runs,
                       CheckSlot::Holds side, const SourceWithChecks &context,
                       Lines &out) {
  OutputUnits units;
  for (const GeneratedRunLine *run : runs) {
    std::vector<std::string> stretches = findDeclarations(run->output->text);
    units.push_back({.body = side == CheckSlot::Holds::LeadingGlobals
                                 ? stretches.front()
                                 : stretches.back()});
  }
  std::vector<merge::PrefixTable::Column> columns;
  for (auto [run, unit] : llvm::zip(runs, units))
    columns.push_back({run->prefixes, unit});
  merge::PrefixTable table(std::move(columns),
                           [](const OutputUnit &, const OutputUnit &) {
                             return std::optional<OutputUnit>();
                           });

  Line separator{.text = (context.checkComment + ".").str(),
                 .owner = context.makeOwner(LineOwner::Role::Globals, "", "")};
  std::vector<const GeneratedRunLine *> left = runs.vec();
  for (const merge::PrefixTable::Choice &choice :
       table.choose("", merge::PrefixTable::Strategy::ExactCover)) {
    for (size_t column : table.columnsOf(choice.prefix()))
      left[column] = nullptr;
    if (choice.unit->body.empty())
      continue;
    auto owner =
        context.makeOwner(LineOwner::Role::Globals, "", choice.prefix());
    out.push_back(separator);
    for (StringRef line : splitLines(choice.unit->body))
      out.push_back({.text = fmt::format("{} {}: {}", context.checkComment,
                                         choice.prefix(), line),
                     .owner = owner});
    out.push_back(separator);
  }
  for (auto [run, unit] : llvm::zip(left, units))
    run = unit.body.empty() ? nullptr : run;
  std::erase(left, nullptr);
  return left;
}

} // namespace recheck::formats
