#include "recheck/engine/Model.h"

#include "recheck/engine/Planning.h"
#include "recheck/formats/OutputSyntax.h"

namespace recheck::engine {
namespace {

/// Whether the RUN line at `line` seems to call FileCheck, but `plan` lacks it.
bool hidesCall(unsigned line, ArrayRef<lit::Directive> directives,
               const lit::RunPlan &plan) {
  StringRef text =
      std::ranges::find(directives, line, &lit::Directive::line)->text;
  return text.contains("FileCheck") && !text.contains("not FileCheck") &&
         llvm::none_of(plan.calls, [&](const lit::CheckCall &call) {
           return call.directive.line == line;
         });
}

lit::RunPlan planLeniently(std::vector<lit::Directive> directives,
                           Diagnostics &warnings) {
  // Swift's suite, and some others, spell FileCheck as a substitution.
  lit::Substitutions usual(
      {{"%FileCheck", "FileCheck"}, {"%filecheck", "FileCheck"}});
  while (!directives.empty()) {
    Expected<lit::RunPlan> plan =
        lit::planRuns(directives, usual, [](StringRef) { return true; },
                      {.unknownOptions = filecheck::OnUnknownOption::PassOver});
    Diagnostics faults =
        plan ? plan->obstacles : toDiagnostics(plan.takeError());
    // Nothing is run here, so ignore what recheck could not run in a RUN line,
    // unless that keeps a FileCheck call from being found.
    std::erase_if(faults, [&](const Diagnostic &fault) {
      return plan && !hidesCall(fault.place.line, directives, *plan);
    });
    if (faults.empty())
      return std::move(*plan);
    const Diagnostic &fault = faults.front();
    warnings.push_back(
        makeWarning(fault.place, "this line is left out of the comparison: {}",
                    fault.message));
    if (std::erase_if(directives, [&](const lit::Directive &directive) {
          return directive.line == fault.place.line;
        }) == 0)
      break;
  }
  return {};
}

} // namespace

Error checkEncoding(StringRef text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return makeError(ErrorCode::BadInput, wholeFile,
                     "the file is UTF-16, which lit cannot read")
        .withHint("save it as UTF-8");
  if (text.rtrim().contains('\r') && !text.contains('\n'))
    return makeError(
               ErrorCode::BadInput, wholeFile,
               "lines end in a bare carriage return, which lit cannot read")
        .withHint("save it with LF or CRLF");
  return Error::success();
}

Model::Model(const testfile::TestFile &file, lit::RunPlan plan)
    : Model(file,
            llvm::expectedToOptional(lit::parseDirectives(file.bytes()))
                .value_or(std::vector<lit::Directive>()),
            std::move(plan)) {}

Model::Model(testfile::TestFile file, std::vector<lit::Directive> directives,
             lit::RunPlan plan)
    : file(std::move(file)), directives(std::move(directives)),
      plan(std::move(plan)), document(readVersion(this->file.lines())) {}

Document Model::readVersion(Lines lines) const {
  std::vector<testfile::HowFileCheckReadsChecks> readers = readersOf(plan);
  for (testfile::HowFileCheckReadsChecks &reader : readers)
    reader.leadsIntoLabel = formats::standsAboveLabel;
  assignOwners(lines, readers);
  return Document(std::move(lines));
}

Expected<Model> readTest(const TestVersion &test, const TestEnvironment &env,
                         testfile::TestFile::OpenEnd openEnd) {
  Expected<lit::RunPlan> plan = planTest(test, env);
  if (!plan)
    return plan.takeError();
  return Model(testfile::TestFile(test.text, openEnd), std::move(*plan));
}

Model readText(StringRef text, Diagnostics &warnings) {
  std::vector<lit::Directive> directives;
  for (const Diagnostic &fault :
       toDiagnostics(lit::parseDirectives(text).moveInto(directives)))
    warnings.push_back(makeWarning(
        fault.place, "the RUN lines cannot be read: {}", fault.message));
  return {testfile::TestFile(text), directives,
          planLeniently(directives, warnings)};
}

std::vector<testfile::HowFileCheckReadsChecks>
readersOf(const lit::RunPlan &plan) {
  std::vector<testfile::HowFileCheckReadsChecks> readers;
  for (const lit::CheckCall &call : plan.calls)
    if (call.readsTest())
      readers.push_back(
          {call.check.prefixes, call.check.commentPrefixes, call.part});
  return readers;
}

} // namespace recheck::engine
