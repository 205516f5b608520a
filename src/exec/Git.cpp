#include "recheck/exec/Git.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace recheck::exec {
namespace {

StringRef consumeField(StringRef &listing) {
  auto [field, rest] = listing.split('\0');
  listing = rest;
  return field;
}

/// Parses the output of `git diff --raw -z`. Each entry is `:old-mode new-mode
/// old-blob new-blob status`, and one path or two.
std::vector<GitDiffEntry> parseListing(StringRef listing) {
  std::vector<GitDiffEntry> entries;
  while (!listing.empty()) {
    llvm::SmallVector<StringRef, 5> fields;
    consumeField(listing).substr(1).split(fields, ' ');
    fields.resize(5);
    GitDiffEntry entry;
    if (fields[4].starts_with("R"))
      entry.oldPath = consumeField(listing);
    entry.path = consumeField(listing);
    entry.oldBlob = fields[0].starts_with("100") ? fields[2] : "";
    entry.newBlob = fields[1].starts_with("100") ? fields[3] : "";
    entries.push_back(std::move(entry));
  }
  return entries;
}

/// The nearest folder at or above `path` that has a `.git`; empty if none does.
StringRef workTreeOf(StringRef path) {
  while (!path.empty() && !llvm::sys::fs::exists(path + "/.git"))
    path = llvm::sys::path::parent_path(path);
  return path;
}

/// A `GIT_WORK_TREE=` setting, if git needs one. In a linked work tree, git
/// gives a hook `GIT_DIR` alone. After a `cd` in the hook, git would then take
/// the new folder for the top of the work tree.
std::vector<std::string> locateWorkTree() {
  StringRef gitFolder = std::getenv("GIT_DIR");
  if (gitFolder.empty() || std::getenv("GIT_WORK_TREE") != nullptr)
    return {};
  std::string here = inRealFolder("_");
  StringRef top = workTreeOf(here);
  std::string link =
      llvm::expectedToOptional(readFileStart((top + "/.git").str(), PATH_MAX))
          .value_or("");
  llvm::SmallString<256> linked =
      StringRef(link).split("gitdir:").second.trim();
  if (linked.empty())
    linked = ".git";
  llvm::sys::path::make_absolute(top, linked);
  if (top.empty() || !llvm::sys::fs::equivalent(linked, gitFolder))
    return {};
  return {("GIT_WORK_TREE=" + top).str()};
}

/// Takes the output of `cat-file --batch` as it comes. For each blob, git
/// prints a line that ends in its size, then its contents and a line feed.
struct BlobReader {
  /// Takes the next piece of git's output. Gives false if git lacks the blob,
  /// or prints more blobs than it was asked for.
  bool read(StringRef piece) {
    while (!piece.empty()) {
      if (remaining != 0) {
        readContents(piece);
        continue;
      }
      bool isComplete = piece.contains('\n');
      text += consumeLine(piece);
      if (!isComplete)
        break;
      if (index == count ||
          StringRef(text).rsplit(' ').second.getAsInteger(10, remaining))
        return false;
      ++remaining;
      text.clear();
    }
    return true;
  }

  void readContents(StringRef &piece) {
    StringRef part = piece.take_front(remaining);
    piece = piece.drop_front(part.size());
    remaining -= part.size();
    if (keeps != false)
      text += part.drop_back(remaining == 0 ? 1 : 0);
    if (!keeps && (remaining == 0 || text.size() >= startSize))
      keeps = !isWanted || isWanted(text);
    if (remaining != 0)
      return;
    if (std::exchange(keeps, {}) == true)
      use(index, std::move(text));
    text = {};
    ++index;
  }

  function_ref<void(size_t, std::string)> use;
  function_ref<bool(StringRef)> isWanted;
  size_t startSize;
  size_t count;
  /// The blob that is being read: its index, how many of its bytes are still to
  /// come, and the bytes read so far.
  size_t index = 0;
  size_t remaining = 0;
  std::string text;
  std::optional<bool> keeps;
};

} // namespace

Expected<std::string> Git::run(std::vector<std::string> arguments,
                               const ProcessOptions &options,
                               std::vector<Redirect> redirects) const {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("git");
  if (!program)
    return makeError(ErrorCode::MissingTool, commandLine,
                     "{} needs git, which is not on PATH", option);
  arguments.insert(arguments.begin(), {"git", "--literal-pathspecs"});
  Expected<PipelineResult> result =
      executor.run({{ProgramToStart{*program, std::move(arguments),
                                    locateWorkTree(), std::move(redirects)}},
                    options});
  if (!result)
    return result.takeError();
  if (StringRef errors = result->errors; !result->statuses[0].succeeded())
    return makeError(ErrorCode::System, commandLine, "cannot read {}: {}",
                     subject, consumeLine(errors));
  return std::move(result->output);
}

Expected<std::string> Git::feed(StringRef input,
                                std::vector<std::string> arguments,
                                const ProcessOptions &options) const {
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  std::string request = scratch->path() + "/request";
  if (Error error = writeScratchFile(request, input))
    return error;
  return run(std::move(arguments), options, {{.target = request}});
}

Error Git::forEachBlob(ArrayRef<StringRef> blobs,
                       function_ref<void(size_t, std::string)> use,
                       function_ref<bool(StringRef)> isWanted,
                       size_t startSize) const {
  BlobReader reader{use, isWanted, startSize, blobs.size()};
  auto read = [&](StringRef piece) { return reader.read(piece); };
  if (blobs.empty())
    return Error::success();
  if (Error error =
          feed(llvm::join(blobs, "\n") + "\n",
               {"cat-file", "--batch", "--buffer"}, {.onOutput = read})
              .takeError())
    return error;
  if (reader.index < blobs.size())
    return makeError(ErrorCode::ToolFailed, commandLine,
                     "git lacks the object {}", blobs[reader.index]);
  return Error::success();
}

Expected<std::vector<GitDiffEntry>>
Git::diff(ArrayRef<std::string> options, ArrayRef<std::string> paths) const {
  // These options undo what a user's configuration could change.
  std::vector<std::string> arguments{
      "diff", "--raw", "-z", "--no-abbrev", "--no-relative", "--no-color"};
  llvm::append_range(arguments, options);
  arguments.emplace_back("--");
  llvm::append_range(arguments, paths);
  Expected<std::string> listing = run(std::move(arguments));
  if (!listing)
    return listing.takeError();
  if (listing->starts_with("::"))
    return makeError(ErrorCode::BadOption, commandLine,
                     "{} compares two revisions, but got more", option);
  return parseListing(*listing);
}

Error Git::requireKnown(ArrayRef<std::string> paths, StringRef range) const {
  for (const std::string &path : paths) {
    if (llvm::sys::fs::exists(path))
      continue;
    Expected<std::string> changed =
        run({"diff", "--name-only", range.str(), "--", path});
    if (!changed)
      return changed.takeError();
    if (changed->empty())
      return makeError(ErrorCode::BadOption, commandLine,
                       "'{}' is neither in the work tree nor among the changes",
                       path)
          .withHint("if it is a revision, write {}={}", option, path);
  }
  return Error::success();
}

Error Git::requireVisible(ArrayRef<std::string> paths) const {
  if (paths.empty())
    return Error::success();
  Expected<std::string> way = wayToTop();
  if (!way)
    return way.takeError();
  std::string existing;
  for (const std::string &path : paths) {
    llvm::SmallString<256> real;
    if (llvm::sys::fs::real_path(path, real))
      continue;
    if (StringRef top = workTreeOf(real);
        !top.empty() && !llvm::sys::fs::equivalent(top, *way + "."))
      return makeError(ErrorCode::BadOption, commandLine,
                       "'{}' lies in another repository, {}, whose changes {} "
                       "does not see",
                       path, top, option)
          .withHint("run recheck in that folder");
    existing += path + '\0';
  }
  // `git check-ignore` exits with 1 if none of the paths is ignored.
  if (auto ignored = llvm::expectedToOptional(
          feed(existing,
               {"--no-literal-pathspecs", "check-ignore", "-z", "--stdin"})))
    return makeError(ErrorCode::BadOption, commandLine,
                     "git ignores '{}', so {} does not see its changes",
                     StringRef(*ignored).split('\0').first, option);
  return Error::success();
}

Expected<std::string> Git::orEmptyTree(StringRef revision) const {
  if (revision != "HEAD" ||
      !errorToBool(run({"rev-parse", "--verify", "-q", "HEAD"}).takeError()))
    return revision.str();
  Expected<std::string> tree = run({"hash-object", "-t", "tree", "/dev/null"});
  if (!tree)
    return tree;
  return StringRef(*tree).rtrim().str();
}

Expected<std::string> Git::wayToTop() const {
  Expected<std::string> way = run({"rev-parse", "--show-cdup"});
  if (!way)
    return way;
  return StringRef(*way).rtrim().str();
}

} // namespace recheck::exec
