// The scheduler for many tests.
#pragma once

#include "recheck/update/Discovery.h"

namespace recheck {

/// The settings for the test at `path`, which must outlive the batch. It is
/// never called from two threads at once.
using SettingsProvider =
    std::function<Expected<const Settings *>(StringRef path)>;

struct Schedule {
  /// 0 means one for each core.
  unsigned jobs = 0;
  bool saveChanges = true;
};

class BatchObserver {
public:
  virtual ~BatchObserver() = default;

  /// Called as soon as a test ends, on its thread.
  virtual void finished(const FoundTest &test, const TestResult &result) = 0;

  /// Called for one test at a time, in an order that is the same for any number
  /// of jobs. Results may have to wait for this, so their texts are gone.
  virtual void deliver(const TestResult &result) = 0;
};

/// Starts the heavy tests first; light ones keep their order. After an
/// interrupt, the observer hears only of the tests that were completed.
void runTests(ArrayRef<FoundTest> tests, Schedule schedule,
              const UpdateOptions &options, const SettingsProvider &settingsFor,
              BatchObserver &observer);

} // namespace recheck
