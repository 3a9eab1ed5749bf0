#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/import/importers.hpp"

/// What each command does once its arguments are parsed. Each returns the exit status, or throws.
namespace kumosim {

struct Arguments {
  std::string file;
  std::string out;
  std::vector<std::string> sets;
  std::optional<std::string> seed;
  bool allow_commands = false;
  bool report = false;
  bool quiet = false;

  std::vector<std::string> vary;
  std::vector<std::string> together;
  std::vector<std::string> baseline;
  std::optional<std::size_t> seeds;
  std::optional<std::size_t> max_seeds;
  std::string precision;
  std::string timeout;
  std::size_t jobs = 0;
  bool slurm = false;
  std::vector<std::string> sbatch;
  std::size_t chunk = 1;
  std::string snapshot;

  std::string topology;
  std::string routing = "min-slots";
  std::size_t lanes = 1;
  std::optional<std::size_t> max_slots;
  std::optional<std::size_t> ports;
  bool tables = false;
  std::string cabling;

  std::string at;
  std::string kind;
  ImportOptions import;
  bool markdown = false;
};

int run_command(const Arguments& arguments);
int validate_command(const Arguments& arguments);
int show_command(const Arguments& arguments);
int sweep_command(const Arguments& arguments);
int slurm_task_command(const Arguments& arguments);
int figures_command(const Arguments& arguments);
int route_command(const Arguments& arguments);
int import_command(const Arguments& arguments);
int export_command(const Arguments& arguments);
int list_command(const Arguments& arguments);
int init_command(const Arguments& arguments);
int schema_command(const Arguments& arguments);

/// A file, or the shipped scenario of that name. Throws InputError with the nearest name.
fs::path find_scenario(const std::string& name);
/// --out, or else results/NAME.
fs::path output_path(const Arguments& arguments, const std::string& suffix = "");

}  // namespace kumosim
