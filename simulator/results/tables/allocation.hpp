#pragma once

#include "core/csv.hpp"
#include "model/deployment.hpp"
#include "model/stock.hpp"

namespace kumosim {

/// Writes allocation.csv: for each kind of device, the share that is held against the share that has been asked for.
class AllocationTable {
public:
  AllocationTable(const Platform& platform, const Workload& workload, const fs::path& folder);

  /// Before (-1) and after (+1) each change.
  void count(const Deployment& deployment, int sign);
  /// So many requests have arrived, and been placed or not.
  void add_rows(double now, std::size_t requests);
  void close() { table_.close(); }

private:
  const Workload& workload_;
  Stock stock_;
  CsvWriter table_;
  std::vector<Stock::Shares> of_application_;  // empty until it is asked for
  std::vector<double> asked_;
  std::vector<double> held_;
  std::size_t requests_ = 0;
};

}  // namespace kumosim
