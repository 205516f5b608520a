// Checks of what lies outside functions: variables, attributes and metadata.
#pragma once

#include "../common/Captures.h"
#include "recheck/formats/OutputFormat.h"

#include <array>

namespace recheck::formats {

class IrGlobals {
public:
  static Expected<IrGlobals> find(ArrayRef<const GeneratedRunLine *> runs,
                                  const SourceWithChecks &context,
                                  DeparturesFromScript repairs);

  /// Writes the checks of the globals above the functions or below them, as
  /// `slot` says.
  Error write(const CheckSlot &slot, CaptureAssigner &captures,
              Lines &out) const;

  /// The sorts of global, in the order in which their checks are written.
  enum Group : uint8_t { Numbered, Named, Attributes, Metadata, GroupCount };

  struct Global {
    /// The byte offset of the global's line in the output.
    size_t offset;
    StringRef text;

    bool operator==(const Global &) const = default;
  };
  using Groups = std::array<std::vector<Global>, GroupCount>;

private:
  using Checks = std::vector<std::pair<size_t, std::string>>;

  using ChecksByPrefix = std::vector<std::pair<StringRef, Checks>>;

  IrGlobals(ArrayRef<const GeneratedRunLine *> runs,
            const SourceWithChecks &context, DeparturesFromScript repairs)
      : runs(runs), context(context), repairs(repairs) {}

  void merge(const GeneratedRunLine &run, const Groups &groups);
  /// Makes the checks for one group of globals. Each RUN line takes its first
  /// prefix that has something to check.
  Expected<ChecksByPrefix> renderGroup(Group group, const CheckOptions &options,
                                       CaptureAssigner &captures) const;
  Expected<Checks> render(ArrayRef<std::string> prefixes, Group group,
                          const CheckOptions &options,
                          CaptureAssigner &captures) const;
  Expected<std::string> toPattern(StringRef definition) const;

  std::vector<const GeneratedRunLine *> runs;
  const SourceWithChecks &context;
  DeparturesFromScript repairs;
  std::vector<UserRegex> wanted;
  std::vector<UserRegex> hexadecimal;
  /// The globals that each prefix checks. A group is empty where the prefix's
  /// RUN lines disagree.
  llvm::StringMap<Groups> byPrefix;
};

} // namespace recheck::formats
