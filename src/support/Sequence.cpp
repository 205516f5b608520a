#include "recheck/support/Sequence.h"

#include <algorithm>

namespace recheck::inline support {

std::vector<size_t> longestIncreasing(ArrayRef<size_t> values) {
  // ends[n] is the index of the smallest value seen so far that ends an
  // increasing subsequence of n + 1 values.
  std::vector<size_t> ends;
  std::vector<size_t> previous(values.size());
  for (size_t index = 0; index < values.size(); ++index) {
    auto end = std::ranges::lower_bound(ends, values[index], {},
                                        [&](size_t at) { return values[at]; });
    if (end != ends.begin())
      previous[index] = *(end - 1);
    if (end == ends.end())
      ends.push_back(index);
    else
      *end = index;
  }
  for (size_t length = ends.size(); length > 1; --length)
    ends[length - 2] = previous[ends[length - 1]];
  return ends;
}

} // namespace recheck::inline support
