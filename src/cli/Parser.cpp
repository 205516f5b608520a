#include "Parser.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Spelling.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {
namespace {

std::string describeCheckOptions() {
  constexpr unsigned column = 36;
  std::string text = "Options that shape checks (recorded in the test):\n";

  for (const testfile::HeaderOptionSpec *option : testfile::offeredOptions()) {
    using enum testfile::HeaderOptionSpec::Values;
    std::string usage =
        (option->name + (option->values == One        ? " TEXT"
                         : option->values == Several  ? " TEXT..."
                         : option->values == Optional ? " [TEXT]"
                                                      : ""))
            .str();
    text += fmt::format("  {:<{}} {}\n", usage, column, option->help);
  }
  return text;
}

/// Moves the options that a test's header can record, such as
/// `--check-globals`, to `uses`, and all other words to `others`. These options
/// are parsed as in LLVM's update scripts, which CLI11 cannot express: a list
/// of values ends at the first word that is a test.
Error takeCheckOptions(Arguments arguments, testfile::HeaderOptionUses &uses,
                       std::vector<std::string> &others) {
  std::vector<const testfile::HeaderOptionSpec *> known =
      testfile::offeredOptions();
  while (!arguments.empty() && arguments.front() != "--") {
    Expected<std::optional<testfile::HeaderOptionUse>> use =
        testfile::consumeOption(arguments, known, looksLikeTest);
    if (!use)
      return use.takeError();
    if (*use)
      uses.push_back(std::move(**use));
    else
      others.push_back(arguments.consume_front());
  }
  llvm::append_range(others, arguments);
  return Error::success();
}

/// What the user may have meant by `--name`, which `app` lacks; empty if
/// nothing is likely.
std::string suggestOption(const CLI::App &app, StringRef name,
                          bool takesCheckOptions) {
  if (isCommand(name))
    return suggestCommand(name);
  // LLVM's scripts have `--opt-binary` and `--llc-binary`.
  if (name.ends_with("-binary"))
    return "--llvm-bin names the folder of your LLVM tools";
  std::vector<StringRef> names;
  for (const CLI::Option *option : app.get_options())
    llvm::append_range(names, option->get_lnames());
  if (takesCheckOptions)
    for (const testfile::HeaderOptionSpec *option : testfile::offeredOptions())
      names.push_back(option->name.ltrim('-'));
  StringRef nearest = name.size() > 1 ? findNearestSpelling(name, names) : "";
  return nearest.empty() ? "" : fmt::format("did you mean '--{}'?", nearest);
}

/// The error for a word that none of `app`'s options or arguments takes.
Diagnostic rejectUnexpected(const CLI::App &app, StringRef word,
                            bool takesCheckOptions) {
  bool isOption = word.starts_with("-");
  std::string hint = isOption
                         ? suggestOption(app, word.split('=').first.ltrim('-'),
                                         takesCheckOptions)
                         : "";
  if (hint.empty())
    hint = fmt::format("see '{} --help'", app.get_name());
  return makeError(ErrorCode::BadOption, commandLine, "unexpected {} '{}'",
                   isOption ? "option" : "argument", word)
      .withHint("{}", hint);
}

} // namespace

bool looksLikeTest(StringRef word) {
  return llvm::sys::fs::exists(word) ||
         (word.consume_front("@") && llvm::sys::fs::exists(word));
}

void addSettingsFlags(CLI::App &app, config::CommandLineSettings &flags) {
  app.add_option("--llvm-bin", flags.llvmBin,
                 "Look for tools here first, then on PATH")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");
  app.add_option("--llvm-release", flags.release,
                 "Write the bytes of this release's scripts")
      ->check(CLI::Range(1U, UINT_MAX).description(""))
      ->type_name("N");
  CLI::Option *lit =
      app.add_option("--lit", flags.lit,
                     "Ask this lit for the suite's configuration")
          ->type_name("PATH");
  app.add_flag_callback(
         "--no-lit", [&flags] { flags.asksLit = false; },
         "Do not run the suite's configuration")
      ->excludes(lit);
  app.add_option("--param", flags.litParameters, "Give lit this parameter")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
  app.add_option("--run", flags.defaultRun,
                 "The command for a test that has no RUN line")
      ->type_name("COMMAND");
}

CLI::Option *addBaselineOption(CLI::App &app,
                               config::CommandLineSettings &flags) {
  return app
      .add_option("--baseline", flags.baseline,
                  "Compare with the tools in DIR, or with the saved ones")
      ->check(CLI::Validator(
          [](const std::string &value) {
            return value == "saved" ? "" : CLI::ExistingDirectory(value);
          },
          ""))
      ->type_name("DIR|saved");
}

void addColorFlag(CLI::App &app, report::ColorChoice &color) {
  app.add_option_function<std::string>(
         "--color",
         [&color](const std::string &when) {
           if (when != "auto")
             color = when == "always" ? report::ColorChoice::Always
                                      : report::ColorChoice::Never;
         },
         "Use colour: auto, always or never")
      ->check(CLI::IsMember({"auto", "always", "never"}).description(""))
      ->type_name("WHEN");
}

void addJobsOption(CLI::App &app, unsigned &jobs) {
  app.add_option("-j,--jobs", jobs, "Jobs (default: one for each core)")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
}

void addTimeoutFlag(CLI::App &app, std::chrono::seconds &timeout) {
  app.add_option_function<unsigned>(
         "--timeout",
         [&timeout](unsigned seconds) {
           timeout = std::chrono::seconds(seconds);
         },
         fmt::format("Seconds for each command (default: {})",
                     defaultTimeout.count()))
      ->check(CLI::Range(1U, UINT_MAX).description(""))
      ->type_name("S");
}

CLI::Option *addMaxPrefixesOption(CLI::App &app, unsigned &most) {
  return app
      .add_option("--max-prefixes", most,
                  "The most prefixes on a RUN line (default: 4, or as it had)")
      ->check(CLI::Range(1U, UINT_MAX).description(""))
      ->type_name("N");
}

void addModeFlags(CLI::App &app, report::ReporterOptions &options) {
  using enum report::ReporterOptions::Mode;
  app.add_flag_callback(
      "--check", [&options] { options.mode = std::max(options.mode, Check); },
      "Write nothing; list the tests that would change");
  app.add_flag_callback(
      "--diff", [&options] { options.mode = Diff; },
      "Write nothing; print the changes");
}

std::optional<int> parseArguments(CLI::App &app, Arguments arguments,
                                  testfile::HeaderOptionUses *checkOptions,
                                  HelpLayout layout) {
  setHelpLayout(app, layout);
  std::vector<std::string> others;
  if (checkOptions == nullptr) {
    others = arguments;
  } else {
    if (Error error = takeCheckOptions(arguments, *checkOptions, others))
      return reportFailure(std::move(error));
    app.footer(describeCheckOptions);
    app.add_option_function<std::string>(
           "--format-version",
           [checkOptions](const std::string &version) {
             checkOptions->push_back(
                 {testfile::optionsNamed("--version").front(), {version}});
           },
           "The format of the checks: the scripts' --version")
        ->type_name("N");
  }

  try {
    std::ranges::reverse(others);
    app.parse(others);
  } catch (const CLI::ParseError &mistake) {
    if (mistake.get_exit_code() ==
            static_cast<int>(CLI::ExitCodes::ExtrasError) &&
        app.remaining_size(/*recurse=*/true) > 0)
      return reportFailure(
          rejectUnexpected(app, app.remaining(/*recurse=*/true).front(),
                           checkOptions != nullptr));
    if (mistake.get_exit_code() == 0)
      return app.exit(mistake);
    return reportFailure(
        makeError(ErrorCode::BadOption, commandLine, "{}", mistake.what())
            .withHint("see '{} --help'", app.get_name()));
  }
  if (checkOptions != nullptr) {
    testfile::CheckOptions trial;
    if (Error error = applyOptions(*checkOptions, trial))
      return reportFailure(std::move(error));
  }
  return std::nullopt;
}

} // namespace recheck::cli
