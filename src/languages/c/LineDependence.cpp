// A line's number gets into IR in two ways. The source asks for it, as with
// `__LINE__`. Or clang records a place, as for a sanitizer, and then it names
// the file too.

#include "LineDependence.h"

#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"

namespace recheck::languages {
namespace {

/// Whether `text` may ask for its line number, as `__LINE__`,
/// `__builtin_LINE()` and `std::source_location` do.
bool asksForLine(StringRef text) {
  return containsAny(text, {"_LINE", "source_location"});
}

/// Whether `line` includes or imports a file that may ask for a line number. Of
/// clang's own headers, only those for GPUs do.
bool readsUnknownText(StringRef line) {
  line = line.ltrim();
  if (!line.consume_front("#"))
    return line.starts_with("import ") || line.contains("@import");
  line = line.ltrim();
  if (!startsWithAny(line, {"include", "import", "embed"}))
    return false;
  StringRef name = line.split('<').second.split('>').first;
  return name.empty() || name.contains('/') || name.starts_with("__") ||
         name == "assert.h";
}

bool isPlainWord(StringRef word) {
  return !asksForLine(word) && !startsWithAny(word, {"@",
                                                     "-I",
                                                     "-F",
                                                     "-i",
                                                     "--include",
                                                     "-internal-",
                                                     "-verify",
                                                     "-g",
                                                     "-debug-info",
                                                     "-fsanitize",
                                                     "-fprofile",
                                                     "-fcoverage",
                                                     "-coverage",
                                                     "-fmodule",
                                                     "-fplugin",
                                                     "-load",
                                                     "-R",
                                                     "-W",
                                                     "-fcuda",
                                                     "-fhip",
                                                     "-fsycl",
                                                     "-fopenmp",
                                                     "-main-file-name",
                                                     "-fmacro-",
                                                     "-ffile-",
                                                     "-ftrigraphs"});
}

bool isPlainCall(const lit::CheckCall &call) {
  // Require the form of `%clang_cc1`, with `-nostdsysteminc`. Unlike clang's
  // driver, it cannot include any of the system's headers.
  ArrayRef<std::string> words = call.producers.front().words;
  const auto *headers = llvm::find(words, lit::placeholder::clangHeaders);
  return call.earlierSteps.empty() && headers != words.end() &&
         llvm::is_contained(words, "-nostdsysteminc") &&
         llvm::all_of(words,
                      [&](const std::string &word) {
                        return &word + 1 == headers || isPlainWord(word);
                      }) &&
         llvm::all_of(
             llvm::drop_begin(call.producers), [](const lit::Command &command) {
               return command.role == "opt" && !command.has("debugify");
             });
}

bool recordsPlaces(StringRef output, StringRef name) {
  for (StringRef line : splitLines(output))
    if (!startsWithAny(line, {"; ModuleID = ", "source_filename = "}) &&
        (line.contains(name) ||
         containsAny(line, {"<stdin>", "!srcloc", "!dbg", "(lambda at ",
                            "(unnamed ", "(anonymous "})))
      return true;
  return false;
}

/// Whether an added comment may change the code around it. A comment after a
/// backslash joins the line above, and one that ends in a backslash swallows
/// the line below.
bool mayChangeTokens(const Line &above, const Line &line) {
  return (line.isAdded() || above.isAdded()) &&
         (StringRef(above.text).rtrim().ends_with("\\") ||
          (line.isAdded() && StringRef(line.text).contains("*/")));
}

} // namespace

bool mayDependOnLines(StringRef path, ArrayRef<Line> lines,
                      ArrayRef<CompilerOutput> compilations) {
  for (auto [above, line] : llvm::zip(lines, llvm::drop_begin(lines)))
    if (mayChangeTokens(above, line))
      return true;
  for (const Line &line : lines)
    if (asksForLine(line.text) || readsUnknownText(line.text) ||
        StringRef(line.text).ltrim("# \t").starts_with("line "))
      return true;
  StringRef name = llvm::sys::path::filename(path);
  return llvm::any_of(compilations, [&](const CompilerOutput &each) {
    return !isPlainCall(*each.call) || recordsPlaces(each.output, name);
  });
}

} // namespace recheck::languages
