// Leaves a table in the GPU's memory. The table is taken first, so that the plan and its panels are
// made for the room that is left.
#include <apsp/solve_cuda.h>
#include <fmt/core.h>

#include "engine/graph/graph_data.h"
#include "engine/runtime/gpu.h"
#include "engine/runtime/value_type.h"
#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"
#include "kernels/cuda/sharing.h"
#include "kernels/cuda/transfer.h"

namespace apsp {
namespace {

/// Its entries are in device memory.
DenseMatrix device_matrix(ValueType type, std::size_t rows, std::size_t columns,
                          const Control& control) {
  const auto room = static_cast<double>(gpu::start(control));
  const double bytes = static_cast<double>(rows) * static_cast<double>(columns * size_of(type));
  if (bytes > room) {
    throw ResourceError(fmt::format(
        "not enough GPU memory: a {} x {} matrix of {} needs {}, but only {} is free; {}choose "
        "fewer rows or columns, or leave the distances on the host",
        rows, columns, name(type), format_bytes(bytes), format_bytes(room),
        control.device_memory_bytes > 0 ? "raise \a--device-memory\a, " : ""));
  }
  std::shared_ptr<void> entries;
  if (bytes > 0) entries = cuda::allocate<std::byte>(rows * columns * size_of(type));
  return {type, rows, columns, entries.get(), columns, entries};
}

void send_rows(RowSource& rows, const DenseMatrix& out) {
  const cuda::Stream stream;
  cuda::Transfer transfer(thread_count(rows.control()));
  rows.visit_rows([&](std::size_t first, const DenseMatrix& block) {
    with_type(out.type(), [&]<class T>(T) {
      transfer.upload<T>(view_of<T>(out.slice(first, block.rows())), view_of<T>(block), stream);
    });
  });
}

}  // namespace

CudaResult solve_cuda(const Graph& graph, const Options& options) {
  const bool whole = data_of(expanded(graph)).weights.decimals == 0;
  const std::size_t rows = options.from ? options.from->size() : graph.vertices();
  const std::size_t columns = options.to ? options.to->size() : graph.vertices();
  DenseMatrix out = device_matrix(options.type.value_or(whole ? ValueType::kI32 : ValueType::kF64),
                                  rows, columns, options.control);
  const Device device = options.device == Device::kAuto ? Device::kCuda : options.device;
  Solver solver = make_solver(graph, options, {device, options.method});
  if (const ValueType type = solver.description().type; type != out.type()) {
    out = {};  // so that both are never held
    out = device_matrix(type, rows, columns, options.control);
  }
  if (out.data() == nullptr) return {solver.description(), {}, cuda::current_index()};

  if (SolverState& state = state_of(solver); state.plan.runner->writes_on_device()) {
    const ReductionRequest nothing;
    state.reservation.set(0);
    state.plan.runner->run({.rows = first_rows(rows),
                            .folds = {solver.description(), nothing},
                            .out = &out,
                            .heartbeat = heartbeat(solver.control(), "solving"),
                            .out_on_device = true});
    check_unchanged(graph);
  } else {
    send_rows(solver, out);
  }
  return {solver.description(),
          {std::make_shared<DenseMatrix>(out), out.data()},
          cuda::current_index()};
}

}  // namespace apsp
