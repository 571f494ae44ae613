// The dense method on the CPU: close the whole matrix once, then hand out its rows.
#include <cstring>

#include "engine/dense/runners.h"
#include "engine/method/hand_out.h"
#include "engine/metric/lengths.h"
#include "engine/runtime/monitor.h"
#include "kernels/cpu/floyd_warshall.h"

namespace apsp {
namespace {

template <class T>
class CpuDense final : public Runner {
 public:
  explicit CpuDense(const Problem& problem)
      : problem_(problem), threads_(thread_count(problem.control)) {}

  Reduction run(const Pass& pass) override {
    const std::size_t n = problem_.nodes();
    if (!closed_ && is_whole(pass)) {
      const std::size_t pitch = pass.out->pitch() * size_of(pass.out->type()) / sizeof(T);
      const View<T> inside{static_cast<T*>(pass.out->data()), pitch, n, n};
      close(inside);
      return serve(inside, pass);
    }
    if (!closed_) {
      cpu::Buffer<T> matrix = cpu::allocate<T>(n * n);
      close({matrix.get(), n, n, n});
      closed_ = std::move(matrix);
    }
    return serve({closed_.get(), n, n, n}, pass);
  }

  std::size_t batch_rows() const override { return threads_; }

  double reserved_bytes() const override { return closed_ ? 0 : cpu_dense_bytes(problem_, false); }

 private:
  bool is_whole(const Pass& pass) const {
    return pass.out != nullptr && can_close_in_output(problem_, pass.out->type()) &&
           pass.rows.size() == problem_.rows() && std::ranges::is_sorted(pass.rows);
  }

  void close(View<T> matrix) const {
    fill_weights(problem_, 0, 0, matrix);
    cpu::floyd_warshall(matrix, threads_, heartbeat(problem_.control, "solving"));
  }

  Reduction serve(View<const T> matrix, const Pass& pass) const {
    // A copy, since the matrix must stay as it is, or is being overwritten.
    return hand_out<T>(problem_, pass, 1, problem_.columns(),
                       [&](std::span<const Vertex> nodes, View<T> row) {
                         std::memcpy(row.data, matrix.row(nodes[0]), row.columns * sizeof(T));
                       });
  }

  const Problem& problem_;
  int threads_;
  cpu::Buffer<T> closed_;
};

}  // namespace

bool can_close_in_output(const Problem& problem, ValueType type) {
  return problem.network.is_plain() && problem.columns() == problem.nodes() &&
         problem.description.rows == problem.description.columns &&
         problem.length_bytes() <= size_of(type);
}

double cpu_dense_bytes(const Problem& problem, bool in_output) {
  const std::size_t n = problem.nodes();
  const std::size_t scratch =
      cpu::floyd_warshall_scratch_bytes(n, problem.length_bytes(), thread_count(problem.control));
  return static_cast<double>(scratch + (in_output ? 0 : n * n * problem.length_bytes()));
}

template <class T>
std::unique_ptr<Runner> cpu_dense_runner(const Problem& problem) {
  return std::make_unique<CpuDense<T>>(problem);
}

#define APSP_INSTANTIATE(T) template std::unique_ptr<Runner> cpu_dense_runner<T>(const Problem&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
