#include "Values.h"

#include "recheck/languages/mlir/Syntax.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::formats::text {

void SsaValueCaptures::find(StringRef line, Wildcards &wildcards) {
  for (StringRef mention : languages::mlir::findMentions(line)) {
    StringRef name = mention.drop_front();
    StringRef number = name;
    bool isArgument = number.consume_front("arg");
    bool isHidden =
        llvm::any_of(wildcards, [&](const WildcardInLine &wildcard) {
          return wildcard.text.begin() <= name.begin() &&
                 name.begin() < wildcard.text.end();
        });
    if (!mention.starts_with("%") || !consistsOf(number, isDigit) || isHidden)
      continue;
    std::string variable =
        fmt::format("{}{}", isArgument ? "ARG" : "V", number);
    // Define the variable again wherever `%0 = ` stands, since each function
    // has a `%0` of its own.
    bool defines = defined.insert(name).second ||
                   line.substr(name.end() - line.begin()).starts_with(" = ");
    wildcards.push_back({name, defines
                                   ? fmt::format("[[{}:{}[0-9]+]]", variable,
                                                 isArgument ? "arg" : "")
                                   : fmt::format("[[{}]]", variable)});
  }
}

} // namespace recheck::formats::text
