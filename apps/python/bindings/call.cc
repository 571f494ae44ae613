#include "call.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <exception>

#include "engine/api/runtime.h"

namespace apsp::python {
namespace {

// Python handles signals on the main thread alone, so one set of these serves the process.
struct sigaction python_action;
/// Never freed, since a handler may still be using it on another thread.
std::atomic<std::stop_source*> ctrl_c = new std::stop_source;

void relay(int signal) {
  python_action.sa_handler(signal);
  ctrl_c.load()->request_stop();  // lock-free, since the library registers no stop callback
}

bool ctrl_c_raises() {
  static const nb::handle signals = nb::module_::import_("_signal").release();
  static const nb::handle getsignal = nb::object(signals.attr("getsignal")).release();
  static const nb::handle raiser = nb::object(signals.attr("default_int_handler")).release();
  return getsignal(SIGINT).is(raiser);
}

/// False if the relay is in place already, or the handler is not one that it can call.
bool install_relay() {
  struct sigaction action = {};
  sigaction(SIGINT, nullptr, &action);
  const auto handler = action.sa_handler;
  if (handler == relay || handler == SIG_DFL || handler == SIG_IGN ||
      (action.sa_flags & SA_SIGINFO) != 0) {
    return false;
  }
  python_action = action;
  action.sa_handler = relay;
  sigaction(SIGINT, &action, nullptr);
  return true;
}

void remove_relay() {
  struct sigaction found = {};
  sigaction(SIGINT, &python_action, &found);
  // A progress callback may have set a handler of its own.
  if (found.sa_handler != relay) sigaction(SIGINT, &found, nullptr);
}

/// Once Python is shutting down, it ends a daemon thread that asks for the GIL by unwinding its
/// stack, which C++ destructors would turn into an abort. Such a thread waits here for the exit.
template <class Step>
[[gnu::noinline]] void park_if_ended(Step step) {
  struct Parking {
    bool ended = true;
    ~Parking() {
      while (ended) pause();
    }
  } parking;
  step();
  parking.ended = false;
}

void take_gil(PyThreadState* thread) {
  park_if_ended([thread] { PyEval_RestoreThread(thread); });
}

/// Takes the GIL seldom, since a busy Python thread keeps it for milliseconds each time.
class Reporter {
 public:
  Reporter(nb::handle callback, PyThreadState* thread) : callback_(callback), thread_(thread) {}

  void operator()(std::string_view stage, double done) {
    constexpr double kSecondsBetween = 0.1;
    const bool news = !callback_.is_none() && (stage != stage_ || done >= 1);
    if (!news && since_.seconds() < kSecondsBetween) return;
    stage_ = stage;
    take_gil(thread_);
    if (PyErr_CheckSignals() == 0 && !callback_.is_none()) {
      park_if_ended(
          [&] { Py_XDECREF(PyObject_CallFunction(callback_.ptr(), "sd", stage_.c_str(), done)); });
    }
    const auto raised = PyErr_Occurred() ? std::make_exception_ptr(nb::python_error()) : nullptr;
    PyEval_SaveThread();
    if (raised) std::rethrow_exception(raised);
    since_ = {};
  }

 private:
  nb::handle callback_;
  PyThreadState* thread_;
  std::string stage_;
  Stopwatch since_;
};

}  // namespace

Watch::Watch(const Limits& limits) : control_(limits.control) {
  const bool on_main_thread = gettid() == getpid();
  if (on_main_thread || !limits.progress.is_none()) {
    control_.progress = Reporter(limits.progress, thread_);
  }
  if (on_main_thread && ctrl_c_raises()) {
    if (ctrl_c.load()->stop_requested()) ctrl_c = new std::stop_source;
    control_.stop = ctrl_c.load()->get_token();
    relays_ = install_relay();
  }
  if (PyErr_CheckSignals() != 0) {
    if (relays_) remove_relay();
    throw nb::python_error();
  }
  PyEval_SaveThread();
}

Watch::~Watch() {
  take_gil(thread_);
  if (relays_) remove_relay();
}

}  // namespace apsp::python
