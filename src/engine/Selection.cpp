#include "Selection.h"

#include "Claims.h"

namespace recheck::engine {
namespace {

class Selector {
public:
  explicit Selector(const SelectionRequest &request)
      : request(request), catalog(request.bench.catalog),
        wanted(request.profile), claims(request) {}

  Expected<Selection> select(exec::Runner &runner, Diagnostics &diagnostics) {
    plan = &runner.plan();
    std::vector<const lit::CheckCall *> candidates =
        claims.findCandidates(*plan);
    std::vector<Candidate> finished;
    Diagnostics excused;
    for (auto [call, output] : llvm::zip(candidates, runner.run(candidates))) {
      if (output->failure.empty())
        finished.push_back(recognise(*call, *output));
      else if (call->hypothetical)
        diagnostics.push_back(makeNote(
            call->directive.line,
            "a '%if' branch that lit would not take here is left as it is: {}",
            output->failure.front().message));
      else if (claims.isOnlyTried(*call))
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
              : !claims.scriptTakes(leader, *run.source) ||
                    (profile != &leader &&
                     !isSecondFormat(leader, *profile, run));
      selection.runs.push_back(std::move(run));
      if (!llvm::is_contained(selection.profiles, profile))
        selection.profiles.push_back(profile);
    }
    return selection;
  }

  bool isSecondFormat(const Profile &leader, const Profile &other,
                      const Run &run) const {
    return leader.secondFormat == &other.format &&
           leader.writesSecondFormat(*run.compiler, request.quirks);
  }

  /// Where the script takes the line, it also decides the kind.
  bool wantedDecides(const Profile &fitting, const Run &run) const {
    return wanted != nullptr && !claims.isRecorded(*run.source) &&
           (claims.scriptTakes(*wanted, *run.source) ||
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
      profiles::Sample sample{*compiler,
                              output.text,
                              request.test.path,
                              request.test.text,
                              claims.hasFrontend(call),
                              request.options};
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
    if (claims.isRecorded(call))
      return true;
    // It only reads the checks of another kind.
    if (llvm::all_of(call.check.prefixes, [&](StringRef prefix) {
          return ofOrdinaryKinds.contains(prefix);
        }))
      return false;
    bool isAlone = ofOrdinaryKinds.empty();
    // Under our header, something must have been generated.
    if (request.hasOwnHeader)
      return claims.awaitsChecks(call) ||
             (isAlone && request.options.alsoGenerate.empty());
    // Beside other kinds, a RUN line may pass without checks.
    return request.isNew && (isAlone || claims.awaitsChecks(call));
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

  /// As in `llvm-mc -filetype=obj | llvm-nm`. A kind without functions would
  /// take such text for its own.
  static bool isDumpedByAnother(const Profile &ofTool, const Run &run) {
    return !ofTool.format.hasFunctions() &&
           run.compiler != &run.source->producers.back();
  }

  /// Our header does not speak for the RUN lines of a script's kind.
  bool isHandWritten(const lit::CheckCall &call) const {
    return request.hasOwnHeader && !request.takeAll &&
           !claims.isRecorded(call) && !claims.awaitsChecks(call) &&
           (wanted == nullptr || !claims.scriptTakes(*wanted, call));
  }

  /// Whether the kind of our own that is wanted gets the RUN line although its
  /// output does not fit.
  bool isOverruled(const Candidate &candidate, bool fitsAny) const {
    const lit::CheckCall &call = *candidate.run.source;
    if (!claims.wantsOwnKind() || (fitsAny && !wanted->isLastResort))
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
        claims.addGenerated(run.prefixes);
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
    bool isScripts = wanted != nullptr && !claims.isRecorded(call) &&
                     claims.scriptTakes(*wanted, call);
    if (profile == nullptr ||
        (profile->isLastResort &&
         (isScripts || request.onlyThatKind || !allowsLastResort(call)))) {
      profile = kindOfTool(run);
      if (profile != nullptr && !isScripts && !request.onlyThatKind &&
          isDumpedByAnother(*profile, run))
        return nullptr;
    }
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
            return !entry.first->isOwn() &&
                   claims.hasFrontend(*entry.second.source);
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
  Claims claims;
  const lit::Plan *plan = nullptr;
  /// Those of the RUN lines whose output needs no last resort.
  PrefixSet ofOrdinaryKinds;
  bool overrulesOutput = false;
  std::vector<std::pair<const Profile *, Run>> taken;
};

} // namespace

Expected<Selection> selectRuns(const SelectionRequest &request,
                               exec::Runner &runner, Diagnostics &diagnostics) {
  return Selector(request).select(runner, diagnostics);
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
