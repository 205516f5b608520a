// Templates of tests. docs/new-tests.md describes the format.
#pragma once

#include "recheck/support/LLVM.h"

#include <map>
#include <string>
#include <vector>

namespace recheck::generate {

inline constexpr size_t maxCombinations = 100'000;

/// Whether recheck itself supplies the value of the Mustache tag `tag`. Other
/// tags name an axis, which is a list of values that the template defines.
inline bool isBuiltInTag(StringRef tag) {
  return tag == "name" || tag == "llc";
}

struct TemplateAxisValue {
  /// The text of this value of a template's axis, such as `i32`. If the value
  /// is a YAML mapping of several fields, this is its `name` field.
  std::string text;
  /// The fields of a value that is a YAML mapping; empty for a value that is a
  /// simple string.
  std::map<std::string, std::string> fields;
  unsigned line = 0;

  /// Whether `name` means this value. `<4 x i32>` may also be called `v4i32`.
  bool isCalled(StringRef name) const;
};

struct TemplateAxis {
  std::string name;
  std::vector<TemplateAxisValue> values;

  bool hasFields() const { return !values.front().fields.empty(); }

  /// Finds a value by its name. The error lists the axis's values.
  Expected<TemplateAxisValue> find(StringRef valueName) const;
};

/// An entry of a template's `exclude` list, which maps axis names to values. A
/// combination is left out if its value for each of these axes is listed.
using ExcludedCombinations = std::map<std::string, std::vector<std::string>>;

struct TemplateText {
  std::string text;
  /// The line of the template file on which the text starts.
  unsigned line = 0;
};

struct TestTemplate {
  std::string description;
  bool isMir = false;
  std::string machinePass;
  std::vector<TemplateAxis> axes;
  std::vector<ExcludedCombinations> exclusions;
  std::string prelude;
  TemplateText name;
  TemplateText body;

  /// Finds the index of an axis by its name. The error lists the axes.
  Expected<size_t> findAxis(StringRef axisName) const;
};

Expected<TestTemplate> parseTemplate(StringRef yaml);

/// Finds the tags of a template that are malformed or name nothing, and fields
/// that no tag uses. Mustache would ignore such mistakes in silence.
Error checkTags(const TestTemplate &source);

/// Replaces the values of an axis, as `--set AXIS=a,b` asks.
Error overrideAxis(TestTemplate &source, StringRef setting);

/// The function that a template gives for one combination of values.
struct TemplateInstance {
  std::string name;
  /// The value of each axis, as in `op=add type=i32`.
  std::string combination;
  std::string text;
};

/// Renders the template for each combination of values that is not excluded.
/// The last axis varies fastest. `forLlc` is the value of the tag `llc`.
Expected<std::vector<TemplateInstance>> expand(const TestTemplate &source,
                                               bool forLlc);

/// Turns any text into a part of a function's name: `<4 x i32>` gives `v4i32`.
std::string toIdentifier(StringRef text);

} // namespace recheck::generate
