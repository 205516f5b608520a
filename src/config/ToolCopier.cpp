#include "ToolCopier.h"
#include "FolderInfo.h"

#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace fs = llvm::sys::fs;

namespace recheck::config {
namespace {

using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

/// A script that takes the place of a copied tool in `bin`, if the tool names
/// its libraries by an absolute path. It runs the tool from `libexec` with the
/// copied libraries.
constexpr StringLiteral wrapperScript = R"(#!/bin/sh
top=${0%/*}/..
export LD_LIBRARY_PATH="$top/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$top/libexec/${0##*/}" "$@"
)";

Error cannotSave(StringRef path, std::error_code code) {
  if (!code)
    return Error::success();
  return makeError(ErrorCode::System, commandLine, "cannot save {}: {}", path,
                   code.message());
}

std::string resolved(StringRef path) {
  llvm::SmallString<256> real;
  return fs::real_path(path, real) ? path.str() : real.str().str();
}

} // namespace

Error BaselineToolCopier::copyFile(const std::string &from,
                                   const std::string &to) {
  uint64_t size = 0;
  if (Error error = cannotSave(from, fs::file_size(from, size)))
    return error;
  Expected<bool> isShared = cloneFile(from, to);
  if (!isShared)
    return locate(isShared.takeError(), wholeFile, from);
  (*isShared ? sharedBytes : copiedBytes) += size;
  return Error::success();
}

Expected<std::vector<std::string>>
BaselineToolCopier::findChangingLibraries(const std::string &program,
                                          StringRef searchFirst) {
  llvm::ErrorOr<std::string> ldd = llvm::sys::findProgramByName("ldd");
  if (!ldd)
    return makeError(ErrorCode::MissingTool, commandLine,
                     "cannot find the tools' libraries without 'ldd'");
  ProgramToStart process{*ldd, {"ldd", program}};
  if (!searchFirst.empty())
    process.environment = {"LD_LIBRARY_PATH=" + searchFirst.str()};
  // ldd fails for a script or a static program, which has no libraries.
  Expected<PipelineResult> listing = executor.run({{process}});
  if (!listing)
    return listing.takeError();
  std::vector<std::string> found;
  for (StringRef line : splitLines(listing->output)) {
    auto [name, place] = line.trim().split(" => ");
    if (place == "not found")
      return makeError(ErrorCode::MissingTool, commandLine,
                       "{} needs {}, which is not found", program, name);
    if (place.empty())
      continue;
    std::string path = inRealFolder(place.rsplit(" (").first);
    if (!isWithin(path, target) &&
        llvm::any_of(changingFolders, [&](const std::string &folder) {
          return isWithin(path, folder);
        }))
      found.push_back(std::move(path));
  }
  return found;
}

/// Copies a compiler's own headers. clang and flang look for their own headers
/// relative to their binary.
Error BaselineToolCopier::copyHeaders(StringRef program, StringRef prefix) {
  std::vector<std::string> folders;
  if (program.starts_with("clang"))
    for (const std::string &version : listFolder(inside(prefix, "lib/clang")))
      folders.push_back(version + "/include");
  if (program.starts_with("flang") || program == "bbc")
    folders.push_back(inside(prefix, "include/flang"));
  for (const std::string &folder : folders) {
    if (!fs::is_directory(folder) ||
        fs::exists(target + folder.substr(prefix.size())))
      continue;
    std::error_code code;
    for (fs::recursive_directory_iterator entry(folder, code), end;
         !code && entry != end; entry.increment(code))
      if (const std::string &file = entry->path(); fs::is_regular_file(file))
        if (Error error = copyFile(file, target + file.substr(prefix.size())))
          return error;
    if (code)
      return cannotSave(folder, code);
  }
  return Error::success();
}

Error BaselineToolCopier::copyTool(const std::string &program) {
  std::string real = resolved(program);
  std::string name = filename(real).str();
  StringRef prefix = parent_path(parent_path(real));
  // Libraries under the tool's installation prefix are copied too, unless that
  // prefix is `/usr` or `/`, where they are the system's own.
  if (prefix != "/usr" && prefix != "/")
    changingFolders.insert(prefix.str());

  if (std::string copy = fmt::format("{}/bin/{}", target, name);
      programs.insert(copy).second) {
    if (Error error = copyFile(real, copy))
      return error;
    Expected<std::vector<std::string>> needed = findChangingLibraries(real);
    if (!needed)
      return needed.takeError();
    for (const std::string &library : *needed)
      if (std::string to = fmt::format("{}/lib/{}", target, filename(library));
          libraries.insert(to).second)
        if (Error error = copyFile(library, to))
          return error;
    if (Error error = copyHeaders(name, prefix))
      return error;
  }

  for (const std::string &other : listFolder(parent_path(program)))
    if (std::string link = fmt::format("{}/bin/{}", target, filename(other));
        fs::equivalent(other, real) && !fs::exists(link))
      if (Error error = cannotSave(other, fs::create_link(name, link)))
        return error;
  return Error::success();
}

Error BaselineToolCopier::linkTool(const std::string &program) {
  std::string link = fmt::format("{}/bin/{}", target, filename(program));
  return cannotSave(program, fs::exists(link) ? std::error_code()
                                              : fs::create_link(program, link));
}

Error BaselineToolCopier::wrapTools() {
  std::string real = target + "/libexec";
  if (Error error = cannotSave(real, fs::rename(target + "/bin", real)))
    return error;
  for (const std::string &tool : listFolder(real)) {
    std::string wrapper = fmt::format("{}/bin/{}", target, filename(tool));
    if (Error error = writeScratchFile(wrapper, wrapperScript))
      return error;
    if (Error error = cannotSave(
            wrapper, fs::setPermissions(wrapper, fs::all_read | fs::all_exe |
                                                     fs::owner_write)))
      return error;
  }
  return Error::success();
}

Error BaselineToolCopier::cutTiesToBuild() {
  bool needsWrappers = false;
  for (const std::string &program : programs) {
    // A copy needs a wrapper script if it still loads a library from the build,
    // and also if it cannot find a library that the original found.
    if (auto tied = llvm::expectedToOptional(findChangingLibraries(program));
        tied && tied->empty())
      continue;
    needsWrappers = true;
    Expected<std::vector<std::string>> tied =
        findChangingLibraries(program, target + "/lib");
    if (!tied)
      return tied.takeError();
    if (!tied->empty())
      return makeError(ErrorCode::Unsupported, commandLine,
                       "a copy of {} would still load {}, which a rebuild "
                       "changes",
                       filename(program), tied->front())
          .withHint("link it with a run path that starts with $ORIGIN");
  }
  return needsWrappers ? wrapTools() : Error::success();
}

std::string BaselineToolCopier::describeCost() const {
  constexpr double megabyte = 1e6;
  std::string text = fmt::format(
      "{} and {} {}: {:.1f} MB copied", countOf(programs.size(), "program"),
      libraries.size(), libraries.size() == 1 ? "library" : "libraries",
      static_cast<double>(copiedBytes) / megabyte);
  if (sharedBytes != 0)
    text += fmt::format(", {:.1f} MB shared by reflinks",
                        static_cast<double>(sharedBytes) / megabyte);
  return text;
}

} // namespace recheck::config
