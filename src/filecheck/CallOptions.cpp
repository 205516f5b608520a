#include "recheck/filecheck/CallOptions.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace recheck::filecheck {
namespace {

bool *flagNamed(StringRef name, CallOptions &call) {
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

/// Options that change only what FileCheck prints.
bool isIdleFlag(StringRef name) {
  return llvm::is_contained<StringRef>(
      {"v", "vv", "color", "disable-symbolication", "stats", "diff"}, name);
}

bool takesValue(StringRef name) {
  return llvm::is_contained<StringRef>(
      {"check-prefix", "check-prefixes", "comment-prefixes", "input-file",
       "implicit-check-not", "dump-input", "dump-input-filter",
       "dump-input-context", "crash-diagnostics-dir"},
      name);
}

bool isValid(StringRef name, StringRef value) {
  if (name == "dump-input")
    return llvm::is_contained<StringRef>({"always", "fail", "never", "help"},
                                         value);
  if (name == "dump-input-filter")
    return llvm::is_contained<StringRef>(
        {"all", "annotation-full", "annotation", "error"}, value);
  if (name == "diff")
    return llvm::is_contained<StringRef>({"", "none", "unidiff"}, value);
  if (unsigned count = 0; name == "dump-input-context")
    return !value.getAsInteger(0, count);
  return takesValue(name) ||
         llvm::is_contained<StringRef>(
             {"", "0", "1", "true", "True", "TRUE", "false", "False", "FALSE"},
             value);
}

void appendList(StringRef list, std::vector<std::string> &names) {
  for (StringRef name : llvm::split(list, ','))
    names.push_back(name.str());
}

void setOption(StringRef name, StringRef value, CallOptions &call) {
  if (name == "diff" || (name == "check-prefix" && value.contains(',')))
    call.newerOptions.push_back(fmt::format("--{}={}", name, value));
  if (name == "check-prefix" || name == "check-prefixes")
    appendList(value, call.prefixes);
  else if (name == "comment-prefixes")
    appendList(value, call.commentPrefixes);
  else if (name == "implicit-check-not")
    call.implicitCheckNot.push_back(value.str());
  else if (name == "input-file")
    call.inputFile = value == "-" ? "" : value;
  else if (bool *flag = flagNamed(name, call))
    *flag = value != "0" && !value.equals_insensitive("false");
}

/// Takes the option `word`, and from `rest` its value if that stands apart.
Error addOption(StringRef word, ArrayRef<std::string> &rest,
                OnUnknownOption unknown, CallOptions &call) {
  StringRef option = word.drop_front(word.starts_with("--") ? 2 : 1);
  if (option.consume_front("D")) {
    if (!option.contains('=') || option.starts_with("="))
      return makeError(ErrorCode::BadInput, unplaced,
                       "FileCheck would reject the definition '{}'", word)
          .withHint("write -DNAME=VALUE, as one word");
    call.definitions.push_back(option.str());
    return Error::success();
  }
  auto [name, value] = option.split('=');
  if (!takesValue(name) && !isIdleFlag(name) &&
      flagNamed(name, call) == nullptr) {
    if (unknown == OnUnknownOption::Reject)
      return makeError(ErrorCode::BadInput, unplaced,
                       "FileCheck has no option '{}'", word.split('=').first);
    call.unknownOptions.push_back(word.split('=').first.str());
    return Error::success();
  }
  if (name == option && takesValue(name)) {
    if (rest.empty())
      return makeError(ErrorCode::BadInput, unplaced,
                       "FileCheck's option '{}' needs a value", word);
    value = rest.consume_front();
  }
  if (!isValid(name, value))
    return makeError(ErrorCode::BadInput, unplaced,
                     "FileCheck's option '{}' cannot have the value '{}'",
                     word.split('=').first, value);
  setOption(name, value, call);
  return Error::success();
}

Error checkPrefixes(const CallOptions &call) {
  PrefixSet seen;
  if (call.commentPrefixes.empty())
    seen = {"COM", "RUN"};
  for (StringRef prefix :
       llvm::concat<const std::string>(call.prefixes, call.commentPrefixes)) {
    if (!consistsOf(prefix, isPrefixChar))
      return makeError(ErrorCode::BadInput, unplaced,
                       "'{}' is not a valid check prefix", prefix)
          .withHint("use letters, digits, '-' and '_'");
    if (!seen.insert(prefix).second)
      return makeError(ErrorCode::BadInput, unplaced,
                       "FileCheck would reject the prefix '{}', which it has "
                       "twice among its check and comment prefixes",
                       prefix);
  }
  return Error::success();
}

} // namespace

Expected<CallOptions> parseCall(ArrayRef<std::string> arguments,
                                OnUnknownOption unknown) {
  CallOptions call;
  bool takesOptions = true;
  for (ArrayRef<std::string> rest = arguments; !rest.empty();) {
    StringRef word = rest.consume_front();
    if (takesOptions && word == "--") {
      takesOptions = false;
    } else if (takesOptions && word.size() > 1 && word.starts_with("-")) {
      if (Error error = addOption(word, rest, unknown, call))
        return error;
    } else if (call.checkFile.empty()) {
      call.checkFile = word;
    } else {
      return makeError(ErrorCode::BadInput, unplaced,
                       "FileCheck takes one check file, but also gets '{}'",
                       word);
    }
  }

  call.defaultPrefix = call.prefixes.empty();
  if (call.defaultPrefix)
    call.prefixes = {"CHECK"};
  if (Error error = checkPrefixes(call))
    return error;
  return call;
}

std::string findUnusedPrefix(const CallOptions &call, StringRef checks) {
  if (call.defaultPrefix && !call.implicitCheckNot.empty())
    return "";
  PrefixSet prefixes(llvm::from_range, call.prefixes);
  auto isUsed = [&](StringRef prefix) {
    for (size_t at = checks.find(prefix); at != StringRef::npos;
         at = checks.find(prefix, checks.find('\n', at))) {
      StringRef line =
          checks.slice(checks.rfind('\n', at) + 1, checks.find('\n', at));
      if (auto found = findDirective(line, prefixes, call.commentPrefixes);
          found && found->prefix == prefix)
        return true;
    }
    return false;
  };
  if (call.allowUnusedPrefixes && llvm::any_of(call.prefixes, isUsed))
    return "";
  auto unused = llvm::find_if_not(call.prefixes, isUsed);
  return unused == call.prefixes.end() ? "" : *unused;
}

} // namespace recheck::filecheck
