// Where a folder lies, and the settings that follow from that alone.
#pragma once

#include "Configuration.h"
#include "Suite.h"
#include "recheck/config/SettingsResolver.h"

namespace recheck::config {

using Folders = std::vector<std::string>;

/// A setting's value, and where it came from, such as `--llvm-bin`.
template <typename Value> struct ValueWithOrigin {
  Value value;
  std::string origin = "default";
};

/// What a folder takes from itself and from the folders above it.
struct InheritedFolderInfo {
  /// The folder's path with links resolved, so that all ways to a test lead to
  /// the same settings.
  std::string folder;
  /// The nearest `.recheck.yaml`; null if there is none, or if it has faults.
  std::shared_ptr<const Configuration> configuration;
  Diagnostics faults;
  std::string llvmTree;
  std::string checkout;
  /// The folder lies under a `lit.cfg.py`, a site file, or a `lit-site`
  /// setting.
  bool inSuite = false;

  std::string originOf(StringRef key) const;
};

std::string inside(StringRef folder, StringRef name);

/// Whether `path` is `top` or lies below it.
bool isWithin(StringRef path, StringRef top);

/// Whether `folder` itself holds a configuration file of lit, of any kind.
bool hasLitConfiguration(StringRef folder);

/// Adds what `here.folder` holds to what `here` has from the folders above.
void lookAround(InheritedFolderInfo &here, ArrayRef<StringRef> roles);

Expected<ValueWithOrigin<Folders>>
toolFoldersAt(const InheritedFolderInfo &here,
              const CommandLineSettings &flags);

Expected<ValueWithOrigin<unsigned>> releaseAt(const InheritedFolderInfo &here,
                                              const CommandLineSettings &flags);

/// Which lit to start for the folder, and how. The program is empty if no lit
/// is to be asked, or none was found.
ValueWithOrigin<LitInvocation>
litCallAt(const InheritedFolderInfo &here, const CommandLineSettings &flags,
          const ValueWithOrigin<Folders> &toolFolders,
          exec::Toolchain &toolchain);

} // namespace recheck::config
