// The checksum of result files and checkpoints.
#pragma once

#include <cstdint>
#include <string_view>

namespace apsp {

/// XXH3, 64 bits.
std::uint64_t checksum(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace apsp
