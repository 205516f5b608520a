#include "RequestChecks.h"

#include "Source.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace recheck::generate {
namespace {

Error checkClangSource(const NewTestRequest &request,
                       const RunLineRecipe &recipe) {
  auto languageOf = [](StringRef extension) {
    return extension == ".cc" || extension == ".cxx" ? ".cpp" : extension;
  };
  if (languageOf(llvm::sys::path::extension(request.sourcePath)) !=
      languageOf(recipe.sourceExtension))
    return makeError(ErrorCode::BadOption, commandLine,
                     "a {0} test needs --from with a {0} file",
                     recipe.sourceExtension);
  if (recipe.testsMir())
    return makeError(ErrorCode::BadOption, commandLine,
                     "the test of a machine pass must end in .mir");
  if (recipe.targets.empty() && !request.appends)
    return makeError(ErrorCode::BadOption, commandLine,
                     "clang's output depends on the target")
        .withHint("give --target TRIPLE");
  return Error::success();
}

} // namespace

Error checkDestination(const NewTestRequest &request) {
  StringRef path = request.output;
  StringRef folder = llvm::sys::path::parent_path(path);
  if (!folder.empty() && !fs::is_directory(folder))
    return makeError(ErrorCode::BadOption, commandLine,
                     "there is no folder '{}'", folder);
  fs::file_status status;
  if (fs::status(path, status, /*follow=*/false))
    return Error::success();
  if (!fs::is_regular_file(status))
    return makeError(ErrorCode::BadOption, commandLine,
                     "'{}' exists, and is not a regular file", path);
  if (!request.overwrite)
    return makeError(ErrorCode::BadOption, commandLine, "'{}' exists", path)
        .withHint("--append adds to it, and --force overwrites it");
  return Error::success();
}

Error checkLanguages(const NewTestRequest &request, const RunLineRecipe &recipe,
                     const TestTemplate &source) {
  if ((!request.function.empty() || !request.beforePass.empty() ||
       request.reduces) &&
      (recipe.testsClang() || request.sourcePath.ends_with(".mir")))
    return makeError(ErrorCode::BadOption, commandLine,
                     "--function, --before-pass and --reduce work on LLVM IR")
        .withHint("start from IR, C or C++, and write a test that ends in .ll");
  if (recipe.testsClang())
    return checkClangSource(request, recipe);
  bool startsAsMir = source.isMir;
  if (request.templateName.empty()) {
    Expected<InputKind> language = languageOf(request.sourcePath);
    if (!language)
      return language.takeError();
    startsAsMir = *language == InputKind::MIR;
  }
  if (startsAsMir && !recipe.testsMir())
    return makeError(ErrorCode::BadOption, commandLine,
                     "MIR can only go into the test of a machine pass")
        .withHint("give --target TRIPLE and --run-pass PASS");
  if (recipe.targets.empty() && !recipe.testsOpt() &&
      (!request.appends || recipe.testsMir()))
    return makeError(ErrorCode::BadOption, commandLine,
                     "the test needs something to run")
        .withHint("{}", recipe.testsMir()
                            ? "give --target TRIPLE"
                            : "give --target TRIPLE or --passes PIPELINE");
  if (!request.appends &&
      !StringRef(request.output).ends_with(recipe.extension()))
    return makeError(ErrorCode::BadOption, commandLine,
                     "the name of this test must end in {}",
                     recipe.extension());
  return Error::success();
}

} // namespace recheck::generate
