#include "Frontend.h"

#include "Source.h"
#include "recheck/support/Text.h"

namespace recheck::generate {
namespace {

/// Runs clang on the request's source, for the recipe's first target.
Expected<std::string> runClang(ToolCall call, const NewTestRequest &request,
                               const RunLineRecipe &recipe,
                               const CompilersForNewTest &compilers) {
  call.insert(call.begin(),
              {"clang", "-S", "-emit-llvm", "-o", "-",
               "-fno-discard-value-names", "-fno-crash-diagnostics"});
  if (!recipe.targets.empty()) {
    const TargetSpec &target = recipe.targets.front();
    llvm::append_values(call, "--target=" + target.triple, "-nogpulib");
    // Pass the CPU and the features straight to cc1, since the driver's own
    // options for them differ from one target to the next.
    if (!target.cpu.empty() && target.cpu != "generic")
      llvm::append_values(call, "-Xclang", "-target-cpu", "-Xclang",
                          target.cpu);
    for (const std::string &feature : target.features)
      llvm::append_values(call, "-Xclang", "-target-feature", "-Xclang",
                          feature);
  }
  llvm::append_range(call, request.clangOptions);
  const std::string &path = request.sourcePath;
  call.push_back(path.starts_with("-") ? "./" + path : path);

  Expected<std::string> module = compilers.run(call, "");
  if (module || recipe.targets.empty())
    return module;
  // Retry without the system's headers. This machine's C library may not suit
  // the target; clang's own headers do.
  call.emplace_back("-nostdlibinc");
  Expected<std::string> retried = compilers.run(call, "");
  llvm::consumeError(retried ? module.takeError() : retried.takeError());
  return retried ? std::move(retried) : std::move(module);
}

} // namespace

Expected<std::string> compileC(const NewTestRequest &request,
                               const RunLineRecipe &recipe,
                               const CompilersForNewTest &compilers) {
  // Leave the IR unoptimized if a pass is to work on it, and optimize it for a
  // backend.
  ToolCall options = recipe.testsOpt() || !request.beforePass.empty()
                         ? ToolCall{"-O2", "-Xclang", "-disable-llvm-passes"}
                         : ToolCall{"-O1"};
  // These options keep metadata and lifetime markers out of a test. They are
  // not for `--before-pass` or `--reduce`, where they would change what the
  // user wants to reproduce.
  if (request.beforePass.empty() && !request.reduces)
    llvm::append_values(options, "-fno-strict-aliasing", "-fno-finite-loops",
                        "-Xclang", "-disable-lifetime-markers");
  return runClang(options, request, recipe, compilers);
}

std::optional<std::string> pipelineBefore(StringRef pipeline, StringRef pass,
                                          unsigned occurrence) {
  // The offsets of the pass adaptors, such as `function(`, that are still open.
  std::vector<size_t> adaptors;
  for (size_t start = 0; start < pipeline.size();) {
    size_t end = pipeline.find_first_of("<(),", start);
    if (pipeline.slice(start, end) == pass && --occurrence == 0) {
      // If the pass is the first in an adaptor such as `function(`, cut before
      // the adaptor, since opt rejects an empty one.
      for (; pipeline.take_front(start).ends_with("("); adaptors.pop_back())
        start = adaptors.back();
      return pipeline.take_front(start).rtrim(',').str() +
             std::string(adaptors.size(), ')');
    }
    if (pipeline.substr(end).starts_with("<"))
      end = pipeline.find_first_of("(),", pipeline.find('>', end));
    if (end == StringRef::npos)
      break;
    if (pipeline[end] == '(')
      adaptors.push_back(start);
    else if (pipeline[end] == ')' && !adaptors.empty())
      adaptors.pop_back();
    start = end + 1;
  }
  return std::nullopt;
}

Expected<std::string> optimizeUpTo(StringRef pass, StringRef module,
                                   const NewTestRequest &request,
                                   const RunLineRecipe &recipe,
                                   const CompilersForNewTest &compilers) {
  auto [name, number] = pass.split(':');
  unsigned occurrence = 1;
  if (pass.contains(':') &&
      (number.getAsInteger(10, occurrence) || occurrence == 0))
    return makeError(ErrorCode::BadOption, commandLine,
                     "'{}' does not name a run of a pass", pass)
        .withHint(
            "write it as in instcombine, or instcombine:2 for the second");

  Expected<std::string> pipeline =
      llvm::expectedToOptional(languageOf(request.sourcePath)) == InputKind::C
          ? runClang({"-O2", "-mllvm", "-print-pipeline-passes"}, request,
                     recipe, compilers)
          : compilers.run(
                recipe.withFirstTarget({"opt", "-O2", "-disable-output",
                                        "-print-pipeline-passes"}),
                module, request.sourcePath);
  if (!pipeline)
    return pipeline;
  std::optional<std::string> before =
      pipelineBefore(StringRef(*pipeline).trim(), name, occurrence);
  if (!before)
    return makeError(ErrorCode::Unsupported, commandLine,
                     "the optimizer's pipeline does not run '{}'{}", name,
                     occurrence == 1 ? ""
                                     : fmt::format(" {} times", occurrence))
        .withHint("'opt -O2 -print-pipeline-passes' lists its passes; a "
                  "machine pass takes --run-pass");
  if (before->empty())
    return module.str();
  return compilers.run(
      recipe.withFirstTarget({"opt", "-S", "-passes=" + *before}), module,
      request.sourcePath);
}

} // namespace recheck::generate
