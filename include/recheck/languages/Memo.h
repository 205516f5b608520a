#pragma once

#include <any>
#include <map>
#include <mutex>

namespace recheck::languages {

/// Caches the results of functions, so that each is computed once. Threads may
/// share the cache. A copy starts empty, since its owner may differ.
class LazyResultCache {
public:
  LazyResultCache() = default;
  LazyResultCache(const LazyResultCache & /*other*/) {}
  LazyResultCache &operator=(const LazyResultCache &) = delete;

  /// Gives `compute(argument)`, which only the first call computes. `argument`
  /// must be the same at every call.
  template <typename Result, typename Argument>
  const Result &get(Result (*compute)(const Argument &),
                    const Argument &argument) {
    std::scoped_lock lock(mutex);
    std::any &result = results[reinterpret_cast<const void *>(compute)];
    if (!result.has_value())
      result = compute(argument);
    return std::any_cast<const Result &>(result);
  }

private:
  std::mutex mutex;
  std::map<const void *, std::any> results;
};

} // namespace recheck::languages
