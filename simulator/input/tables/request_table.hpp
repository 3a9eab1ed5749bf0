#pragma once

#include "input/keys/workload_keys.hpp"
#include "input/tables/timestamp.hpp"
#include "input/yaml/reader.hpp"

namespace kumosim {

/// Appends the requests of a CSV file to the workload. Errors in rows and warnings are gathered in `reading`.
void read_request_table(const RequestFile& file, Catalogue& catalogue, Reading& reading);

}  // namespace kumosim
