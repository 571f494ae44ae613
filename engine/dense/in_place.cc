#include "engine/dense/in_place.h"

#include <fmt/core.h>

#include "engine/metric/potentials.h"

namespace apsp::in_place {
namespace {

template <class Cause>
struct BatchError : Cause, InBatch {
  BatchError(const Cause& cause, std::size_t place) : Cause(cause), InBatch(place) {}
};

}  // namespace

void check_layout(const SquareMatrix& matrix) {
  if (matrix.vertices == 0) return;
  const std::size_t entry_bytes = size_of(matrix.type);
  if (matrix.entries == nullptr) throw InputError("the matrix's pointer is null");
  if (reinterpret_cast<std::uintptr_t>(matrix.entries) % entry_bytes != 0) {
    throw InputError(
        fmt::format("the matrix's pointer is not aligned for {} entries", name(matrix.type)));
  }
  if (matrix.pitch < matrix.vertices) {
    throw InputError(
        fmt::format("a pitch of {} cannot hold {} columns", matrix.pitch, matrix.vertices));
  }
  constexpr std::size_t kAddressable = std::size_t{1} << 54;
  if (matrix.vertices > kMaxVertices || matrix.pitch > kAddressable / matrix.vertices) {
    throw InputError(
        fmt::format("no memory holds {} rows with a pitch of {}", matrix.vertices, matrix.pitch));
  }
}

void check_layouts(std::span<const SquareMatrix> matrices) {
  for (std::size_t index = 0; index < matrices.size(); ++index) {
    try {
      check_layout(matrices[index]);
      if (matrices[index].type != matrices[0].type) {
        throw InputError(fmt::format("it holds {}, and the first {}; give all one type",
                                     name(matrices[index].type), name(matrices[0].type)));
      }
    } catch (const InputError&) {
      rethrow_in_batch(std::current_exception(), index);
    }
  }
}

InputError invalid_entry(std::size_t row, std::size_t column) {
  return InputError(
      fmt::format("entry [{}][{}] is NaN or -infinity; use infinity for no edge", row, column));
}

InputError overflow(ValueType type) {
  const char* const remedy = type == ValueType::kI32   ? "use i64"
                             : type == ValueType::kF64 ? "scale the weights down"
                                                       : "use f64";
  return InputError(fmt::format("distances are too large for {}; {}", name(type), remedy));
}

NegativeCycleError negative_cycle(std::vector<Vertex> cycle, std::size_t vertices) {
  return negative_cycle_error(std::move(cycle), Labels::numbered(vertices), "correct its weights");
}

void rethrow_in_batch(const std::exception_ptr& error, std::size_t index) {
  const auto message = [&](const Error& cause) {
    return fmt::format("matrix {} of the batch: {}", index, cause.marked());
  };
  try {
    std::rethrow_exception(error);
  } catch (const NegativeCycleError& cause) {
    throw BatchError(NegativeCycleError(message(cause), cause.cycle()), index);
  } catch (const InputError& cause) {
    throw BatchError(InputError(message(cause)), index);
  }
}

}  // namespace apsp::in_place
