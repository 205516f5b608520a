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

  /// `slot` holds the leading or the trailing globals.
  Error write(const CheckSlot &slot, Captures &captures, Lines &out) const;

  /// In the order in which they are written.
  enum Group : uint8_t { Numbered, Named, Attributes, Metadata, GroupCount };

  struct Global {
    /// Where it stands in the output.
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
  /// Each RUN line takes its first prefix that has something to check.
  Expected<ChecksByPrefix> renderGroup(Group group, const CheckOptions &options,
                                       Captures &captures) const;
  Expected<Checks> render(ArrayRef<std::string> prefixes, Group group,
                          const CheckOptions &options,
                          Captures &captures) const;
  Expected<std::string> toPattern(StringRef definition) const;

  std::vector<const GeneratedRunLine *> runs;
  const SourceWithChecks &context;
  DeparturesFromScript repairs;
  std::vector<UserRegex> wanted;
  std::vector<UserRegex> hexadecimal;
  /// A group is empty where the prefix's RUN lines disagree.
  llvm::StringMap<Groups> byPrefix;
};

} // namespace recheck::formats
