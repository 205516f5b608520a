#include "recheck/filecheck/Match.h"

#include "Preflight.h"
#include "Risk.h"
#include "recheck/filecheck/Directive.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Isolation.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/FileCheck/FileCheck.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

namespace recheck::filecheck {
namespace {

constexpr StringLiteral checksName = "checks";

llvm::FileCheckRequest requestFor(const CallOptions &call) {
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

struct FileCheckFailureCollector {
  std::vector<Failure> failures;
  /// If set, FileCheck's input, which `collect` blanks at the first failure.
  llvm::SmallVectorImpl<char> *inputToWipe = nullptr;
};

void collect(const llvm::SMDiagnostic &message, void *context) {
  if (message.getKind() != llvm::SourceMgr::DK_Error)
    return;
  auto &[failures, inputToWipe] =
      *static_cast<FileCheckFailureCollector *>(context);
  failures.push_back({message.getFilename() == checksName
                          ? static_cast<unsigned>(message.getLineNo())
                          : 0,
                      message.getMessage().str()});
  // Blank the input, since FileCheck cannot be told to stop. It goes on to look
  // for a "possible intended match", which takes half a minute for a line of
  // 2,000 characters, but it skips blanks.
  if (inputToWipe != nullptr && failures.size() == 1)
    std::fill(inputToWipe->begin(), inputToWipe->end() - 1, ' ');
}

/// Adds `text` to `sources` with its whitespace canonicalized, as FileCheck
/// does on reading a file. The result points into `storage`.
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

/// Runs LLVM's FileCheck library in this process. A failure has no message if
/// the library printed it instead.
std::vector<Failure> runLibrary(const CallOptions &call, StringRef checks,
                                StringRef input, bool stopsAtFirst,
                                std::vector<MatchedLines> *hits) {
  FileCheckFailureCollector collector;
  llvm::SourceMgr sources;
  sources.setDiagHandler(collect, &collector);
  llvm::FileCheckRequest request = requestFor(call);
  request.Verbose = hits != nullptr;
  llvm::FileCheck checker(request);
  std::vector<llvm::FileCheckDiag> events;
  llvm::SmallString<0> checkStorage;
  llvm::SmallString<0> inputStorage;
  bool isMalformed = checker.readCheckFile(
      sources, addBuffer(checker, sources, checks, checksName, checkStorage));
  input = addBuffer(checker, sources, input, "input", inputStorage);
  collector.inputToWipe = stopsAtFirst ? &inputStorage : nullptr;
  bool passed =
      !isMalformed &&
      checker.checkInput(sources, input, hits != nullptr ? &events : nullptr);
  std::vector<Failure> failures = std::move(collector.failures);
  for (const llvm::FileCheckDiag &event : events)
    if (event.MatchTy == llvm::FileCheckDiag::MatchFoundAndExpected &&
        event.Note.empty() && event.CheckTy != llvm::Check::CheckEOF)
      hits->push_back({sources.FindLineNumber(event.CheckLoc),
                       event.InputStartLine, event.InputEndLine});
  if (!passed && failures.empty())
    failures.push_back({0, ""});
  for (Failure &failure : failures)
    failure.isMalformed = isMalformed;
  return failures;
}

std::string encode(ArrayRef<Failure> failures,
                   const std::vector<MatchedLines> *hits) {
  std::string text;
  for (const MatchedLines &hit :
       hits == nullptr ? ArrayRef<MatchedLines>() : ArrayRef(*hits))
    text += fmt::format("hit {} {} {}\n", hit.check, hit.first, hit.last);
  for (const Failure &failure : failures)
    text += fmt::format("{} {:d} {}\n", failure.line, failure.isMalformed,
                        replaceAll(failure.message, "\n", " "));
  return text;
}

std::vector<Failure> decode(StringRef text, std::vector<MatchedLines> *hits) {
  std::vector<Failure> failures;
  for (StringRef line : splitLines(text)) {
    if (hits != nullptr && line.consume_front("hit")) {
      MatchedLines &hit = hits->emplace_back();
      for (unsigned *number : {&hit.check, &hit.first, &hit.last})
        (line = line.ltrim()).consumeInteger(10, *number);
      continue;
    }
    Failure &failure = failures.emplace_back();
    line.consumeInteger(10, failure.line);
    failure.isMalformed = line.starts_with(" 1");
    failure.message = line.substr(3);
  }
  return failures;
}

/// Parses an error that the library printed, such as `checks:12:5: error:
/// undefined variable: N`.
Failure readPrinted(StringRef printed) {
  auto [place, rest] = printed.split("error: ");
  Failure failure{
      0, rest.empty() ? "a pattern is invalid" : consumeLine(rest).str(),
      /*isMalformed=*/true};
  if (place.consume_front(checksName) && place.consume_front(":"))
    place.consumeInteger(10, failure.line);
  return failure;
}

/// Empties the lines of `checks` that mention none of the FileCheck call's
/// prefixes. In a test with many RUN lines, those are nearly all.
std::string withoutOtherLines(const CallOptions &call, StringRef checks) {
  std::vector<size_t> starts;
  for (const std::string &prefix : call.prefixes)
    for (size_t at = checks.find(prefix); at != StringRef::npos;
         at = checks.find(prefix, checks.find('\n', at)))
      starts.push_back(checks.rfind('\n', at) + 1);
  llvm::sort(starts);
  std::string text;
  size_t done = 0;
  for (size_t start : starts) {
    if (start < done)
      continue;
    text.append(checks.slice(done, start).count('\n'), '\n');
    done = std::min(checks.find('\n', start), checks.size() - 1) + 1;
    text += checks.slice(start, done);
  }
  return text;
}

Expected<std::vector<Failure>> run(const CallOptions &call, StringRef file,
                                   StringRef input,
                                   std::chrono::seconds timeout,
                                   bool stopsAtFirst,
                                   std::vector<MatchedLines> *hits = nullptr) {
  std::string checks = withoutOtherLines(call, file);
  if (interruptPending())
    return makeError(ErrorCode::Interrupted, unplaced, "interrupted");
  if (llvm::none_of(
          call.prefixes,
          [&](StringRef prefix) { return hasDirective(checks, prefix); }) &&
      (call.implicitCheckNot.empty() || !call.defaultPrefix))
    return std::vector<Failure>();
  if (input.empty() && !call.allowEmpty)
    return std::vector<Failure>{{0, "the input is empty"}};
  std::vector<DirectiveWithLineNumber> directives = directivesOf(call, checks);
  if (std::optional<Failure> fault = preflight(call, directives))
    return std::vector<Failure>{
        {fault->line, fault->message, /*isMalformed=*/true}};

  std::vector<Failure> failures;
  PipelineResult result;
  if (!needsIsolation(call, directives, input)) {
    failures = runLibrary(call, checks, input, stopsAtFirst, hits);
  } else {
    auto task = [&] {
      return encode(runLibrary(call, checks, input, stopsAtFirst, hits), hits);
    };
    if (Error error = runIsolated("FileCheck", task, timeout).moveInto(result))
      return error;
    if (ExitStatus status = result.statuses.front(); !status.succeeded())
      return makeError(ErrorCode::ToolCrashed, unplaced, "'FileCheck' {}",
                       status.describe());
    failures = decode(result.output, hits);
  }
  for (Failure &failure : failures)
    if (failure.message.empty())
      failure = readPrinted(result.errors);
  return failures;
}

} // namespace

Expected<std::vector<Failure>> match(const CallOptions &call, StringRef checks,
                                     StringRef input,
                                     std::chrono::seconds timeout,
                                     std::vector<MatchedLines> *hits) {
  return run(call, checks, input, timeout, /*stopsAtFirst=*/false, hits);
}

Expected<std::optional<Failure>> Matcher::firstFailure(const CallOptions &call,
                                                       StringRef checks,
                                                       StringRef input) const {
  Expected<std::vector<Failure>> failures =
      run(call, checks, input, timeout, /*stopsAtFirst=*/true);
  if (!failures)
    return failures.takeError();
  return failures->empty() ? std::nullopt
                           : std::optional(std::move(failures->front()));
}

Expected<std::vector<Failure>>
Matcher::match(const CallOptions &call, StringRef checks, StringRef input) {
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
  Expected<std::vector<Failure>> failures =
      filecheck::match(call, checks, input, timeout);
  lock.lock();
  if (failures)
    answers.emplace(digest, std::pair(call, *failures));
  return failures;
}

} // namespace recheck::filecheck
