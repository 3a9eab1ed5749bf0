#include "cli/cli.hpp"

int main(int argc, char** argv) { return kumosim::run_cli(argc, argv); }
