#pragma once

#include "model/platform_spec.hpp"

namespace kumosim {

void declare_platform(Value& value, PlatformSpec& platform);
/// "16 GB", "10%", "6 cores", or a mapping of dimensions.
void declare_resources(Value& value, Resources& resources);
/// The `extends` key, which is resolved before a file is read.
void declare_extends(Value& value);

}  // namespace kumosim
