#include "recheck/config/SettingsResolver.h"

#include "Configuration.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/YAMLParser.h"

#include <mutex>

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

namespace recheck::config {
namespace {

using Folders = std::vector<std::string>;

constexpr StringLiteral versionFile = "cmake/Modules/LLVMVersion.cmake";

template <typename Value> struct Sourced {
  Value value;
  std::string origin = "default";
};

/// What a folder takes from itself and from the folders above it.
struct Surroundings {
  /// With links resolved, so that all ways to a test lead to the same settings.
  std::string folder;
  /// Null if there is none, or if it has faults.
  std::shared_ptr<const Configuration> configuration;
  Diagnostics faults;
  std::string llvmTree;
  std::string checkout;

  std::string originOf(StringRef key) const {
    if (!configuration || !configuration->lines.contains(key))
      return "default";
    return configuration->path + ":" +
           std::to_string(configuration->lines.find(key)->second);
  }
};

std::string inside(StringRef folder, StringRef name) {
  return (folder.rtrim('/') + "/" + name).str();
}

void lookAround(Surroundings &here, ArrayRef<StringRef> roles) {
  if (std::string path = inside(here.folder, configurationName);
      fs::exists(path)) {
    Expected<Configuration> read = readConfiguration(path, roles);
    here.configuration =
        read ? std::make_shared<Configuration>(std::move(*read)) : nullptr;
    here.faults = toDiagnostics(read.takeError());
  }
  if (fs::exists(inside(here.folder, versionFile)))
    here.checkout = here.llvmTree = here.folder;
  else if (fs::exists(inside(here.folder, ".git")))
    here.checkout = here.folder;
}

StringRef variable(const char *name) { return std::getenv(name); }

Folders splitFolders(StringRef list) {
  if (fs::is_directory(list))
    return {absolutePath(list)};
  Folders folders;
  for (StringRef folder : llvm::split(list, ':'))
    if (!folder.empty())
      folders.push_back(absolutePath(folder));
  return folders;
}

/// Falling back on `PATH` would quietly run the wrong compiler.
Expected<Sourced<Folders>> requireOne(Sourced<Folders> folders, Place place,
                                      StringRef file) {
  if (llvm::any_of(folders.value, [](const std::string &folder) {
        return fs::is_directory(folder);
      }))
    return folders;
  return makeError(Code::MissingTool, place, "there is no folder {}",
                   llvm::join(folders.value, " or "))
      .withHint("build the tools, or name their folder with --llvm-bin")
      .inFile(file);
}

Expected<Sourced<Folders>> toolFoldersAt(const Surroundings &here,
                                         const SettingsFlags &flags) {
  if (!flags.llvmBin.empty())
    return Sourced{splitFolders(flags.llvmBin), "--llvm-bin"};
  if (StringRef list = variable("RECHECK_LLVM_BIN"); !list.empty())
    return requireOne({splitFolders(list), "RECHECK_LLVM_BIN"}, wholeFile,
                      "RECHECK_LLVM_BIN");
  if (const auto &file = here.configuration; file && !file->toolFolders.empty())
    return requireOne({file->toolFolders, here.originOf("llvm-bin")},
                      file->lines.at("llvm-bin"), file->path);
  if (std::string built = inside(here.checkout, "build/bin");
      !here.checkout.empty() && fs::is_directory(built))
    return Sourced<Folders>{{built}, "the checkout"};
  return Sourced<Folders>{};
}

Expected<Sourced<unsigned>> releaseAt(const Surroundings &here,
                                      const SettingsFlags &flags) {
  unsigned release = flags.release;
  if (release != 0)
    return Sourced{release, "--llvm-release"};
  if (StringRef value = variable("RECHECK_LLVM_RELEASE"); !value.empty()) {
    if (value.getAsInteger(10, release))
      return makeError(Code::BadOption, wholeFile,
                       "this must be a number such as 22")
          .inFile("RECHECK_LLVM_RELEASE");
    return Sourced{release, "RECHECK_LLVM_RELEASE"};
  }
  if (here.configuration && here.configuration->release != 0)
    return Sourced{here.configuration->release, here.originOf("llvm-release")};
  if (!here.llvmTree.empty()) {
    std::string path = inside(here.llvmTree, versionFile);
    Expected<std::string> text = readFile(path);
    if (!text)
      return locate(text.takeError(), wholeFile, path);
    StringRef rest =
        StringRef(*text).split("set(LLVM_VERSION_MAJOR").second.ltrim();
    if (!rest.consumeInteger(10, release))
      return Sourced{release, path};
  }
  return Sourced{profiles::defaultRelease};
}

lit::SubstitutionList substitutionsOf(const Configuration &file) {
  lit::SubstitutionList list = file.substitutions;
  // Commands run in a scratch folder, where a relative path leads nowhere.
  list.emplace_back(
      "%{config-dir}",
      replaceAll(quoteForShell(parent_path(file.path)), "%", "%%"));
  // `%lib` must not take the start of `%libdir`.
  std::ranges::stable_sort(list, std::greater(), [](const auto &entry) {
    return entry.first.size();
  });
  return list;
}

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

} // namespace

struct SettingsResolver::State {
  struct Resolved {
    engine::Settings settings;
    Sourced<Folders> toolFolders;
    std::string releaseOrigin;
  };

  const Surroundings &surroundingsOf(StringRef folder);
  Expected<const Resolved *> resolve(const Surroundings &here);

  SettingsFlags flags;
  std::vector<StringRef> roles;
  exec::Executor *executor = nullptr;
  std::mutex mutex;
  std::map<std::string, Surroundings, std::less<>> places;
  std::map<std::string, Resolved> resolved;
  std::map<Folders, std::shared_ptr<exec::Toolchain>> toolchains;
};

const Surroundings &SettingsResolver::State::surroundingsOf(StringRef folder) {
  if (auto known = places.find(folder); known != places.end())
    return known->second;
  Surroundings here;
  if (llvm::SmallString<256> real;
      !fs::real_path(folder, real) && real != folder) {
    here = surroundingsOf(real);
  } else {
    if (StringRef parent = parent_path(folder); !parent.empty())
      here = surroundingsOf(parent);
    here.folder = inside(here.folder, filename(folder).ltrim('/'));
    lookAround(here, roles);
  }
  return places[folder.str()] = std::move(here);
}

Expected<const SettingsResolver::State::Resolved *>
SettingsResolver::State::resolve(const Surroundings &here) {
  if (!here.faults.empty())
    return here.faults.front();
  if (auto known = resolved.find(here.folder); known != resolved.end())
    return &known->second;
  Expected<Sourced<unsigned>> release = releaseAt(here, flags);
  if (!release)
    return release.takeError();
  Expected<Sourced<Folders>> folders = toolFoldersAt(here, flags);
  if (!folders)
    return folders.takeError();

  std::shared_ptr<exec::Toolchain> &toolchain = toolchains[folders->value];
  if (!toolchain)
    toolchain = std::make_shared<exec::Toolchain>(*executor, folders->value,
                                                  flags.binaries);
  engine::Settings settings{.release = release->value, .toolchain = toolchain};
  if (const auto &file = here.configuration) {
    settings.substitutions = substitutionsOf(*file);
    settings.features = file->features;
    settings.toolRoles = file->toolRoles;
  }
  if (const char *list = std::getenv("RECHECK_FEATURES")) {
    llvm::SmallVector<StringRef> names;
    llvm::SplitString(list, names);
    settings.features = {names.begin(), names.end()};
    settings.hasAllFeatures = true;
  }
  return &(resolved[here.folder] = {std::move(settings), std::move(*folders),
                                    release->origin});
}

SettingsResolver::SettingsResolver(SettingsFlags flags,
                                   const profiles::Catalog &catalog,
                                   exec::Executor &executor)
    : state(std::make_unique<State>()) {
  state->flags = std::move(flags);
  state->roles = catalog.tools();
  state->executor = &executor;
}

SettingsResolver::~SettingsResolver() = default;

Expected<const engine::Settings *>
SettingsResolver::settingsFor(StringRef path) {
  std::scoped_lock lock(state->mutex);
  auto resolved =
      state->resolve(state->surroundingsOf(parent_path(absolutePath(path))));
  if (!resolved)
    return resolved.takeError();
  return &(*resolved)->settings;
}

bool SettingsResolver::isExcluded(StringRef path) {
  std::string absolute = absolutePath(path);
  // A path that ends in `..` names no entry of its parent.
  if (filename(absolute) == "..")
    return false;
  std::scoped_lock lock(state->mutex);
  const Surroundings &here = state->surroundingsOf(parent_path(absolute));
  return here.configuration && here.configuration->isExcluded(
                                   inside(here.folder, filename(absolute)));
}

Expected<std::string> SettingsResolver::describe(StringRef path) {
  std::string absolute = absolutePath(path);
  bool excluded = isExcluded(path);
  std::scoped_lock lock(state->mutex);
  const Surroundings &here = state->surroundingsOf(
      fs::is_directory(absolute) ? absolute : parent_path(absolute).str());
  auto found = state->resolve(here);
  if (!found)
    return found.takeError();
  const auto &[settings, toolFolders, releaseOrigin] = **found;
  Configuration file =
      here.configuration ? *here.configuration : Configuration();

  std::string text =
      fmt::format("# For {}{}\n", path, excluded ? ", which is excluded" : "");
  auto show = [&](StringRef key, const auto &value, StringRef origin = "") {
    text += fmt::format("{}: {}  # {}\n", key, value,
                        origin.empty() ? here.originOf(key) : origin.str());
  };
  show("llvm-bin", spellAll("[]", toolFolders.value), toolFolders.origin);
  show("llvm-release", settings.release, releaseOrigin);
  show("exclude", spellAll("[]", file.excludes));
  show("substitutions", spellAll("{}", file.substitutions));
  show("features", spellAll("[]", settings.features),
       settings.hasAllFeatures ? "RECHECK_FEATURES" : "");
  show("tools", spellAll("{}", file.toolRoles));

  std::vector<StringRef> tools = state->roles;
  llvm::append_range(tools, llvm::make_first_range(file.toolRoles));
  for (StringRef tool : tools)
    text += fmt::format("# {} is {}\n", tool,
                        llvm::expectedToOptional(settings.toolchain->find(tool))
                            .value_or("not found"));
  return text;
}

} // namespace recheck::config
