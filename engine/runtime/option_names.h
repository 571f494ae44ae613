// How the command and Python spell the values of Options, in the order of each enum.
#pragma once

#include <array>
#include <string_view>

namespace apsp {

inline constexpr auto kDeviceNames = std::to_array<std::string_view>({"auto", "cpu", "cuda"});
inline constexpr auto kMethodNames =
    std::to_array<std::string_view>({"auto", "dense", "sparse", "search"});
inline constexpr auto kValueTypeNames =
    std::to_array<std::string_view>({"i32", "i64", "f32", "f64"});

}  // namespace apsp
