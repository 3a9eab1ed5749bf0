#pragma once

#include <map>
#include <optional>

#include "model/workload.hpp"

namespace kumosim {

/// What a request changes in one task of its application.
struct TaskChange {
  Name task;
  std::optional<std::size_t> parts;
  std::array<std::optional<Amount>, dimension_count> needs;
  std::optional<double> time;
  std::vector<std::string> models;

  [[nodiscard]] auto key() const { return std::tie(needs, parts, time, task.text, models); }
  bool operator==(const TaskChange& other) const { return key() == other.key(); }
  auto operator<=>(const TaskChange& other) const { return key() <=> other.key(); }
};

/// Looks up the names that requests use. Each method throws ValueError with the nearest valid name.
class Catalogue {
public:
  Catalogue(const Platform& platform, Workload& workload) : platform_(platform), workload_(workload) {}

  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] Workload& workload() const { return workload_; }
  /// An empty name will do if there is only one application.
  [[nodiscard]] ApplicationId application(std::string_view name) const;
  [[nodiscard]] std::uint8_t objective(std::string_view name) const;
  /// The application with the changes made. Like changes give the same one. A job runs it as a gang.
  ApplicationId variation(ApplicationId base, const std::vector<TaskChange>& changes, bool is_for_job);
  /// Its number in the workload. The user is given by name.
  std::uint32_t handling(Handling handling, std::string_view user);
  /// The sites that have none below them.
  [[nodiscard]] std::vector<Place> usual_sources() const;

private:
  const Platform& platform_;
  Workload& workload_;
  std::map<std::tuple<ApplicationId, bool, std::vector<TaskChange>>, ApplicationId, std::less<>> variations_;
  std::map<Handling, std::uint32_t> handlings_{{{}, 0}};
  std::map<std::string, std::uint32_t, std::less<>> users_{{"", 0}};
  std::size_t varied_size_ = 0;
};

}  // namespace kumosim
