#pragma once

#include "results/output_settings.hpp"

namespace kumosim {

/// The keys `title` and `description`.
void declare_heading(Value& value, OutputSettings& output);
/// The keys `plots` and `report`.
void declare_pictures(Value& value, OutputSettings& output);
void declare_output(Value& value, OutputSettings& output);

}  // namespace kumosim
