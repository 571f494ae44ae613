#include "cli/parser.h"

#include <apsp/apsp.h>
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>

#include "cli/text_table.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

constexpr std::string_view kExitStatuses =
    "Exit status: 0 done, 1 a difference was found, 2 bad usage or input, 3 negative cycle,\n"
    "4 out of memory, disk or device, 130 interrupted.\n";

/// What most runs use, in the order of --help. A command lists those of them that it has.
constexpr auto kCommonFlags = std::to_array<std::string_view>(
    {"--pairs", "--within", "--decay", "--top", "--tolerance", "-o,--out", "--edges-out",
     "--undirected", "--unweighted", "--weight", "--from", "--to", "--cutoff", "--device",
     "--threads", "--memory", "--json"});

constexpr auto kLastGroups = std::to_array<std::string_view>({"Output", "Reading", "Solving"});

const CommandEntry* command_named(Commands commands, std::string_view name) {
  const auto found = std::ranges::find(commands, name, &CommandEntry::name);
  return found == commands.end() ? nullptr : *found;
}

std::string overview(Commands commands) {
  TextTable table;
  for (const CommandEntry* entry : commands) {
    table.add({"", std::string(entry->name), std::string(entry->purpose)});
  }
  return fmt::format(
      "apsp: all-pairs shortest paths on GPUs and CPUs\n\n"
      "Usage: apsp [COMMAND] INPUT [OPTIONS]\n\n"
      "Commands (`apsp COMMAND --help` describes one; the default is {}):\n{}\n",
      commands.front()->name, table.text());
}

void add_flag(CLI::App& app, const Flag& flag) {
  const bool positional = !flag.names.starts_with('-');
  const auto set = [&flag, positional](const std::string& value) {
    try {
      if (!positional && value.starts_with("--")) throw InputError("a value must follow it");
      flag.set(value);
    } catch (const InputError& error) {
      const std::string name = flag.names.substr(flag.names.find(',') + 1);
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
  };
  CLI::Option* option = positional || !flag.value_name.empty()
                            ? app.add_option_function<std::string>(flag.names, set, flag.help)
                                  ->type_name(flag.value_name)
                            : app.add_flag_callback(
                                     flag.names, [set] { set({}); }, flag.help)
                                  ->disable_flag_override();
  option->group(flag.group)->required(flag.required);
}

void add_standard_flags(CLI::App& app) {
  app.set_help_flag("-h,--help", "Print this help")->group("Other");
  app.set_version_flag("--version", fmt::format("apsp {}", version()), "Print the version")
      ->group("Other");
}

/// Broken at spaces, so that it fits beside the flags' names.
std::string wrapped(std::string text) {
  constexpr std::size_t kColumns = 72;
  for (std::size_t start = 0; text.size() - start > kColumns; ++start) {
    start = text.rfind(' ', start + kColumns);
    text.at(start) = '\n';
  }
  return text;
}

/// The flags that are required come first, then the common ones, then the command's other groups,
/// and last the groups that all commands have.
std::string help_of(const CLI::App& command, std::vector<Flag> flags) {
  const auto rank = [](const Flag& flag) -> std::pair<int, std::ptrdiff_t> {
    if (flag.required || !flag.names.starts_with('-')) return {0, 0};
    const auto* common = std::ranges::find(kCommonFlags, flag.names);
    if (common != kCommonFlags.end()) return {1, common - kCommonFlags.begin()};
    const auto* group = std::ranges::find(kLastGroups, flag.group);
    if (group == kLastGroups.end()) return {2, 0};
    return {3, group - kLastGroups.begin()};
  };
  std::ranges::stable_sort(flags, {}, rank);
  for (Flag& flag : flags) {
    if (rank(flag).first < 2 && !flag.group.empty()) flag.group = "Common options";
    flag.help = wrapped(flag.help);
  }
  CLI::App app(command.get_description(), command.get_name());
  app.get_formatter()->column_width(28);
  app.set_help_flag();
  for (const Flag& flag : flags) add_flag(app, flag);
  add_standard_flags(app);
  return app.help();
}

void refuse_unknown_flags(const CLI::App& app) {
  for (const std::string& word : app.remaining()) {
    if (word.size() < 2 || word[0] != '-' || word == "--") continue;
    throw InputError(fmt::format("there is no option {}; `{} --help` lists them", io::quote(word),
                                 app.get_name()));
  }
}

void refuse_repeats(const CLI::App& app) {
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() < 2 || option->get_expected_max() == 0) continue;
    throw InputError(
        fmt::format("{} is given {} times; give it once{}", option->get_name(), option->count(),
                    option->get_type_name() == "LIST" ? ", with commas between its labels" : ""));
  }
}

void refuse_leftovers(const CLI::App& app, const std::vector<std::string>& arguments,
                      Commands commands, bool named) {
  refuse_unknown_flags(app);
  std::vector<std::string> extra = app.remaining();
  std::erase(extra, "--");
  if (extra.empty()) return;
  const auto is_command = [&](const std::string& word) { return command_named(commands, word); };
  if (!named && std::ranges::any_of(arguments, is_command)) {
    throw InputError("the command must come first, before any file or option");
  }
  if (std::error_code ignored;
      !named && !arguments[0].starts_with('-') && !std::filesystem::exists(arguments[0], ignored)) {
    throw InputError(fmt::format("{} is neither a file nor a command; `apsp --help` lists them",
                                 io::quote(arguments[0])));
  }
  throw InputError(fmt::format("{} is one argument too many; see `{} --help`", io::quote(extra[0]),
                               app.get_name()));
}

}  // namespace

Invocation parse(std::vector<std::string> arguments, Commands commands, Session& session) {
  if (arguments.empty()) {
    throw InputError("name a graph, as in `apsp graph.gr --out dist.bin`; `apsp --help` says more");
  }
  if (arguments[0] == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  const CommandEntry* named = command_named(commands, arguments[0]);
  if (named != nullptr) arguments.erase(arguments.begin());
  const CommandEntry& entry = named != nullptr ? *named : *commands.front();

  std::unique_ptr<Command> command = entry.make();
  Flags flags;
  command->declare(flags, session);
  session.declare(flags);
  CLI::App app(std::string(entry.purpose), fmt::format("apsp {}", entry.name));
  app.allow_extras();
  add_standard_flags(app);
  for (const Flag& flag : flags.all()) add_flag(app, flag);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.help = fmt::format("{}{}Examples:\n{}\n{}", named != nullptr ? "" : overview(commands),
                                help_of(app, flags.all()), entry.examples, kExitStatuses)};
  } catch (const CLI::CallForVersion& text) {
    return {.help = fmt::format("{}\n", text.what())};
  } catch (const CLI::ParseError& error) {
    refuse_unknown_flags(app);
    refuse_repeats(app);
    throw InputError(fmt::format("{}; see `{} --help`", error.what(), app.get_name()));
  }
  refuse_leftovers(app, arguments, commands, named != nullptr);
  return {.command = std::move(command), .name = entry.name};
}

}  // namespace apsp::cli
