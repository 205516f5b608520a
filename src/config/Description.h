// What `--dump-config` prints.
#pragma once

#include "FolderInfo.h"

namespace recheck::config {

/// The settings of a folder, and where each came from.
struct FolderSettings {
  const InheritedFolderInfo &here;
  const engine::SuiteSettings &settings;
  const ValueWithOrigin<Folders> &toolFolders;
  StringRef releaseOrigin;
  ValueWithOrigin<LitInvocation> lit;
  /// Null if lit has said nothing of the folder.
  const LitAnswerForFolder *suite;
};

/// Formats the settings as a `.recheck.yaml`, with comments. `roles` are the
/// tools to look up.
std::string describeSettings(const FolderSettings &found,
                             ArrayRef<StringRef> roles);

} // namespace recheck::config
