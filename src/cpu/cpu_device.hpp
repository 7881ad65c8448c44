#pragma once

#include "prepare/device.hpp"

namespace lamina::cpu {

std::unique_ptr<prepare::Device> makeDevice();

} // namespace lamina::cpu
