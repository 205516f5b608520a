// What `recheck new` reads: templates, targets and variants, and the IR, MIR or
// C that it cleans and splices into a test. The first line says which.

#include "Replay.h"
#include "generate/Append.h"
#include "generate/CleanIr.h"
#include "generate/CleanMir.h"
#include "generate/Splice.h"
#include "generate/Template.h"

namespace recheck {
namespace {

using namespace generate;

/// A value of `--set`, and the template.
Error readTemplate(StringRef input) {
  StringRef setting = consumeLine(input);
  Expected<TestTemplate> source = parseTemplate(input);
  if (!source)
    return source.takeError();
  if (Error error =
          setting.empty() ? Error::success() : overrideAxis(*source, setting))
    return error;
  // More of them would only be slower.
  double count = 1;
  for (const TemplateAxis &axis : source->axes)
    count *= static_cast<double>(axis.values.size());
  if (count > 100 && count <= maxCombinations)
    return Error::success();
  Expected<std::vector<TemplateInstance>> instances =
      expand(*source, input.size() % 2 == 0);
  if (!instances)
    return instances.takeError();
  llvm::StringSet<> names;
  for (const TemplateInstance &instance : *instances)
    require(consistsOf(instance.name, isWordChar) &&
                names.insert(instance.name).second,
            "each function has a plain name of its own");
  return Error::success();
}

Error addOption(StringRef option, RunLineRecipe &recipe) {
  if (option.consume_front("target "))
    return TargetSpec::parse(option).moveInto(recipe.targets.emplace_back());
  if (option.consume_front("variant "))
    return ExtraRunLineOptions::parse(option).moveInto(
        recipe.variants.emplace_back());
  if (option.consume_front("passes "))
    recipe.pipelines.push_back(option.str());
  else if (option.consume_front("run-pass "))
    recipe.machinePass = option;
  else if (option == "clang")
    recipe.sourceExtension = ".c";
  return Error::success();
}

/// An option on each line.
Error readRecipe(StringRef input) {
  RunLineRecipe recipe;
  std::vector<StringRef> options = splitLines(input);
  for (StringRef option : ArrayRef(options).take_front(8))
    if (Error error = addOption(option, recipe))
      return error;
  Expected<std::string> text = recipe.runLines({});
  if (!text)
    return text.takeError();
  auto directives = llvm::expectedToOptional(lit::parseDirectives(*text));
  require(directives && directives->size() == recipe.calls().size(),
          "lit finds a RUN line for each call");
  return Error::success();
}

Error clean(StringRef module, InputKind language, const Replay &replay) {
  if (language == InputKind::C)
    return inputFromFile({{.sourcePath = replay.addTest(".c", module).path},
                          {.sourceExtension = ".c"},
                          llvm::cantFail(CompilersForNewTest::create(
                              *replay.settings.toolchain, replay.env.executor,
                              replay.env.timeout)),
                          nullptr})
        .takeError();
  if (language == InputKind::MIR) {
    cleanMir(module, [](StringRef mir) {
      return mir.contains("needed") ? mir.str() : std::string();
    });
    return Error::success();
  }
  size_t bits = module.size();
  std::string cleaned = cleanIr(module, {.fromFrontend = (bits & 1) != 0,
                                         .forBackend = (bits & 2) != 0,
                                         .keepTriple = (bits & 4) != 0,
                                         .keepLayout = (bits & 8) != 0});
  hasUnnamedValues(module);
  copyFunctionComments(module, cleaned);
  complaintOf({.errors = module.str()});
  return Error::success();
}

/// New input, a `@@@` line, and the test that it is appended to.
Error readSource(StringRef input, InputKind language, StringRef extension) {
  StringRef added = consumeSection(input);
  Replay replay("", {}, kinds::defaultRelease);
  consumeError(clean(added, language, replay));
  consumeError(recipeOf({"/test" + extension.str(), input.str()}, replay.env)
                   .takeError());

  Lines old = testfile::TestFile(input).lines();
  Lines lines = old;
  if (Error error = splice(added, language, lines).takeError())
    return error;
  std::erase_if(lines, std::mem_fn(&Line::isAdded));
  require(std::ranges::equal(old, lines, {}, &Line::text, &Line::text),
          "splicing only adds lines");
  return Error::success();
}

} // namespace

Error fuzz(StringRef input) {
  StringRef what = consumeLine(input);
  if (what == "template")
    return readTemplate(input);
  if (what == "recipe")
    return readRecipe(input);
  if (what == ".c")
    return readSource(input, InputKind::C, what);
  return what == ".mir" ? readSource(input, InputKind::MIR, what)
                        : readSource(input, InputKind::IR, ".ll");
}

} // namespace recheck
