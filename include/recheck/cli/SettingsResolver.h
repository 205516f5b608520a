// Works out the settings of each test: from flags, then the environment, then
// the tree that holds it.
#pragma once

#include "recheck/update/Settings.h"

#include <mutex>

namespace recheck {

struct SettingsFlags {
  std::string llvmBin;
  /// 0 if not given.
  unsigned release = 0;
  /// The program to run for a tool's name.
  std::map<std::string, std::string> binaries;
};

/// Safe to share between threads.
class SettingsResolver {
public:
  explicit SettingsResolver(SettingsFlags flags) : flags(std::move(flags)) {}

  /// The result lives as long as the resolver.
  Expected<const Settings *> settingsFor(StringRef path);

private:
  Expected<unsigned> releaseFor(StringRef folder) const;

  SettingsFlags flags;
  std::mutex mutex;
  std::map<std::string, Settings, std::less<>> byFolder;
  std::shared_ptr<lit::Toolchain> toolchain;
};

} // namespace recheck
