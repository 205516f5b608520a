#include "Reduce.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/lit/JoinedRunLine.h"
#include "recheck/support/Machine.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

namespace recheck::generate {
namespace {

/// A reduced module may send the compiler into an endless loop. So each try
/// gets `timeoutFactor` times as long as the whole module takes, plus
/// `timeoutMargin`.
constexpr int timeoutFactor = 10;
constexpr std::chrono::seconds timeoutMargin{5};

/// Turns llvm-reduce's log into progress. The log has a line that starts with
/// `***` for each delta pass, and the passes are repeated in rounds.
class ReductionLog {
public:
  ReductionLog(size_t passCount, std::string resultPath,
               const ProgressCallback &showProgress)
      : passCount(std::max<size_t>(passCount, 1)),
        resultPath(std::move(resultPath)), showProgress(showProgress) {}

  void read(StringRef piece) {
    text += piece;
    size_t started = StringRef("\n" + text).count("\n*** ");
    if (started == std::exchange(passesStarted, started) || !showProgress)
      return;
    std::string best =
        llvm::expectedToOptional(readFile(resultPath)).value_or("");
    showProgress(
        static_cast<double>((started - 1) % passCount) /
            static_cast<double>(passCount),
        fmt::format("reducing, round {}{}", ((started - 1) / passCount) + 1,
                    best.empty() ? ""
                                 : fmt::format(", {} lines left",
                                               llvm::count(best, '\n'))));
  }

  StringRef lastLine() const {
    StringRef all = StringRef(text).rtrim();
    return all.substr(all.rfind('\n') + 1);
  }

private:
  size_t passCount;
  std::string resultPath;
  const ProgressCallback &showProgress;
  std::string text;
  size_t passesStarted = 0;
};

/// A compiler's message for a comment: without addresses, and with nothing that
/// lit or FileCheck would take for a directive.
std::string asProse(StringRef message) {
  message.consume_front("LLVM ERROR: ");
  std::string prose;
  for (StringRef word : llvm::split(message, ' ')) {
    if (word.starts_with("0x"))
      continue;
    prose += prose.empty() ? "" : " ";
    for (auto [index, c] : llvm::enumerate(word)) {
      bool endsKeyword = c == ':' && index > 0 && !isLower(word[index - 1]) &&
                         word[index - 1] != ':' &&
                         !word.substr(index).starts_with("::");
      prose += endsKeyword ? " :" : std::string(1, c);
    }
  }
  return printable(prose);
}

} // namespace

Expected<std::string> reduceModule(StringRef module,
                                   const ReductionSymptom &symptom,
                                   const CompilersForNewTest &compilers,
                                   const ProgressCallback &showProgress) {
  Expected<PipelineResult> listing =
      compilers.attempt({"llvm-reduce", "--print-delta-passes"}, "");
  if (!listing)
    return listing.takeError();
  std::string passes = listing->output + listing->errors;
  std::string input = compilers.scratchPath("large.ll");
  std::string result = compilers.scratchPath("reduced.ll");
  ReductionLog log(StringRef(passes).split(" MIR:").first.count("\n  "), result,
                   showProgress);
  if (Error error = writeScratchFile(input, module))
    return error;

  auto start = std::chrono::steady_clock::now();
  if (Error error = shows(symptom, module, compilers).takeError())
    return error;
  auto timeout = std::chrono::ceil<std::chrono::seconds>(
      ((std::chrono::steady_clock::now() - start) * timeoutFactor) +
      timeoutMargin);

  ToolCall call{"llvm-reduce", input, "-o", result, "--test=" + ownProgram()};
  ToolCall arguments{symptomCommand.str(), std::to_string(timeout.count()),
                     // The `crash=` and `other=` keep these arguments from
                     // being empty, since llvm-reduce would drop an empty one.
                     "crash=" + symptom.crash, "other=" + symptom.otherProgram};
  for (const std::string &word :
       llvm::concat<const std::string>(arguments, symptom.call))
    call.push_back("--test-arg=" + word);
  Expected<ExitStatus> status =
      compilers.runForLong(call, [&](StringRef piece) {
        log.read(piece);
        return true;
      });
  if (!status)
    return status.takeError();
  if (!status->succeeded())
    return makeError(ErrorCode::ToolFailed, wholeFile, "llvm-reduce {}: {}",
                     status->describe(), log.lastLine());
  return readFile(result);
}

int checkSymptom(ArrayRef<std::string> arguments) {
  unsigned seconds = 0;
  if (arguments.size() < 5 || !llvm::to_integer(arguments[0], seconds))
    return 2;
  ReductionSymptom symptom{
      .call = arguments.drop_front(3).drop_back(),
      .crash = StringRef(arguments[1]).split('=').second.str(),
      .otherProgram = StringRef(arguments[2]).split('=').second.str()};
  exec::ProcessExecutor executor;
  exec::Toolchain toolchain(executor, {});
  auto compilers = llvm::expectedToOptional(CompilersForNewTest::create(
      toolchain, executor, std::chrono::seconds(seconds)));
  auto module = llvm::expectedToOptional(readFile(arguments.back()));
  if (!compilers || !module)
    return 2;
  return llvm::expectedToOptional(shows(symptom, *module, *compilers)) == true
             ? 0
             : 1;
}

std::string expectCrash(const ReductionSymptom &symptom, StringRef runLines,
                        StringRef module, const RunLineRecipe &recipe) {
  std::string text = runLines.str();
  if (!StringRef(symptom.message).starts_with("LLVM ERROR") &&
      containsAny(symptom.message, {"Assertion", "UNREACHABLE"}))
    text += "; REQUIRES: asserts\n";
  text += fmt::format(
      "; XFAIL: *\n\n"
      "; FIXME: {} crashes on this test with \"{}\"\n"
      "; After the fix, delete this comment and the line that expects a "
      "failure,\n"
      "; and run 'recheck --adopt' on the test to generate its checks.\n\n",
      recipe.testsOpt() ? "opt" : "llc", asProse(symptom.message));

  std::vector<std::string> prefixes;
  for (StringRef line : splitLines(runLines))
    for (const lit::ShellToken &prefix :
         lit::JoinedRunLine(line).findPrefixes())
      prefixes.emplace_back(prefix.text);
  if (prefixes.empty())
    prefixes.emplace_back("CHECK");
  // Add a label check that will pass, so that lit reports an unexpected pass
  // once the crash is gone.
  bool isChecked = false;
  for (StringRef line : splitLines(module)) {
    text += line.str() + "\n";
    std::optional<languages::IrDefineLine> definition =
        languages::parseDefinition(line);
    if (definition && !std::exchange(isChecked, true))
      for (const std::string &prefix : prefixes)
        text += fmt::format("; {}-LABEL: {}\n", prefix,
                            definition->spelling.trim('"'));
  }
  return text;
}

} // namespace recheck::generate
