#include "Description.h"

#include "recheck/support/Terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

namespace recheck::config {
namespace {

std::string spell(const std::string &text) {
  return '"' + llvm::yaml::escape(text, /*EscapePrintable=*/false) + '"';
}

template <typename Name>
std::string spell(const std::pair<Name, std::string> &entry) {
  return spell(entry.first) + ": " + spell(entry.second);
}

template <typename Items>
std::string spellAll(StringRef brackets, const Items &items) {
  std::vector<std::string> words;
  for (const auto &item : items)
    words.push_back(spell(item));
  return brackets.front() + llvm::join(words, ", ") + brackets.back();
}

/// Describes what lit says about a folder, as YAML comments.
std::string describeSuite(const LitAnswerForFolder &folder) {
  if (folder.failure)
    return fmt::format("# {}: {}\n", folder.failure->file,
                       folder.failure->message);
  std::string text = fmt::format(
      "# lit has loaded the suite {}{}\n#   features: {}\n#   suffixes: {}\n",
      spell(folder.suiteName),
      folder.unsupported ? ", in which the folder is unsupported" : "",
      spellAll("[]", folder.setup->features), spellAll("[]", folder.suffixes));
  for (const lit::SuiteSubstitution &rule : *folder.setup->rules)
    text +=
        fmt::format("#   {} becomes {}\n", printable(rule.pattern.pattern()),
                    printable(rule.replacement));
  return text;
}

} // namespace

std::string describeSettings(const FolderSettings &found,
                             ArrayRef<StringRef> roles) {
  const auto &[here, settings, toolFolders, releaseOrigin, lit, suite] = found;
  Configuration file =
      here.configuration ? *here.configuration : Configuration();

  std::string text;
  auto show = [&](StringRef key, const auto &value, StringRef origin = "") {
    text +=
        fmt::format("{}: {}  # {}\n", key, value,
                    origin.empty() ? found.here.originOf(key) : origin.str());
  };
  show("llvm-bin", spellAll("[]", toolFolders.value), toolFolders.origin);
  show("llvm-release", settings.release, releaseOrigin);
  show("exclude", spellAll("[]", file.excludes));
  show("substitutions", spellAll("{}", file.substitutions));
  bool isListed = std::getenv("RECHECK_FEATURES") != nullptr;
  show("features", spellAll("[]", isListed ? settings.features : file.features),
       isListed ? "RECHECK_FEATURES" : "");
  show("tools", spellAll("{}", file.toolRoles));
  const auto &[call, litOrigin] = lit;
  show("lit", call.program.empty() ? "false" : spell(call.program), litOrigin);
  show("lit-site", spellAll("[]", file.litSites));
  show("lit-params", spellAll("[]", call.parameters));
  show("run", spell(settings.defaultRun),
       settings.defaultRun == file.defaultRun ? "" : "--run");
  show("lint-ignore", spellAll("[]", file.ignoredLintRules));
  if (suite != nullptr)
    text += describeSuite(*suite);

  std::vector<StringRef> tools = roles;
  llvm::append_range(tools, llvm::make_first_range(file.toolRoles));
  for (StringRef tool : tools)
    text += fmt::format("# {} is {}\n", tool,
                        llvm::expectedToOptional(settings.toolchain->find(tool))
                            .value_or("not found"));
  return text;
}

} // namespace recheck::config
