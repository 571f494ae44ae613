// The trips that people make between places.
#pragma once

#include <apsp/labels.h>
#include <apsp/matrix.h>

#include <vector>

namespace apsp {

struct Demand {
  std::vector<Vertex> origins;
  std::vector<Vertex> destinations;
  DenseMatrix trips;  ///< f64, origins x destinations, finite and not negative.
};

}  // namespace apsp
