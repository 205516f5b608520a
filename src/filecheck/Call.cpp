#include "recheck/filecheck/Call.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace recheck::filecheck {
namespace {

bool *flagNamed(StringRef name, Call &call) {
  return llvm::StringSwitch<bool *>(name)
      .Case("strict-whitespace", &call.strictWhitespace)
      .Case("match-full-lines", &call.matchFullLines)
      .Case("ignore-case", &call.ignoreCase)
      .Case("enable-var-scope", &call.enableVarScope)
      .Case("allow-empty", &call.allowEmpty)
      .Case("allow-unused-prefixes", &call.allowUnusedPrefixes)
      .Case("allow-deprecated-dag-overlap", &call.allowDagOverlap)
      .Default(nullptr);
}

bool takesValue(StringRef name) {
  return llvm::is_contained<StringRef>(
      {"check-prefix", "check-prefixes", "comment-prefixes", "input-file",
       "implicit-check-not", "dump-input", "dump-input-filter",
       "dump-input-context", "D"},
      name);
}

void appendList(StringRef list, std::vector<std::string> &names) {
  for (StringRef name : llvm::split(list, ','))
    if (!llvm::is_contained(names, name))
      names.push_back(name.str());
}

void setOption(StringRef name, StringRef value, Call &call) {
  if (name == "check-prefix" || name == "check-prefixes")
    appendList(value, call.prefixes);
  else if (name == "comment-prefixes")
    appendList(value, call.commentPrefixes);
  else if (name == "implicit-check-not")
    call.implicitCheckNot.push_back(value.str());
  else if (name == "D")
    call.definitions.push_back(value.str());
  else if (name == "input-file" && value != "-")
    call.inputFile = value;
  else if (bool *flag = flagNamed(name, call))
    *flag = value != "0" && !value.equals_insensitive("false");
}

} // namespace

Expected<Call> parseCall(ArrayRef<std::string> arguments) {
  Call call;
  for (ArrayRef<std::string> rest = arguments; !rest.empty();) {
    StringRef word = rest.consume_front();
    if (!word.starts_with("-")) {
      call.checkFile = word;
      continue;
    }
    word = word.ltrim('-');
    if (word.size() > 1 && word.consume_front("D")) {
      setOption("D", word, call);
      continue;
    }
    auto [name, value] = word.split('=');
    if (name == word && takesValue(name) && !rest.empty())
      value = rest.consume_front();
    setOption(name, value, call);
  }

  call.defaultPrefix = call.prefixes.empty();
  if (call.defaultPrefix)
    call.prefixes = {"CHECK"};
  for (StringRef prefix : call.prefixes)
    if (!consistsOf(prefix, isPrefixChar))
      return makeError(Code::BadInput, unplaced,
                       "'{}' is not a valid check prefix", prefix)
          .withHint("use letters, digits, '-' and '_'");
  return call;
}

} // namespace recheck::filecheck
