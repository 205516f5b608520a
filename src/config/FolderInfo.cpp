#include "FolderInfo.h"

#include "recheck/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <array>

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

namespace recheck::config {
namespace {

constexpr StringLiteral versionFile = "cmake/Modules/LLVMVersion.cmake";
constexpr StringLiteral ofCheckout = "the checkout";

constexpr std::array<StringLiteral, 4> suiteFiles{
    "lit.cfg.py", "lit.cfg", "lit.site.cfg.py", "lit.site.cfg"};

bool startsSuite(StringRef folder) {
  return llvm::any_of(suiteFiles, [&](StringRef name) {
    return fs::exists(inside(folder, name));
  });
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

/// Whether `folder` is the top of a build or an installation, and not its
/// `bin`.
bool hasToolsOnlyInBin(const std::string &folder) {
  auto hasTool = [](const std::string &where) {
    return llvm::any_of(
        std::array{"/FileCheck", "/clang", "/llc", "/opt"},
        [&](const char *tool) { return fs::can_execute(where + tool); });
  };
  return !hasTool(folder) && hasTool(folder + "/bin");
}

/// Fails unless at least one of the tool `folders` is usable. Falling back on
/// `PATH` would quietly run the wrong compiler.
Expected<ValueWithOrigin<Folders>> requireOne(ValueWithOrigin<Folders> folders,
                                              DiagnosticPlace place,
                                              StringRef file) {
  if (!folders.value.empty() && llvm::all_of(folders.value, hasToolsOnlyInBin))
    return makeError(ErrorCode::MissingTool, place, "{} has no tools of LLVM",
                     folders.value.front())
        .withHint("name {}/bin", folders.value.front())
        .inFile(file);
  if (llvm::any_of(folders.value, [](const std::string &folder) {
        return fs::is_directory(folder);
      }))
    return folders;
  return makeError(ErrorCode::MissingTool, place, "there is no folder {}",
                   llvm::join(folders.value, " or "))
      .withHint("build the tools, or name their folder with --llvm-bin")
      .inFile(file);
}

ValueWithOrigin<std::string> litProgramAt(const InheritedFolderInfo &here,
                                          const CommandLineSettings &flags,
                                          exec::Toolchain &toolchain) {
  auto find = [&](StringRef name) {
    return llvm::expectedToOptional(toolchain.find(name));
  };
  // If the lit that the user named is not found, return its name anyway.
  // Starting it fails later, with an error that names it.
  if (!flags.lit.empty())
    return {find(flags.lit).value_or(absolutePath(flags.lit)), "--lit"};
  if (!flags.asksLit)
    return {"", "--no-lit"};
  if (const auto &file = here.configuration; file && !file->asksLit)
    return {"", here.originOf("lit")};
  if (const auto &file = here.configuration; file && !file->litProgram.empty())
    return {find(file->litProgram).value_or(file->litProgram),
            here.originOf("lit")};
  if (std::optional<std::string> program = find("llvm-lit"))
    return {*program};
  return {find("lit").value_or("")};
}

} // namespace

std::string InheritedFolderInfo::originOf(StringRef key) const {
  if (!configuration || !configuration->lines.contains(key))
    return "default";
  return configuration->path + ":" +
         std::to_string(configuration->lines.find(key)->second);
}

std::string inside(StringRef folder, StringRef name) {
  return (folder.rtrim('/') + "/" + name).str();
}

bool isWithin(StringRef path, StringRef top) {
  return inside(path, "").starts_with(inside(top, ""));
}

bool hasLitConfiguration(StringRef folder) {
  return startsSuite(folder) || fs::exists(inside(folder, "lit.local.cfg")) ||
         fs::exists(inside(folder, "lit.local.cfg.py"));
}

void lookAround(InheritedFolderInfo &here, ArrayRef<StringRef> roles) {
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
  here.inSuite = here.inSuite || startsSuite(here.folder) ||
                 (here.configuration && !here.configuration->litSites.empty());
}

Expected<ValueWithOrigin<Folders>>
toolFoldersAt(const InheritedFolderInfo &here,
              const CommandLineSettings &flags) {
  if (!flags.llvmBin.empty())
    return requireOne({splitFolders(flags.llvmBin), "--llvm-bin"}, wholeFile,
                      "--llvm-bin");
  if (StringRef list = variable("RECHECK_LLVM_BIN"); !list.empty())
    return requireOne({splitFolders(list), "RECHECK_LLVM_BIN"}, wholeFile,
                      "RECHECK_LLVM_BIN");
  if (const auto &file = here.configuration; file && !file->toolFolders.empty())
    return requireOne({file->toolFolders, here.originOf("llvm-bin")},
                      file->lines.at("llvm-bin"), file->path);
  if (std::string built = inside(here.checkout, "build/bin");
      !here.checkout.empty() && fs::is_directory(built))
    return ValueWithOrigin<Folders>{{built}, ofCheckout.str()};
  return ValueWithOrigin<Folders>{};
}

Expected<ValueWithOrigin<unsigned>>
releaseAt(const InheritedFolderInfo &here, const CommandLineSettings &flags) {
  unsigned release = flags.release;
  if (release != 0)
    return ValueWithOrigin{release, "--llvm-release"};
  if (StringRef value = variable("RECHECK_LLVM_RELEASE"); !value.empty()) {
    if (value.getAsInteger(10, release))
      return makeError(ErrorCode::BadOption, wholeFile,
                       "this must be a number such as 22")
          .inFile("RECHECK_LLVM_RELEASE");
    return ValueWithOrigin{release, "RECHECK_LLVM_RELEASE"};
  }
  if (here.configuration && here.configuration->release != 0)
    return ValueWithOrigin{here.configuration->release,
                           here.originOf("llvm-release")};
  if (!here.llvmTree.empty()) {
    std::string path = inside(here.llvmTree, versionFile);
    Expected<std::string> text = readFile(path);
    if (!text)
      return locate(text.takeError(), wholeFile, path);
    StringRef rest =
        StringRef(*text).split("set(LLVM_VERSION_MAJOR").second.ltrim();
    if (!rest.consumeInteger(10, release))
      return ValueWithOrigin{release, path};
  }
  return ValueWithOrigin{kinds::defaultRelease};
}

ValueWithOrigin<LitInvocation>
litCallAt(const InheritedFolderInfo &here, const CommandLineSettings &flags,
          const ValueWithOrigin<Folders> &toolFolders,
          exec::Toolchain &toolchain) {
  auto [program, origin] = litProgramAt(here, flags, toolchain);
  LitInvocation call{.program = program,
                     .toolFolders = toolFolders.value,
                     .prefersToolFolders = toolFolders.origin != ofCheckout};
  if (here.configuration) {
    call.sites = here.configuration->litSites;
    call.parameters = here.configuration->litParameters;
  }
  llvm::append_range(call.parameters, flags.litParameters);
  for (StringRef folder : toolFolders.value)
    call.builds.push_back(parent_path(folder.rtrim('/')).str());
  if (!here.checkout.empty())
    call.builds.push_back(inside(here.checkout, "build"));
  return {std::move(call), origin};
}

} // namespace recheck::config
