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
    plan = &execution.plan();
    std::vector<const lit::CheckCall *> candidates = findCandidates();
    // If the script takes no line, a later one must have written the checks.
    if (candidates.empty()) {
      quirks.laterRunLines = true;
      candidates = findCandidates();
    }
    std::vector<Candidate> finished;
    Diagnostics excused;
    for (auto [call, output] :
         llvm::zip(candidates, execution.run(candidates))) {
      if (output->failure.empty())
        finished.push_back(recognise(*call, *output));
      else if (call->hypothetical)
        diagnostics.push_back(makeNote(
            call->directive.line,
            "a '%if' branch that lit would not take here is left as it is: {}",
            output->failure.front().message));
      else if (isOnlyTried(*call))
        excused.push_back(output->failure.front());
      else
        return output->failure.front();
    }
    assignKinds(finished);
    if (taken.empty() && !excused.empty())
      return excused.front();
    return finish();
  }

private:
  /// A RUN line that has run, and the kind that its output fits, if any.
  struct Candidate {
    const Profile *fitting;
    Run run;
  };

  Selection finish() {
    const Profile &leader = wanted != nullptr ? *wanted : chooseLeader();
    Selection selection{.profiles = {&leader},
                        .overrulesOutput = overrulesOutput};
    for (auto &[profile, run] : taken) {
      run.missedByScript =
          leader.isOwn()
              ? !profile->isOwn() || profile->isLastResort || overrulesOutput
              : !scriptTakes(leader, *run.source) ||
                    (profile != &leader &&
                     !isSecondFormat(leader, *profile, run));
      selection.runs.push_back(std::move(run));
      if (!llvm::is_contained(selection.profiles, profile))
        selection.profiles.push_back(profile);
    }
    return selection;
  }

  bool wantsOwnKind() const { return wanted != nullptr && wanted->isOwn(); }

  /// Whether the output alone will say if the RUN line is ours, so that it may
  /// as well be a hand-written one that cannot run here.
  bool isOnlyTried(const lit::CheckCall &call) const {
    return !request.isNew && !request.hasOwnHeader && !isRecorded(call) &&
           !wantsOwnKind() && compilerOf(call) == nullptr &&
           llvm::none_of(call.check.prefixes, [&](StringRef prefix) {
             return generated.contains(prefix);
           });
  }

  bool hasFrontend(const lit::CheckCall &call) const {
    if (compilerOf(call) == nullptr)
      return catalog.isFrontendSource(request.test.path);
    return llvm::any_of(call.producers, [&](const lit::Command &command) {
      return catalog.isFrontend(command);
    });
  }

  bool scriptTakes(const Profile &profile, const lit::CheckCall &call) const {
    const profiles::RunLineRules &rules = profile.rulesFor(quirks);
    if (profile.isOwn() || !hasScriptsShape(rules, call))
      return false;
    StringRef text = call.directive.text;
    const lit::Command &command = rules.toolStage == Stage::Last
                                      ? call.producers.back()
                                      : call.producers.front();
    StringRef name = command.words.front();
    // A suite turns `%opt` into a path, which the line does not spell. What
    // was recorded without lit must stay so.
    if (request.bench.settings.substitutions.hasSuite() &&
        !text.contains(name) && !isRecorded(call))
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
  bool awaitsChecks(const lit::CheckCall &call) const {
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

  std::vector<const lit::CheckCall *> findCandidates() {
    auto isOurs = [&](const lit::CheckCall &call) {
      return (wanted != nullptr && scriptTakes(*wanted, call)) ||
             isRecorded(call);
    };
    for (const lit::CheckCall &call : plan->calls)
      if (isOurs(call))
        generated.insert_range(call.check.prefixes);

    std::vector<const lit::CheckCall *> candidates;
    for (const lit::CheckCall &call : plan->calls)
      if (call.readsTest() && !call.producers.empty() &&
          (isOurs(call) ? compilerOf(call) != nullptr || !request.bench.asScript
                        : mayBeOurs(call)))
        candidates.push_back(&call);
    return candidates;
  }

  /// For a RUN line that neither the script takes nor the header records.
  bool mayBeOurs(const lit::CheckCall &call) const {
    if (request.hasOwnHeader || wantsOwnKind())
      return true;
    const lit::Command *compiler = compilerOf(call);
    // Running it is what names the substitution that hides the compiler.
    if (compiler == nullptr && request.bench.asScript)
      return request.takeAll && llvm::any_of(call.producers, [](auto &command) {
               return command.name().starts_with("%");
             });
    // Another tool may just read the checks that the script writes.
    if (compiler == nullptr && !request.takeAll &&
        llvm::all_of(call.check.prefixes, [&](StringRef prefix) {
          return generated.contains(prefix);
        }))
      return false;
    bool fitsKind = !request.onlyThatKind || compiler == nullptr ||
                    hasFrontend(call) || compiler->role == wanted->tool;
    return fitsKind && (request.takeAll || awaitsChecks(call));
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

  /// The last compiler is tried first, since a mere filter may follow it.
  Candidate recognise(const lit::CheckCall &call,
                      const exec::Output &output) const {
    const lit::Command *known = compilerOf(call);
    const lit::Command *last = &call.producers.back();
    Run run{.source = &call,
            .plan = plan,
            .compiler = last,
            .output = &output,
            .actualOutput = &output,
            .line = call.directive.line,
            .oldPrefixes = call.check.prefixes,
            .prefixes = call.check.prefixes};
    auto findFitting = [&](const lit::Command *compiler,
                           bool isLastResort) -> const Profile * {
      run.compiler = compiler;
      profiles::Sample sample{*compiler,         output.text,
                              request.test.path, request.test.text,
                              hasFrontend(call), request.options};
      for (const Profile &profile : catalog.all())
        if (profile.isLastResort == isLastResort &&
            !(profile.isOwn() && request.bench.asScript) &&
            profile.fits(sample))
          return &profile;
      return nullptr;
    };
    const Profile *fitting =
        known != nullptr ? findFitting(known, false) : nullptr;
    if (fitting == nullptr && known != last)
      fitting = findFitting(last, false);
    if (fitting == nullptr)
      fitting = findFitting(last, true);
    return {fitting, std::move(run)};
  }

  bool allowsLastResort(const lit::CheckCall &call) const {
    if (isRecorded(call))
      return true;
    // It only reads the checks of another kind.
    if (llvm::all_of(call.check.prefixes, [&](StringRef prefix) {
          return ofOrdinaryKinds.contains(prefix);
        }))
      return false;
    bool isAlone = ofOrdinaryKinds.empty();
    // Under our header, something must have been generated.
    if (request.hasOwnHeader)
      return awaitsChecks(call) ||
             (isAlone && request.options.alsoGenerate.empty());
    // Beside other kinds, a RUN line may pass without checks.
    return request.isNew && (isAlone || awaitsChecks(call));
  }

  /// The kind whose tool has printed something that it does not recognise, and
  /// which will say so.
  const Profile *kindOfTool(Run &run) const {
    const lit::Command *known = compilerOf(*run.source);
    if (known == nullptr)
      return nullptr;
    run.compiler = known;
    ArrayRef<Profile> all = catalog.all();
    return std::ranges::find(all, StringRef(known->role), &Profile::tool);
  }

  /// Our header does not speak for the RUN lines of a script's kind.
  bool isHandWritten(const lit::CheckCall &call) const {
    return request.hasOwnHeader && !request.takeAll && !isRecorded(call) &&
           !awaitsChecks(call) &&
           (wanted == nullptr || !scriptTakes(*wanted, call));
  }

  /// Whether the kind of our own that is wanted gets the RUN line although its
  /// output does not fit.
  bool isOverruled(const Candidate &candidate, bool fitsAny) const {
    const lit::CheckCall &call = *candidate.run.source;
    if (!wantsOwnKind() || (fitsAny && !wanted->isLastResort))
      return false;
    return request.takeAll || !request.hasOwnHeader ||
           request.options.alsoGenerate.empty() || !isHandWritten(call);
  }

  void assignKinds(std::vector<Candidate> &finished) {
    bool fitsAny =
        std::ranges::count(finished, wanted, &Candidate::fitting) > 0;
    for (const auto &[fitting, run] : finished) {
      if (fitting == nullptr || fitting->isLastResort)
        continue;
      ofOrdinaryKinds.insert_range(run.prefixes);
      if (request.hasOwnHeader && fitting->isOwn())
        generated.insert_range(run.prefixes);
    }

    for (Candidate &candidate : finished) {
      const Profile *profile = nullptr;
      if (isOverruled(candidate, fitsAny)) {
        profile = wanted;
        overrulesOutput |= candidate.fitting != wanted;
      } else {
        profile = kindFor(candidate);
      }
      if (profile == nullptr)
        continue;
      candidate.run.format = &profile->format;
      taken.emplace_back(profile, std::move(candidate.run));
    }
  }

  /// Null if the RUN line is to be left alone.
  const Profile *kindFor(Candidate &candidate) const {
    auto &[profile, run] = candidate;
    const lit::CheckCall &call = *run.source;
    bool isScripts =
        wanted != nullptr && !isRecorded(call) && scriptTakes(*wanted, call);
    if (profile == nullptr ||
        (profile->isLastResort &&
         (isScripts || request.onlyThatKind || !allowsLastResort(call))))
      profile = kindOfTool(run);
    if (profile == nullptr || (!profile->isOwn() && isHandWritten(call)))
      return nullptr;
    if (wanted != nullptr && !wanted->isOwn() && wantedDecides(*profile, run))
      profile = wanted;
    if (request.onlyThatKind && profile != wanted &&
        !isSecondFormat(*wanted, *profile, run))
      return nullptr;
    return profile;
  }

  /// The kind whose layout has room for the others.
  const Profile &chooseLeader() const {
    auto rank = [&](const Profile &profile) {
      bool compiles =
          profile.isFrontend && llvm::any_of(taken, [&](const auto &entry) {
            return !entry.first->isOwn() && hasFrontend(*entry.second.source);
          });
      bool hasRun = llvm::is_contained(llvm::make_first_range(taken), &profile);
      bool ownsFile =
          !profile.ownExtension.empty() &&
          StringRef(request.test.path).ends_with(profile.ownExtension) &&
          (hasRun || (profile.isOwn() && llvm::any_of(taken, [](auto &entry) {
                        return !entry.first->isLastResort;
                      })));
      return std::tuple(compiles, ownsFile, hasRun && !profile.isLastResort,
                        hasRun);
    };
    ArrayRef<Profile> all = catalog.all();
    return *std::ranges::max_element(all, {}, rank);
  }

  const SelectionRequest &request;
  const profiles::Catalog &catalog;
  const Profile *wanted;
  testfile::Quirks quirks;
  const lit::Plan *plan = nullptr;
  /// The prefixes that are known to have generated checks.
  PrefixSet generated;
  /// Those of the RUN lines whose output needs no last resort.
  PrefixSet ofOrdinaryKinds;
  bool overrulesOutput = false;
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
