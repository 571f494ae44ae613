// Steps are put in order by Kahn's algorithm, since distance does not order zero and negative arcs.
// Its queue holds steps and not vertices, which makes every loop flat: on roads, a loop over one
// vertex's few arcs would spend its time on mispredicted ends.
#include "kernels/cpu/brandes.h"

#include <algorithm>
#include <cstring>

namespace apsp::cpu {
namespace {

/// The steps that are queued at a time, whether or not a vertex has so many.
constexpr std::uint32_t kBurst = 4;

/// fraction * 2^(kBits * exponent), for path counts beyond a double's range and their inverses.
class Huge {
 public:
  Huge() = default;
  explicit Huge(double value) : fraction_(value), exponent_(0) {}

  friend Huge operator+(Huge a, Huge b) {
    if (a.exponent_ < b.exponent_) std::swap(a, b);
    a.fraction_ += shifted(b.fraction_, b.exponent_ - a.exponent_);
    if (a.fraction_ > kBase) return {a.fraction_ / kBase, a.exponent_ + 1};
    return a;
  }
  friend double operator*(Huge a, Huge b) {
    return shifted(a.fraction_ * b.fraction_, a.exponent_ + b.exponent_);
  }
  Huge inverse() const { return fraction_ > 0 ? Huge(1 / fraction_, -exponent_) : Huge(); }

 private:
  static constexpr int kBits = 256;
  static constexpr double kBase = 0x1p256;

  Huge(double fraction, int exponent) : fraction_(fraction), exponent_(exponent) {}

  static double shifted(double fraction, int exponent) {
    if (exponent == 0 || fraction == 0) return fraction;
    return std::ldexp(fraction, kBits * std::max(exponent, -8));
  }

  double fraction_ = 0;
  int exponent_ = -(1 << 29);  // so that 0 never sets the scale of a sum
};

/// 1 / paths where a pair ends, else 0.
double fraction_of_end(bool ends, double paths) {
  return (ends ? 1.0 : 0.0) / std::max(paths, 1.0);
}
Huge fraction_of_end(bool ends, Huge paths) { return ends ? paths.inverse() : Huge(); }

/// Bit i is bit `lane` of marks[i].
std::uint64_t lane_bits(const std::uint8_t* marks, unsigned lane) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Brandes::kMarkRun; i += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, marks + i, sizeof eight);
    // The product gathers the lowest bit of each byte in its top byte.
    bits |= (((eight >> lane) & 0x0101010101010101) * 0x0102040810204080 >> 56) << i;
  }
  return bits;
}

}  // namespace

double Brandes::bytes(std::size_t vertices, std::size_t arcs, bool arc_loads) {
  constexpr std::size_t kIndex = sizeof(std::uint32_t);
  return static_cast<double>(vertices * (2 * kIndex + 4 * sizeof(double) + 3 * sizeof(Huge)) +
                             arcs * (sizeof(Step) + kIndex + (arc_loads ? kIndex + 8 : 0)));
}

Brandes::Brandes(const RouteArcs& graph, bool arc_loads)
    : graph_(graph),
      arc_loads_(arc_loads),
      loads_(std::size_t{graph.vertices} + (arc_loads ? graph.arcs : 0)),
      steps_(graph.arcs),
      arc_of_(arc_loads ? graph.arcs : 0),
      first_(graph.vertices + 1),
      waiting_(graph.vertices),
      order_(std::size_t{graph.arcs} + kBurst),
      paths_(graph.vertices),
      own_(graph.vertices),
      beyond_(graph.vertices) {}

void Brandes::collect(unsigned lane, const std::uint8_t* marks) {
  std::ranges::fill(first_, 0);
  std::ranges::fill(waiting_, 0);
  const RouteArcs graph = graph_;
  std::uint32_t count = 0;
  for (std::size_t run = 0; run < graph.arcs; run += kMarkRun) {
    for (std::uint64_t bits = lane_bits(marks + run, lane); bits != 0; bits &= bits - 1) {
      const std::size_t arc = run + std::countr_zero(bits);
      const Step step{graph.tails[arc], graph.heads[arc]};
      if (arc_loads_) arc_of_[count] = arc;
      steps_[count] = step;
      first_[step.tail + 1] = ++count;
      ++waiting_[step.head];
    }
  }
  std::uint32_t end = 0;
  for (std::uint32_t& first : first_) first = end = std::max(end, first);
  step_count_ = count;
}

/// Returns how many steps it could put in order.
std::size_t Brandes::sort_and_count(std::uint32_t source) {
  std::ranges::fill(paths_, 0);
  std::size_t size = 0;
  // `ready` is all ones or 0. If 0, the burst is written but not kept.
  const auto queue_steps = [&](std::uint32_t vertex, std::uint32_t ready) {
    const std::uint32_t first = first_[vertex];
    const std::uint32_t count = (first_[vertex + 1] - first) & ready;
    std::uint32_t* to = order_.data() + size;
    for (std::uint32_t i = 0; i < kBurst; ++i) to[i] = first + i;
    if (count > kBurst) [[unlikely]] {
      for (std::uint32_t i = kBurst; i < count; ++i) to[i] = first + i;
    }
    size += count;
  };
  paths_[source] = 1;
  queue_steps(source, ~0U);
  for (std::size_t i = 0; i < size; ++i) {
    const Step step = steps_[order_[i]];
    paths_[step.head] += paths_[step.tail];
    queue_steps(step.head, -static_cast<std::uint32_t>(--waiting_[step.head] == 0));
  }
  return size;
}

/// Each path to v carries own[v] for the pair that ends there, and beyond[v] for those that go on.
template <class Count>
void Brandes::accumulate(std::uint32_t source, unsigned lane, const std::uint8_t* ends,
                         const Count* paths, Count* own, Count* beyond) {
  const std::size_t n = graph_.vertices;
  for (std::size_t v = 0; v < n; ++v)
    own[v] = fraction_of_end((ends[v] >> lane & 1) != 0, paths[v]);
  std::fill_n(beyond, n, Count());
  double* loads = loads_.data();
  for (std::size_t i = step_count_; i-- > 0;) {
    const Step step = steps_[order_[i]];
    const Count carried = own[step.head] + beyond[step.head];
    beyond[step.tail] = beyond[step.tail] + carried;
    if (arc_loads_) loads[n + arc_of_[order_[i]]] += paths[step.tail] * carried;
  }
  beyond[source] = Count();
  for (std::size_t v = 0; v < n; ++v) loads[v] += paths[v] * beyond[v];
}

void Brandes::accumulate_huge(std::uint32_t source, unsigned lane, const std::uint8_t* ends) {
  std::vector<Huge> paths(graph_.vertices);
  std::vector<Huge> own(graph_.vertices);
  std::vector<Huge> beyond(graph_.vertices);
  paths[source] = Huge(1);
  for (const std::uint32_t index : std::span(order_).first(step_count_)) {
    const Step step = steps_[index];
    paths[step.head] = paths[step.head] + paths[step.tail];
  }
  accumulate(source, lane, ends, paths.data(), own.data(), beyond.data());
}

bool Brandes::add(std::uint32_t source, unsigned lane, const std::uint8_t* marks,
                  const std::uint8_t* ends) {
  collect(lane, marks);
  if (sort_and_count(source) < step_count_) return false;
  if (std::ranges::any_of(paths_, [](double paths) { return paths > kMostPlainPaths; })) {
    accumulate_huge(source, lane, ends);
  } else {
    accumulate(source, lane, ends, paths_.data(), own_.data(), beyond_.data());
  }
  return true;
}

std::vector<std::uint32_t> Brandes::stuck_arcs() const {
  std::vector<std::uint32_t> arcs;
  for (const Step step : std::span(steps_).first(step_count_)) {
    if (waiting_[step.head] == 0 || (waiting_[step.tail] == 0 && paths_[step.tail] > 0)) continue;
    const std::uint32_t* heads = graph_.heads;
    arcs.push_back(std::lower_bound(heads + graph_.first[step.tail],
                                    heads + graph_.first[step.tail + 1], step.head) -
                   heads);
  }
  return arcs;
}

}  // namespace apsp::cpu
