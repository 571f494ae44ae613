// Times read_graph, and writes the seeded files that read.py gives it and pandas.
//
//   read FILE                               prints JSON with the seconds and the peak memory
//   read FILE dimacs|csv|wide-csv ARCS      writes a random graph with ten arcs a vertex
#include <apsp/read_graph.h>
#include <fmt/os.h>

#include <fstream>
#include <random>

#include "engine/runtime/monitor.h"

namespace {

void write_graph(const char* path, std::string_view kind, std::size_t arcs) {
  const std::size_t vertices = arcs / 10;
  // Like those of OpenStreetMap, wide labels are past 32 bits and have gaps.
  const std::uint64_t stride = kind == "wide-csv" ? 9973 : 1;
  const bool dimacs = kind == "dimacs";
  auto out = fmt::output_file(path);
  if (dimacs) out.print("p sp {} {}\n", vertices, arcs);
  std::mt19937_64 random(1);
  for (std::size_t arc = 0; arc < arcs; ++arc) {
    const std::uint64_t tail = (1 + random() % vertices) * stride;
    const std::uint64_t head = (1 + random() % vertices) * stride;
    out.print(fmt::runtime(dimacs ? "a {} {} {}\n" : "{},{},{}\n"), tail, head,
              1 + random() % 10'000);
  }
}

/// getrusage would report the peak of the program that started this one, if that is higher.
std::size_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  std::size_t kib = 0;
  status >> kib;
  return kib * 1024;
}

void time_reading(const char* path) {
  const apsp::Stopwatch stopwatch;
  const apsp::Graph graph = apsp::read_graph(path);
  const double seconds = stopwatch.seconds();

  fmt::print("{{\"vertices\": {}, \"edges\": {}, \"seconds\": {}, \"peak_bytes\": {}}}\n",
             graph.vertices(), graph.edges(), seconds, peak_bytes());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 2) {
    time_reading(argv[1]);
  } else if (argc == 4) {
    write_graph(argv[1], argv[2], std::stoull(argv[3]));
  } else {
    throw apsp::InputError("usage: read FILE [dimacs|csv|wide-csv ARCS]");
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
