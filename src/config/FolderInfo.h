// Finds the checkout, lit suite and `.recheck.yaml` that a folder lies in, and
// the settings that follow from those without asking lit.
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

/// The `.recheck.yaml`, checkout and lit suite that apply to a folder, as found
/// in the folder itself or above it.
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

/// Updates `here`, which starts with the parent folder's values, for any
/// `.recheck.yaml`, checkout or lit suite that begins in `here.folder`.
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
