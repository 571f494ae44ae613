// Saved results. Mutations get a fresh checksum, so that they reach the decoder, and
// half keep the description's size, so that they get past its sections' lengths.
#include <apsp/result_file.h>

#include <cstring>

#include "harness.h"
#include "io/result/layout.h"

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  apsp::io::Footer footer;
  if (size < sizeof footer || seed % 8 == 0) return LLVMFuzzerMutate(data, size, most);
  std::memcpy(&footer, data + size - sizeof footer, sizeof footer);
  const std::size_t start = footer.description_offset;
  if (start >= size - sizeof footer || size > most) return LLVMFuzzerMutate(data, size, most);
  const std::size_t before = size - sizeof footer - start;
  const bool resizes = seed % 2 == 0;
  const std::size_t after =
      LLVMFuzzerMutate(data + start, before, resizes ? most - sizeof footer - start : before);
  const std::size_t length = resizes ? after : before;
  footer.description_checksum = apsp::checksum({data + start, length});
  std::memcpy(data + start + length, &footer, sizeof footer);
  return start + length + sizeof footer;
}

namespace apsp::fuzz {

void try_input(std::string_view bytes) {
  const std::filesystem::path file = file_with(bytes);
  const bool known = is_result_file(file);
  allow_refusal([&] {
    SavedResult saved(file, {.threads = 1});
    require(known, "a result that opens is known as one");
    require_sound(saved.description().graph);
    saved.map();
    saved.visit_rows([](std::size_t, const DenseMatrix&) {});
  });
}

}  // namespace apsp::fuzz
