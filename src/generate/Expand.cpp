#include "Template.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Mustache.h"

namespace json = llvm::json;

namespace recheck::generate {
namespace {

/// One value for each axis (variable) of a template, as in `op=add type=i32`.
using AxisCombination = std::vector<const TemplateAxisValue *>;

class MustacheRenderer {
public:
  explicit MustacheRenderer(StringRef text) : parsed(text, context) {
    parsed.overrideEscapeCharacters(llvm::mustache::EscapeMap());
  }

  std::string render(const json::Value &data) {
    std::string text;
    llvm::raw_string_ostream out(text);
    parsed.render(data, out);
    return text;
  }

private:
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver{allocator};
  llvm::mustache::MustacheContext context{allocator, saver};
  llvm::mustache::Template parsed;
};

/// Converts a template's value for Mustache. Empty text becomes null, since
/// Mustache would not take it for false.
json::Value toJson(const std::string &text) {
  if (text.empty())
    return nullptr;
  return text == "false" ? json::Value(false) : json::Value(text);
}

json::Object dataOf(const TestTemplate &source,
                    const AxisCombination &combination) {
  json::Object data;
  for (auto [axis, value] : llvm::zip(source.axes, combination)) {
    json::Object fields;
    for (const auto &[name, text] : value->fields)
      fields[name] = toJson(text);
    data[axis.name] =
        axis.hasFields() ? json::Value(std::move(fields)) : toJson(value->text);
  }
  return data;
}

AxisCombination combinationAt(ArrayRef<TemplateAxis> axes, size_t index) {
  AxisCombination combination(axes.size());
  for (size_t axis = axes.size(); axis-- > 0;) {
    combination[axis] = &axes[axis].values[index % axes[axis].values.size()];
    index /= axes[axis].values.size();
  }
  return combination;
}

bool isExcluded(const TestTemplate &source,
                const AxisCombination &combination) {
  return llvm::any_of(
      source.exclusions, [&](const ExcludedCombinations &exclusion) {
        for (auto [axis, value] : llvm::zip(source.axes, combination))
          if (auto values = exclusion.find(axis.name);
              values != exclusion.end() &&
              !llvm::is_contained(values->second, value->text))
            return false;
        return true;
      });
}

std::string describe(const TestTemplate &source,
                     const AxisCombination &combination) {
  std::vector<std::string> parts;
  for (auto [axis, value] : llvm::zip(source.axes, combination))
    parts.push_back(axis.name + "=" + quoteForShell(value->text));
  return llvm::join(parts, " ");
}

/// Turns texts into function names, and numbers those that would repeat.
class UniqueFunctionNamer {
public:
  std::string nameFor(StringRef text) {
    std::string base = toIdentifier(text);
    if (base.empty() || isDigit(base.front()))
      base.insert(0, base.empty() ? "test" : "test_");
    std::string name = base;
    while (!lastNumbers.try_emplace(name, 1).second)
      name = base + "_" + std::to_string(++lastNumbers[base]);
    return name;
  }

private:
  llvm::StringMap<unsigned> lastNumbers;
};

} // namespace

std::string toIdentifier(StringRef text) {
  std::string name;
  while (!text.empty()) {
    bool startsWord = name.empty() || name.back() == '_';
    if (text.consume_front("<vscale x ")) {
      name += "nxv";
    } else if (text.size() > 1 && isDigit(text[1]) &&
               (text.front() == '<' || (text.front() == '-' && startsWord))) {
      name += text.front() == '<' ? "v" : "neg";
      text = text.drop_front();
    } else if (!text.consume_front(" x ")) {
      if (isAlpha(text.front()) || isDigit(text.front()))
        name += text.front();
      else if (!startsWord)
        name += '_';
      text = text.drop_front();
    }
  }
  return StringRef(name).rtrim('_').str();
}

Expected<std::vector<TemplateInstance>> expand(const TestTemplate &source,
                                               bool forLlc) {
  size_t count = 1;
  std::vector<std::string> sizes;
  for (const TemplateAxis &axis : source.axes) {
    count = llvm::SaturatingMultiply(count, axis.values.size());
    sizes.push_back(std::to_string(axis.values.size()));
  }
  if (count > maxCombinations)
    return makeError(ErrorCode::Limit, unplaced,
                     "the axes give {} combinations, more than the limit of {}",
                     llvm::join(sizes, " x "), maxCombinations)
        .withHint("narrow one with --set AXIS=a,b");

  MustacheRenderer name(source.name.text);
  MustacheRenderer body(source.body.text);
  UniqueFunctionNamer namer;
  std::vector<TemplateInstance> instances;
  uint64_t size = 0;
  for (size_t index = 0; index < count; ++index) {
    AxisCombination combination = combinationAt(source.axes, index);
    if (isExcluded(source, combination))
      continue;
    json::Value data = dataOf(source, combination);
    (*data.getAsObject())["llc"] = forLlc;
    std::string wanted = name.render(data);
    if (source.name.text.empty())
      for (const TemplateAxisValue *value : combination)
        wanted += value->text + "_";
    TemplateInstance instance{namer.nameFor(wanted),
                              describe(source, combination)};
    (*data.getAsObject())["name"] = instance.name;
    instance.text = StringRef(body.render(data)).trim('\n').str() + "\n";
    size += instance.text.size();
    if (size > maxFileSize)
      return makeError(ErrorCode::BadInput, unplaced,
                       "the test would be larger than {} MiB",
                       maxFileSize >> 20);
    instances.push_back(std::move(instance));
  }
  if (instances.empty())
    return makeError(ErrorCode::BadInput, unplaced,
                     "every combination is excluded");
  return instances;
}

} // namespace recheck::generate
