#include "Configuration.h"

#include "recheck/lint/Lint.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Glob.h"
#include "recheck/support/Text.h"
#include "recheck/support/Yaml.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <array>

#include <optional>

namespace recheck::config {
namespace {

constexpr uint64_t maxSize = 1 << 20;

/// Reads the YAML of a `.recheck.yaml`. Only the first fault is kept: later
/// ones tend to follow from it.
class ConfigurationReader {
public:
  ConfigurationReader(StringRef path, ArrayRef<StringRef> roles)
      : roles(roles), result{.path = path.str()} {}

  Expected<Configuration> read(const YamlNode &root) {
    for (const YamlNode &entry : entriesOf(root))
      readSetting(entry);
    if (fault)
      return *fault;
    return std::move(result);
  }

private:
  void readSetting(const YamlNode &entry) {
    using Setting =
        std::pair<StringRef, void (ConfigurationReader::*)(const YamlNode &)>;
    static constexpr auto settings = std::to_array<Setting>({
        {"llvm-bin", &ConfigurationReader::readToolFolders},
        {"llvm-release", &ConfigurationReader::readRelease},
        {"exclude", &ConfigurationReader::readExcludes},
        {"substitutions", &ConfigurationReader::readSubstitutions},
        {"features", &ConfigurationReader::readFeatures},
        {"tools", &ConfigurationReader::readTools},
        {"lit", &ConfigurationReader::readLit},
        {"lit-site", &ConfigurationReader::readLitSites},
        {"lit-params", &ConfigurationReader::readLitParameters},
        {"run", &ConfigurationReader::readDefaultRun},
        {"lint-ignore", &ConfigurationReader::readIgnoredRules},
    });
    const auto *setting =
        std::ranges::find(settings, entry.key, &Setting::first);
    if (setting == settings.end())
      return fail(entry.keyLine, "unknown key '" + entry.key + "'",
                  "the keys are " +
                      llvm::join(llvm::make_first_range(settings), ", "));
    result.lines.emplace(entry.key, entry.keyLine);
    (this->*setting->second)(entry);
  }

  std::string fullPath(StringRef path) const {
    llvm::SmallString<256> full;
    llvm::sys::fs::expand_tilde(path, full);
    llvm::sys::path::make_absolute(llvm::sys::path::parent_path(result.path),
                                   full);
    return absolutePath(full);
  }

  void readToolFolders(const YamlNode &value) {
    forEachItem(value, [&](StringRef folder, unsigned /*line*/) {
      result.toolFolders.push_back(fullPath(folder));
    });
  }

  void readLit(const YamlNode &value) {
    std::string text = textOf(value);
    if (llvm::is_contained({"false", "no", "off", "none"}, text))
      result.asksLit = false;
    else if (text != "true")
      result.litProgram = StringRef(text).contains('/') ? fullPath(text) : text;
  }

  void readLitSites(const YamlNode &value) {
    forEachItem(value, [&](StringRef site, unsigned /*line*/) {
      std::string path = fullPath(site);
      bool isFile = llvm::sys::path::filename(path).starts_with("lit.site.");
      result.litSites.push_back(
          isFile ? llvm::sys::path::parent_path(path).str() : path);
    });
  }

  /// Reads `lit-params`: a mapping, or a list of `NAME=VALUE`.
  void readLitParameters(const YamlNode &value) {
    if (value.shape != YamlNode::Shape::Mapping)
      return forEachItem(value, [&](StringRef parameter, unsigned /*line*/) {
        result.litParameters.push_back(parameter.str());
      });
    for (const YamlNode &entry : value.children)
      result.litParameters.push_back(entry.key + "=" + textOf(entry));
  }

  void readDefaultRun(const YamlNode &value) {
    result.defaultRun = textOf(value);
  }

  void readRelease(const YamlNode &value) {
    if (StringRef(textOf(value)).getAsInteger(10, result.release) ||
        result.release == 0)
      fail(value.line, "'llvm-release' must be a number such as 22");
  }

  void readExcludes(const YamlNode &value) {
    forEachItem(value, [&](StringRef pattern, unsigned line) {
      if (pattern.starts_with("!") ||
          llvm::is_contained(llvm::split(pattern, '/'), ".."))
        fail(line, "cannot exclude '" + pattern + "'",
             "a pattern can neither start with '!' nor hold '..'");
      result.excludes.push_back(pattern.str());
    });
  }

  void readSubstitutions(const YamlNode &value) {
    for (const YamlNode &entry : entriesOf(value)) {
      StringRef name = entry.key;
      if (name.size() < 2 || !name.starts_with("%"))
        fail(entry.keyLine, "the name of a substitution must start with '%'",
             "write it in quotes, as in '%" + name.ltrim('%') + "'");
      result.substitutions.emplace_back(name, textOf(entry));
    }
  }

  void readFeatures(const YamlNode &value) {
    forEachItem(value, [&](StringRef feature, unsigned line) {
      if (feature.find_first_of(", ") != StringRef::npos)
        fail(line, "'" + feature + "' is not the name of one feature",
             "write a list, as in [asserts, zlib]");
      result.features.push_back(feature.str());
    });
  }

  void readIgnoredRules(const YamlNode &value) {
    forEachItem(value, [&](StringRef rule, unsigned line) {
      if (!llvm::is_contained(lint::ruleNames, rule))
        fail(line, "'recheck lint' has no rule '" + rule + "'",
             "the rules are " + llvm::join(lint::ruleNames, ", "));
      result.ignoredLintRules.push_back(rule.str());
    });
  }

  void readTools(const YamlNode &value) {

    for (const YamlNode &entry : entriesOf(value)) {
      std::string role = textOf(entry);
      if (!llvm::is_contained(roles, role))
        fail(entry.line, "'" + entry.key + "' cannot act like '" + role + "'",
             "choose one of " + llvm::join(roles, ", "));
      result.toolRoles.emplace(entry.key, role);
    }
  }

  /// The entries of a mapping. A key without a value has no entries.
  ArrayRef<YamlNode> entriesOf(const YamlNode &node) {
    if (node.shape == YamlNode::Shape::Mapping)
      return node.children;
    if (node.shape == YamlNode::Shape::List || !node.text.empty())
      fail(node.line, "expected lines of the form 'name: value'");
    return {};
  }

  /// Visits each item of a list. A single value counts as a list of one.
  void forEachItem(const YamlNode &node,
                   function_ref<void(StringRef, unsigned)> visit) {
    for (const YamlNode &item : node.shape == YamlNode::Shape::List
                                    ? ArrayRef(node.children)
                                    : ArrayRef(node))
      if (std::string text = textOf(item); !text.empty())
        visit(text, item.line);
  }

  std::string textOf(const YamlNode &node) {
    if (node.shape != YamlNode::Shape::Text)
      fail(node.line, "expected a single value");
    return replaceAll(StringRef(node.text).trim('\n'), "\n", " ");
  }

  void fail(unsigned line, const Twine &message, const Twine &hint = "") {
    if (!fault)
      fault = makeError(ErrorCode::BadOption, line, "{}", message.str())
                  .withHint("{}", hint.str());
  }

  ArrayRef<StringRef> roles;
  Configuration result;
  std::optional<Diagnostic> fault;
};

/// Whether the glob `pattern` matches a path or one of its parent folders. Both
/// are split at `/`: `names` are the components of the path.
bool matchesStart(ArrayRef<StringRef> pattern, ArrayRef<StringRef> names) {
  // On a mismatch, backtrack only to the latest `**` and let it match one more
  // component. That is enough, so several `**` do not multiply the work.
  std::optional<std::pair<ArrayRef<StringRef>, ArrayRef<StringRef>>> retry;
  while (!pattern.empty() && !names.empty()) {
    if (StringRef part = pattern.consume_front(); part == "**") {
      retry.emplace(pattern, names);
    } else if (!matchesGlob(part, names.consume_front())) {
      if (!retry)
        return false;
      retry->second.consume_front();
      std::tie(pattern, names) = *retry;
    }
  }
  return pattern.empty();
}

llvm::SmallVector<StringRef> namesIn(StringRef path) {
  llvm::SmallVector<StringRef> names;
  path.split(names, '/', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  llvm::erase(names, ".");
  return names;
}

} // namespace

bool Configuration::isExcluded(StringRef absolute) const {
  if (!absolute.consume_front(llvm::sys::path::parent_path(path)))
    return false;
  llvm::SmallVector<StringRef> names = namesIn(absolute);
  return llvm::any_of(excludes, [&](StringRef text) {
    llvm::SmallVector<StringRef> pattern = namesIn(text);
    if (!text.rtrim('/').contains('/'))
      pattern.insert(pattern.begin(), "**");
    return matchesStart(pattern, names);
  });
}

Expected<Configuration> readConfiguration(StringRef path,
                                          ArrayRef<StringRef> roles) {
  Expected<std::string> text = readFile(path, maxSize);
  if (!text)
    return locate(text.takeError(), wholeFile, path);
  Expected<YamlNode> root = parseYaml(*text);
  if (!root)
    return locate(root.takeError(), wholeFile, path);
  Expected<Configuration> configuration =
      ConfigurationReader(path, roles).read(*root);
  if (!configuration)
    return locate(configuration.takeError(), wholeFile, path);
  return configuration;
}

} // namespace recheck::config
