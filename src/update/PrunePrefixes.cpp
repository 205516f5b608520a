#include "recheck/update/PrunePrefixes.h"

#include "recheck/exec/Features.h"
#include "recheck/filecheck/Directive.h"
#include "recheck/merge/RunLineEditor.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Checks.h"
#include "recheck/testfile/Header.h"
#include "recheck/testfile/Parts.h"
#include "recheck/update/Selection.h"

#include <set>

namespace recheck {
namespace {

/// The prefixes that our own header line names, to mark their RUN lines.
Expected<std::vector<std::string>> recordedPrefixes(StringRef test) {
  CheckOptions options;
  std::optional<Header> header = findHeader(test);
  if (header && header->script != nullptr) {
    Expected<OptionUses> uses = parseHeaderOptions(*header, *header->script);
    if (!uses)
      return uses.takeError();
    if (Error error = applyOptions(*uses, options))
      return error;
  }
  return options.alsoGenerate;
}

/// `body` is the test without its footer.
std::vector<std::string> usedPrefixes(const lit::CheckRun &run,
                                      ArrayRef<Line> body,
                                      ArrayRef<std::string> recorded) {
  std::string checks;
  for (const Line &line : run.check.checkFile == lit::placeholder::source
                              ? body
                              : findPart(body, run.part))
    checks += line.text + "\n";
  std::vector<std::string> used = run.check.prefixes;
  std::erase_if(used, [&](const std::string &prefix) {
    return !filecheck::hasDirective(checks, prefix) &&
           !llvm::is_contained(recorded, prefix);
  });
  return used;
}

/// Removes the footer's entries for prefixes that are gone, and with the last
/// of them the note above.
void pruneFooter(Lines &lines, const std::set<unsigned> &footer,
                 const PrefixSet &remaining) {
  auto isNeeded = [&](const Line &line) {
    return footer.contains(line.number) && isCheckOf(line, remaining);
  };
  bool keepsNote = llvm::any_of(lines, isNeeded);
  std::erase_if(lines, [&](const Line &line) {
    return footer.contains(line.number) && !isNeeded(line) &&
           (!keepsNote || parseCheckLine(line.text));
  });
}

} // namespace

Expected<std::string> prunePrefixes(StringRef test, const Settings &settings,
                                    Diagnostics &diagnostics) {
  Expected<std::vector<lit::Directive>> directives = lit::parseDirectives(test);
  if (!directives)
    return directives.takeError();
  exec::Features features(settings.features, *settings.toolchain);
  Expected<lit::Plan> plan = lit::planRuns(
      *directives, settings.substitutions,
      [&](StringRef condition) { return features.holds(condition); });
  if (!plan)
    return plan.takeError();
  Expected<std::vector<std::string>> recorded = recordedPrefixes(test);
  if (!recorded)
    return recorded.takeError();

  TestFile file(test);
  Lines lines = file.rawLines();
  Lines body = file.lines(Syntax::Plain);
  std::set<unsigned> footer;
  for (const Line &line : body)
    if (!line.text.empty())
      footer.insert(footer.end(), line.number);
  removeFooter(body);
  for (const Line &line : body)
    footer.erase(line.number);

  bool edited = false;
  PrefixSet remaining;
  for (const lit::CheckRun &run : plan->runs) {
    std::vector<std::string> used = checksThisTest(run)
                                        ? usedPrefixes(run, body, *recorded)
                                        : run.check.prefixes;
    if (used.size() < run.check.prefixes.size() && !run.check.defaultPrefix) {
      Error error =
          used.empty()
              ? makeError(Code::BadInput, run.directive.line,
                          "no prefix of this RUN line has a check, so all stay")
                    .withHint("add checks for it, or remove it")
              : setCheckPrefixes(lines, *plan, run, used);
      if (!error) {
        edited = true;
        remaining.insert_range(used);
        continue;
      }
      for (Diagnostic &reason : toDiagnostics(std::move(error))) {
        reason.severity = Severity::Warning;
        diagnostics.push_back(std::move(reason));
      }
    }
    remaining.insert_range(run.check.prefixes);
  }
  if (!edited)
    return test.str();
  pruneFooter(lines, footer, remaining);
  return file.join(lines);
}

} // namespace recheck
