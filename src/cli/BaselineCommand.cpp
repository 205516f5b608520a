#include "Parser.h"

#include "recheck/config/SavedBaseline.h"
#include "recheck/kinds/Kinds.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {

int runBaselineCommand(Arguments arguments) {
  CLI::App app("Keeps a copy of the checkout's compilers, for --baseline saved."
               "\n\n"
               "  recheck baseline save  copy them, before you rebuild\n"
               "  recheck baseline show  say what is saved\n"
               "  recheck baseline drop  delete the copy\n",
               "recheck baseline");
  std::string action;
  std::string path = ".";
  config::BaselineToolsToSave request;
  config::CommandLineSettings flags;
  app.add_option("action", action, "save, show or drop")
      ->required()
      ->check(CLI::IsMember({"save", "show", "drop"}).description(""))
      ->type_name("ACTION");
  app.add_option("path", path,
                 "A test or folder whose tools are meant (default: .)")
      ->check(CLI::ExistingPath.description(""))
      ->type_name("PATH");
  app.add_option("--tool", request.tools,
                 "Save this tool besides the compilers; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME");
  app.add_flag("--all", request.savesAll, "Save every program of the build");
  addSettingsFlags(app, flags);
  if (std::optional<int> status = parseArguments(app, arguments))
    return *status;

  exec::ProcessExecutor executor;
  config::SettingsResolver resolver(std::move(flags), kinds::allKinds(),
                                    executor);
  if (action == "drop") {
    if (Error error = config::dropBaseline(resolver.checkoutOf(path)))
      return reportFailure(std::move(error));
    llvm::outs() << "The saved baseline is deleted.\n";
    return 0;
  }
  auto save = [&]() -> Expected<std::string> {
    Expected<config::ToolsOfTestFolder> build = resolver.findBuild(path);
    if (!build)
      return build.takeError();
    return saveBaseline(*build, request, kinds::allKinds(), executor);
  };
  Expected<std::string> description =
      action == "save" ? save()
                       : config::describeBaseline(resolver.checkoutOf(path));
  if (!description)
    return reportFailure(description.takeError());
  llvm::outs() << *description;
  return 0;
}

} // namespace recheck::cli
