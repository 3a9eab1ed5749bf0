#pragma once

#include "model/application.hpp"

namespace kumosim {

/// Adds the graph of a Flow-in-Cloud slice file to an application, with times and sizes from the keys beside it.
void declare_slice(Value& value, Application& application);

}  // namespace kumosim
