// Sums of a panel's lines by group, lane by lane.
#pragma once

#include "kernels/cpu/buffer.h"
#include "kernels/pixel.h"

namespace apsp::cpu {

template <class T>
class LineSums {
 public:
  /// The lines that it can take before clear(), lest a lane's sum or a part overflow.
  static constexpr std::size_t kMostLines = sizeof(T) == 2 ? 65535 : 1 << 23;

  LineSums(std::size_t groups, std::size_t lanes);

  std::size_t lanes() const { return lanes_; }
  std::size_t lines() const { return lines_; }

  /// Adds line i to group groups[i]. Lines must be readable up to the next multiple of 16 lanes.
  void add(View<const T> lines, const std::uint32_t* groups);

  /// Sets each group's part to the total of the given lanes.
  void total(std::span<const std::uint32_t> lanes, std::span<PixelPart<T>> parts) const;

  void clear();

  using Sum = std::conditional_t<sizeof(T) == 2, std::int32_t, Wide<T>>;

  /// 64-bit integers are summed in two halves, side by side.
  static constexpr std::size_t kHalves = std::is_same_v<T, std::int64_t> ? 2 : 1;

  struct Group {
    std::uint32_t lines = 0;
    bool has_gaps = false;  ///< Most lines hold no kNoPath, and then the gaps stay out of cache.
  };

 private:
  std::size_t lanes_;
  std::size_t pitch_;
  std::size_t lines_ = 0;
  std::vector<Group> groups_;
  Buffer<Sum> sums_;
  Buffer<Sum> gaps_;  ///< Each lane's count of kNoPath. Valid where has_gaps.
};

}  // namespace apsp::cpu
