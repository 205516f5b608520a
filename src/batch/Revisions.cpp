#include "recheck/batch/Revisions.h"

#include "Git.h"
#include "PassedOver.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

namespace recheck::batch {
namespace {

constexpr size_t filesAtOnce = 64;

struct Entry {
  RevisedFile file;
  /// Empty if that side has no regular file.
  std::string oldBlob;
  std::string newBlob;
};

StringRef consumeField(StringRef &listing) {
  auto [field, rest] = listing.split('\0');
  listing = rest;
  return field;
}

/// Each is `:old-mode new-mode old-blob new-blob status`, and one path or two.
std::vector<Entry> parseListing(StringRef listing) {
  std::vector<Entry> entries;
  while (!listing.empty()) {
    llvm::SmallVector<StringRef, 5> fields;
    consumeField(listing).drop_front().split(fields, ' ');
    fields.resize(5);
    Entry entry;
    if (fields[4].starts_with("R"))
      entry.file.oldPath = consumeField(listing);
    entry.file.path = consumeField(listing);
    entry.oldBlob = fields[0].starts_with("100") ? fields[2] : "";
    entry.newBlob = fields[1].starts_with("100") ? fields[3] : "";
    if (llvm::none_of(llvm::split(entry.file.path, '/'), isNeverATest))
      entries.push_back(std::move(entry));
  }
  return entries;
}

/// Fills each text with the blob that it is paired with.
Error readBlobs(const Git &git,
                ArrayRef<std::pair<StringRef, std::string *>> wanted) {
  std::string request;
  for (StringRef blob : llvm::make_first_range(wanted))
    request += blob.str() + "\n";
  Expected<std::string> answer =
      git.feed(request, {"cat-file", "--batch", "--buffer"});
  if (!answer)
    return answer.takeError();
  StringRef rest = *answer;
  for (auto [blob, text] : wanted) {
    size_t size = 0;
    if (consumeLine(rest).rsplit(' ').second.getAsInteger(10, size))
      return makeError(Code::ToolFailed, commandLine, "git lacks the object {}",
                       blob);
    *text = rest.take_front(size);
    rest = rest.substr(size + 1);
  }
  return Error::success();
}

/// `top` leads to the work tree, if that is the new side.
Expected<std::vector<RevisedFile>>
readFiles(const Git &git, ArrayRef<Entry> entries,
          const std::optional<std::string> &top) {
  std::vector<RevisedFile> files(entries.size());
  std::vector<std::pair<StringRef, std::string *>> wanted;
  for (auto [entry, file] : llvm::zip_equal(entries, files)) {
    file = entry.file;
    if (!entry.oldBlob.empty())
      wanted.emplace_back(entry.oldBlob, &file.before);
    if (entry.newBlob.empty())
      continue;
    if (!top)
      wanted.emplace_back(entry.newBlob, &file.after);
    else if (Error error = readFile(*top + file.path).moveInto(file.after))
      return locate(std::move(error), wholeFile, *top + file.path);
  }
  if (Error error = readBlobs(git, wanted))
    return error;
  return files;
}

} // namespace

Error forEachRevised(StringRef range, ArrayRef<std::string> paths,
                     exec::Executor &executor,
                     function_ref<void(ArrayRef<RevisedFile>)> use) {
  if (range.empty() || range.starts_with("-"))
    return makeError(Code::BadOption, commandLine, "'{}' is not a revision",
                     range)
        .withHint("give BASE, BASE..HEAD or BASE...HEAD");
  Git git{executor, "--git", "the revisions"};
  // Outside a repository, `git diff` would compare two files.
  std::optional<std::string> top;
  if (Error error = git.wayToTop().moveInto(top))
    return error;
  // `git diff` compares with the work tree if it is given only one commit.
  if (containsAny(range, {"..", "^!", "^-"}))
    top.reset();

  // The options undo what a user's configuration could change. A test that is
  // renamed and regenerated may keep few of its lines.
  std::vector<std::string> arguments{
      "diff", "--raw",         "-z",         "--no-abbrev", "-M20%",
      "-l0",  "--no-relative", "--no-color", range.str(),   "--"};
  llvm::append_range(arguments, paths);
  Expected<std::string> listing = git.run(std::move(arguments));
  if (!listing)
    return listing.takeError();
  std::vector<Entry> entries = parseListing(*listing);
  for (ArrayRef<Entry> rest = entries; !rest.empty();) {
    ArrayRef<Entry> some = rest.take_front(filesAtOnce);
    rest = rest.drop_front(some.size());
    Expected<std::vector<RevisedFile>> files = readFiles(git, some, top);
    if (!files)
      return files.takeError();
    use(*files);
  }
  return Error::success();
}

} // namespace recheck::batch
