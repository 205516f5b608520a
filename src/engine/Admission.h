// Whether a file is ours to update, and with which options.
#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

struct Admission {
  std::optional<testfile::Header> header;
  /// Null if the RUN lines are to tell.
  const Profile *profile = nullptr;
  Occasion occasion = Occasion::Update;
  /// The options of the header, and those of the command line.
  testfile::OptionUses recorded;
  testfile::OptionUses asked;
};

/// Looks only at the header.
Expected<Admission> admit(const Test &test, const Request &request,
                          const Workbench &bench);

/// The options in force. If `kinds` is given, it leaves out those that none of
/// them can record, and new ones that would have no effect.
Expected<testfile::CheckOptions>
resolveOptions(const Admission &admission, const Workbench &bench,
               ArrayRef<const Profile *> kinds = {});

/// Warns about each of `uses` that has no effect on any of `kinds`.
void noteIdleOptions(ArrayRef<testfile::OptionUse> uses,
                     ArrayRef<const Profile *> kinds, const Workbench &bench,
                     Diagnostics &notes);

/// Fails for a file that lit cannot read as lines.
Error checkEncoding(StringRef text);

} // namespace recheck::engine
