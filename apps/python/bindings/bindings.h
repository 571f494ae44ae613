// The parts of the extension module. apsp/_core.pyi declares what they add to it.
#pragma once

#include <nanobind/nanobind.h>

namespace apsp::python {

namespace nb = nanobind;

void bind_graphs(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_scenarios(nb::module_& module);
void bind_jobs(nb::module_& module);
void bind_in_place(nb::module_& module);
void bind_csgraph(nb::module_& module);
void bind_pickles(nb::module_& module);
void bind_replay(nb::module_& module);

}  // namespace apsp::python
