// The resource limits that `ulimit` sets for this process.
#pragma once

#include <cstdint>
#include <sys/resource.h>

namespace recheck::inline support {

/// The limit on virtual memory, in bytes; huge if there is no limit.
inline uint64_t addressSpaceLimit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

inline uint64_t openFileLimit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

} // namespace recheck::inline support
