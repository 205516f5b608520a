#include "recheck/review/Journal.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Machine.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace recheck::review {

DecisionJournal DecisionJournal::load() {
  DecisionJournal journal;
  std::string folder = cacheFolder();
  if (folder.empty())
    return journal;
  journal.path = folder + "/decisions";
  std::string text =
      llvm::expectedToOptional(readFile(journal.path)).value_or("");
  for (StringRef line : splitLines(text)) {
    auto [digits, letter] = line.split(' ');
    if (uint64_t fingerprint = 0; !digits.getAsInteger(16, fingerprint) &&
                                  letter.size() == 1 &&
                                  StringRef("-ar").contains(letter))
      journal.decisions[fingerprint] =
          static_cast<ReviewDecision>(letter.front());
  }
  return journal;
}

ReviewDecision DecisionJournal::find(uint64_t fingerprint) const {
  auto found = decisions.find(fingerprint);
  return found == decisions.end() ? ReviewDecision::None : found->second;
}

Error DecisionJournal::record(ArrayRef<uint64_t> fingerprints,
                              ReviewDecision decision) {
  std::string text;
  for (uint64_t fingerprint : fingerprints)
    if (std::exchange(decisions[fingerprint], decision) != decision)
      text +=
          fmt::format("{:016x} {}\n", fingerprint, static_cast<char>(decision));
  if (text.empty() || path.empty())
    return Error::success();

  std::error_code code =
      fs::create_directories(llvm::sys::path::parent_path(path));
  if (!code) {
    llvm::raw_fd_ostream out(path, code, fs::OF_Append);
    // A full disk may have cut the journal's last line short, so start a new
    // line.
    if (!code)
      (out << '\n' << text).flush();
    code = code ? code : out.error();
    out.clear_error();
  }
  if (!code)
    return Error::success();
  // Report the failure to save only once.
  return makeError(ErrorCode::System, wholeFile,
                   "decisions will not be remembered: {}", code.message())
      .withHint("set XDG_CACHE_HOME to a folder that can be written")
      .inFile(std::exchange(path, {}));
}

} // namespace recheck::review
