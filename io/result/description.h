// A Description as the bytes in a result file's trailer.
#pragma once

#include <apsp/error.h>
#include <apsp/row_source.h>

#include <functional>
#include <string>

namespace apsp::io {

/// It refers to the graph's long lists, which it must not outlive, and copies only the rest.
class EncodedDescription {
 public:
  EncodedDescription(const Description& description, const Control& control);

  /// The bytes, in order.
  std::vector<std::string_view> pieces() const;
  std::size_t size() const;

  /// What checksum() gives for the bytes in one piece.
  std::uint64_t checksum(std::uint64_t seed = 0) const;

 private:
  class Encoder;

  std::string own_;
  /// Each of the graph's lists, and where in own_ it belongs.
  std::vector<std::pair<std::size_t, std::string_view>> borrowed_;
};

struct SavedDescription {
  Description description;
  std::vector<std::uint64_t> weight_checksums;  ///< One for each row of the graph's matrix.
};

/// Gives the graph's n x n matrix, which ends where the description starts.
using WeightMapper = std::function<DenseMatrix(ValueType type, std::size_t n)>;

/// A section that a reader must understand, and this one does not. The message is its name.
class UnknownSection : public InputError {
 public:
  using InputError::InputError;
};

/// Throws UnknownSection, or an InputError that names the fault alone.
SavedDescription decode_description(std::string_view bytes, std::uint64_t format,
                                    const WeightMapper& map_weights);

}  // namespace apsp::io
