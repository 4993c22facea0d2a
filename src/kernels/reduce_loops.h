#pragma once
#include "kernels/vector.h"
