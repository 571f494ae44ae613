// apsp-mpi: every rank runs the same command. The solver divides the work, and only the first
// rank's answer and files count.
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "cli/interrupts.h"
#include "cli/parser.h"
#include "mpi_team.h"
#include "placement.h"

namespace apsp::mpi {
namespace {

/// The others solve little or nothing, and run on the first rank alone.
constexpr std::array<std::string_view, 7> kSharedCommands = {
    "solve", "stats", "centrality", "nearest", "access", "heatmap", "report"};

struct Usage {
  Traffic traffic;
  std::uint64_t peak_memory_bytes;
};

/// Collective.
void add_usage(cli::Answer& answer, Team& team, Traffic traffic) {
  rusage own{};
  ::getrusage(RUSAGE_SELF, &own);
  const Usage usage{traffic, static_cast<std::uint64_t>(own.ru_maxrss) * 1024};
  cli::Json ranks = cli::Json::array();
  team.visit_each<Usage>({&usage, 1}, [&](int, std::span<const Usage> theirs) {
    ranks.push(cli::Json::object({{"sent_bytes", theirs[0].traffic.sent_bytes},
                                  {"received_bytes", theirs[0].traffic.received_bytes},
                                  {"peak_memory_bytes", theirs[0].peak_memory_bytes}}));
  });
  answer.json.add("ranks", ranks);
}

bool asks_for_cpu(const std::vector<std::string>& arguments) {
  return std::ranges::count(arguments, std::string("--device=cpu")) > 0 ||
         !std::ranges::search(arguments, std::array<std::string, 2>{"--device", "cpu"}).empty();
}

cli::Answer run_command(const std::vector<std::string>& arguments, cli::Session& session,
                        MpiTeam& team) {
  const std::unique_ptr<Team> neighbours = team.neighbours();
  const Placement place = take_place(*neighbours);
  const bool any_pinned = team.least(place.pinned ? 0 : 1) == 0;
  const cli::Invocation invocation = cli::parse(arguments, cli::all_commands(), session);
  if (!invocation.command) return {.json = {}, .text = invocation.help};
  if (std::ranges::count(kSharedCommands, invocation.name) == 0) {
    return team.leads() ? invocation.command->run(session) : cli::Answer();
  }
  take_card(*neighbours, !asks_for_cpu(arguments));
  const int asked = session.control().threads;
  const bool wants_cores = (asked > 0 ? asked : threads_in_environment().value_or(0)) != 1;
  session.join(team, place.usual);
  if (const Control& control = session.control(); control.log) {
    control.log(fmt::format("threads of the first rank: {}", thread_count(control)));
  }
  if (any_pinned && wants_cores) {
    session.warn(
        "a rank is pinned to one core; give mpirun --bind-to none, or srun --cpus-per-task");
  }
  try {
    return invocation.command->run(session);
  } catch (const cli::LeftToFirstRank&) {
    return {};
  }
}

int run(const std::vector<std::string>& arguments) {
  cpu::run_anywhere(pthread_self());
  cli::Console console(cli::asks_for_json(arguments));
  std::atomic<bool> leads = false;
  cli::Interrupts interrupts(
      [&] { return leads ? report(cli::interruption(), console) : int{cli::kInterrupted}; });
  const std::stop_source stop;
  const std::stop_callback on_signal(interrupts.token(), [&] { stop.request_stop(); });
  World world(console, stop);
  leads = world.rank() == 0;
  cli::report_sudden_ends([&](const cli::Failure& failure) -> int { world.fail(failure); });
  Traffic traffic;
  MpiTeam team(world, traffic);
  // The session goes before the ranks are ended, so that it leaves no unfinished file.
  std::optional<cli::Session> session(std::in_place, console, stop.get_token());
  try {
    cli::Answer answer = run_command(arguments, *session, team);
    refuse_change(changed_mapping());
    const bool is_help = answer.json.text() == "null";
    if (!is_help) add_usage(answer, team, traffic);
    team.meet();
    interrupts.disarm();
    if (leads && is_help) console.print(answer.text);
    if (leads && !is_help) console.answer(answer.json, answer.text);
    world.finish();
    return answer.status;
  } catch (const std::exception&) {
    interrupts.disarm();
    const cli::Failure failure = current_failure(*session);
    session.reset();
    world.fail(failure);
  }
}

}  // namespace
}  // namespace apsp::mpi

int main(int argc, char** argv) { return apsp::mpi::run({argv + 1, argv + argc}); }
