#include "recheck/lit/RunPlan.h"

#include "FileCheckCall.h"
#include "Origins.h"
#include "Plain.h"
#include "recheck/lit/Conditions.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/Support/Path.h"

namespace recheck::lit {
namespace {

/// The most `%if` conditions of one RUN line for which both branches are
/// explored. Later conditions take only the branch that lit would take.
constexpr unsigned maxVariedConditions = 6;

/// The `recursiveExpansionLimit` that we assume for a suite that we could not
/// ask, and whose configuration seems to set one.
constexpr unsigned assumedRecursionLimit = 64;

/// Whether a lit configuration above the test mentions
/// `recursiveExpansionLimit`. Without that, lit substitutes only once.
bool suiteMayRecurse(const FileCheckOptionSources &test) {
  using llvm::sys::path::parent_path;
  for (StringRef folder = parent_path(test.path); !folder.empty();
       folder = parent_path(folder))
    for (StringRef name : {"lit.cfg", "lit.cfg.py", "lit.local.cfg"}) {
      std::string path = fmt::format("{}/{}", folder, name);
      if (test.dependencies != nullptr)
        test.dependencies->add(path);
      if (auto text = llvm::expectedToOptional(readFile(path));
          text && StringRef(*text).contains("recursiveExpansionLimit"))
        return true;
    }
  return false;
}

/// Fails on a malformed condition, since lit does not run a test that has one.
Error checkConditions(const Directive &directive) {
  for (StringRef condition : llvm::split(directive.text, ','))
    if (!condition.trim().empty() &&
        !evaluateCondition(condition,
                           [](StringRef) { return ConditionValue(false); }))
      return makeError(ErrorCode::BadInput, directive.line,
                       "lit cannot read the condition '{}'", condition.trim());
  return Error::success();
}

/// The error for `word`, a substitution that we have not made. If lit does not
/// know it either, the user needs to hear where to define it.
Diagnostic describeLeftToLit(StringRef word) {
  StringRef name = findUnknownSubstitution(word);
  if (name.empty() || name == "%T" || name.starts_with("%{readfile:"))
    return makeError(ErrorCode::Unsupported, unplaced, "the substitution '{}'",
                     word);
  return unknownSubstitution(name);
}

class RunPlanBuilder {
public:
  RunPlanBuilder(Substitutions configured, function_ref<bool(StringRef)> holds,
                 FileCheckOptionSources context)
      : substitutions(std::move(configured)), holds(holds),
        context(std::move(context)) {}

  Error add(const Directive &directive) {
    switch (directive.keyword) {
    case Directive::Keyword::Run:
      return locate(addRunLine(directive), directive.line);
    case Directive::Keyword::Define:
    case Directive::Keyword::Redefine:
      return substitutions.define(directive);
    case Directive::Keyword::AllowRetries:
      if (int count = 0; std::exchange(plan.allowsRetries, true) ||
                         StringRef(directive.text).getAsInteger(10, count))
        return makeError(ErrorCode::BadInput, directive.line,
                         "lit takes one ALLOW_RETRIES line, with a number");
      return Error::success();
    default:
      return checkConditions(directive);
    }
  }

  RunPlan finish() {
    traceInputs(plan);
    return std::move(plan);
  }

private:
  /// Adds the line as lit would run it, then each other choice of branches
  /// that leads to a FileCheck call not seen yet.
  Error addRunLine(const Directive &directive) {
    // The number of `%if` conditions on the line. The first iteration counts
    // them, and the later ones try each other combination of branches.
    unsigned conditions = 0;
    size_t firstCall = plan.calls.size();
    for (unsigned flips = 0; flips < 1U << conditions; ++flips) {
      unsigned remaining = flips;
      std::string leftToLit;
      Expected<std::string> chosen = substitutions.apply(
          directive.text,
          [&](StringRef test) {
            if (flips == 0 && conditions < maxVariedConditions)
              ++conditions;
            bool flipped = (remaining & 1) != 0;
            remaining >>= 1;
            return holds(test) != flipped;
          },
          &leftToLit);
      if (flips != 0) {
        addOtherBranch(llvm::expectedToOptional(std::move(chosen)).value_or(""),
                       directive, firstCall);
        continue;
      }
      if (!chosen)
        return chosen.takeError();
      addTakenBranch(*chosen, leftToLit, directive);
    }
    return Error::success();
  }

  void addTakenBranch(StringRef text, StringRef leftToLit,
                      const Directive &directive) {
    size_t stepsBefore = plan.steps.size();
    Error error = addCommands(text, directive, std::nullopt);
    // If the RUN line cannot be parsed, record it as one command that has only
    // its first word, the program's name.
    if (error && plan.steps.size() == stepsBefore)
      plan.steps.push_back(
          {{{Command{{text.take_until(isBlank).str()}}}}, directive.line});
    if (!leftToLit.empty()) {
      consumeError(std::move(error));
      error = describeLeftToLit(leftToLit);
    }
    // Python matches a suite's patterns against characters, and we match them
    // against bytes. So only Python knows that `\bopt` does not match after an
    // accented letter.
    if (!error && substitutions.hasSuite() && !llvm::isASCII(directive.text))
      error = makeError(ErrorCode::Unsupported, unplaced,
                        "a character outside ASCII");
    for (Diagnostic &obstacle :
         toDiagnostics(locate(std::move(error), directive.line)))
      plan.obstacles.push_back(std::move(obstacle));
  }

  /// Adds a `%if` branch that lit would not take. Leaves out a branch that has
  /// no new FileCheck call, or that recheck's shell cannot run, since lit would
  /// not run it either.
  void addOtherBranch(StringRef text, const Directive &directive,
                      size_t firstCall) {
    size_t stepsBefore = plan.steps.size();
    size_t callsBefore = plan.calls.size();
    if (errorToBool(addCommands(text, directive, firstCall)))
      plan.calls.resize(callsBefore);
    if (plan.calls.size() == callsBefore)
      plan.steps.resize(stepsBefore);
  }

  /// Adds as much of a RUN line as can be parsed. The error says what keeps
  /// recheck's shell from running the line. `firstCall` is set for a `%if`
  /// branch that lit would not take, and is the index of the line's first
  /// FileCheck call.
  Error addCommands(StringRef text, const Directive &directive,
                    std::optional<size_t> firstCall) {
    Expected<std::vector<Pipeline>> pipelines = parseCommandLine(text);
    if (!pipelines)
      return pipelines.takeError();
    std::string construct = findUnplainSyntax(text);
    Diagnostics mistakes;
    FileCheckOptionSources here = context;
    bool hasCall = false;
    for (Pipeline &pipeline : *pipelines) {
      if (construct.empty())
        construct = findUnplainCommand(pipeline);
      std::vector<Command> &commands = pipeline.commands;
      if (commands.front().name() == "export")
        here.fileCheckOptions =
            fileCheckOptionsAfter(ArrayRef(commands.front().words).drop_front(),
                                  here.fileCheckOptions);
      // Only a FileCheck that must pass counts as a FileCheck call.
      // `not FileCheck` is run like any other command.
      auto fileCheck = llvm::find_if(commands, isFileCheck);
      bool isCall = fileCheck != commands.end() &&
                    fileCheck->expect == Command::Expect::Success;
      if (isCall) {
        bool isWholeLine = pipelines->size() == 1 && commands.size() > 1;
        llvm::append_range(mistakes,
                           toDiagnostics(addCall(*fileCheck, directive, here,
                                                 isWholeLine, firstCall)));
        commands.erase(fileCheck, commands.end());
      }
      hasCall |= isCall;
      if (construct.empty() && hasCall &&
          (pipeline.then == Pipeline::Then::IfFailed ||
           pipeline.then == Pipeline::Then::Always))
        construct = "a command that runs although FileCheck has failed";
      plan.steps.push_back(
          {std::move(pipeline), directive.line, isCall, firstCall.has_value()});
    }
    if (!firstCall)
      context = std::move(here);
    // If the RUN line has a construct that recheck's shell lacks, report only
    // that. What looks like a mistake in such a line may be our misreading of
    // it.
    if (!construct.empty())
      return makeError(ErrorCode::Unsupported, unplaced, "{}", construct);
    return toError(mistakes);
  }

  Error addCall(const Command &fileCheck, const Directive &directive,
                const FileCheckOptionSources &here, bool isWholeLine,
                std::optional<size_t> firstCall) {
    Expected<filecheck::CallOptions> check = readFileCheckCall(fileCheck, here);
    if (!check)
      return check.takeError();
    if (!firstCall || llvm::none_of(llvm::drop_begin(plan.calls, *firstCall),
                                    [&](const CheckCall &known) {
                                      return known.check == *check;
                                    }))
      plan.calls.push_back({.directive = directive,
                            .check = std::move(*check),
                            .program = fileCheck.words.front(),
                            .step = plan.steps.size(),
                            .singlePipeline = isWholeLine,
                            .hypothetical = firstCall.has_value()});
    return Error::success();
  }

  Substitutions substitutions;
  function_ref<bool(StringRef)> holds;
  FileCheckOptionSources context;
  RunPlan plan;
};

std::string describe(const Redirect &redirect) {
  std::string target = quoteForShell(spellPlaceholders(redirect.target));
  if (redirect.mode == Redirect::Mode::Read)
    return "< " + target;
  std::string text =
      redirect.descriptor == 1 ? "" : std::to_string(redirect.descriptor);
  if (redirect.mode == Redirect::Mode::Duplicate)
    return text + ">&" + target;
  return text + (redirect.mode == Redirect::Mode::Append ? ">> " : "> ") +
         target;
}

} // namespace

bool isFileCheck(const Command &command) {
  StringRef name = command.name();
  return name == "FileCheck" || name == "filecheck" ||
         name.starts_with("FileCheck-");
}

Expected<RunPlan> planRuns(ArrayRef<Directive> directives,
                           const Substitutions &configured,
                           function_ref<bool(StringRef)> holds,
                           const FileCheckOptionSources &context) {
  Substitutions substitutions = configured;
  // If lit was not asked about the suite, look for a `recursiveExpansionLimit`,
  // but only if the test has a `DEFINE:`. No other substitution can need a
  // second round of expansion.
  if (!configured.hasSuite() &&
      llvm::is_contained(
          llvm::map_range(directives, std::mem_fn(&Directive::keyword)),
          Directive::Keyword::Define) &&
      suiteMayRecurse(context))
    substitutions.setRecursionLimit(assumedRecursionLimit);
  RunPlanBuilder planner(std::move(substitutions), holds, context);
  for (const Directive &directive : directives)
    if (Error error = planner.add(directive))
      return error;
  return planner.finish();
}

bool CheckCall::readsTest() const {
  return check.checkFile == placeholder::source ||
         (!part.empty() && StringRef(check.checkFile).ends_with(part));
}

StringRef CheckCall::otherCheckFile() const {
  return readsTest() ? "" : StringRef(check.checkFile);
}

StringRef CheckCall::checkedPart() const {
  return check.checkFile == placeholder::source ? "" : StringRef(part);
}

void forEachCommand(RunPlan &plan, function_ref<void(Command &)> visit) {
  for (PipelineToRun &step : plan.steps)
    llvm::for_each(step.pipeline.commands, visit);
  for (CheckCall &call : plan.calls)
    llvm::for_each(call.producers, visit);
}

std::string describe(ArrayRef<Command> commands) {
  std::string text;
  for (const Command &command : commands) {
    if (!text.empty())
      text += " | ";
    if (command.expect == Command::Expect::Failure ||
        command.expect == Command::Expect::Crash)
      text +=
          command.expect == Command::Expect::Crash ? "not --crash " : "not ";
    for (const std::string &word : command.words)
      text += quoteForShell(spellPlaceholders(word)) + " ";
    for (const Redirect &redirect : command.redirects)
      text += describe(redirect) + " ";
    text.pop_back();
  }
  return text;
}

} // namespace recheck::lit
