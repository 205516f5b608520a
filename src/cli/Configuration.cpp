#include "recheck/cli/Configuration.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

#include <array>
#include <fnmatch.h>

namespace yaml = llvm::yaml;

namespace recheck {
namespace {

constexpr uint64_t maxSize = 1 << 20;
constexpr StringLiteral quotingHint =
    "indent with spaces, and put quotes around text that starts with % or *";

/// The parser is lazy, so it is read in one pass. Only the first fault is kept:
/// later ones tend to follow from it.
class Reader {
public:
  explicit Reader(StringRef path) : result{.path = path.str()} {}

  Expected<Configuration> read(StringRef text) {
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &mistake, void *self) {
          static_cast<Reader *>(self)->fail(
              mistake.getLineNo(), "this is not YAML: " + mistake.getMessage(),
              quotingHint);
        },
        this);
    yaml::Stream stream(text, sources);
    for (yaml::Document &document : stream)
      forEachEntry(document.getRoot(), [&](StringRef key, yaml::Node *value) {
        readSetting(key, value);
      });
    if (fault)
      return makeError(*fault);
    return std::move(result);
  }

private:
  void readSetting(StringRef key, yaml::Node *value) {
    using Setting = std::pair<StringRef, void (Reader::*)(yaml::Node *)>;
    static constexpr auto settings = std::to_array<Setting>({
        {"llvm-bin", &Reader::readToolFolders},
        {"llvm-release", &Reader::readRelease},
        {"exclude", &Reader::readExcludes},
        {"substitutions", &Reader::readSubstitutions},
        {"features", &Reader::readFeatures},
        {"tools", &Reader::readTools},
    });
    const auto *setting = std::ranges::find(settings, key, &Setting::first);
    if (setting == settings.end())
      return fail(line, "unknown key '" + key + "'",
                  "the keys are " +
                      llvm::join(llvm::make_first_range(settings), ", "));
    if (!result.lines.emplace(key, line).second)
      return fail(line, "'" + key + "' is given twice");
    (this->*setting->second)(value);
  }

  void readToolFolders(yaml::Node *value) {
    forEachItem(value, [&](StringRef folder) {
      llvm::SmallString<256> full;
      llvm::sys::fs::expand_tilde(folder, full);
      llvm::sys::path::make_absolute(llvm::sys::path::parent_path(result.path),
                                     full);
      result.toolFolders.push_back(absolutePath(full));
    });
  }

  void readRelease(yaml::Node *value) {
    if (StringRef(textOf(value)).getAsInteger(10, result.release) ||
        result.release == 0)
      fail(line, "'llvm-release' must be a number such as 22");
  }

  void readExcludes(yaml::Node *value) {
    forEachItem(value, [&](StringRef pattern) {
      if (pattern.starts_with("!") ||
          llvm::is_contained(llvm::split(pattern, '/'), ".."))
        fail(line, "cannot exclude '" + pattern + "'",
             "a pattern can neither start with '!' nor hold '..'");
      result.excludes.push_back(pattern.str());
    });
  }

  void readSubstitutions(yaml::Node *value) {
    forEachEntry(value, [&](StringRef name, yaml::Node *replacement) {
      if (name.size() < 2 || !name.starts_with("%"))
        fail(line, "the name of a substitution must start with '%'",
             "write it in quotes, as in '%" + name.ltrim('%') + "'");
      result.substitutions.emplace_back(name, textOf(replacement));
    });
  }

  void readFeatures(yaml::Node *value) {
    forEachItem(value, [&](StringRef feature) {
      if (feature.find_first_of(", ") != StringRef::npos)
        fail(line, "'" + feature + "' is not the name of one feature",
             "write a list, as in [asserts, zlib]");
      result.features.push_back(feature.str());
    });
  }

  void readTools(yaml::Node *value) {
    std::vector<StringRef> roles = llvmTools();
    forEachEntry(value, [&](StringRef name, yaml::Node *node) {
      std::string role = textOf(node);
      if (!llvm::is_contained(roles, role))
        fail(line, "'" + name + "' cannot act like '" + role + "'",
             "choose one of " + llvm::join(roles, ", "));
      result.toolRoles.emplace(name, role);
    });
  }

  /// A key without a value counts as absent.
  bool isAbsent(const yaml::Node *node) const {
    return fault || node == nullptr || llvm::isa<yaml::NullNode>(node);
  }

  void forEachEntry(yaml::Node *node,
                    function_ref<void(StringRef, yaml::Node *)> visit) {
    if (isAbsent(node))
      return;
    auto *mapping = llvm::dyn_cast<yaml::MappingNode>(node);
    if (mapping == nullptr)
      return fail(lineOf(node), "expected lines of the form 'name: value'");
    llvm::StringSet<> seen;
    for (yaml::KeyValueNode &entry : *mapping) {
      std::string name = textOf(entry.getKey());
      if (!seen.insert(name).second)
        fail(line, "'" + name + "' is given twice");
      visit(name, entry.getValue());
    }
  }

  /// One item may stand for a list.
  void forEachItem(yaml::Node *node, function_ref<void(StringRef)> visit) {
    auto take = [&](yaml::Node *item) {
      if (std::string text = textOf(item); !text.empty())
        visit(text);
    };
    if (auto *list = llvm::dyn_cast_if_present<yaml::SequenceNode>(node))
      for (yaml::Node &item : *list)
        take(&item);
    else
      take(node);
  }

  /// Also moves `line` to the node.
  std::string textOf(yaml::Node *node) {
    if (isAbsent(node))
      return "";
    line = lineOf(node);
    llvm::SmallString<64> storage;
    if (auto *scalar = llvm::dyn_cast<yaml::ScalarNode>(node))
      return scalar->getValue(storage).str();
    if (auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(node))
      return replaceAll(block->getValue().trim(), "\n", " ");
    fail(line, "expected a single value", quotingHint);
    return "";
  }

  unsigned lineOf(const yaml::Node *node) const {
    // An alias, as `*.ll` is, claims the place of the token after it.
    if (const auto *alias = llvm::dyn_cast<yaml::AliasNode>(node))
      return sources.FindLineNumber(
          llvm::SMLoc::getFromPointer(alias->getName().begin()));
    return sources.FindLineNumber(node->getSourceRange().Start);
  }

  void fail(unsigned at, const Twine &message, const Twine &hint = "") {
    if (!fault)
      fault = Diagnostic{Severity::Error, at, message.str(), hint.str()};
  }

  llvm::SourceMgr sources;
  Configuration result;
  unsigned line = 0;
  std::optional<Diagnostic> fault;
};

Expected<std::string> readUnicode(StringRef path) {
  Expected<std::string> bytes = readFile(path, maxSize);
  if (!bytes)
    return bytes;
  std::string text;
  ArrayRef<char> raw(bytes->data(), bytes->size());
  if (!llvm::hasUTF16ByteOrderMark(raw) || raw.size() % 2 != 0 ||
      !llvm::convertUTF16ToUTF8String(raw, text))
    text = std::move(*bytes);
  const llvm::UTF8 *valid = StringRef(text).bytes_begin();
  if (llvm::isLegalUTF8String(&valid, StringRef(text).bytes_end()) == 0 ||
      StringRef(text).contains('\0'))
    return makeError(1 + std::count(StringRef(text).bytes_begin(), valid, '\n'),
                     "the file is not UTF-8", "save it as UTF-8");
  // LLVM's parser counts a byte order mark as indentation.
  StringRef body = text;
  body.consume_front("\xEF\xBB\xBF");
  return replaceAll(body, "\r\n", "\n");
}

/// Whether `pattern` matches the first few of `names`.
bool matchesStart(ArrayRef<StringRef> pattern, ArrayRef<StringRef> names) {
  if (pattern.empty() || names.empty())
    return pattern.empty();
  if (pattern.front() == "**")
    return matchesStart(pattern.drop_front(), names) ||
           matchesStart(pattern, names.drop_front());
  return fnmatch(pattern.front().str().c_str(), names.front().str().c_str(),
                 0) == 0 &&
         matchesStart(pattern.drop_front(), names.drop_front());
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

std::vector<StringRef> llvmTools() {
  std::vector<StringRef> tools;
  for (const Script &script : allScripts())
    if (!llvm::is_contained(tools, script.tool))
      tools.push_back(script.tool);
  return tools;
}

Expected<Configuration> readConfiguration(StringRef path) {
  Expected<std::string> text = readUnicode(path);
  if (!text)
    return locate(text.takeError(), 0, path);
  Expected<Configuration> configuration = Reader(path).read(*text);
  if (!configuration)
    return locate(configuration.takeError(), 0, path);
  return configuration;
}

} // namespace recheck
