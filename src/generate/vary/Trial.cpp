#include "Trial.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SetVector.h"

namespace recheck::generate::vary {
namespace {

using languages::SourceItem;

/// The time limit for compiling variants. It is short, since a variant may send
/// a pass into an endless loop, and several trials are needed to find out
/// which.
constexpr std::chrono::seconds trialTimeout{20};

/// `test` with blank lines for the functions that `example` does not need, so
/// that the other lines keep their numbers.
std::string withoutOtherFunctions(StringRef test, StringRef example) {
  Lines lines = testfile::TestFile(test).lines();
  std::vector<SourceItem> unneeded =
      findItems(lines, languages::SourceSyntax::IR);
  llvm::StringSet<> mentioned{example};
  auto keepIfNeeded = [&](const SourceItem &item) {
    if (!item.function.empty() && !mentioned.contains(item.function))
      return false;
    for (StringRef rest = item.code; !rest.empty();)
      if (StringRef token = languages::consumeIrToken(rest);
          token.consume_front("@"))
        mentioned.insert(languages::unquoteName(token));
    return true;
  };
  while (std::erase_if(unneeded, keepIfNeeded) != 0) {
  }
  for (const SourceItem &item : unneeded)
    for (size_t index = item.firstCode; index < item.end; ++index)
      if (!StringRef(lines[index].text).contains("RUN:"))
        lines[index].text.clear();
  std::string text;
  for (const Line &line : lines)
    text += line.text + "\n";
  return text;
}

void addCompiledFunctions(const formats::GeneratedRunLine &run,
                          VariantTrialOfRunLine &trial) {
  trial.line = run.line;
  trial.prefixes = run.prefixes;
  trial.printsAssembly = run.format->traits.instructions ==
                         formats::LanguageOfCheckedCode::Assembly;
  for (const merge::OutputUnit &unit : run.units)
    trial.functions[unit.name] = {unit};
  if (run.format->traits.name != "IR")
    return;
  Lines lines = testfile::TestFile(run.actualOutput->text).lines();
  for (const SourceItem &item : findItems(lines, languages::SourceSyntax::IR))
    if (auto function = trial.functions.find(item.function);
        function != trial.functions.end())
      function->second.ir = IrFunction::parse(lines, item);
}

class VariantTrialRunner {
public:
  VariantTrialRunner(const engine::TestVersion &test,
                     const ExampleFunction &example,
                     const engine::CheckGenerationOptions &request,
                     const engine::TestEnvironment &env)
      : path(test.path),
        source(withoutOtherFunctions(test.text, example.function.name)),
        request(request), env(env) {
    this->env.timeout = std::min(env.timeout, trialTimeout);
  }

  Expected<VariantTrialResult> run(ArrayRef<FunctionVariant> variants) && {
    Diagnostics failure = toDiagnostics(compile(variants));
    if (failure.empty())
      return std::move(result);
    if (Error error = compile({}))
      return error;
    if (Error error = findCulprits(variants, failure))
      return error;
    return std::move(result);
  }

private:
  Error compile(ArrayRef<FunctionVariant> variants) {
    auto observed = observe({path, source + printVariants(variants),
                             /*named=*/true, /*isOnDisk=*/false},
                            request, env);
    if (!observed)
      return observed.takeError();
    result.runs.resize((*observed)->runs.size());
    for (auto [run, trial] : llvm::zip((*observed)->runs, result.runs))
      addCompiledFunctions(run, trial);
    return Error::success();
  }

  /// Bisects `variants`, which failed together with `failure`, and records each
  /// variant that fails alone.
  Error findCulprits(ArrayRef<FunctionVariant> variants,
                     const Diagnostics &failure) {
    if (variants.empty() ||
        !llvm::is_contained(
            {ErrorCode::ToolFailed, ErrorCode::ToolCrashed, ErrorCode::Limit},
            failure.front().code))
      return toError(failure);
    if (variants.size() == 1) {
      result.failures[variants.front().function.name] = failure.front();
      return Error::success();
    }
    size_t half = variants.size() / 2;
    for (ArrayRef<FunctionVariant> part :
         {variants.take_front(half), variants.drop_front(half)})
      if (Diagnostics again = toDiagnostics(compile(part)); !again.empty())
        if (Error error = findCulprits(part, again))
          return error;
    return Error::success();
  }

  std::string path;
  std::string source;
  const engine::CheckGenerationOptions &request;
  engine::TestEnvironment env;
  VariantTrialResult result;
};

} // namespace

Expected<VariantTrialResult>
tryVariants(const engine::TestVersion &test, const ExampleFunction &example,
            ArrayRef<FunctionVariant> variants,
            const engine::CheckGenerationOptions &request,
            const engine::TestEnvironment &env) {
  return VariantTrialRunner(test, example, request, env).run(variants);
}

std::string printVariants(ArrayRef<FunctionVariant> variants) {
  llvm::SetVector<StringRef> declarations;
  std::string functions;
  for (const FunctionVariant &variant : variants) {
    declarations.insert_range(variant.declarations);
    functions += "\n; " + variant.comment + "\n" + variant.function.print();
  }
  return declarations.empty()
             ? functions
             : "\n" + llvm::join(declarations, "\n") + "\n" + functions;
}

} // namespace recheck::generate::vary
