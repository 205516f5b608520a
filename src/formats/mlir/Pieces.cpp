#include "Pieces.h"

#include <map>

namespace recheck::formats::mlir {
namespace {

/// Guesses which chunk of the source a piece of output comes from: the one,
/// from `first` on, that defines the most of `names`. The earliest wins a tie.
size_t likeliestChunk(ArrayRef<std::string> names, size_t first,
                      const ParsedMlirSource &source) {
  std::map<size_t, size_t> votes{{first, 0}};
  for (StringRef name : names)
    for (size_t index : source.definitionsOf(name))
      if (size_t chunk = source.definitions()[index].chunk; chunk >= first)
        ++votes[chunk];
  return llvm::max_element(votes, llvm::less_second())->first;
}

class MlirTopLevelItemNamer {
public:
  explicit MlirTopLevelItemNamer(const ParsedMlirSource &source)
      : source(source) {}

  void name(OutputOfSplitInputChunk &piece) {
    size_t chunk = piece.firstChunk;
    for (StringRef name : piece.names) {
      chunk = chunkWithNext(name, chunk, piece);
      piece.units.push_back(
          source.unitName(name, chunk, counts[{chunk, name}]++));
    }
  }

private:
  /// The chunk of the source with the first definition of `name` that no output
  /// has been assigned to yet.
  size_t chunkWithNext(StringRef name, size_t current,
                       const OutputOfSplitInputChunk &piece) {
    if (piece.firstChunk == piece.lastChunk)
      return current;
    std::map<size_t, unsigned> passed;
    for (size_t index : source.definitionsOf(name))
      if (size_t chunk = source.definitions()[index].chunk;
          passed[chunk]++ >= counts[{chunk, name}] &&
          (chunk >= current || !name.starts_with("<")))
        return chunk;
    return current;
  }

  const ParsedMlirSource &source;
  std::map<std::pair<size_t, StringRef>, unsigned> counts;
};

} // namespace

void locatePieces(llvm::MutableArrayRef<OutputOfSplitInputChunk> pieces,
                  const ParsedMlirSource &source) {
  size_t last = source.chunks().size() - 1;
  MlirTopLevelItemNamer namer(source);
  size_t next = 0;
  for (OutputOfSplitInputChunk &piece : pieces) {
    if (pieces.size() == 1) {
      piece.lastChunk = last;
    } else {
      piece.firstChunk = piece.lastChunk =
          pieces.size() == last + 1 ? next
                                    : likeliestChunk(piece.names, next, source);
      next = std::min(piece.lastChunk + 1, last);
    }
    namer.name(piece);
  }
}

} // namespace recheck::formats::mlir
