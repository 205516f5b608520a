#include "RunLineOwnership.h"

#include "recheck/support/Text.h"

namespace recheck::engine {
namespace {

using Stage = kinds::RulesForChoosingRunLines::Stage;

/// Whether the RUN line has a form that LLVM's update script accepts, such as a
/// tool piped into FileCheck.
bool hasScriptsShape(const kinds::RulesForChoosingRunLines &rules,
                     const lit::CheckCall &call) {
  StringRef text = call.directive.text;
  if (!call.directive.plainComment || !call.check.inputFile.empty() ||
      call.producers.empty() || !text.contains("FileCheck") ||
      (rules.toolStage == Stage::Only && call.producers.size() > 1))
    return false;
  return !text.starts_with("%if ") ||
         (rules.takesFirstBranch &&
          (call.check.defaultPrefix ||
           text.split("%}").first.contains(call.check.prefixes.back())));
}

} // namespace

const lit::Command *compilerOf(const lit::CheckCall &call) {
  for (const lit::Command &command : llvm::reverse(call.producers))
    if (!command.role.empty())
      return &command;
  return nullptr;
}

bool RunLineOwnership::wantsOwnKind() const {
  return wanted != nullptr && wanted->isOwn();
}

bool RunLineOwnership::isOnlyTried(const lit::CheckCall &call) const {
  return !request.isNew && !request.hasOwnHeader && !isRecorded(call) &&
         !wantsOwnKind() && compilerOf(call) == nullptr &&
         llvm::none_of(call.check.prefixes, [&](StringRef prefix) {
           return generated.contains(prefix);
         });
}

bool RunLineOwnership::hasFrontend(const lit::CheckCall &call) const {
  if (compilerOf(call) == nullptr)
    return request.env.catalog.isFrontendSource(request.test.path);
  return llvm::any_of(call.producers, [&](const lit::Command &command) {
    return request.env.catalog.isFrontend(command);
  });
}

bool RunLineOwnership::scriptTakes(const TestKind &testKind,
                                   const lit::CheckCall &call) const {
  const kinds::RulesForChoosingRunLines &rules = testKind.rulesFor(quirks);
  if (testKind.isOwn() || !hasScriptsShape(rules, call))
    return false;
  StringRef text = call.directive.text;
  const lit::Command &command = rules.toolStage == Stage::Last
                                    ? call.producers.back()
                                    : call.producers.front();
  StringRef name = command.words.front();
  // lit's substitutions turn `%opt` into a path that is not in the RUN line's
  // text, so compare the tool's bare name. The exception is a RUN line that
  // `--generate` names: if that was recorded without lit, it must stay
  // recorded.
  if (request.env.settings.substitutions.hasSuite() && !text.contains(name) &&
      !isRecorded(call))
    name = command.name();
  if (!command.environment.empty() ||
      (command.expect != lit::Command::Expect::Success && !rules.takesNot) ||
      (!call.singlePipeline && !text.starts_with(name)) ||
      (rules.needsSpaceAfterTool && text.starts_with((name + "\t").str())))
    return false;
  if (!rules.starts.empty())
    return startsWithAny(text, rules.starts) &&
           text.rsplit('|').second.ltrim().starts_with("FileCheck ");
  StringRef tool = request.options.tool;
  if (rules.toolOptionReplaces && !tool.empty() && name != tool)
    return false;
  return text.contains(name) && command.role == testKind.tool &&
         (name == tool || name == testKind.tool ||
          request.env.settings.toolRoles.contains(name));
}

bool RunLineOwnership::isRecorded(const lit::CheckCall &call) const {
  return llvm::any_of(call.check.prefixes, [&](const std::string &prefix) {
    return llvm::is_contained(request.options.alsoGenerate, prefix);
  });
}

bool RunLineOwnership::awaitsChecks(const lit::CheckCall &call) const {
  bool lacksChecks = false;
  for (const std::string &prefix : call.check.prefixes) {
    if (!filecheck::hasDirective(request.test.text, prefix))
      lacksChecks = true;
    else if (!generated.contains(prefix))
      return false;
  }
  return lacksChecks && call.check.implicitCheckNot.empty() &&
         !call.check.allowUnusedPrefixes && !call.hypothetical;
}

std::vector<const lit::CheckCall *>
RunLineOwnership::listCandidates(const lit::RunPlan &plan) {
  auto isOurs = [&](const lit::CheckCall &call) {
    return (wanted != nullptr && scriptTakes(*wanted, call)) ||
           isRecorded(call);
  };
  for (const lit::CheckCall &call : plan.calls)
    if (isOurs(call))
      generated.insert_range(call.check.prefixes);

  std::vector<const lit::CheckCall *> candidates;
  for (const lit::CheckCall &call : plan.calls)
    if (call.readsTest() && !call.producers.empty() &&
        (isOurs(call) ? compilerOf(call) != nullptr || !request.env.asScript
                      : mayBeOurs(call)))
      candidates.push_back(&call);
  return candidates;
}

bool RunLineOwnership::mayBeOurs(const lit::CheckCall &call) const {
  if (request.hasOwnHeader || wantsOwnKind())
    return true;
  const lit::Command *compiler = compilerOf(call);
  // Run a line with an unknown `%tool` anyway, so that the error names the
  // substitution.
  if (compiler == nullptr && request.env.asScript)
    return request.takeAll && llvm::any_of(call.producers, [](auto &command) {
             return command.name().starts_with("%");
           });
  // Leave out a RUN line without a known compiler if all its prefixes get
  // checks from other RUN lines. It merely reads those checks.
  if (compiler == nullptr && !request.takeAll &&
      llvm::all_of(call.check.prefixes, [&](StringRef prefix) {
        return generated.contains(prefix);
      }))
    return false;
  bool fitsKind = !request.onlyThatKind || compiler == nullptr ||
                  hasFrontend(call) || compiler->role == wanted->tool;
  return fitsKind && (request.takeAll || awaitsChecks(call));
}

std::vector<const lit::CheckCall *>
RunLineOwnership::findCandidates(const lit::RunPlan &plan) {
  std::vector<const lit::CheckCall *> candidates = listCandidates(plan);
  if (!candidates.empty())
    return candidates;
  // The script of this release would take no RUN line, yet the test has its
  // header. So a later release's script wrote the checks; try its rules.
  quirks.laterRunLines = true;
  return listCandidates(plan);
}

} // namespace recheck::engine
