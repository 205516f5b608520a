#include "Selection.h"

#include "recheck/support/Text.h"

namespace recheck::engine {
namespace {

using Stage = profiles::RunLineRules::Stage;

/// The last stage that is a compiler.
const lit::Command *compilerOf(const lit::CheckCall &call) {
  for (const lit::Command &command : llvm::reverse(call.producers))
    if (!command.role.empty())
      return &command;
  return nullptr;
}

/// Whether the script would look at the RUN line at all.
bool hasScriptsShape(const profiles::RunLineRules &rules,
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

class Selector {
public:
  explicit Selector(const SelectionRequest &request)
      : request(request), catalog(request.bench.catalog),
        wanted(request.profile), quirks(request.quirks) {}

  Expected<Selection> select(Execution &execution, Diagnostics &diagnostics) {
    std::vector<const lit::CheckCall *> candidates =
        findCandidates(execution.plan());
    // If the script takes no line, a later one must have written the checks.
    if (candidates.empty()) {
      quirks.laterRunLines = true;
      candidates = findCandidates(execution.plan());
    }
    for (auto [call, output] :
         llvm::zip(candidates, execution.run(candidates))) {
      if (output->failure.empty())
        add(*call, *output);
      else if (call->hypothetical)
        diagnostics.push_back(makeNote(
            call->directive.line,
            "a '%if' branch that lit would not take here is left as it is: {}",
            output->failure.front().message));
      else
        return output->failure.front();
    }

    const Profile &leader = wanted != nullptr ? *wanted : chooseLeader();
    Selection selection{{&leader}};
    for (auto &[profile, run] : taken) {
      run.missedByScript =
          !scriptTakes(leader, *run.source) ||
          (profile != &leader && !isSecondFormat(leader, *profile, run));
      selection.runs.push_back(std::move(run));
      if (!llvm::is_contained(selection.profiles, profile))
        selection.profiles.push_back(profile);
    }
    return selection;
  }

private:
  bool hasFrontend(const lit::CheckCall &call) const {
    return llvm::any_of(call.producers, [&](const lit::Command &command) {
      return catalog.isFrontend(command);
    });
  }

  bool scriptTakes(const Profile &profile, const lit::CheckCall &call) const {
    const profiles::RunLineRules &rules = profile.rulesFor(quirks);
    if (!hasScriptsShape(rules, call))
      return false;
    StringRef text = call.directive.text;
    const lit::Command &command = rules.toolStage == Stage::Last
                                      ? call.producers.back()
                                      : call.producers.front();
    StringRef name = command.words.front();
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
    return text.contains(name) && command.role == profile.tool &&
           (name == tool || name == profile.tool ||
            request.bench.settings.toolRoles.contains(name));
  }

  bool isRecorded(const lit::CheckCall &call) const {
    return llvm::any_of(call.check.prefixes, [&](const std::string &prefix) {
      return llvm::is_contained(request.options.alsoGenerate, prefix);
    });
  }

  /// A RUN line that was just added: FileCheck would fail it for a prefix
  /// without checks, and it has no hand-written ones.
  bool awaitsChecks(const lit::CheckCall &call,
                    const PrefixSet &generated) const {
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
  findCandidates(const lit::Plan &plan) const {
    auto isOurs = [&](const lit::CheckCall &call) {
      return (wanted != nullptr && scriptTakes(*wanted, call)) ||
             isRecorded(call);
    };
    PrefixSet generated;
    for (const lit::CheckCall &call : plan.calls)
      if (isOurs(call))
        generated.insert_range(call.check.prefixes);

    std::vector<const lit::CheckCall *> candidates;
    for (const lit::CheckCall &call : plan.calls) {
      const lit::Command *compiler = compilerOf(call);
      if (!call.readsTest())
        continue;
      if (compiler == nullptr) {
        // Running it is what names the substitution that hides the compiler.
        if (request.takeAll && llvm::any_of(call.producers, [](auto &command) {
              return command.name().starts_with("%");
            }))
          candidates.push_back(&call);
        continue;
      }
      bool fitsKind = !request.onlyThatKind || hasFrontend(call) ||
                      compiler->role == wanted->tool;
      if (isOurs(call) ||
          (fitsKind && (request.takeAll || awaitsChecks(call, generated))))
        candidates.push_back(&call);
    }
    return candidates;
  }

  bool isSecondFormat(const Profile &leader, const Profile &other,
                      const Run &run) const {
    return leader.secondFormat == &other.format &&
           leader.writesSecondFormat(*run.compiler, request.quirks);
  }

  /// Where the script takes the line, it also decides the kind.
  bool wantedDecides(const Profile &fitting, const Run &run) const {
    return wanted != nullptr && !isRecorded(*run.source) &&
           (scriptTakes(*wanted, *run.source) ||
            (request.onlyThatKind && run.compiler->role == wanted->tool)) &&
           wanted->givesUpOn != &fitting.format &&
           !isSecondFormat(*wanted, fitting, run);
  }

  void add(const lit::CheckCall &call, const exec::Output &output) {
    Run run{.source = &call,
            .compiler = compilerOf(call),
            .output = &output,
            .actualOutput = &output,
            .line = call.directive.line,
            .oldPrefixes = call.check.prefixes,
            .prefixes = call.check.prefixes};
    if (run.compiler == nullptr)
      return;
    profiles::Sample sample{*run.compiler, output.text, hasFrontend(call),
                            request.options};
    const Profile *profile =
        llvm::find_if(catalog.all(), [&](const Profile &candidate) {
          return candidate.fits(sample);
        });
    assert(profile != catalog.all().end() && "some kind fits each compiler");
    if (wantedDecides(*profile, run))
      profile = wanted;
    if (request.onlyThatKind && profile != wanted &&
        !isSecondFormat(*wanted, *profile, run))
      return;
    run.format = &profile->format;
    taken.emplace_back(profile, std::move(run));
  }

  /// The kind whose layout has room for the others.
  const Profile &chooseLeader() const {
    auto rank = [&](const Profile &profile) {
      bool compiles =
          profile.isFrontend && llvm::any_of(taken, [&](const auto &entry) {
            return hasFrontend(*entry.second.source);
          });
      bool hasRun = llvm::is_contained(llvm::make_first_range(taken), &profile);
      bool ownsFile =
          !profile.ownExtension.empty() &&
          StringRef(request.test.path).ends_with(profile.ownExtension);
      return std::tuple(compiles, hasRun && ownsFile, hasRun);
    };
    ArrayRef<Profile> all = catalog.all();
    return *std::ranges::max_element(all, {}, rank);
  }

  const SelectionRequest &request;
  const profiles::Catalog &catalog;
  const Profile *wanted;
  testfile::Quirks quirks;
  std::vector<std::pair<const Profile *, Run>> taken;
};

} // namespace

Expected<Selection> selectRuns(const SelectionRequest &request,
                               Execution &execution, Diagnostics &diagnostics) {
  return Selector(request).select(execution, diagnostics);
}

std::vector<std::string> prefixesToRecord(ArrayRef<Run> runs) {
  PrefixSet ofScript;
  for (const Run &run : runs)
    if (!run.missedByScript)
      ofScript.insert_range(run.prefixes);
  std::vector<std::string> recorded;
  for (const Run &run : runs) {
    if (!run.missedByScript ||
        llvm::any_of(run.prefixes, [&](const std::string &prefix) {
          return llvm::is_contained(recorded, prefix);
        }))
      continue;
    auto own = llvm::find_if(run.prefixes, [&](StringRef prefix) {
      return !ofScript.contains(prefix);
    });
    recorded.push_back(own != run.prefixes.end() ? *own : run.prefixes.front());
  }
  return recorded;
}

} // namespace recheck::engine
