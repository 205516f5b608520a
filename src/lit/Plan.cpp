#include "recheck/lit/Plan.h"

#include "Dependencies.h"
#include "FileCheckCall.h"
#include "recheck/lit/Conditions.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Footprint.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/Support/Path.h"

namespace recheck::lit {
namespace {

/// Beyond this many `%if` in one line, the later ones stay as lit has them.
constexpr unsigned maxVariedConditions = 6;

/// For a suite that we could not ask, and that seems to set a limit.
constexpr unsigned assumedRecursionLimit = 64;

/// lit substitutes once, unless a configuration above the test says otherwise.
bool suiteMayRecurse(const PlanContext &test) {
  using llvm::sys::path::parent_path;
  for (StringRef folder = parent_path(test.path); !folder.empty();
       folder = parent_path(folder))
    for (StringRef name : {"lit.cfg", "lit.cfg.py", "lit.local.cfg"}) {
      std::string path = fmt::format("{}/{}", folder, name);
      if (test.footprint != nullptr)
        test.footprint->add(path);
      if (auto text = llvm::expectedToOptional(readFile(path));
          text && StringRef(*text).contains("recursiveExpansionLimit"))
        return true;
    }
  return false;
}

/// lit does not run a test that has a condition it cannot read.
Error checkConditions(const Directive &directive) {
  for (StringRef condition : llvm::split(directive.text, ','))
    if (!condition.trim().empty() &&
        !evaluateCondition(condition, [](StringRef) { return Truth(false); }))
      return makeError(Code::BadInput, directive.line,
                       "lit cannot read the condition '{}'", condition.trim());
  return Error::success();
}

class Planner {
public:
  Planner(Substitutions configured, function_ref<bool(StringRef)> holds,
          PlanContext context)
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
      if (int count = 0; std::exchange(allowsRetries, true) ||
                         StringRef(directive.text).getAsInteger(10, count))
        return makeError(Code::BadInput, directive.line,
                         "lit takes one ALLOW_RETRIES line, with a number");
      return Error::success();
    default:
      return checkConditions(directive);
    }
  }

  Plan finish() {
    plan.keepsOrder =
        context.keepsOrder &&
        llvm::any_of(plan.steps, std::mem_fn(&Step::namesTemporary));
    resolveDependencies(plan);
    return std::move(plan);
  }

private:
  /// Adds the line as lit would run it, then each other choice of branches
  /// that leads to a FileCheck call not seen yet.
  Error addRunLine(const Directive &directive) {
    // Counted in the first round.
    unsigned conditions = 0;
    size_t firstRun = plan.calls.size();
    for (unsigned flips = 0; flips < 1U << conditions; ++flips) {
      unsigned remaining = flips;
      Expected<std::string> chosen =
          substitutions.apply(directive.text, [&](StringRef test) {
            if (flips == 0 && conditions < maxVariedConditions)
              ++conditions;
            bool flipped = (remaining & 1) != 0;
            remaining >>= 1;
            return holds(test) != flipped;
          });
      size_t stepsBefore = plan.steps.size();
      size_t runsBefore = plan.calls.size();
      if (Error error =
              chosen ? addCommands(*chosen, directive, firstRun, flips != 0)
                     : chosen.takeError()) {
        if (flips == 0)
          return error;
        // lit would not look into this branch.
        consumeError(std::move(error));
        plan.calls.resize(runsBefore);
      }
      if (flips != 0 && plan.calls.size() == runsBefore)
        plan.steps.resize(stepsBefore);
    }
    return Error::success();
  }

  Error addCommands(StringRef text, const Directive &directive, size_t firstRun,
                    bool hypothetical) {
    Expected<std::vector<Pipeline>> pipelines = parseCommandLine(text);
    if (!pipelines)
      return pipelines.takeError();
    PlanContext here = context;
    for (Pipeline &pipeline : *pipelines) {
      std::vector<Command> &commands = pipeline.commands;
      auto fileCheck = llvm::find_if(commands, isFileCheck);
      bool found = fileCheck != commands.end();
      if (found && fileCheck->expect == Command::Expect::Success) {
        Expected<CheckCall> call = readFileCheckCall(*fileCheck, here);
        if (!call)
          return call.takeError();
        bool repeated =
            hypothetical && llvm::any_of(llvm::drop_begin(plan.calls, firstRun),
                                         [&](const CheckCall &run) {
                                           return run.check == call->check;
                                         });
        call->directive = directive;
        call->step = plan.steps.size();
        call->singlePipeline =
            pipelines->size() == 1 && fileCheck != commands.begin();
        call->hypothetical = hypothetical;
        if (!repeated)
          plan.calls.push_back(std::move(*call));
      }
      if (commands.front().name() == "export")
        here.fileCheckOptions =
            fileCheckOptionsAfter(ArrayRef(commands.front().words).drop_front(),
                                  here.fileCheckOptions);
      // `not FileCheck` is a command like any other.
      if (found && fileCheck->expect == Command::Expect::Success)
        commands.erase(fileCheck, commands.end());
      plan.steps.push_back(
          {std::move(pipeline), directive.line, found, hypothetical});
    }
    if (!hypothetical)
      context = std::move(here);
    return Error::success();
  }

  Substitutions substitutions;
  function_ref<bool(StringRef)> holds;
  PlanContext context;
  bool allowsRetries = false;
  Plan plan;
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
  return name == "FileCheck" || name.starts_with("FileCheck-");
}

Expected<Plan> planRuns(ArrayRef<Directive> directives,
                        const Substitutions &configured,
                        function_ref<bool(StringRef)> holds,
                        const PlanContext &context) {
  Substitutions substitutions = configured;
  // Only the value of a `DEFINE:` can need a second round.
  if (!configured.hasSuite() &&
      llvm::is_contained(
          llvm::map_range(directives, std::mem_fn(&Directive::keyword)),
          Directive::Keyword::Define) &&
      suiteMayRecurse(context))
    substitutions.setRecursionLimit(assumedRecursionLimit);
  Planner planner(std::move(substitutions), holds, context);
  for (const Directive &directive : directives)
    if (Error error = planner.add(directive))
      return error;
  return planner.finish();
}

bool Step::namesTemporary() const {
  return StringRef(describe(pipeline.commands)).contains("%t");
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

void forEachCommand(Plan &plan, function_ref<void(Command &)> visit) {
  for (Step &step : plan.steps)
    llvm::for_each(step.pipeline.commands, visit);
  for (CheckCall &call : plan.calls)
    llvm::for_each(call.producers, visit);
}

std::string describe(ArrayRef<Command> commands) {
  std::string text;
  for (const Command &command : commands) {
    if (!text.empty())
      text += " | ";
    if (command.expect != Command::Expect::Success)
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
