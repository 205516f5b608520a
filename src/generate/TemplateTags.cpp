#include "Template.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringSet.h"

namespace recheck::generate {
namespace {

constexpr size_t maxNesting = 32;

class MustacheTagChecker {
public:
  explicit MustacheTagChecker(const TestTemplate &source) : source(source) {}

  Error check(const TemplateText &part) {
    StringRef rest = part.text;
    unsigned line = part.line;
    while (rest.contains("{{")) {
      auto [before, inside] = rest.split("{{");
      line += before.count('\n');
      auto [tag, after] = inside.split("}}");
      bool isComment = tag.starts_with("!");
      if (!inside.contains("}}") || (!isComment && tag.contains('\n')))
        return makeError(ErrorCode::BadInput, line, "'{{{{' lacks its '}}}}'");
      if (!isComment)
        if (Error error = checkTag(tag, line))
          return locate(std::move(error), line);
      line += tag.count('\n');
      rest = after;
    }
    if (!open.empty())
      return makeError(ErrorCode::BadInput, open.back().second,
                       "the section '{}' is never closed", open.back().first);
    return Error::success();
  }

  bool uses(StringRef name) const { return used.contains(name); }

private:
  Error checkTag(StringRef tag, unsigned line) {
    if (tag.consume_front("/")) {
      if (open.empty() || open.back().first != tag.trim())
        return makeError(ErrorCode::BadInput, unplaced,
                         "'{{{{/{}}}}}' closes no open section", tag);
      open.pop_back();
      return Error::success();
    }
    if (tag.consume_front("#") || tag.consume_front("^"))
      open.emplace_back(tag.trim(), line);
    if (open.size() > maxNesting)
      return makeError(ErrorCode::BadInput, unplaced,
                       "sections are nested too deeply");
    if (tag.trim().empty() || StringRef("{&>=<$.").contains(tag.trim().front()))
      return makeError(ErrorCode::BadInput, unplaced,
                       "the tag '{{{{{}}}}}' is not supported", tag)
          .withHint("use {{{{axis}}}} or {{{{axis.field}}}}, which escape "
                    "nothing; put a space between a brace and a tag");
    used.insert(tag.trim());
    return isBuiltInTag(tag.trim()) ? Error::success() : checkName(tag.trim());
  }

  Error checkName(StringRef name) const {
    auto [axisName, field] = name.split('.');
    Expected<size_t> index = source.findAxis(axisName);
    if (!index)
      return index.takeError();
    const TemplateAxis &axis = source.axes[*index];
    if (name == axisName)
      return axis.hasFields()
                 ? Error(makeError(ErrorCode::BadInput, unplaced,
                                   "the values of '{}' have fields", name)
                             .withHint("pick one, as in {{{{{}.name}}}}", name))
                 : Error::success();
    for (const TemplateAxisValue &value : axis.values)
      if (value.fields.contains(field.str()))
        return Error::success();
    return makeError(ErrorCode::BadInput, unplaced,
                     "no value of '{}' has a field '{}'", axisName, field);
  }

  const TestTemplate &source;
  /// The name and the line of each Mustache section that is still open.
  std::vector<std::pair<StringRef, unsigned>> open;
  llvm::StringSet<> used;
};

} // namespace

Error checkTags(const TestTemplate &source) {
  MustacheTagChecker checker(source);
  if (Error error = checker.check(source.name))
    return error;
  if (checker.uses("name"))
    return makeError(ErrorCode::BadInput, source.name.line,
                     "the name cannot use {{{{name}}}}");
  if (Error error = checker.check(source.body))
    return error;
  if (!checker.uses("name"))
    return makeError(ErrorCode::BadInput, source.body.line,
                     "the body must use {{{{name}}}}")
        .withHint("it gives each function a name of its own");
  // Report a field that no tag uses. Fields are optional, so a misspelt one
  // would otherwise go unnoticed.
  for (const TemplateAxis &axis : source.axes)
    for (const TemplateAxisValue &value : axis.values)
      for (const std::string &field : llvm::make_first_range(value.fields))
        if (field != "name" && !checker.uses(axis.name + "." + field))
          return makeError(ErrorCode::BadInput, value.line,
                           "no tag uses the field '{}'", field);
  return Error::success();
}

} // namespace recheck::generate
