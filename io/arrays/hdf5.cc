#include "io/arrays/hdf5.h"

#include <apsp/error.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <hdf5_library.h>

#include <array>

#include "io/text.h"

namespace apsp::io::hdf5 {
namespace {

void* symbol_in(void* library, const char* name) {
  void* found = ::dlsym(library, name);
  if (found == nullptr) throw ResourceError(fmt::format("this libhdf5 lacks {}", name));
  return found;
}

void* load_library() {
  // A package that carries its own copy has libapsp_hdf5.so lead to it.
  void* library = ::dlopen("$ORIGIN/libapsp_hdf5.so", RTLD_LAZY);
  if (library == nullptr) library = ::dlopen(APSP_HDF5_LIBRARY, RTLD_LAZY);
  if (library == nullptr) {
    throw ResourceError("OMX files need " APSP_HDF5_LIBRARY ", which cannot be loaded; install it");
  }
  // At exit it would try again to close a file that a full disk kept it from closing, and crash.
  for (const char* start : {"H5dont_atexit", "H5open"}) {
    reinterpret_cast<herr_t (*)()>(symbol_in(library, start))();
  }
  return library;
}

}  // namespace

void* symbol(const char* name) {
  static void* const library = load_library();
  return symbol_in(library, name);
}

std::unique_lock<std::mutex> enter() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  APSP_H5(H5Eset_auto2)(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

void throw_failure() {
  std::string cause;
  const H5E_walk2_t innermost = [](unsigned depth, const H5E_error2_t* error, void* text) {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  APSP_H5(H5Ewalk2)(H5E_DEFAULT, H5E_WALK_UPWARD, innermost, &cause);
  // Addresses and sizes follow the colon.
  throw Failure(printable(cause.substr(0, cause.find(':'))));
}

Handle::~Handle() {
  if (id_ < 0) return;
  const std::unique_lock lock = enter();
  release_(id_);
}

Handle open_file(int descriptor, unsigned mode) {
  const Handle access(APSP_H5(H5Pcreate), APSP_H5(H5P_CLS_FILE_ACCESS_ID_g));
  // The default driver insists on the file's real name.
  call(APSP_H5(H5Pset_fapl_stdio), access.id());
  // Cluster file systems often have no locks.
  call(APSP_H5(H5Pset_file_locking), access.id(), false, true);
  const std::string path = fmt::format("/proc/self/fd/{}", descriptor);
  return mode == kReadOnly
             ? Handle(APSP_H5(H5Fopen), path.c_str(), mode, access.id())
             : Handle(APSP_H5(H5Fcreate), path.c_str(), mode, H5P_DEFAULT, access.id());
}

RowSpaces::RowSpaces(const Handle& matrix, hsize_t first, hsize_t count, hsize_t columns)
    : in_file(APSP_H5(H5Dget_space), matrix.id()) {
  const std::array<hsize_t, 2> start = {first, 0};
  const std::array<hsize_t, 2> shape = {count, columns};
  call(APSP_H5(H5Sselect_hyperslab), in_file.id(), H5S_SELECT_SET, start.data(), nullptr,
       shape.data(), nullptr);
  in_memory = Handle(APSP_H5(H5Screate_simple), 2, shape.data(), nullptr);
}

}  // namespace apsp::io::hdf5
