// PNG files of up to 256 colours.
#pragma once

#include <array>
#include <string>

#include "engine/api/runtime.h"

namespace apsp::io {

/// Red, green and blue, in sRGB.
using Colour = std::array<std::uint8_t, 3>;
using Palette = std::array<Colour, 256>;

/// The file's bytes. `pixels` are indices into the palette, and there is at least one.
std::string encode_png(View<const std::uint8_t> pixels, const Palette& palette);

}  // namespace apsp::io
