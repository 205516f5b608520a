#include "Source.h"

#include "CleanMir.h"
#include "IrInput.h"
#include "recheck/lit/Directives.h"
#include "recheck/lit/JoinedRunLine.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Document.h"
#include "recheck/testfile/Footer.h"
#include "recheck/testfile/Header.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

#include <array>

namespace recheck::generate {
namespace {

std::string cleanMirFor(StringRef mir, const RunLineRecipe &recipe,
                        const CompilersForNewTest &compilers) {
  return cleanMir(mir, [&](StringRef candidate) {
    return compilers.outputsFor(recipe, candidate);
  });
}

Expected<std::string> mirFromFile(StringRef path, const RunLineRecipe &recipe,
                                  const CompilersForNewTest &compilers) {
  Expected<std::string> source = readText(path);
  if (!source)
    return source.takeError();
  Expected<std::string> printed =
      compilers.run(recipe.withFirstTarget({"llc", "-simplify-mir",
                                            "-run-pass=mir-strip-debug",
                                            "-mir-strip-debugify-only=0"}),
                    *source, path);
  if (!printed)
    return printed.takeError();
  // Only a dump from the compiler has these strings, so use llc's simplified
  // print of it. Hand-written MIR keeps its own text, with its comments.
  bool isDump = StringRef(*source).contains("exposesReturnsTwice:") ||
                StringRef(*source).contains("!llvm.dbg.cu");
  return cleanMirFor(isDump ? *printed : withoutTestLines(*source, "#"), recipe,
                     compilers);
}

} // namespace

Expected<std::string> readText(StringRef path) {
  Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  StringRef text = *bytes;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return makeError(ErrorCode::BadInput, wholeFile, "the file is UTF-16")
        .withHint("save it as UTF-8");
  text.consume_front(byteOrderMark);
  return replaceAll(text, "\r\n", "\n");
}

std::string withoutTestLines(StringRef source, StringRef comment) {
  Lines lines = testfile::TestFile(source).lines();
  markHeader(lines, testfile::findHeader(source), comment);
  removeHeader(lines);
  removeFooter(lines);

  PrefixSet prefixes{"CHECK"};
  std::string text;
  bool afterCheck = false;
  for (const Line &line : lines) {
    StringRef trimmed = StringRef(line.text).trim();
    StringRef remark = trimmed.ltrim(comment == "//" ? "/" : ";#");
    StringRef keyword = remark.ltrim().split(':').first;
    std::optional<filecheck::Directive> check =
        filecheck::parseComment(line.text);
    if (remark != trimmed && lit::endsInKeyword(keyword) &&
        consistsOf(keyword, isUpper)) {
      for (const lit::ShellToken &prefix :
           lit::JoinedRunLine(remark).findPrefixes())
        prefixes.insert(prefix.text);
    } else if ((check && prefixes.contains(check->prefix)) ||
               (afterCheck && (trimmed == ";" || trimmed == "//"))) {
      afterCheck = true;
    } else {
      afterCheck = false;
      text += line.text + "\n";
    }
  }
  return StringRef(text).ltrim('\n').str();
}

Expected<InputKind> languageOf(StringRef path) {
  constexpr auto cFamily =
      std::to_array<StringLiteral>({".c", ".i", ".cpp", ".cc", ".cxx", ".ii"});
  StringRef extension = llvm::sys::path::extension(path);
  if (extension == ".ll" || extension == ".bc")
    return InputKind::IR;
  if (extension == ".mir")
    return InputKind::MIR;
  if (llvm::is_contained(cFamily, extension))
    return InputKind::C;
  return makeError(ErrorCode::BadInput, wholeFile,
                   "cannot tell the language of '{}'", path)
      .withHint("its name must end in .ll, .bc, .mir, .c or .cpp");
}

Expected<std::string> lowerToMir(StringRef module, const RunLineRecipe &recipe,
                                 const CompilersForNewTest &compilers) {
  auto archOf = [](const TargetSpec &target) {
    return llvm::Triple(target.triple).getArch();
  };
  if (!llvm::all_equal(llvm::map_range(recipe.targets, archOf)))
    return makeError(ErrorCode::BadInput, wholeFile,
                     "machine code suits one architecture only")
        .withHint("write a test for each");
  std::string pass = StringRef(recipe.machinePass).split(',').first.str();
  ToolCall call{"llc", "-simplify-mir", "-stop-before=" + pass};
  if (recipe.globalIsel)
    call.emplace_back("-global-isel");
  Expected<std::string> mir =
      compilers.run(recipe.withFirstTarget(call), module);
  if (!mir)
    return mir.takeError();
  if (!StringRef(*mir).contains("\n  bb."))
    return makeError(ErrorCode::BadInput, wholeFile,
                     "there is no machine code before the pass '{}'", pass)
        .withHint("name a pass that follows instruction selection");
  return cleanMirFor(*mir, recipe, compilers);
}

Expected<PreparedInput> inputFromFile(const InputPreparationRequest &input) {
  const RunLineRecipe &recipe = input.recipe;
  StringRef path = input.request.sourcePath;
  PreparedInput result;
  if (recipe.testsClang()) {
    if (Error error = readText(path).moveInto(result.text))
      return error;
    return PreparedInput{withoutTestLines(result.text, "//")};
  }
  Expected<InputKind> language = languageOf(path);
  if (!language)
    return language.takeError();
  if (*language == InputKind::MIR) {
    if (Error error =
            mirFromFile(path, recipe, input.compilers).moveInto(result.text))
      return error;
    return result;
  }
  if (Error error = irFromFile(input, *language).moveInto(result))
    return error;
  if (!StringRef("\n" + result.text).contains("\ndefine ") &&
      !(result.symptom && result.symptom->crashesToday()))
    return makeError(ErrorCode::BadInput, wholeFile, "{} defines no function",
                     result.symptom ? "the reduced module" : "the file")
        .withHint("{}",
                  *language == InputKind::C && !result.symptom
                      ? "clang leaves out static and inline functions that "
                        "nothing calls"
                      : "");
  if (recipe.testsMir())
    if (Error error = lowerToMir(result.text, recipe, input.compilers)
                          .moveInto(result.text))
      return error;
  return result;
}

} // namespace recheck::generate
