#include "cli/cli.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "core/installation.hpp"
#include "input/tables/timestamp.hpp"

namespace kumosim {
namespace {

class CommandLine {
public:
  CommandLine() {
    app_.set_version_flag("--version", "kumosim " + std::string(version()));
    app_.require_subcommand(0, 1);
    app_.footer("Start with:  kumosim list,  kumosim run three-tier,  or  kumosim init my-study");
    declare_run();
    declare_sweep();
    declare_slurm_task();
    declare_route();
    declare_import();
    declare_export();
    CLI::App& validate = add("validate", "Check a scenario, platform, workload or sweep file", validate_command);
    validate.add_option("FILE", given_.file)->required();
    add_changes(validate);
    CLI::App& show = add("show", "Draw a platform, with what a scenario puts on its fabrics", show_command);
    add_scenario(show);
    show.add_option("--at", given_.at,
                    "The simulated time to show, as \"10 min\" (default: the duration, else the last arrival)");
    CLI::App& figures = add("figures", "Regenerate the papers' figures", figures_command);
    figures.add_option("--out,-o", given_.out, "Output folder")->required();
    figures.add_option("--jobs,-j", given_.jobs, "Runs at once (default: all cores)")->check(CLI::Range(1, 1000));
    add("list", "List the shipped scenarios and the policies", list_command);
    add("init", "Write a small scenario to start from", init_command).add_option("DIR", given_.out)->required();
    add("schema", "Print a JSON Schema of all YAML files, for editors", schema_command)
        .add_flag("--markdown", given_.markdown, "Print the reference page instead");
  }

  int run(int argc, char** argv) {
    if (argc > 1 && argv[1][0] != '-' && !actions_.contains(argv[1])) {
      std::vector<std::string> known;
      for (const auto& [name, action] : actions_) {
        if (!app_.get_subcommand(name)->get_group().empty()) known.push_back(name);
      }
      throw ValueError(unknown_name("command", argv[1], known));
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& failure) {
      return app_.exit(failure) == 0 ? 0 : 2;
    }
    if (!app_.get_subcommands().empty()) return actions_.at(app_.get_subcommands()[0]->get_name())(given_);
    fmt::print(stderr, "{}", app_.help());
    return 2;
  }

private:
  using Action = int (*)(const Arguments&);

  CLI::App& add(const std::string& name, const std::string& help, Action action) {
    actions_[name] = action;
    return *app_.add_subcommand(name, help)->footer("");
  }

  /// An option that may be repeated and takes its one word as it is, brackets and all.
  static void add_repeated(CLI::App& command, const std::string& name, std::vector<std::string>& target,
                           const std::string& form, const std::string& help) {
    command
        .add_option_function<std::string>(
            name, [&target](const std::string& word) { target.push_back(word); }, help)
        ->trigger_on_parse()
        ->type_name(form);
  }

  void add_changes(CLI::App& command) {
    add_repeated(command, "--set", given_.sets, "KEY=VALUE", "Change a key, given as a dotted path; the value is YAML");
    command.add_option("--seed", given_.seed, "Seed of all random draws")->type_name("N");
  }

  void add_scenario(CLI::App& command) {
    command.add_option("SCENARIO", given_.file, "A file, or the name of a shipped one")->required();
    add_changes(command);
    command.add_option("--out,-o", given_.out, "Output folder (default: results/NAME)");
    command.add_flag("--allow-commands", given_.allow_commands,
                     "Let the scenario start the programs that it names as policies");
    command.add_flag("--quiet,-q", given_.quiet, "Print only warnings and errors");
  }

  void declare_run() {
    CLI::App& run = add("run", "Run a scenario", run_command);
    add_scenario(run);
    run.add_flag("--report", given_.report, "Write report.html");
  }

  void declare_sweep() {
    CLI::App& sweep = add("sweep", "Run a scenario over values and seeds, or run a sweep file", sweep_command);
    add_scenario(sweep);
    add_repeated(sweep, "--vary", given_.vary, "KEY=A,B,...",
                 "Values of a key, or a range FROM..TO..STEP; every combination is run");
    add_repeated(sweep, "--together", given_.together, "KEY=A,B,...", "Lists that advance together");
    add_repeated(sweep, "--baseline", given_.baseline, "KEY=VALUE",
                 "Give paired differences from the points with this value");
    sweep.add_option("--seeds", given_.seeds, "Runs at each point")->check(CLI::PositiveNumber);
    sweep
        .add_option("--precision", given_.precision,
                    "Add seeds until this 95% interval is narrow enough, as moved=2% or moved=0.5")
        ->type_name("METRIC=WIDTH");
    sweep.add_option("--max-seeds", given_.max_seeds, "Where --precision gives up (default: 1000)")
        ->check(CLI::Range(2, 1'000'000));
    sweep.add_option("--timeout", given_.timeout, "Wall-clock limit of one run, as \"10 min\"");
    sweep.add_option("--jobs,-j", given_.jobs, "Runs at once (default: all cores); with --slurm, tasks at once")
        ->check(CLI::Range(1, 1000));
    sweep.add_flag("--report", given_.report, "Write report.html");
    sweep.add_flag("--slurm", given_.slurm, "Run as a Slurm job array; the folders must be shared");
    add_repeated(sweep, "--sbatch", given_.sbatch, "ARGUMENT", "Passed to sbatch, as --sbatch=--partition=short");
    sweep.add_option("--chunk", given_.chunk, "The fewest runs in one Slurm task")->check(CLI::Range(1, 1'000'000));
  }

  /// Only a sweep's job script gives this command.
  void declare_slurm_task() {
    CLI::App& task = *add("slurm-task", "", slurm_task_command).group("");
    task.add_option("FILE", given_.file)->required();
    task.add_option("--out", given_.out)->required();
    task.add_option("--snapshot", given_.snapshot)->required();
    task.add_option("--jobs", given_.jobs)->required()->check(CLI::PositiveNumber);
    task.add_option("--timeout", given_.timeout);
    task.add_flag("--allow-commands", given_.allow_commands);
  }

  void declare_route() {
    CLI::App& route = add("route", "Give flows paths and slots on an STDM fabric", route_command);
    route
        .add_option("FLOWS", given_.file,
                    "A file of lines \"source destination [flow id]\", or a pattern such as transpose")
        ->required();
    route.add_option(
        "--topology", given_.topology,
        "As mesh:8x8, torus:4x4x4, ring:8, full:6, tree:15x2, random:16x4, fat-tree:4x4 or dragonfly:2x4x9");
    route.add_option("--cabling", given_.cabling,
                     "A CSV file of board, port, peer_board and peer_port, with or in place of --topology");
    route.add_option("--out,-o", given_.out, "Output folder (default: results/NAME-route)");
    route.add_option("--policy", given_.routing, "min-slots (default) or dimension-order");
    route.add_option("--lanes", given_.lanes, "Lanes in each cable (default: 1)")->check(CLI::Range(1, 16));
    route.add_option("--max-slots", given_.max_slots, "Fail if more slots are needed")->check(CLI::PositiveNumber);
    route.add_option("--ports", given_.ports, "Fail if a board has more cables")->check(CLI::PositiveNumber);
    route.add_flag("--tables", given_.tables, "Write each board's table for the board agent, and the flow-to-slot map");
  }

  void declare_import() {
    CLI::App& command = add("import", "Turn a trace into a scenario, or a network into a platform", import_command);
    ImportOptions& options = given_.import;
    command.add_option("KIND", given_.kind, "swf, alibaba-gpu, times (also: azure), graphml or gml")->required();
    command.add_option("FILE", given_.file)->required();
    command.add_option("--out,-o", given_.out, "Output folder")->required();
    command.add_option("--nodes", options.nodes, "alibaba-gpu: the node list");
    command.add_option("--processors", options.processors, "swf: the size of the cluster (default: from the header)")
        ->check(CLI::Range(1, 1'000'000'000));
    command.add_option("--bandwidth", options.bandwidth, "graphml, gml: for edges with no speed (default: 1 Gbps)");
    command.add_option("--latency", options.latency,
                       "graphml, gml: for edges with no latency or coordinates (default: 5 ms)");
    command.add_option("--bandwidth-attribute", options.bandwidth_attribute.name,
                       "graphml, gml: the attribute with an edge's bandwidth");
    command.add_option("--bandwidth-unit", options.bandwidth_attribute.unit,
                       "graphml, gml: of its plain numbers, as Mbps");
    command.add_option("--latency-attribute", options.latency_attribute.name,
                       "graphml, gml: the attribute with an edge's latency");
    command.add_option("--latency-unit", options.latency_attribute.unit, "graphml, gml: of its plain numbers, as ms");
    command.add_flag("--with-planned", options.with_planned,
                     "graphml, gml: keep edges that are marked planned or future");
    command.add_option("--column", options.column, "times: the column of times");
    command.add_option("--date-order", options.date_order, "times: for dates like 01/02/2024")
        ->check(CLI::IsMember(date_order_names()));
  }

  void declare_export() {
    CLI::App& command = add("export", "Write a platform for another simulator", export_command);
    command.add_option("KIND", given_.kind, "simgrid")->required();
    command.add_option("SCENARIO", given_.file, "A scenario or a platform, or the name of a shipped scenario")
        ->required();
    add_changes(command);
    command.add_option("--out,-o", given_.out, "Output folder (default: results/NAME-simgrid)");
  }

  CLI::App app_{"kumosim simulates CPU, GPU and FPGA sites from the edge to the cloud.", "kumosim"};
  Arguments given_;
  std::map<std::string, Action> actions_;
};

}  // namespace

int run_cli(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
  try {
    return CommandLine().run(argc, argv);
  } catch (const InputError& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 2;
  } catch (const ValueError& failure) {
    fmt::print(stderr, "{}\n", Location{}.message("error", failure.what()));
    return 2;
  } catch (const std::bad_alloc&) {
    std::fputs("kumosim: error: out of memory\n", stderr);
  } catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", Location{}.message("error", failure.what()));
  }
  return 1;
}

}  // namespace kumosim
