#include "recheck/filecheck/Match.h"

#include "recheck/filecheck/Directive.h"

#include "Preflight.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/FileCheck/FileCheck.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

namespace recheck::filecheck {
namespace {

constexpr StringLiteral checksName = "checks";

llvm::FileCheckRequest requestFor(const Call &call) {
  auto refer = [](const std::vector<std::string> &strings) {
    return std::vector<StringRef>(strings.begin(), strings.end());
  };
  llvm::FileCheckRequest request;
  if (!call.defaultPrefix)
    request.CheckPrefixes = refer(call.prefixes);
  request.CommentPrefixes = refer(call.commentPrefixes);
  request.ImplicitCheckNot = refer(call.implicitCheckNot);
  request.GlobalDefines = refer(call.definitions);
  request.NoCanonicalizeWhiteSpace = call.strictWhitespace;
  request.MatchFullLines = call.matchFullLines;
  request.IgnoreCase = call.ignoreCase;
  request.EnableVarScope = call.enableVarScope;
  request.AllowDeprecatedDagOverlap = call.allowDagOverlap;
  request.AllowUnusedPrefixes = true;
  return request;
}

void collect(const llvm::SMDiagnostic &message, void *failures) {
  if (message.getKind() == llvm::SourceMgr::DK_Error)
    static_cast<std::vector<Failure> *>(failures)->push_back(
        {message.getFilename() == checksName
             ? static_cast<unsigned>(message.getLineNo())
             : 0,
         message.getMessage().str()});
}

/// The canonical form of `text`, which lives in `storage`.
StringRef addBuffer(llvm::FileCheck &checker, llvm::SourceMgr &sources,
                    StringRef text, StringRef name,
                    llvm::SmallVectorImpl<char> &storage) {
  StringRef canonical = checker.CanonicalizeFile(
      *llvm::MemoryBuffer::getMemBuffer(text, name,
                                        /*RequiresNullTerminator=*/false),
      storage);
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(canonical, name),
                             llvm::SMLoc());
  return canonical;
}

} // namespace

std::vector<Failure> match(const Call &call, StringRef checks,
                           StringRef input) {
  if (llvm::none_of(
          call.prefixes,
          [&](StringRef prefix) { return hasDirective(checks, prefix); }) &&
      (call.implicitCheckNot.empty() || !call.defaultPrefix))
    return {};
  if (input.empty() && !call.allowEmpty)
    return {{0, "the input is empty"}};
  if (std::optional<Failure> fault = preflight(call, checks))
    return {{fault->line, fault->message, /*isMalformed=*/true}};

  std::vector<Failure> failures;
  llvm::SourceMgr sources;
  sources.setDiagHandler(collect, &failures);
  llvm::FileCheck checker(requestFor(call));
  llvm::SmallString<0> checkStorage;
  llvm::SmallString<0> inputStorage;
  bool isMalformed = checker.readCheckFile(
      sources, addBuffer(checker, sources, checks, checksName, checkStorage));
  bool passed = !isMalformed &&
                checker.checkInput(sources, addBuffer(checker, sources, input,
                                                      "input", inputStorage));
  if (!passed && failures.empty())
    failures.push_back({0, "a pattern is invalid"});
  for (Failure &failure : failures)
    failure.isMalformed = isMalformed;
  return failures;
}

std::vector<Failure> Matcher::match(const Call &call, StringRef checks,
                                    StringRef input) {
  llvm::XXH128_hash_t ofChecks =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(checks));
  llvm::XXH128_hash_t ofInput =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(input));
  Digest digest{ofChecks.low64, ofChecks.high64, ofInput.low64, ofInput.high64};

  std::unique_lock lock(mutex);
  for (const auto &[key, answer] :
       llvm::make_range(answers.equal_range(digest)))
    if (answer.first == call)
      return answer.second;
  lock.unlock();
  std::vector<Failure> failures = filecheck::match(call, checks, input);
  lock.lock();
  answers.emplace(digest, std::pair(call, failures));
  return failures;
}

} // namespace recheck::filecheck
