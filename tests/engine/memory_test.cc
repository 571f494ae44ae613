// Making pages ahead of their use.
#include "engine/runtime/memory.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "kernels/cpu/buffer.h"

namespace apsp::test {
namespace {

TEST(Memory, MakingPagesAheadKeepsWhatIsWrittenBeforeAndMeanwhile) {
  constexpr std::size_t kBytes = 40 << 20;
  const auto memory = cpu::allocate<char>(kBytes);
  std::fill_n(memory.get(), kBytes / 2, 'a');
  std::jthread pager = make_pages_ahead(memory.get() + 1, kBytes - 1);
  std::fill_n(memory.get() + kBytes / 2, kBytes / 2, 'b');
  ASSERT_TRUE(pager.joinable());
  pager.join();
  EXPECT_EQ(std::count(memory.get(), memory.get() + kBytes, 'a'), kBytes / 2);
  EXPECT_EQ(std::count(memory.get(), memory.get() + kBytes, 'b'), kBytes / 2);
}

}  // namespace
}  // namespace apsp::test
