#include <algorithm>
#include <numeric>

#include "cuda_fixture.h"
#include "kernels/cuda/arrange.h"
#include "kernels/cuda/fold.h"
#include "kernels/cuda/tuning.h"

namespace apsp::cuda {
namespace {

/// A random panel whose lines are shuffled and whose distances are shifted and cut off.
template <class T>
class CudaPanel : public GpuTest {
 protected:
  static constexpr std::size_t kLanes = 261;
  static constexpr std::size_t kColumns = 2 * kLeastFoldChunk + 77;
  static constexpr std::int64_t kCutoff = 9000;

  Panel<T> make_panel(bool shifted) {
    std::mt19937_64 random(1);
    shifted_ = shifted;
    fill_random(lines_.host(), 0.9, 10'000, random);
    std::iota(line_of_.begin(), line_of_.end(), 0);
    std::ranges::shuffle(line_of_, random);
    for (Wide<T>& potential : potentials_) potential = random() % 100;
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      sources_[lane] = {lane * 5, tally_of(lane), potentials_[lane]};
    }
    device_line_of_.assign(line_of_, stream());
    device_potentials_.assign(potentials_, stream());
    device_sources_.assign(sources_, stream());
    return {lines_.upload(stream()),
            device_sources_.data(),
            kColumns,
            device_line_of_.data(),
            shifted,
            {.limit = kCutoff},
            device_potentials_.data()};
  }

  static std::uint32_t tally_of(std::size_t lane) { return kLanes - 1 - lane; }
  static bool is_own(std::size_t lane, std::size_t column) { return column == lane * 5; }

  T expected(std::size_t lane, std::size_t column) {
    const T reduced = lines_.host().row(line_of_[column])[lane];
    if (!shifted_ || reduced == kNoPath<T>) return reduced;
    const Wide<T> distance = reduced + potentials_[column] - potentials_[lane];
    return distance > kCutoff ? kNoPath<T> : static_cast<T>(distance);
  }

 private:
  bool shifted_ = false;
  Mirrored<T> lines_{kColumns, kLanes, true};
  std::vector<std::uint32_t> line_of_ = std::vector<std::uint32_t>(kColumns);
  std::vector<Wide<T>> potentials_ = std::vector<Wide<T>>(kColumns);
  std::vector<Source<T>> sources_ = std::vector<Source<T>>(kLanes);
  Array<std::uint32_t> device_line_of_;
  Array<Wide<T>> device_potentials_;
  Array<Source<T>> device_sources_;
};
TYPED_TEST_SUITE(CudaPanel, LengthTypes);

TYPED_TEST(CudaPanel, WritesTrueRows) {
  for (const bool shifted : {false, true}) {
    const Panel<TypeParam> panel = this->make_panel(shifted).part(7, 200);
    Mirrored<TypeParam> rows(panel.lanes(), panel.columns, false);
    write_rows(rows.upload(this->stream()), panel, this->stream());
    for (std::size_t i = 0; i < panel.lanes(); ++i) {
      for (std::size_t j = 0; j < panel.columns; ++j) {
        rows.host().row(i)[j] = this->is_own(i + 7, j) ? 0 : this->expected(i + 7, j);
      }
    }
    EXPECT_TRUE(rows.sides_agree(this->stream()));
  }
}

TYPED_TEST(CudaPanel, WritesEntriesInTheRowsThatSourcesName) {
  using Out = std::conditional_t<std::is_same_v<TypeParam, float>, float, double>;
  const double scale = std::is_integral_v<TypeParam> ? 100 : 1;
  const Panel<TypeParam> panel = this->make_panel(true);
  Mirrored<Out> table(panel.lanes(), panel.columns, false);
  write_entries(table.upload(this->stream()), panel, scale, this->stream());
  for (std::size_t i = 0; i < panel.lanes(); ++i) {
    for (std::size_t j = 0; j < panel.columns; ++j) {
      const TypeParam d = this->is_own(i, j) ? 0 : this->expected(i, j);
      table.host().row(this->tally_of(i))[j] = d == kNoPath<TypeParam> ? kNoPath<Out> : d / scale;
    }
  }
  EXPECT_TRUE(table.sides_agree(this->stream()));
}

TYPED_TEST(CudaPanel, FoldsEachLane) {
  using W = Wide<TypeParam>;
  Stream& stream = this->stream();
  // More bins are in use than a block caches.
  const std::int64_t steps = Bins::key(20'000) - Bins::key(1);
  const Bins bins{Bins::key(1), steps, static_cast<std::size_t>(2 * steps + 1)};
  std::vector<std::uint8_t> marks(this->kColumns);
  for (std::size_t j = 0; j < marks.size(); ++j) marks[j] = j % 3;
  Array<std::uint8_t> device_marks;
  device_marks.assign(marks, stream);

  for (const auto& [shifted, marked] : {std::pair{false, false}, {true, false}, {false, true}}) {
    const Panel<TypeParam> panel = this->make_panel(shifted);
    std::vector<Tally<W>> tallies(panel.lanes());
    std::vector<std::uint64_t> histogram(bins.count);
    const std::vector<Term> terms = {AmountWithin{5000}, Inverse()};
    std::vector<CompensatedSum> sums(terms.size() * panel.lanes());
    Array<CompensatedSum> device_sums;
    Array<Tally<W>> device_tallies;
    Array<std::uint64_t> device_histogram;
    device_tallies.assign(tallies, stream);
    device_histogram.assign(histogram, stream);
    fold(panel,
         {device_tallies.data(),
          {true, true},
          bins,
          device_histogram.data(),
          marked ? device_marks.data() : nullptr,
          {terms, nullptr, device_sums.reserve(sums.size())}},
         stream);
    device_tallies.read(tallies, stream);
    device_sums.read(sums, stream);
    device_histogram.read(histogram, stream);

    std::vector<std::uint64_t> expected_histogram(bins.count);
    for (std::size_t lane = 0; lane < panel.lanes(); ++lane) {
      std::vector<W> paths;
      long double inverse_sum = 0;
      for (std::size_t j = 0; j < panel.columns; ++j) {
        const TypeParam d = this->expected(lane, j);
        if (d == kNoPath<TypeParam> || this->is_own(lane, j) || (marked && marks[j] == 0)) continue;
        paths.push_back(d);
        inverse_sum += d > 0 ? 1.0L / d : 0;
        ++expected_histogram[bins.of(d)];
      }
      const Tally<W>& found = tallies[this->tally_of(lane)];
      ASSERT_EQ(found.count, paths.size()) << "lane " << lane;
      ASSERT_EQ(found.greatest, std::ranges::max(paths));
      ASSERT_EQ(found.least, std::min<W>(0, std::ranges::min(paths)));
      ASSERT_EQ(sums[2 * this->tally_of(lane)].value(),
                std::ranges::count_if(paths, [](W d) { return d <= 5000; }));
      ASSERT_DOUBLE_EQ(sums[2 * this->tally_of(lane) + 1].value(), inverse_sum);
      const W sum = std::accumulate(paths.begin(), paths.end(), W{0});
      if constexpr (std::is_integral_v<W>) {
        ASSERT_EQ(static_cast<W>(found.sum), sum);
      } else {
        ASSERT_EQ(found.sum.value(), sum);
      }
    }
    EXPECT_TRUE(histogram == expected_histogram);
  }
}

}  // namespace
}  // namespace apsp::cuda
