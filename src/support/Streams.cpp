#include "recheck/support/Streams.h"

#include "Descriptor.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Interrupt.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <poll.h>

namespace recheck::inline support {
namespace {

/// Waits until `file` is ready for `event`. False if an interrupt came first.
bool waitFor(const Descriptor &file, short event) {
  pollfd wanted{file.get(), event, 0};
  while (poll(&wanted, 1, interruptCheckMs) <= 0)
    if (interruptPending())
      return false;
  return true;
}

Error cannot(StringRef action, int number) {
  if (number == EINTR)
    return makeError(ErrorCode::Interrupted, unplaced,
                     "interrupted while waiting to {} the file", action);
  return makeError(ErrorCode::System, unplaced, "cannot {} the file: {}",
                   action, std::generic_category().message(number));
}

class InterruptibleOutputStream final : public llvm::raw_ostream {
public:
  explicit InterruptibleOutputStream(const Descriptor &file) : file(file) {}

  /// The `errno` of the first write that failed.
  int fault = 0;

private:
  void write_impl(const char *data, size_t size) override {
    position += size;
    for (StringRef rest(data, size); !rest.empty() && fault == 0;) {
      ssize_t count = ::write(file.get(), rest.data(), rest.size());
      if (count >= 0)
        rest = rest.drop_front(count);
      else if (errno != EAGAIN)
        fault = errno;
      else if (!waitFor(file, POLLOUT))
        fault = EINTR;
    }
  }

  uint64_t current_pos() const override { return position; }

  const Descriptor &file;
  uint64_t position = 0;
};

} // namespace

Expected<std::string> readStream(StringRef path, uint64_t limit) {
  Descriptor file(open(path.str().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (file.get() < 0)
    return cannot("read", errno);
  std::string text;
  std::array<char, 65536> buffer;
  while (text.size() <= limit) {
    if (!waitFor(file, POLLIN) || interruptPending())
      return cannot("read", EINTR);
    ssize_t count = read(file.get(), buffer.data(), buffer.size());
    if (count == 0)
      break;
    if (count > 0)
      text.append(buffer.data(), count);
    else if (errno != EAGAIN)
      return cannot("read", errno);
  }
  return text;
}

Error writeStream(StringRef path,
                  function_ref<Error(llvm::raw_ostream &)> produce) {
  namespace fs = llvm::sys::fs;
  constexpr int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_CLOEXEC;
  std::string name = path.str();
  bool isPipe = fs::get_file_type(name) == fs::file_type::fifo_file;
  int number = -1;
  while ((number = open(name.c_str(), flags, 0666)) < 0) {
    // Retry on `ENXIO`: a named pipe cannot be opened for writing until it has
    // a reader.
    if (errno != ENXIO || !isPipe)
      return cannot("write", errno);
    if (interruptPending())
      return cannot("write", EINTR);
    poll(nullptr, 0, interruptCheckMs);
  }
  Descriptor file(number);
  InterruptibleOutputStream out(file);
  Error error = produce(out);
  out.flush();
  if (error || out.fault == 0)
    return error;
  return cannot("write", out.fault);
}

} // namespace recheck::inline support
