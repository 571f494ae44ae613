// The whole program: from its arguments to its exit status.
#include "cli/failure.h"
#include "cli/interrupts.h"
#include "cli/parser.h"
#include "engine/api/runtime.h"

namespace apsp::cli {

int run(const std::vector<std::string>& arguments, Commands commands) {
  cpu::run_anywhere(pthread_self());
  Console console(asks_for_json(arguments));
  Interrupts interrupts([&] { return report(interruption(), console); });
  report_sudden_ends([&](const Failure& failure) { return report(failure, console); });
  Session session(console, interrupts.token());
  try {
    const Invocation invocation = parse(arguments, commands, session);
    if (!invocation.command) {
      console.print(invocation.help);
      return kDone;
    }
    const Answer answer = invocation.command->run(session);
    refuse_change(changed_mapping());
    interrupts.disarm();
    console.answer(answer.json, answer.text);
    return answer.status;
  } catch (const std::exception&) {
    interrupts.disarm();
    return report(current_failure(session), console);
  }
}

}  // namespace apsp::cli
