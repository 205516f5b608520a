#include "DagGroups.h"

#include "recheck/engine/Unordered.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Text.h"

namespace recheck::edits {
namespace {

using filecheck::DirectiveKind;
using testfile::Check;

/// Whether `check`, taken by itself, matches somewhere in `text`.
Expected<bool> matchesAlone(const Check &check,
                            const filecheck::CallOptions &call, StringRef text,
                            filecheck::Matcher &matcher) {
  std::string pattern;
  for (StringRef rest = check.pattern; !rest.empty();) {
    filecheck::PatternPiece piece = filecheck::consumePiece(rest);
    pattern +=
        piece.whole.starts_with("[[") ? StringRef("{{.*}}") : piece.whole;
  }
  filecheck::CallOptions alone{.prefixes = {"CHECK"}};
  alone.strictWhitespace = call.strictWhitespace;
  auto failure = matcher.firstFailure(alone, "CHECK: " + pattern + "\n", text);
  if (!failure)
    return failure.takeError();
  return !failure->has_value();
}

/// Adds to `kinds` the new directive of each check that must change: `-DAG` for
/// a check of unordered lines, and plain for a `-NEXT` that follows those.
Error findNewKinds(ArrayRef<const Check *> checks,
                   const filecheck::CallOptions &call,
                   const engine::OutputWithUnorderedLines &output,
                   filecheck::Matcher &matcher,
                   std::map<const Check *, DirectiveKind> &kinds) {
  std::string unordered;
  std::string ordered = "\n";
  for (auto [line, varies] :
       llvm::zip(splitLines(output.text), output.isUnordered))
    (varies ? unordered : ordered) += line.str() + "\n";
  if (unordered.empty())
    return Error::success();
  bool followsGroup = false;
  for (const Check *check : checks) {
    if (check->kind != DirectiveKind::Plain &&
        check->kind != DirectiveKind::Next) {
      followsGroup = false;
      continue;
    }
    Expected<bool> inGroup = matchesAlone(*check, call, unordered, matcher);
    if (!inGroup)
      return inGroup.takeError();
    Expected<bool> elsewhere = matchesAlone(*check, call, ordered, matcher);
    if (!elsewhere)
      return elsewhere.takeError();
    // A check joins the `-DAG` group if it matches only lines whose order
    // varies. A stale check, which matches nothing, joins if the check above it
    // did.
    bool joins = !*elsewhere && (*inGroup || followsGroup);
    if (joins)
      kinds[check] = DirectiveKind::Dag;
    else if (followsGroup && check->kind == DirectiveKind::Next)
      kinds.try_emplace(check, DirectiveKind::Plain);
    followsGroup = joins;
  }
  return Error::success();
}

} // namespace

Expected<std::optional<engine::Proposal>>
groupUnorderedChecks(const engine::TestVersion &test,
                     const std::shared_ptr<exec::Runner> &runner,
                     ArrayRef<const lit::CheckCall *> calls,
                     const engine::TestEnvironment &env) {
  // Run the test only twice at first, and stop if the order of its output is
  // the same. Most tests that cannot be mended do not vary.
  constexpr size_t runsOfFirstLook = 2;
  std::vector<engine::OutputWithUnorderedLines> outputs;
  for (size_t runs : {runsOfFirstLook, engine::runsToFindUnordered}) {
    if (Error error = findUnorderedOutput(test, *runner, calls, runs, env)
                          .moveInto(outputs))
      return error;
    if (!test.mayBeUnordered && llvm::all_of(outputs, [](const auto &output) {
          return output.isUnordered.empty();
        }))
      return std::nullopt;
  }
  engine::Model model(
      testfile::TestFile(test.text, testfile::TestFile::OpenEnd::Keep),
      runner->plan());
  engine::Proposal::Details details{.dependence =
                                        engine::WhyEditMayChangeOutput::OnLines,
                                    .editsHandWritten = true};
  std::map<const Check *, DirectiveKind> kinds;
  for (auto [call, output] : llvm::zip_equal(calls, outputs)) {
    if (Error error =
            findNewKinds(model.document.checksOf(call->check.prefixes),
                         call->check, output, env.matcher, kinds))
      return error;
    details.runs.push_back(engine::summarize(*call, model.document.lines()));
  }
  if (kinds.empty())
    return std::nullopt;

  Lines lines = model.document.lines();
  for (auto [check, kind] : kinds) {
    size_t suffix =
        check->prefix.end() - model.document.lines()[check->index].text.data();
    lines[check->index].text.replace(suffix,
                                     filecheck::suffixOf(check->kind).size(),
                                     filecheck::suffixOf(kind).str());
  }
  details.notes.push_back(
      makeWarning(lines[kinds.begin()->first->index].number,
                  "the order of these lines varies from run to run, so their "
                  "checks are now -DAG")
          .withHint(
              "if the tool should be deterministic, that is a bug in it"));
  return engine::Proposal(model, std::move(lines), std::move(details));
}

} // namespace recheck::edits
