#include "input/tables/request_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/tables/table.hpp"
#include "model/generator.hpp"
#include "model/names.hpp"

namespace kumosim {
namespace {

using Column = Table::Column;

const std::vector<std::string>& arrival_names() {
  static const std::vector<std::string> names{"arrival", "arrival_time", "timestamp"};
  return names;
}

bool is_total(std::string_view id) { return id.size() == 5 && lower_case(id) == "total"; }

/// Columns such as `worker.replicas` and `worker.memory_gb`.
struct TaskColumns {
  std::string task;
  Column replicas;
  Column time;
  Column models;
  std::array<Column, dimension_count> needs;
};

class RequestTable {
public:
  RequestTable(const RequestFile& file, Catalogue& catalogue)
      : file_(file),
        catalogue_(catalogue),
        table_(file.path, arrival_names(), catalogue.platform().spec->currency),
        clock_(table_, arrival_, file.date_order) {
    for (std::size_t i = 0; i < catalogue.workload().declared; ++i) {
      for (const Task& task : catalogue.workload().applications[i].graph.tasks) add_task_columns(task.name.text);
    }
    if (source_) return;
    const std::vector<Place> sources = catalogue.usual_sources();
    if (sources.size() > 1) table_.require({"source"});
    only_source_ = sources[0];
  }

  void read(Reading& reading) {
    for (const std::string& name : table_.unused_columns()) {
      const auto index = static_cast<std::size_t>(std::ranges::find(table_.header(), name) - table_.header().begin());
      const Location where = table_.where({index, Unit::number, {}});
      if (name.find('.') != std::string::npos)
        throw InputError(where, fmt::format("column {} names no task and property", in_quotes(name)));
      reading.warnings.push_back(where.message("warning", fmt::format("column {} is not used", in_quotes(name))));
    }
    std::vector<Request>& requests = catalogue_.workload().requests;
    const auto first = static_cast<std::ptrdiff_t>(requests.size());
    while (table_.next()) {
      if (requests.size() == limits::requests)
        table_.fail(arrival_, fmt::format("has more than the limit of {} requests", limits::requests));
      reading.errors.attempt({}, [&] { requests.push_back(read_row()); });
    }
    if (first_without_time_) {
      reading.warnings.push_back(first_without_time_->message(
          "warning", "this row, and any other with no run time, is not a job: it stays and never gives its room back"));
    }
    if (!clock_.is_absolute()) return;
    double origin = infinity;
    std::for_each(requests.begin() + first, requests.end(),
                  [&](const Request& request) { origin = std::min(origin, request.arrival); });
    std::for_each(requests.begin() + first, requests.end(), [&](Request& request) { request.arrival -= origin; });
  }

private:
  void add_task_columns(const std::string& task) {
    const auto names_task = [&](const std::string& header) { return keyword(header).starts_with(keyword(task) + "."); };
    if (std::ranges::none_of(table_.header(), names_task) || std::ranges::count(tasks_, task, &TaskColumns::task) > 0)
      return;
    TaskColumns columns{task,
                        table_.find({task + ".replicas"}),
                        table_.find({task + ".time"}, Unit::time),
                        table_.find({task + ".models"}),
                        {}};
    for (std::size_t d = 0; d < dimension_count; ++d)
      columns.needs[d] = table_.find({task + "." + std::string(dimensions[d].name)}, dimensions[d].unit);
    tasks_.push_back(columns);
  }

  template <class Read>
  auto in(const Column& column, Read read) const {
    try {
      return read(table_.text(column));
    } catch (const ValueError& failure) {
      throw InputError(table_.where(column ? column : arrival_), failure.what());
    }
  }

  [[nodiscard]] Place place(const Column& column) const {
    return in(column, [&](std::string_view name) {
      if (name.empty()) throw ValueError("the source is empty");
      return find_place(catalogue_.platform(), name);
    });
  }

  [[nodiscard]] std::vector<TaskChange> task_changes() const {
    std::vector<TaskChange> changes;
    for (const TaskColumns& columns : tasks_) {
      TaskChange change{{columns.task, {}}, {}, {}, table_.quantity(columns.time), {}};
      if (!table_.text(columns.replicas).empty())
        change.parts = std::min(in(columns.replicas, [](std::string_view text) { return parse_count(text); }),
                                limits::instances + 1);
      for (std::size_t d = 0; d < dimension_count; ++d) {
        if (const auto need = table_.quantity(columns.needs[d]))
          change.needs[d] = in(columns.needs[d], [&](std::string_view) { return to_amount(*need, d); });
      }
      if (!table_.text(columns.models).empty()) change.models = split(table_.text(columns.models), '|');
      if (change.parts || change.time || !change.models.empty() ||
          std::ranges::any_of(change.needs, &std::optional<Amount>::has_value))
        changes.push_back(std::move(change));
    }
    return changes;
  }

  /// Under a stated demand, all come at the start and stay.
  void read_times(Request& request) {
    request.input = table_.quantity(input_).value_or(-1);
    if (file_.demand != infinity) return;
    request.arrival = clock_.read();
    const std::optional<double> run_time = table_.quantity(run_time_);
    if (run_time && !table_.text(lifetime_).empty())
      table_.fail(run_time_, "is given beside a lifetime; give only one of them");
    if (run_time_ && !run_time && !lifetime_ && !first_without_time_) first_without_time_ = table_.where(run_time_);
    request.is_job = run_time.has_value();
    request.until_done =
        request.is_job || (table_.text(lifetime_).size() == 10 && keyword(table_.text(lifetime_)) == "until_done");
    if (run_time) request.input = *run_time;
    if (!request.until_done) request.lifetime = table_.quantity(lifetime_).value_or(infinity);
    request.estimate = table_.quantity(estimate_).value_or(run_time.value_or(request.lifetime));
  }

  [[nodiscard]] std::uint32_t read_handling() const {
    Handling handling = file_.handling.handling;
    handling.priority = table_.signed_number(priority_).value_or(handling.priority);
    handling.checkpoint = table_.quantity(checkpoint_).value_or(handling.checkpoint);
    const std::string_view user = table_.text(user_);
    return catalogue_.handling(handling, user.empty() ? file_.handling.user : user);
  }

  Request read_row() {
    Request request;
    read_times(request);
    request.handling = read_handling();
    request.application = in(application_, [&](std::string_view name) {
      return catalogue_.variation(catalogue_.application(name), task_changes(), request.is_job);
    });
    request.source = source_ ? place(source_) : only_source_;
    if (!table_.text(pin_).empty()) request.pin = place(pin_);
    request.max_response_time = table_.quantity(max_response_time_).value_or(infinity);
    request.max_price = table_.quantity(max_price_).value_or(infinity);
    request.objective = in(minimize_, [&](std::string_view name) {
      return name.empty() ? usual_objective(request) : catalogue_.objective(name);
    });
    if (!table_.text(id_).empty()) {
      if (is_total(table_.text(id_))) table_.fail(id_, "is that of a row of totals; delete the row, or rename it");
      // Until the requests are numbered, this is where its own id is.
      Labels& own_ids = catalogue_.workload().own_ids;
      request.id = RequestId(own_ids.size());
      own_ids.push_back(table_.text(id_));
    }
    return request;
  }

  const RequestFile& file_;
  Catalogue& catalogue_;
  Table table_;
  Column arrival_ = table_.require(arrival_names(), Unit::time);
  Column application_ = table_.find({"application", "app"});
  Column source_ = table_.find({"source"});
  Column pin_ = table_.find({"pin"});
  Column max_response_time_ = table_.find({"max_response_time"}, Unit::time);
  Column max_price_ = table_.find({"max_price"}, Unit::price);
  Column minimize_ = table_.find({"minimize", "minimise"});
  Column lifetime_ = table_.find({"lifetime", "duration"}, Unit::time);
  Column run_time_ = table_.find({"run_time", "runtime"}, Unit::time);
  Column checkpoint_ = table_.find({"checkpoint"}, Unit::time);
  Column priority_ = table_.find({"priority"});
  Column user_ = table_.find({"user"});
  Column estimate_ = table_.find({"estimate"}, Unit::time);
  Column input_ = table_.find({"input"}, Unit::size);
  Column id_ = table_.find({"id", "request", "name", "request_id", "job_id"});
  Table::Clock clock_;
  std::vector<TaskColumns> tasks_;
  Place only_source_;
  std::optional<Location> first_without_time_;
};

}  // namespace

void read_request_table(const RequestFile& file, Catalogue& catalogue, Reading& reading) {
  RequestTable(file, catalogue).read(reading);
}

}  // namespace kumosim
