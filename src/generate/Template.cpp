#include "Template.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"
#include "recheck/support/Yaml.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

namespace recheck::generate {
namespace {

using Shape = YamlNode::Shape;

Error require(const YamlNode &node, Shape shape, const Twine &what) {
  if (node.shape == shape && (shape == Shape::Text || !node.children.empty()))
    return Error::success();
  return makeError(ErrorCode::BadInput,
                   node.keyLine != 0 ? node.keyLine : node.line,
                   "{} must be {}", what.str(),
                   shape == Shape::Text   ? "text"
                   : shape == Shape::List ? "a list, and not empty"
                                          : "a mapping, and not empty");
}

Error requireName(const YamlNode &node) {
  if (consistsOf(node.key, [](char c) { return isWordChar(c) || c == '-'; }))
    return Error::success();
  return makeError(ErrorCode::BadInput, node.keyLine,
                   "'{}' cannot be used in a tag", node.key)
      .withHint("use letters, digits, '_' and '-'");
}

Expected<TemplateAxisValue> readValue(const YamlNode &node) {
  TemplateAxisValue value{.text = node.text, .line = node.line};
  if (node.shape == Shape::Text)
    return value;
  if (node.shape == Shape::List)
    return makeError(ErrorCode::BadInput, node.line,
                     "a value must be text or a mapping of fields");
  for (const YamlNode &field : node.children) {
    if (Error error = joinErrors(
            requireName(field),
            require(field, Shape::Text, "the field '" + field.key + "'")))
      return error;
    value.fields[field.key] = field.text;
  }
  if (!value.fields.contains("name"))
    return makeError(ErrorCode::BadInput, node.line,
                     "a value with fields needs a 'name'");
  value.text = value.fields["name"];
  return value;
}

Error requireDistinctValues(const TemplateAxis &axis) {
  llvm::StringSet<> seen;
  for (const TemplateAxisValue &value : axis.values)
    if (!seen.insert(value.text).second)
      return makeError(ErrorCode::BadInput, value.line,
                       "the axis '{}' has the value '{}' twice", axis.name,
                       value.text);
  return Error::success();
}

Error readAxis(const YamlNode &node, TemplateAxis &axis) {
  if (Error error = requireName(node))
    return error;
  if (isBuiltInTag(node.key))
    return makeError(ErrorCode::BadInput, node.keyLine,
                     "an axis cannot be called '{}'", node.key)
        .withHint("that tag has a meaning of its own");
  if (Error error = require(node, Shape::List, "the axis '" + node.key + "'"))
    return error;
  axis.name = node.key;
  for (const YamlNode &item : node.children) {
    if (Error error = readValue(item).moveInto(axis.values.emplace_back()))
      return error;
    if (item.shape != node.children.front().shape)
      return makeError(ErrorCode::BadInput, item.line,
                       "either all values of '{}' have fields, or none",
                       axis.name);
  }
  return requireDistinctValues(axis);
}

Error readExclusion(const YamlNode &node, TestTemplate &result) {
  if (Error error = require(node, Shape::Mapping, "an exclusion"))
    return error;
  ExcludedCombinations &exclusion = result.exclusions.emplace_back();
  for (const YamlNode &entry : node.children) {
    Expected<size_t> axis = result.findAxis(entry.key);
    if (!axis)
      return locate(axis.takeError(), entry.keyLine);
    bool isList = entry.shape == Shape::List && !entry.children.empty();
    for (const YamlNode &item :
         isList ? ArrayRef(entry.children) : ArrayRef(entry)) {
      if (Error error = require(item, Shape::Text, "an excluded value"))
        return error;
      Expected<TemplateAxisValue> value = result.axes[*axis].find(item.text);
      if (!value)
        return locate(value.takeError(), item.line);
      exclusion[entry.key].push_back(value->text);
    }
  }
  return Error::success();
}

Error readEntry(const YamlNode &entry, TestTemplate &result) {
  std::string language = "ir";
  const std::map<StringRef, std::string *> texts{
      {"description", &result.description}, {"language", &language},
      {"run-pass", &result.machinePass},    {"prelude", &result.prelude},
      {"name", &result.name.text},          {"body", &result.body.text}};
  if (entry.key == "axes") {
    if (Error error = require(entry, Shape::Mapping, "'axes'"))
      return error;
    for (const YamlNode &axis : entry.children)
      if (Error error = readAxis(axis, result.axes.emplace_back()))
        return error;
    return Error::success();
  }
  if (entry.key == "exclude")
    return require(entry, Shape::List, "'exclude'");
  if (!texts.contains(entry.key))
    return makeError(ErrorCode::BadInput, entry.keyLine, "unknown key '{}'",
                     entry.key)
        .withHint("the keys are description, language, run-pass, axes, "
                  "exclude, name, prelude and body");
  *texts.at(entry.key) = entry.text;
  if (language != "ir" && language != "mir")
    return makeError(ErrorCode::BadInput, entry.keyLine,
                     "the language must be 'ir' or 'mir'");
  result.isMir |= language == "mir";
  if (entry.key == "name" || entry.key == "body")
    (entry.key == "name" ? result.name : result.body).line = entry.line;
  return require(entry, Shape::Text, "'" + entry.key + "'");
}

/// Splits at the commas outside brackets, so that `{ i32, i1 }` is one value.
std::vector<StringRef> splitValues(StringRef list) {
  std::vector<StringRef> values;
  size_t start = 0;
  unsigned depth = 0;
  for (auto [index, c] : llvm::enumerate(list)) {
    if (StringRef("<([{").contains(c))
      ++depth;
    else if (StringRef(">)]}").contains(c) && depth > 0)
      --depth;
    else if (c == ',' && depth == 0)
      values.push_back(
          list.slice(std::exchange(start, index + 1), index).trim());
  }
  values.push_back(list.substr(start).trim());
  return values;
}

} // namespace

bool TemplateAxisValue::isCalled(StringRef name) const {
  return text == name || (!name.empty() && toIdentifier(text) == name);
}

Expected<TemplateAxisValue> TemplateAxis::find(StringRef valueName) const {
  constexpr size_t mostListed = 20;
  auto found = llvm::find_if(values, [&](const TemplateAxisValue &value) {
    return value.text == valueName;
  });
  if (found == values.end())
    found = llvm::find_if(values, [&](const TemplateAxisValue &value) {
      return value.isCalled(valueName);
    });
  if (found != values.end())
    return *found;
  std::vector<std::string> names;
  for (const TemplateAxisValue &value : values)
    names.push_back(quoteForShell(value.text));
  return makeError(ErrorCode::BadInput, unplaced,
                   "the axis '{}' has no value '{}'", name, valueName)
      .withHint("its values are {}", listSome(names, mostListed));
}

Expected<size_t> TestTemplate::findAxis(StringRef axisName) const {
  std::vector<StringRef> names;
  for (const TemplateAxis &axis : axes) {
    if (axis.name == axisName)
      return names.size();
    names.emplace_back(axis.name);
  }
  return makeError(ErrorCode::BadInput, unplaced, "there is no axis '{}'",
                   axisName)
      .withHint("the axes are {}", llvm::join(names, ", "));
}

Expected<TestTemplate> parseTemplate(StringRef yaml) {
  Expected<YamlNode> root = parseYaml(yaml);
  if (!root)
    return root.takeError();
  if (Error error = require(*root, Shape::Mapping, "a template"))
    return error;
  TestTemplate result;
  for (const YamlNode &entry : root->children)
    if (Error error = readEntry(entry, result))
      return error;
  if (result.axes.empty() || result.body.text.empty())
    return makeError(ErrorCode::BadInput, root->line,
                     "a template needs 'axes' and a 'body'");
  for (const YamlNode &entry : root->children)
    if (entry.key == "exclude")
      for (const YamlNode &exclusion : entry.children)
        if (Error error = readExclusion(exclusion, result))
          return error;
  if (Error error = checkTags(result))
    return error;
  return result;
}

Error overrideAxis(TestTemplate &source, StringRef setting) {
  if (!setting.contains('=') || setting.contains('\n'))
    return makeError(ErrorCode::BadInput, unplaced,
                     "--set takes AXIS=VALUE,VALUE on one line");
  if (!llvm::json::isUTF8(setting))
    return makeError(ErrorCode::BadInput, unplaced,
                     "a value of --set is not UTF-8");
  auto [name, list] = setting.split('=');
  Expected<size_t> index = source.findAxis(name);
  if (!index)
    return index.takeError();
  TemplateAxis &axis = source.axes[*index];
  std::vector<TemplateAxisValue> values;
  for (StringRef text : splitValues(list)) {
    Expected<TemplateAxisValue> known = axis.find(text);
    if (!known && axis.hasFields())
      return known.takeError();
    values.push_back(llvm::expectedToOptional(std::move(known))
                         .value_or(TemplateAxisValue{.text = text.str()}));
    values.back().line = 0;
  }
  axis.values = std::move(values);
  return requireDistinctValues(axis);
}

} // namespace recheck::generate
