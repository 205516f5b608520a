#pragma once

#include <unistd.h>
#include <utility>

namespace recheck::inline support {

/// How long a wait may go without a look for an interrupt.
inline constexpr int interruptCheckMs = 50;

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept
      : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor() {
    if (number >= 0)
      close(number);
  }

  int get() const { return number; }

private:
  int number;
};

} // namespace recheck::inline support
