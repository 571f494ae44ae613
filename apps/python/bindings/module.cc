// The extension module apsp._core, and the library's exceptions as Python's.
#include <apsp/apsp.h>

#include "call.h"
#include "convert.h"

namespace apsp::python {
namespace {

template <class... Details>
void raise(const char* kind, const Error& error, const Details&... details) {
  const nb::module_ errors = nb::module_::import_("apsp._errors");
  const nb::object exception =
      errors.attr(kind)(errors.attr("with_keywords")(to_str(error.marked())), details...);
  if (const auto* place = dynamic_cast<const InBatch*>(&error)) {
    exception.attr("index") = place->index();
  }
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Interrupted&) {
    if (PyErr_CheckSignals() == 0) PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const NegativeCycleError& error) {
    raise("NegativeCycleError", error, error.cycle());
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const ResourceError& error) {
    raise("ResourceError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

nb::tuple describe_devices() {
  const Devices found = call({}, [](const Control&) { return devices(); });
  nb::list gpus;
  for (const Gpu& gpu : found.gpus) gpus.append(gpu.name);
  return nb::make_tuple(found.instruction_set, found.cores, gpus, found.why_no_gpu);
}

void bind(nb::module_& module) {
  // Daemon threads and notebooks keep objects alive at exit, which is no fault of the user's.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = to_str(version());
  module.def("devices", describe_devices);
  nb::class_<Limits>(module, "Limits")
      .def(
          "__init__",
          [](Limits* self, int threads, std::size_t memory, std::size_t device_memory,
             nb::handle scratch, nb::object progress) {
            new (self) Limits{{.threads = threads,
                               .memory_bytes = memory,
                               .device_memory_bytes = device_memory,
                               .scratch = from_str(scratch)},
                              std::move(progress)};
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  bind_graphs(module);
  bind_frames(module);
  bind_jobs(module);
  bind_scenarios(module);
  bind_in_place(module);
  bind_csgraph(module);
  bind_pickles(module);
  bind_replay(module);
}

}  // namespace
}  // namespace apsp::python

NB_MODULE(_core, module) { apsp::python::bind(module); }
