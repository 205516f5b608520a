// Templates of tests. docs/new-tests.md describes the format.
#pragma once

#include "recheck/support/LLVM.h"

#include <map>
#include <string>
#include <vector>

namespace recheck::generate {

inline constexpr size_t maxCombinations = 100'000;

/// The tags that are no axes.
inline bool isBuiltInTag(StringRef tag) {
  return tag == "name" || tag == "llc";
}

struct AxisValue {
  /// A plain value, or the `name` of one with fields.
  std::string text;
  /// Empty for a plain value.
  std::map<std::string, std::string> fields;
  unsigned line = 0;

  /// `<4 x i32>` also goes by `v4i32`.
  bool isCalled(StringRef name) const;
};

struct TemplateAxis {
  std::string name;
  std::vector<AxisValue> values;

  bool hasFields() const { return !values.front().fields.empty(); }

  /// Fails with a list of the values.
  Expected<AxisValue> find(StringRef valueName) const;
};

/// Holds if each of these axes has one of these values.
using Exclusion = std::map<std::string, std::vector<std::string>>;

struct TemplateText {
  std::string text;
  /// Where the text starts in the file.
  unsigned line = 0;
};

struct Template {
  std::string description;
  bool isMir = false;
  std::string machinePass;
  std::vector<TemplateAxis> axes;
  std::vector<Exclusion> exclusions;
  std::string prelude;
  TemplateText name;
  TemplateText body;

  /// Fails with a list of the axes.
  Expected<size_t> findAxis(StringRef axisName) const;
};

Expected<Template> parseTemplate(StringRef yaml);

/// Mustache passes over mistakes in silence. This finds tags that are malformed
/// or name nothing, and fields that no tag uses.
Error checkTags(const Template &source);

/// Obeys `AXIS=a,b`.
Error overrideAxis(Template &source, StringRef setting);

struct TemplateInstance {
  std::string name;
  /// As in `op=add type=i32`.
  std::string combination;
  std::string text;
};

/// The last axis varies fastest. `forLlc` is the value of the tag `llc`.
Expected<std::vector<TemplateInstance>> expand(const Template &source,
                                               bool forLlc);

/// Makes any text a part of a function's name.
std::string toIdentifier(StringRef text);

} // namespace recheck::generate
