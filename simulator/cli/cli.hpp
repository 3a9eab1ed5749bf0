#pragma once

namespace kumosim {

/// The whole `kumosim` program, with whatever policies are linked in. Returns 0 for success, 2 for bad input or
/// usage, and 1 for anything else.
int run_cli(int argc, char** argv);

}  // namespace kumosim
