// Memory is estimated before it is taken.
#pragma once

#include <apsp/error.h>
#include <apsp/options.h>

#include <string>
#include <thread>
#include <vector>

namespace apsp {

/// How much more this process may take: what the system and its cgroup have free, and at most
/// what is left under control.memory_bytes, less what is reserved.
std::size_t available_memory(const Control& control);

/// Memory that a plan counts on but has not touched, so that the system does not yet show it.
/// While it lasts, it is not available.
class Reservation {
 public:
  explicit Reservation(double bytes = 0) { set(bytes); }
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() { set(0); }

  void set(double bytes);

 private:
  std::size_t bytes_ = 0;
};

/// control.memory_bytes, or else all the memory that the system or its cgroup has.
double memory_ceiling(const Control& control);

/// The most threads whose stacks and small buffers the limit on memory has room for.
int threads_within_limit(const Control& control);

/// The part of a mapped file that may stay in a process with a limit on memory.
std::size_t paging_window(const Control& control);

/// Under a limit, hands the heap's free pages back to the system. Else they would count against it.
void return_freed_memory(const Control& control);

/// For a program, as it lasts for the process: makes the heap return large blocks as they are
/// freed.
void keep_heap_within(std::size_t limit_bytes);

/// Whether `bytes` more are available, if need be in place of what caches keep. A double, so that
/// no estimate overflows.
bool fits_in_memory(const Control& control, double bytes);

/// Says, with the numbers, that `bytes` are lacking for `purpose`, such as "the matrix".
ResourceError memory_shortage(const Control& control, double bytes, std::string_view purpose);

/// Throws that unless `bytes` more fit.
void require_memory(const Control& control, double bytes, std::string_view purpose);

/// How many things of `bytes_each`, from 1 to `wanted`, fit in `portion` of the memory that will be
/// left once `reserved` more bytes are taken.
std::size_t affordable(const Control& control, std::size_t wanted, double bytes_each,
                       double portion, double reserved = 0);

/// Asks for huge pages under memory that is not yet touched, which spares most page faults.
void advise_huge_pages(void* start, std::size_t bytes);

/// Gives the system the huge pages within memory whose contents are no longer needed.
void release_pages(void* start, std::size_t bytes);

/// Has the system make the pages under memory that is about to be written, on a thread that stops
/// when the returned object ends. The contents stay as they are.
[[nodiscard]] std::jthread make_pages_ahead(void* start, std::size_t bytes);

/// list.reserve(count), on huge pages if it is large.
template <class T>
void reserve_large(std::vector<T>& list, std::size_t count) {
  list.reserve(count);
  advise_huge_pages(list.data(), count * sizeof(T));
}

/// Such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace apsp
